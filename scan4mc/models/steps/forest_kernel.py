"""Tree ensembles, evaluated for 512 windows at once with one bit for each window.

Walking a tree costs a mispredicted branch or a dependent load at every level. Here no tree is walked:

1. Each distinct test, `column > threshold`, becomes a 512-bit mask of the windows that pass it.
2. Number a tree's leaves from the left. Each split then divides the leaves at some number j, and the
   mask of the windows that reach leaf j or a later one follows from two such masks of its ancestors.
3. From leaf j - 1 to leaf j, a Gray code flips one bit. So XOR-ing each mask into that bit's plane
   leaves the Gray code of every window's leaf spread over the planes.
4. Transposing the planes gives each window the index of its leaf's value.

For example, a tree tests x, and on its left tests y. Its leaves 0, 1 and 2 have the Gray codes 00, 01 and 11.
The windows at leaf 2 or later are x, which goes into plane 1. Those at leaf 1 or later are x | y, which goes
into plane 0. A window that passes y alone then reads 01, and one that passes x reads 11.
"""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import inline, kernel
from scan4mc.models.steps.arithmetic import logistic
from scan4mc.models.steps.step import BLOCK, RowIndices, Table
from scan4mc.models.vectors import VECTOR_BYTES, exceeds, filled, load, store

LEAF = -1
MAX_LEAVES = 1 << 16
TREES_TOGETHER = 4
"""The leaves of so many trees are added in one pass, which spares loading and storing the sums for each."""

# A mask is so many uint32, or so many uint16.
_WORDS = BLOCK // 32
_HALVES = 2 * _WORDS
# The slots for masks. The first two hold no window and every window.
_NONE, _ALL, _FIRST_FREE = range(3)
# The columns of a split: where to find its test, the windows that reach its first leaf or a later one, and
# those that go past its last leaf; where to keep its own mask; and the plane that this mask goes into.
_TEST, _FROM, _PAST, _OWN, _PLANE = range(5)

Integers = NDArray[np.int32]
Starts = NDArray[np.int64]
Masks = NDArray[np.uint32]
Splits = NDArray[np.uint32]
Doubles = NDArray[np.float64]


@kernel
def lay_out(
    nodes: Integers, leaves: NDArray[np.float32], value_starts: Starts
) -> tuple[Splits, Doubles, int]:
    """Where each split's masks are, each tree's leaf values by Gray code, and how many slots are needed.

    A split at depth d keeps its mask in slot _FIRST_FREE + d, until its last descendant is done.
    """
    splits = np.zeros((len(nodes) - len(leaves), 5), np.uint32)
    values = np.zeros(value_starts[-1])
    awaiting_right = np.empty(MAX_LEAVES, np.int64)
    waiting = split = leaf = first_leaf = tree = 0
    start, past, own = _ALL * _WORDS, _NONE * _WORDS, _FIRST_FREE * _WORDS
    slots = _FIRST_FREE
    for test in nodes:
        if test != LEAF:
            splits[split, _TEST], splits[split, _OWN] = test * _WORDS, own
            splits[split, _FROM], splits[split, _PAST] = start, past
            awaiting_right[waiting] = split
            waiting, split, past, own = waiting + 1, split + 1, own, own + _WORDS
            slots = max(slots, own // _WORDS)
            continue
        number = leaf - first_leaf
        values[value_starts[tree] + (number ^ (number >> 1))] = leaves[leaf]
        leaf += 1
        if waiting:
            waiting -= 1
            parent = awaiting_right[waiting]
            while number & 1:
                splits[parent, _PLANE] += _WORDS
                number >>= 1
            start, past = int(splits[parent, _OWN]), int(splits[parent, _PAST])
            own = start + _WORDS
        else:
            tree, first_leaf = tree + 1, leaf
            start, past, own = _ALL * _WORDS, _NONE * _WORDS, _FIRST_FREE * _WORDS
    return splits, values, slots


@kernel
def run_tests(table: Table, rows: RowIndices, thresholds: NDArray[np.float32]) -> Masks:
    """A mask of the windows that pass each test. Window `bit * _WORDS + word` is that bit of that word."""
    passed = np.empty((len(rows), _WORDS), np.uint32)
    for test in range(len(rows)):
        first, threshold = rows[test] * table.shape[1], thresholds[test]
        mask = filled(passed, 0)
        for bit in range(32):
            mask = mask | (exceeds(load(table, first + bit * _WORDS), threshold) & (1 << bit))
        store(passed, test * _WORDS, mask)
    return passed


@kernel
def run_forest(
    passed: Masks,
    out: NDArray[np.float32],
    splits: Splits,
    split_starts: Starts,
    values: Doubles,
    value_starts: Starts,
    slots: int,
    code_bytes: int,
    scale: float,
    bias: float,
    is_logistic: bool,
) -> None:
    """A tree's codes are `code_bytes` rows of BLOCK bytes, each of which starts out as 8 planes."""
    sums = np.zeros(BLOCK)
    reached = np.empty(slots * _WORDS, np.uint32)
    store(reached, _NONE * _WORDS, filled(reached, 0))
    store(reached, _ALL * _WORDS, filled(reached, 0xFFFFFFFF))
    codes = np.empty((TREES_TOGETHER, 2 * BLOCK), np.uint8)
    planes, halves = codes.view(np.uint32), codes.view(np.uint16)
    wide_codes = np.empty((TREES_TOGETHER, BLOCK), np.uint16)
    for first in range(0, len(split_starts) - 1, TREES_TOGETHER):
        for member in range(TREES_TOGETHER):
            base = member * planes.shape[1]
            for byte in range(code_bytes):
                for plane in range(8):
                    store(planes, base + (8 * byte + plane) * _WORDS, filled(planes, 0))
            tree = first + member
            for split in range(np.uint64(split_starts[tree]), np.uint64(split_starts[tree + 1])):
                plane = base + splits[split, _PLANE]
                right = load(reached, splits[split, _FROM]) & load(passed, splits[split, _TEST])
                mask = load(reached, splits[split, _PAST]) | right
                store(reached, splits[split, _OWN], mask)
                store(planes, plane, load(planes, plane) ^ mask)
            for byte in range(code_bytes):
                _transpose(halves, member * halves.shape[1] + 8 * byte * _HALVES)
        if code_bytes == 1:
            _add_leaves(values, value_starts[first:], codes, sums)
        else:
            for member in range(TREES_TOGETHER):
                for place in range(BLOCK):
                    wide_codes[member, place] = codes[member, place] + 256 * codes[member, BLOCK + place]
            _add_leaves(values, value_starts[first:], wide_codes, sums)
    for place in range(BLOCK):
        sums[place] = bias + scale * sums[place]
    if is_logistic:
        logistic(sums)
    # Transposing has left the windows in another order.
    for place in range(BLOCK):
        bit, word, byte = place // VECTOR_BYTES, place % VECTOR_BYTES // 4, place % 4
        out[np.uint64((8 * byte + bit) * _WORDS + word)] = sums[place]


@inline
def _transpose(planes: NDArray[np.uint16], start: int) -> None:
    """Transpose the 8 x 8 bits that each byte's place holds in the 8 planes from `start` on."""
    for distance, keep in ((4, 0x0F0F), (2, 0x3333), (1, 0x5555)):
        for pair in range(4):
            low = start + (pair + (pair & -distance)) * _HALVES
            high = low + distance * _HALVES
            upper, lower = load(planes, low), load(planes, high)
            swapped = ((upper >> distance) ^ lower) & keep
            store(planes, low, upper ^ (swapped << distance))
            store(planes, high, lower ^ swapped)


@kernel
def _add_leaves(values: Doubles, starts: Starts, codes: NDArray[np.integer], sums: Doubles) -> None:
    a, b, c, d = values[starts[0] :], values[starts[1] :], values[starts[2] :], values[starts[3] :]
    for place in range(BLOCK):
        total = sums[place] + a[codes[0, place]] + b[codes[1, place]]
        sums[place] = total + c[codes[2, place]] + d[codes[3, place]]
