"""Steps that merge probabilities without a learner."""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.checks import checked_array
from scan4mc.models.steps.step import RowIndices, SoloStep, Table, checked_count


class WeightedMean(SoloStep):
    kind = "weighted-mean"
    stored = ("weights",)

    def __init__(self, weights: NDArray[np.float64]) -> None:
        self.weights = checked_array("a blend's weights", weights, np.float64, (None,))
        self.inputs = len(weights)

    def run(self, windows: Windows, table: Table, rows: RowIndices, out: Table) -> None:
        # Row by row: a matrix product would round differently from one CPU to the next.
        out[0] = sum(weight * table[row] for weight, row in zip(self.weights, rows, strict=True))


class Median(SoloStep):
    kind = "median"
    stored = ("inputs",)

    def __init__(self, inputs: int) -> None:
        self.inputs = checked_count("a vote's number of inputs", inputs)

    def run(self, windows: Windows, table: Table, rows: RowIndices, out: Table) -> None:
        out[0] = np.median(table[rows], axis=0)
