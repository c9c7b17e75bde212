"""What a pipeline's step provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.checks import Tree, require

BLOCK = 512
"""Windows are scored this many at a time: one bit of a 64-byte vector each."""

Table = NDArray[np.float32]
"""A row for each value and at least BLOCK columns, one a window. The unused columns hold stale values."""
RowIndices = NDArray[np.int32]
Run = Callable[[Windows, Table], None]
"""Fills some rows of the table for a block of windows. No window's values depend on another window."""

AnyStep = TypeVar("AnyStep", bound="Step")


@dataclass(frozen=True)
class Placed(Generic[AnyStep]):
    """A step with the rows of the table that it reads, and the first of those that it writes."""

    step: AnyStep
    rows: RowIndices
    first_output: int


class Step(ABC):
    """Computes rows of a table from earlier rows, or from the windows. It is immutable.

    A constructor checks every array that a kernel will index, and raises ModelError.
    """

    kind: ClassVar[str]
    stored: ClassVar[tuple[str, ...]]
    """The constructor's arguments, each kept as an attribute."""
    inputs: int
    outputs: int = 1

    @classmethod
    @abstractmethod
    def plan(cls, placed: Sequence[Placed[Self]]) -> Run:
        """One function that runs all these steps, none of which reads another's outputs."""

    def to_tree(self) -> Tree:
        return {name: getattr(self, name) for name in self.stored}

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        return cls(**{name: tree[name] for name in cls.stored})


class SoloStep(Step):
    """A step that shares no work with the others of its kind."""

    @abstractmethod
    def run(self, windows: Windows, table: Table, rows: RowIndices, out: Table) -> None:
        """Fill `out` from these rows of the table."""

    @classmethod
    def plan(cls, placed: Sequence[Placed[Self]]) -> Run:
        def run_each(windows: Windows, table: Table) -> None:
            for each in placed:
                out = table[each.first_output : each.first_output + each.step.outputs]
                each.step.run(windows, table, each.rows, out)

        return run_each


def checked_number(name: str, value: object) -> float:
    require(isinstance(value, int | float) and np.isfinite(value), f"{name} is not a finite number")
    return float(value)  # type: ignore[arg-type]


def checked_count(name: str, value: object) -> int:
    require(isinstance(value, int) and 0 < value < 1 << 20, f"{name} is not a whole number above 0")
    return int(value)  # type: ignore[call-overload]
