"""A fitted model as a graph, and its conversion to the pipeline that scores windows.

Each fitted part of a recipe is a node, whose inputs are columns of earlier nodes. A later stage is fitted on
the held-out values of its inputs, so that it never sees a probability that was made with the window's label.
"""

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
    """One output of a node, as an input of another."""

    node: "Node"
    number: int
    factor: float = 1
    """The learner's feature is the output times this. The functions here return outputs without it."""


@dataclass(eq=False)
class Node:
    """A fitted part. Its held-out values and its step can be costly, so they are made only when needed."""

    hold_out: Callable[[], Features]
    inputs: Sequence[Column]
    compile: Callable[[], Step]
    estimator: Any = None
    """The fitted object of the library that did the fitting."""
    settings: Settings = field(default_factory=dict)
    aucs: Sequence[float] = ()
    """The cross-validated AUC of each candidate, if its grids offered a choice."""
    outputs: int = 1

    @cached_property
    def held_out(self) -> Features:
        """Its values for the training windows, each made without that window's label, or else NaN."""
        return self.hold_out()

    @cached_property
    def step(self) -> Step:
        return self.compile()

    @property
    def columns(self) -> list[Column]:
        return [Column(self, number) for number in range(self.outputs)]


def held_out_values(columns: Sequence[Column]) -> Features:
    """A row for each training window. The array is column-major, which is how trees read it."""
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
    first_row = dict(zip(nodes, np.cumsum([0] + [node.outputs for node in nodes]), strict=False))

    def rows(sources: Sequence[Column]) -> NDArray[np.int32]:
        return np.array([first_row[column.node] + column.number for column in sources], np.int32)

    return Pipeline([node.step for node in nodes], [rows(node.inputs) for node in nodes]), rows(columns)


def assemble(node: Node) -> Pipeline:
    return _pipeline_and_rows(node.columns)[0]


def compiled_values(columns: Sequence[Column], windows: Windows) -> Features:
    """What these columns will be for these windows in the finished model."""
    pipeline, rows = _pipeline_and_rows(columns)
    return pipeline.values(windows, rows)
