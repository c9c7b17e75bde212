"""An RBF support vector machine with its Platt scaling.

The distances from many windows to many centres are one matrix product, since
-|x - c|**2 = 2 * (x . c - |c|**2 / 2) - |x|**2, and the term in c alone is known beforehand.
"""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.checks import checked_array
from scan4mc.core.jit import kernel
from scan4mc.models.steps.arithmetic import TILE, Floats, affine, exp, logistic
from scan4mc.models.steps.step import BLOCK, RowIndices, SoloStep, Table, checked_number
from scan4mc.models.vectors import VECTOR_BYTES, filled, load, load_as, store


class RbfMachine(SoloStep):
    """logistic(bias + the sum over i of weights[i] * exp(-|(x - means) * widths - centres[i]|**2))

    The arithmetic has the arrays' type. Thousands of support vectors, whose terms nearly cancel, need
    float64; a few learned centres do with float32, at twice the speed.
    """

    kind = "rbf"
    stored = ("means", "widths", "centres", "weights", "bias")

    def __init__(self, means: Floats, widths: Floats, centres: Floats, weights: Floats, bias: float) -> None:
        dtype = np.float32 if getattr(centres, "dtype", None) == np.float32 else np.float64
        self.centres = checked_array("an SVM's centres", centres, dtype, (None, None))
        count, self.inputs = centres.shape
        self.means = checked_array("an SVM's means", means, dtype, (self.inputs,))
        self.widths = checked_array("an SVM's widths", widths, dtype, (self.inputs,))
        self.weights = checked_array("an SVM's weights", weights, dtype, (count,))
        self.bias = checked_number("an SVM's bias", bias)
        self._offsets = _negative_half_norms(self.centres)

    def run(self, windows: Windows, table: Table, rows: RowIndices, out: Table) -> None:
        arrays = self.means, self.widths, self.centres, self._offsets, self.weights
        _run(table, rows, len(windows), *arrays, self.bias, out)


def _negative_half_norms(centres: Floats) -> Floats:
    """Summed column by column, since NumPy's own order of summation may change."""
    norms = np.zeros(len(centres))
    for first in range(0, len(centres), 256):
        squares = np.square(centres[first : first + 256], dtype=np.float64)
        norms[first : first + 256] = squares.cumsum(axis=1)[:, -1:].sum(axis=1)
    return (-0.5 * norms).astype(centres.dtype)


@kernel
def _run(
    table: Table,
    rows: RowIndices,
    count: int,
    means: Floats,
    widths: Floats,
    centres: Floats,
    offsets: Floats,
    weights: Floats,
    bias: float,
    out: Table,
) -> None:
    points = np.empty((len(rows), TILE), centres.dtype)
    products = np.empty((len(centres), TILE), centres.dtype)
    norms, sums = np.empty(TILE, centres.dtype), np.empty(BLOCK, centres.dtype)
    logits: NDArray[np.float64] = np.zeros(BLOCK)
    lanes = VECTOR_BYTES // points.itemsize
    for first in range(0, count, TILE):
        for lane in range(0, TILE, 2 * lanes):
            left_norm = right_norm = filled(points, 0.0)
            for column in range(len(rows)):
                start = rows[column] * table.shape[1] + first + lane
                left = (load_as(points, table, start) - means[column]) * widths[column]
                right = (load_as(points, table, start + lanes) - means[column]) * widths[column]
                left_norm, right_norm = left_norm + left * left, right_norm + right * right
                store(points, column * TILE + lane, left)
                store(points, column * TILE + lane + lanes, right)
            store(norms, lane, left_norm)
            store(norms, lane + lanes, right_norm)
        affine(centres, offsets, points, products)
        for lane in range(0, TILE, lanes):
            norm, total = load(norms, lane), filled(points, 0.0)
            for centre in range(len(centres)):
                total = total + exp(load(products, centre * TILE + lane) * 2.0 - norm) * weights[centre]
            store(sums, first + lane, total)
    for window in range(count):
        logits[window] = bias + sums[window]
    logistic(logits)
    for window in range(count):
        out[0, window] = logits[window]
