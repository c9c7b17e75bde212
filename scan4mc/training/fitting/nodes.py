"""Fitted parts, and joining them into a pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.encodings import Features
from scan4mc.methods.parts import Settings
from scan4mc.models.pipeline import Pipeline
from scan4mc.models.steps.step import Step


class Column(NamedTuple):
    node: "Node"
    number: int
    scale: float = 1
    """Its weight in a distance."""


@dataclass(eq=False)
class Node:
    """A fitted part. Its step is compiled only if a model needs it."""

    held_out: Features
    """Its values for the training windows, each made without that window's label. NaN where there is none."""
    inputs: Sequence[Column]
    compile: Callable[[], Step]
    estimator: Any = None
    """What was fitted, in the library that fitted it."""
    settings: Settings = field(default_factory=dict)
    aucs: Sequence[float] = ()
    """Cross-validated, for each candidate of its grids."""

    @cached_property
    def step(self) -> Step:
        return self.compile()

    @property
    def columns(self) -> list[Column]:
        return [Column(self, number) for number in range(self.held_out.shape[1])]


def held_out_values(columns: Sequence[Column]) -> Features:
    """A row for each training window. Column-major, which is how trees read it."""
    return np.stack([column.node.held_out[:, column.number] for column in columns]).T


def nodes_under(columns: Sequence[Column]) -> list[Node]:
    """Every node that these columns depend on, each after its inputs."""
    ordered: dict[Node, None] = {}

    def visit(sources: Sequence[Column]) -> None:
        for node in dict.fromkeys(column.node for column in sources):
            if node not in ordered:
                visit(node.inputs)
                ordered[node] = None

    visit(columns)
    return list(ordered)


def _pipeline_and_rows(columns: Sequence[Column]) -> tuple[Pipeline, NDArray[np.int32]]:
    nodes = nodes_under(columns)
    first_row = dict(zip(nodes, np.cumsum([0] + [node.step.outputs for node in nodes]), strict=False))

    def rows(sources: Sequence[Column]) -> NDArray[np.int32]:
        return np.array([first_row[column.node] + column.number for column in sources], np.int32)

    return Pipeline([node.step for node in nodes], [rows(node.inputs) for node in nodes]), rows(columns)


def assemble(node: Node) -> Pipeline:
    return _pipeline_and_rows(node.columns)[0]


def compiled_values(columns: Sequence[Column], windows: Windows) -> Features:
    """What these columns will be for these windows in the finished model."""
    pipeline, rows = _pipeline_and_rows(columns)
    return pipeline.values(windows, rows)
