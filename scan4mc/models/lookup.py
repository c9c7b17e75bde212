"""The quantised lookup network behind the `fast` method.

It is a small neural network whose first layer needs no multiplication. At each of several offsets in the
window, the k-mer there picks a row of a table, and the rows are added. With 4-mers at every second base, that
is 19 lookups, followed by two small dense layers. `quantise.py` makes one from a trained network.
"""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, WINDOW, Codes, Scores, Windows
from scan4mc.core.checks import Tree, checked_array, require
from scan4mc.genome.sites import Positions
from scan4mc.models import lookup_kernel
from scan4mc.models.lookup_kernel import HIDDEN_UNITS, INT16_MAX, MAX_LEVEL, UNITS
from scan4mc.models.memory import aligned_zeros
from scan4mc.models.scorer import Scorer

LEVELS_PER_LOGIT = 512
MAX_K = 6
INT32_MAX = 2**31 - 1

_SCORE_OF_LEVEL = (1 / (1 + np.exp(np.arange(MAX_LEVEL, -MAX_LEVEL - 1, -1) / LEVELS_PER_LOGIT))).astype(
    np.float32
)


@dataclass(frozen=True, eq=False)
class LookupNetwork(Scorer):
    """In integers that cannot overflow:

    units  = relu(sum over p of tables[p, the k-mer at offsets[p]])
    hidden = clip((units @ hidden_weights + hidden_bias) >> hidden_shift, 0, 32767)
    level  = (hidden @ output_weights + output_bias) >> output_shift, the logit in steps of 1/512
    """

    kind: ClassVar[str] = "lookup"
    chunk_bases: ClassVar[int] = 1 << 19

    k: int
    offsets: NDArray[np.int64]
    tables: NDArray[np.int16]
    hidden_weights: NDArray[np.int16]
    hidden_bias: NDArray[np.int32]
    hidden_shift: int
    output_weights: NDArray[np.int16]
    output_bias: int
    output_shift: int

    def __post_init__(self) -> None:
        for name, lowest, highest in (
            ("k", 1, MAX_K),
            ("hidden_shift", 0, 31),
            ("output_shift", 0, 31),
            ("output_bias", -(2**60), 2**60),
        ):
            value = getattr(self, name)
            require(type(value) is int and lowest <= value <= highest, f"{name} is out of range")
        checked_array("offsets", self.offsets, np.int64, (None,))
        inside = (self.offsets >= 0) & (self.offsets <= WINDOW - self.k)
        require(len(self.offsets) and inside.all(), "offsets point out of the window's range")
        checked_array("tables", self.tables, np.int16, (len(self.offsets), 4**self.k, UNITS))
        checked_array("hidden_weights", self.hidden_weights, np.int16, (UNITS, HIDDEN_UNITS))
        checked_array("hidden_bias", self.hidden_bias, np.int32, (HIDDEN_UNITS,))
        checked_array("output_weights", self.output_weights, np.int16, (HIDDEN_UNITS,))
        lowest_sums, highest_sums = self.tables.min(1).sum(0), self.tables.max(1).sum(0)
        hidden_reach = highest_sums.clip(0) @ _magnitude(self.hidden_weights) + _magnitude(self.hidden_bias)
        require(
            max(-lowest_sums.min(), highest_sums.max()) <= INT16_MAX
            and max(hidden_reach.max(), _magnitude(self.output_weights).sum() * INT16_MAX) <= INT32_MAX,
            "its weights are out of range: sums would overflow",
        )

    def score(self, windows: Windows) -> Scores:
        return self.score_sites(windows.ravel(), np.arange(FLANK, windows.size, WINDOW))

    def score_sites(self, codes: Codes, sites: Positions) -> Scores:
        return lookup_kernel.score_sites(codes, sites, *self._kernel_arguments)

    def possible_scores(self) -> Scores:
        return _SCORE_OF_LEVEL

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle leaves out the aligned copies, which would not stay aligned."""
        return self.from_tree, (self.to_tree(),)

    @cached_property
    def _kernel_arguments(self) -> tuple[Any, ...]:
        by_pairs = self.hidden_weights.reshape(UNITS // 2, 2, HIDDEN_UNITS).transpose(0, 2, 1)
        return (
            self.k,
            _aligned(self.offsets),
            _aligned(self.tables),
            _aligned(by_pairs).view(np.int32),
            _aligned(self.hidden_bias),
            self.hidden_shift,
            _aligned(self.output_weights.astype(np.int32)),
            self.output_bias,
            self.output_shift,
            _SCORE_OF_LEVEL,
        )

    def to_tree(self) -> Tree:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        return cls(**{field.name: tree[field.name] for field in fields(cls)})


def _magnitude(weights: NDArray[Any]) -> NDArray[np.int64]:
    return np.abs(weights.astype(np.int64))


def _aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A contiguous copy that starts a cache line, so that a table row fills exactly one."""
    copy = aligned_zeros(array.shape, array.dtype)
    copy[...] = array
    return copy
