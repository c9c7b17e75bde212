"""Parquet's dictionaries, which let a page hold a short code for each value.

The pages of a row group share one dictionary, and are encoded by workers that know nothing of each other.
So a dictionary is fixed before the scan, from the values that the model can give.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel
from scan4mc.outputs.parquet.packing import Numbers

MAX_FLOATS = 1 << 15

_SLOTS_PER_VALUE = 4
_EMPTY = 0xFFFF
# 2^32 over the golden ratio. Multiplying by it spreads similar floats over the top bits.
_SPREAD = 0x9E3779B1


def plain_texts(texts: Iterable[bytes]) -> bytes:
    """The body of a dictionary page of texts."""
    return b"".join([len(text).to_bytes(4, "little") + text for text in texts])


class FloatDictionary:
    """A hash table from each of at most MAX_FLOATS distinct floats to its place among them."""

    def __init__(self, values: NDArray[np.float32]) -> None:
        self.values = np.ascontiguousarray(values, np.float32)
        self._slot_bits = (len(values) * _SLOTS_PER_VALUE - 1).bit_length()
        self._slots = np.full(1 << self._slot_bits, _EMPTY, np.uint16)
        self._search(self.values, add=True)

    def codes(self, values: NDArray[np.float32]) -> Numbers | None:
        """Return None if any value is not in the dictionary."""
        return self._search(np.ascontiguousarray(values, np.float32), add=False)

    def _search(self, values: NDArray[np.float32], add: bool) -> Numbers | None:
        codes = np.empty(len(values), np.int64)
        known, wanted = self.values.view(np.uint32), values.view(np.uint32)
        return codes if _search(self._slots, self._slot_bits, known, wanted, add, codes) else None


@kernel
def _search(
    slots: NDArray[np.uint16],
    slot_bits: int,
    known: NDArray[np.uint32],
    wanted: NDArray[np.uint32],
    add: bool,
    codes: Numbers,
) -> bool:
    """Find each value's code, and say whether all have one. With `add`, a new value's code is its row."""
    for row in range(len(wanted)):
        slot = np.uint64((np.int64(wanted[row]) * _SPREAD & 0xFFFFFFFF) >> (32 - slot_bits))
        while slots[slot] != _EMPTY and known[slots[slot]] != wanted[row]:
            slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
        if slots[slot] == _EMPTY:
            if not add:
                return False
            slots[slot] = row
        codes[row] = slots[slot]
    return True
