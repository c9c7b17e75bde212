"""An encoding as a step."""

from typing import Self

import numpy as np

from scan4mc.core.alphabet import Windows
from scan4mc.core.checks import Tree
from scan4mc.core.jit import kernel
from scan4mc.encodings import Encoding, Features, encoding_from_tree
from scan4mc.models.steps.step import RowIndices, Step, Table

_TILE = 16


class Encoded(Step):
    kind = "encoded"
    inputs = 0

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.outputs = len(encoding.columns)

    def run(self, windows: Windows, table: Table, rows: RowIndices, out: Table) -> None:
        _transpose(self.encoding.encode(windows), out)

    def to_tree(self) -> Tree:
        return {"encoding": self.encoding.to_tree()}

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        return cls(encoding_from_tree(tree["encoding"]))


@kernel
def _transpose(features: Features, out: Table) -> None:
    for first in range(0, len(features), _TILE):
        tile = features[first : first + _TILE]
        for column in range(min(features.shape[1], len(out))):
            for window in range(len(tile)):
                out[column, np.uint64(first + window)] = tile[window, column]
