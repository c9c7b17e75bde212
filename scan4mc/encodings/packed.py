"""Windows as two 41-bit integers, so that one popcount compares two of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import WINDOW, Windows
from scan4mc.core.jit import intrinsic, kernel

Packed = NDArray[np.uint64]
"""Two rows, which hold the high and the low bit of each base. Base i of a window is bit i of its column.

Two windows differ at the set bits of `(high ^ other_high) | (low ^ other_low)`.
"""


def _count_bits(_context: Any, integer: Any) -> Any:
    return integer(integer), lambda _context, builder, _signature, values: builder.ctpop(values[0])


popcount: Any = intrinsic(_count_bits)
"""The number of set bits of an integer. Only kernels can call it."""


@kernel
def pack(windows: Windows) -> Packed:
    packed = np.empty((2, len(windows)), np.uint64)
    for row in range(len(windows)):
        high = low = np.int64(0)
        for position in range(WINDOW):
            high |= (np.int64(windows[row, position]) >> 1) << position
            low |= (np.int64(windows[row, position]) & 1) << position
        packed[0, row], packed[1, row] = high, low
    return packed
