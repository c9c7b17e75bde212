"""Matrix products and exponentials that give the same bits on every CPU, which BLAS and libm do not.

Windows lie along the last axis, one in each lane of a vector. So a window's terms are summed in the same
order wherever it stands in a batch, and however wide the CPU's registers are. The exponential uses additions
and multiplications alone, which every CPU rounds alike.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel
from scan4mc.models.vectors import VECTOR_BYTES, filled, load, maximum, minimum, store

Floats = NDArray[np.floating]

TILE = 32
"""Windows that are worked on together: few enough for their values to stay in cache."""


@kernel
def affine(weights: Floats, bias: Floats, values: Floats, out: Floats) -> None:
    """out = weights @ (the leading rows of values) + bias. Both are contiguous, with TILE columns."""
    last = len(weights) - 1
    for lane in range(0, TILE, VECTOR_BYTES // values.itemsize):
        # Four sums at once fill the CPU's pipelines. Past the last row, that row is repeated.
        for a in range(0, len(weights), 4):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            sum_a, sum_b = filled(out, bias[a]), filled(out, bias[b])
            sum_c, sum_d = filled(out, bias[c]), filled(out, bias[d])
            for column in range(weights.shape[1]):
                value = load(values, column * TILE + lane)
                sum_a, sum_b = sum_a + value * weights[a, column], sum_b + value * weights[b, column]
                sum_c, sum_d = sum_c + value * weights[c, column], sum_d + value * weights[d, column]
            store(out, a * TILE + lane, sum_a)
            store(out, b * TILE + lane, sum_b)
            store(out, c * TILE + lane, sum_c)
            store(out, d * TILE + lane, sum_d)


@kernel
def exp(exponent: Any) -> Any:
    """The exponential of a vector, as the Taylor series of x / 64 raised to the 64th power.

    Exponents are clipped to +-40. Within +-10, the relative error is under 1e-9 in float64, and about 4e-6 in
    float32.
    """
    x = minimum(maximum(exponent, -40.0), 40.0) * (1 / 64)
    y = (((x * (1 / 5040) + 1 / 720) * x + 1 / 120) * x + 1 / 24) * x + 1 / 6
    y = ((y * x + 1 / 2) * x + 1.0) * x + 1.0
    for _ in range(6):
        y = y * y
    return y


@kernel
def logistic(values: Floats) -> None:
    """Apply the logistic function in place. The array is contiguous and holds whole vectors."""
    for start in range(0, values.size, VECTOR_BYTES // values.itemsize):
        store(values, start, 1.0 / (1.0 + exp(0.0 - load(values, start))))
