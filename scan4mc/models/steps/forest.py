"""Tree ensembles: what a model file stores of one, and how those of a stage are run together.

The forests of a stack ask much the same questions, such as whether AC occurs three times or more. So each
distinct test is run once for all of them: about 4,000 tests for the 42 forests of Meta-4mCpred, which have
14,000 between them. `forest_kernel.py` explains how the trees are then evaluated.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.checks import checked_array, require
from scan4mc.models.steps import forest_kernel
from scan4mc.models.steps.forest_kernel import LEAF, MAX_LEAVES, TREES_TOGETHER, Integers
from scan4mc.models.steps.step import Placed, Run, Step, Table, checked_count, checked_number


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
        self.leaf_counts = (np.diff(ends, prepend=0) + 1) // 2
        require(self.leaf_counts.max() <= MAX_LEAVES, f"a tree has more than {MAX_LEAVES} leaves")

    @classmethod
    def plan(cls, placed: Sequence[Placed[Self]]) -> Run:
        rows = np.concatenate([each.rows[each.step.columns] for each in placed])
        thresholds = np.concatenate([each.step.thresholds for each in placed])
        tests, renumbered = np.unique(np.rec.fromarrays([rows, thresholds]), return_inverse=True)
        test_rows, test_thresholds = tests["f0"].copy(), tests["f1"].copy()
        firsts = np.cumsum([len(each.step.columns) for each in placed])[:-1]
        arguments = [
            (each.first_output, each.step._kernel_arguments(numbers))
            for each, numbers in zip(placed, np.split(renumbered, firsts), strict=True)
        ]

        def run(windows: Windows, table: Table) -> None:
            passed = forest_kernel.run_tests(table, test_rows, test_thresholds)
            for output, own in arguments:
                forest_kernel.run_forest(passed, table[output], *own)

        return run

    def _kernel_arguments(self, test_numbers: NDArray[np.intp]) -> tuple[Any, ...]:
        nodes, is_split = self.nodes.copy(), self.nodes != LEAF
        nodes[is_split] = test_numbers[nodes[is_split]]
        # Trees of one leaf, worth 0, fill the last group.
        leaf_counts = np.append(self.leaf_counts, np.ones(-len(self.leaf_counts) % TREES_TOGETHER, np.int64))
        code_bits = np.frexp(leaf_counts - 1)[1].astype(np.int64)
        split_starts = np.append(0, np.cumsum(leaf_counts - 1))
        value_starts = np.append(0, np.cumsum(1 << code_bits))
        splits, values, slots = forest_kernel.lay_out(nodes, self.leaves, value_starts)
        code_bytes = 1 if code_bits.max() <= 8 else 2
        return (
            splits,
            split_starts,
            values,
            value_starts,
            slots,
            code_bytes,
            self.scale,
            self.bias,
            self.logistic,
        )
