"""Tree ensembles, evaluated for 512 windows at once with one bit for each window.

Walking a tree costs a mispredicted branch or a dependent load at every level. Here no tree is walked:

1. Each distinct test, `column > threshold`, becomes a 512-bit mask of the windows that pass it.
2. Number a tree's leaves from the left. Each split then divides the leaves at some number j, and the
   mask of the windows that reach leaf j or a later one follows from two such masks of its ancestors.
3. From leaf j - 1 to leaf j, a Gray code flips one bit. So XOR-ing each mask into that bit's plane
   leaves the Gray code of every window's leaf spread over the planes.
4. Transposing the planes gives each window the index of its leaf's value.
"""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.checks import checked_array, require
from scan4mc.core.jit import inline, kernel
from scan4mc.models.steps.arithmetic import logistic
from scan4mc.models.steps.step import BLOCK, RowIndices, Step, Table, checked_count, checked_number
from scan4mc.models.steps.vectors import exceeds, filled, load, store

LEAF = -1
_PLANES = 16
MAX_LEAVES = 1 << _PLANES

_WORDS = BLOCK // 32
_HALVES = 2 * _WORDS
_NONE, _ALL, _FIRST_FREE = range(3)
_TEST, _FROM, _PAST, _OWN, _PLANE = range(5)

Integers = NDArray[np.int32]
Masks = NDArray[np.uint32]


class Forest(Step):
    """bias + scale * (the sum of the leaves that a window reaches), through the logistic function if asked.

    `nodes` lists the trees one after another, each in preorder: LEAF, or the number of a test, which
    sends a window to the right if its value in `columns[test]` is above `thresholds[test]`. There are no
    links to follow, so no file can describe a loop.
    """

    kind = "forest"
    stored = ("inputs", "columns", "thresholds", "nodes", "leaves", "scale", "bias", "logistic")

    def __init__(
        self,
        inputs: int,
        columns: Integers,
        thresholds: NDArray[np.float32],
        nodes: Integers,
        leaves: NDArray[np.float32],
        scale: float,
        bias: float,
        logistic: bool,
    ) -> None:
        self.inputs = checked_count("a forest's number of inputs", inputs)
        self.columns = checked_array("a forest's columns", columns, np.int32, (None,))
        self.thresholds = checked_array("a forest's thresholds", thresholds, np.float32, columns.shape)
        self.nodes = checked_array("a forest's nodes", nodes, np.int32, (None,))
        self.leaves = checked_array("a forest's leaves", leaves, np.float32, (int(np.sum(nodes == LEAF)),))
        self.scale = checked_number("a forest's scale", scale)
        self.bias = checked_number("a forest's bias", bias)
        self.logistic = bool(logistic)
        require(((columns >= 0) & (columns < inputs)).all(), "a forest reads a column that it is not given")
        require(((nodes >= LEAF) & (nodes < len(columns))).all(), "a forest has a node with an unknown test")
        # A tree is complete when it has one more leaf than it has splits.
        surplus = np.maximum.accumulate(np.cumsum(np.append(0, np.where(nodes == LEAF, 1, -1))))
        ends = np.flatnonzero(np.diff(surplus)) + 1
        require(len(ends) and ends[-1] == len(nodes), "a forest has an incomplete tree")
        leaf_counts = (np.diff(ends, prepend=0) + 1) // 2
        require(leaf_counts.max() <= MAX_LEAVES, f"a tree has more than {MAX_LEAVES} leaves")
        self._split_starts = np.append(0, np.cumsum(leaf_counts - 1))
        self._value_starts = np.append(0, np.cumsum(1 << np.frexp(leaf_counts - 1)[1].astype(np.int64)))
        self._splits, self._values = _plan(self.nodes, self.leaves, self._value_starts)
        self._slots = int(self._splits[:, _OWN].max(initial=_ALL * _WORDS)) // _WORDS + 1

    def run(self, windows: Windows, table: Table, rows: RowIndices, out: Table) -> None:
        passed = _run_tests(table, rows, self.columns, self.thresholds)
        sums = _sum_leaves(
            passed, self._splits, self._split_starts, self._values, self._value_starts, self._slots
        )
        _finish(sums, self.scale, self.bias, self.logistic, out)


@kernel
def _plan(
    nodes: Integers, leaves: NDArray[np.float32], value_starts: NDArray[np.int64]
) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
    """For each split, where its masks are; and each tree's leaf values, indexed by Gray code.

    A split at depth d keeps its mask in slot _FIRST_FREE + d, until its last descendant is done.
    """
    splits = np.zeros((len(nodes) - len(leaves), 5), np.uint32)
    values = np.zeros(value_starts[-1])
    awaiting_right = np.empty(MAX_LEAVES, np.int64)
    waiting = split = leaf = first_leaf = tree = 0
    start, past, own = _ALL * _WORDS, _NONE * _WORDS, _FIRST_FREE * _WORDS
    for test in nodes:
        if test != LEAF:
            splits[split, _TEST], splits[split, _OWN] = test * _WORDS, own
            splits[split, _FROM], splits[split, _PAST] = start, past
            awaiting_right[waiting] = split
            waiting, split, past, own = waiting + 1, split + 1, own, own + _WORDS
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
    return splits, values


@kernel
def _run_tests(table: Table, rows: RowIndices, columns: Integers, thresholds: NDArray[np.float32]) -> Masks:
    """Window `bit * _WORDS + word` is that bit of that word."""
    passed = np.empty((len(columns), _WORDS), np.uint32)
    for test in range(len(columns)):
        first, threshold = np.int64(rows[columns[test]]) * BLOCK, thresholds[test]
        mask = filled(passed, 0)
        for bit in range(32):
            mask = mask | (exceeds(load(table, first + bit * _WORDS), threshold) & (1 << bit))
        store(passed, test * _WORDS, mask)
    return passed


@inline
def _swap_blocks(planes: NDArray[np.uint16], distance: int, keep: int) -> None:
    """One stage of transposing the 16 x 16 bits that each lane holds in 16 consecutive planes."""
    for pair in range(_PLANES // 2):
        low = (pair + (pair & -distance)) * _HALVES
        high = low + distance * _HALVES
        upper, lower = load(planes, low), load(planes, high)
        swapped = ((upper >> distance) ^ lower) & keep
        store(planes, low, upper ^ (swapped << distance))
        store(planes, high, lower ^ swapped)


@kernel
def _sum_leaves(
    passed: Masks,
    splits: NDArray[np.uint32],
    split_starts: NDArray[np.int64],
    values: NDArray[np.float64],
    value_starts: NDArray[np.int64],
    slots: int,
) -> NDArray[np.float64]:
    """In the order that transposing leaves the windows in."""
    sums = np.zeros(BLOCK)
    reached = np.empty(slots * _WORDS, np.uint32)
    store(reached, _NONE * _WORDS, filled(reached, 0))
    store(reached, _ALL * _WORDS, filled(reached, 0xFFFFFFFF))
    planes = np.empty(_PLANES * _WORDS, np.uint32)
    codes = planes.view(np.uint16)
    for tree in range(len(split_starts) - 1):
        for plane in range(_PLANES):
            store(planes, plane * _WORDS, filled(planes, 0))
        own = splits[split_starts[tree] : split_starts[tree + 1]]
        for split in range(len(own)):
            plane = own[split, _PLANE]
            right = load(reached, own[split, _FROM]) & load(passed, own[split, _TEST])
            mask = load(reached, own[split, _PAST]) | right
            store(reached, own[split, _OWN], mask)
            store(planes, plane, load(planes, plane) ^ mask)
        _swap_blocks(codes, 8, 0x00FF)
        _swap_blocks(codes, 4, 0x0F0F)
        _swap_blocks(codes, 2, 0x3333)
        _swap_blocks(codes, 1, 0x5555)
        leaves = values[value_starts[tree] :]
        for place in range(BLOCK):
            sums[place] += leaves[codes[place]]
    return sums


@kernel
def _finish(sums: NDArray[np.float64], scale: float, bias: float, is_logistic: bool, out: Table) -> None:
    for place in range(BLOCK):
        sums[place] = bias + scale * sums[place]
    if is_logistic:
        logistic(sums)
    for place in range(BLOCK):
        bit, word, half = place // _HALVES, place % _HALVES // 2, place % 2
        out[0, (16 * half + bit) * _WORDS + word] = sums[place]
