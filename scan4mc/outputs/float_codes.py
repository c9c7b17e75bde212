"""Numbering distinct floats with a hash table. A model gives few scores, so each is handled only once."""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel

Floats = NDArray[np.float32]
FloatCodes = NDArray[np.int32]

_EMPTY = -1
_CACHED_SLOTS = 1 << 17
# 2^32 over the golden ratio. Multiplying by it spreads similar floats over the top bits.
_SPREAD = 0x9E3779B1


class FloatTable:
    """The distinct floats among some, in the order in which they first came. 0 and -0 differ."""

    def __init__(self, floats: Floats) -> None:
        # Spare slots keep searches short, as long as the table fits in the CPU's cache.
        self._slot_bits = max(2 * len(floats), min(8 * len(floats), _CACHED_SLOTS - 1)).bit_length()
        self._slots = np.full(1 << self._slot_bits, _EMPTY, np.int32)
        self.values = np.empty(len(floats), np.float32)
        self.own_codes, count = self._search(floats, add=True)
        self.values = self.values[:count]

    def codes(self, floats: Floats) -> FloatCodes | None:
        """The place of each float in `values`, or None if any is not there."""
        codes, missing = self._search(floats, add=False)
        return None if missing else codes

    def _search(self, floats: Floats, add: bool) -> tuple[FloatCodes, int]:
        codes = np.empty(len(floats), np.int32)
        known, wanted = self.values.view(np.uint32), np.ascontiguousarray(floats, np.float32).view(np.uint32)
        return codes, _search(self._slots, self._slot_bits, known, wanted, add, codes)


@kernel
def _search(
    slots: FloatCodes,
    slot_bits: int,
    known: NDArray[np.uint32],
    wanted: NDArray[np.uint32],
    add: bool,
    codes: FloatCodes,
) -> int:
    """Find each float's code, and return how many were new. With `add`, they fill `known` from its start."""
    new = 0
    for row in range(len(wanted)):
        slot = np.uint64((np.int64(wanted[row]) * _SPREAD & 0xFFFFFFFF) >> (32 - slot_bits))
        while slots[slot] != _EMPTY and known[np.uint32(slots[slot])] != wanted[row]:
            slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
        if slots[slot] == _EMPTY:
            if add:
                slots[slot], known[new] = new, wanted[row]
            new += 1
        codes[row] = slots[slot]
    return new
