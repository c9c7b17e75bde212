"""From a trained lookup network in floats to one in integers. Every scale is chosen here.

A first-layer unit is a sum of one row from each table, so its largest possible value is the sum of the
tables' largest entries. If that is 8.0, the unit is scaled by a little under 32767 / 8, and no window can
overflow an int16. Such worst-case bounds also choose the scales and shifts of the later layers.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.models.lookup import INT32_MAX, LEVELS_PER_LOGIT, LookupNetwork
from scan4mc.models.lookup_kernel import INT16_MAX

Floats = NDArray[np.floating[Any]]

# This leaves room for rounding, so that a worst-case bound in floats also holds in integers.
_HEADROOM = 0.99
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class FloatNetwork:
    """The first layer's bias is folded into the tables. A k-mer's first base is its most significant."""

    k: int
    offsets: NDArray[np.integer[Any]]
    tables: Floats
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: float

    def logits(self, windows: Windows) -> Floats:
        kmers = sliding_window_view(windows, self.k, axis=1)[:, self.offsets] @ 4 ** np.arange(self.k)[::-1]
        units = sum(table[column] for table, column in zip(self.tables, kmers.T, strict=True))
        hidden = np.maximum(units, 0) @ self.hidden_weights + self.hidden_bias
        return np.maximum(hidden, 0) @ self.output_weights + self.output_bias


def quantise(network: FloatNetwork) -> LookupNetwork:
    """Each unit gets the finest scale at which no window can overflow it."""
    tables = np.asarray(network.tables, np.float64)
    # Spreading each unit's mean evenly over its tables keeps single rows as small as the sums.
    means = tables.mean(1, keepdims=True)
    tables = tables - means + means.mean(0)
    highest = tables.max(1).sum(0).clip(0)
    reach = np.max([highest, -tables.min(1).sum(0), np.abs(tables).max((0, 1))], axis=0)
    unit_scale = _HEADROOM * INT16_MAX / (reach + _TINY)

    # A unit that is never on gets no weight, which would otherwise set the next layer's scale.
    weights = np.asarray(network.hidden_weights, np.float64) * (highest > 0)[:, None]
    bias = np.asarray(network.hidden_bias, np.float64)
    hidden_reach = highest @ np.abs(weights) + np.abs(bias) + _TINY
    weights_on_integers = weights / unit_scale[:, None]
    hidden_scale = _HEADROOM * np.minimum(
        INT32_MAX / hidden_reach, INT16_MAX / (np.abs(weights_on_integers).max(0) + _TINY**2)
    )
    hidden_highest = (highest @ weights.clip(0) + bias).clip(0)
    hidden_shift = int(np.ceil(np.log2(max((hidden_highest * hidden_scale).max() / INT16_MAX, 1))))

    output = network.output_weights * (hidden_highest > 0) * LEVELS_PER_LOGIT * 2**hidden_shift / hidden_scale
    room = min(
        INT16_MAX / (np.abs(output).max() + _TINY), INT32_MAX / INT16_MAX / (np.abs(output).sum() + _TINY)
    )
    output_shift = int(np.clip(np.floor(np.log2(_HEADROOM * room)), 0, 31))

    # Half a step in each bias turns the shifts, which floor, into rounding.
    return LookupNetwork(
        k=int(network.k),
        offsets=np.asarray(network.offsets, np.int64),
        tables=np.rint(tables * unit_scale).astype(np.int16),
        hidden_weights=np.rint(weights_on_integers * hidden_scale).astype(np.int16),
        hidden_bias=np.rint(bias * hidden_scale + (2**hidden_shift - 1) / 2).astype(np.int32),
        hidden_shift=hidden_shift,
        output_weights=np.rint(output * 2**output_shift).astype(np.int16),
        output_bias=round((float(network.output_bias) * LEVELS_PER_LOGIT + 0.5) * 2**output_shift),
        output_shift=output_shift,
    )
