"""An encoding as a step."""

from typing import Self

from scan4mc.core.alphabet import Windows
from scan4mc.core.checks import Tree
from scan4mc.encodings import Encoding, encoding_from_tree
from scan4mc.models.steps.step import RowIndices, SoloStep, Table


class Encoded(SoloStep):
    kind = "encoded"
    inputs = 0

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.outputs = len(encoding.columns)

    def run(self, windows: Windows, table: Table, rows: RowIndices, out: Table) -> None:
        self.encoding.fill(windows, out[:, : len(windows)].T)

    def to_tree(self) -> Tree:
        return {"encoding": self.encoding.to_tree()}

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        return cls(encoding_from_tree(tree["encoding"]))
