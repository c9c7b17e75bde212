"""A scorer made of steps: encodings, then learners, then whatever is stacked on them."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from scan4mc.core.alphabet import Scores, Windows
from scan4mc.core.checks import Tree, checked_array, require
from scan4mc.encodings import Features
from scan4mc.models.memory import aligned_zeros
from scan4mc.models.scorer import Scorer
from scan4mc.models.steps.combine import Median, WeightedMean
from scan4mc.models.steps.encoded import Encoded
from scan4mc.models.steps.forest import Forest
from scan4mc.models.steps.network import NeuralNetwork
from scan4mc.models.steps.rbf import RbfMachine
from scan4mc.models.steps.step import BLOCK, RowIndices, Step, Table

MAX_ROWS = 1 << 16

_STEPS: tuple[type[Step], ...] = (Encoded, RbfMachine, Forest, NeuralNetwork, WeightedMean, Median)
_STEP_OF_KIND = {step.kind: step for step in _STEPS}


class Pipeline(Scorer):
    """Each step appends its outputs to a table, reading the rows that `rows` lists for it.

    The last row is the score. Selecting or joining features is only a matter of those lists.
    """

    kind = "pipeline"

    def __init__(self, steps: Sequence[Step], rows: Sequence[RowIndices]) -> None:
        require(0 < len(steps) == len(rows), "its steps and their inputs do not match")
        self.steps = tuple(steps)
        self._starts = list(itertools.accumulate((step.outputs for step in steps), initial=0))
        require(self._starts[-1] <= MAX_ROWS, f"it computes more than {MAX_ROWS} values for each window")
        self.rows = tuple(
            checked_array("a step's inputs", read, np.int32, (step.inputs,))
            for step, read in zip(steps, rows, strict=True)
        )
        for read, start in zip(self.rows, self._starts, strict=False):
            require(
                ((read >= 0) & (read < start)).all(), "a step reads a value that is not computed before it"
            )

    def score(self, windows: Windows) -> Scores:
        scores = self.values(windows, np.array([self._starts[-1] - 1], np.int32))[:, 0]
        # Rounding can take a mean of probabilities a hair past 1.
        return np.fmin(np.fmax(scores, 0), 1)

    def values(self, windows: Windows, rows: RowIndices) -> Features:
        """These rows of the table, as a column each."""
        values = np.empty((len(windows), len(rows)), np.float32)
        for block, table in self._tables(windows):
            values[block] = table[rows, : len(values[block])].T
        return values

    def _tables(self, windows: Windows) -> Iterator[tuple[slice, Table]]:
        table = aligned_zeros((self._starts[-1], BLOCK), np.float32)
        outs = [table[start:end] for start, end in itertools.pairwise(self._starts)]
        for first in range(0, len(windows), BLOCK):
            block = slice(first, first + BLOCK)
            for step, rows, out in zip(self.steps, self.rows, outs, strict=True):
                step.run(windows[block], table, rows, out)
            yield block, table

    def to_tree(self) -> Tree:
        pairs = zip(self.steps, self.rows, strict=True)
        return {"steps": [{"kind": step.kind, "rows": rows, **step.to_tree()} for step, rows in pairs]}

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        for step in tree["steps"]:
            require(step["kind"] in _STEP_OF_KIND, f"its step {step['kind']!r} is unknown to this version")
        steps = [_STEP_OF_KIND[step["kind"]].from_tree(step) for step in tree["steps"]]
        return cls(steps, [step["rows"] for step in tree["steps"]])
