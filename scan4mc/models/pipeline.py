"""A scorer made of steps: encodings, then learners, then whatever is stacked on them.

The steps share one table, with a column for each window of a block. Each step reads the rows that are listed
for it and appends its own, and the last row is the score. For example, 4mCPred_II writes 39 rows of PSTNP and
64 of 3-mers, and then an SVM reads the rows that were selected and writes one more. Selecting or joining
features is only a matter of those lists.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from scan4mc.core.alphabet import Scores, Windows, as_windows
from scan4mc.core.checks import Tree, checked_array, require
from scan4mc.encodings import Features
from scan4mc.models.memory import aligned_zeros
from scan4mc.models.scorer import Scorer
from scan4mc.models.steps.combine import Median, WeightedMean
from scan4mc.models.steps.encoded import Encoded
from scan4mc.models.steps.forest import Forest
from scan4mc.models.steps.network import NeuralNetwork
from scan4mc.models.steps.rbf import RbfMachine
from scan4mc.models.steps.step import BLOCK, Placed, RowIndices, Run, Step

MAX_ROWS = 1 << 16

# Rows that lie a power of two apart would all compete for the same few places in the CPU's cache.
_ROW_LENGTH = BLOCK + 16

_STEPS: tuple[type[Step], ...] = (Encoded, RbfMachine, Forest, NeuralNetwork, WeightedMean, Median)
_STEP_OF_KIND = {step.kind: step for step in _STEPS}


class Pipeline(Scorer):
    """`rows` lists, for each step, the rows of the table that it reads."""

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
        windows = as_windows(windows)
        values = np.empty((len(windows), len(rows)), np.float32)
        table = aligned_zeros((self._starts[-1], _ROW_LENGTH), np.float32)
        for first in range(0, len(windows), BLOCK):
            block = windows[first : first + BLOCK]
            for run in self._runs:
                run(block, table)
            values[first : first + BLOCK] = table[rows, : len(block)].T
        return values

    @cached_property
    def _runs(self) -> list[Run]:
        """The steps of one kind in one stage are planned together. A stage reads only earlier stages."""
        stage_of_row = np.zeros(self._starts[-1], np.int64)
        groups: dict[tuple[int, str], list[Placed[Step]]] = defaultdict(list)
        for step, rows, start in zip(self.steps, self.rows, self._starts, strict=False):
            stage = int(stage_of_row[rows].max(initial=0)) + 1
            stage_of_row[start : start + step.outputs] = stage
            groups[stage, step.kind].append(Placed(step, rows, start))
        return [_STEP_OF_KIND[kind].plan(groups[stage, kind]) for stage, kind in sorted(groups)]

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds what a model file does, and the steps plan their work again."""
        return self.from_tree, (self.to_tree(),)

    def to_tree(self) -> Tree:
        pairs = zip(self.steps, self.rows, strict=True)
        return {"steps": [{"kind": step.kind, "rows": rows, **step.to_tree()} for step, rows in pairs]}

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        for step in tree["steps"]:
            require(step["kind"] in _STEP_OF_KIND, f"its step {step['kind']!r} is unknown to this version")
        steps = [_STEP_OF_KIND[step["kind"]].from_tree(step) for step in tree["steps"]]
        return cls(steps, [step["rows"] for step in tree["steps"]])
