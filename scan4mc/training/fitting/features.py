"""Encodings as the first nodes of a fitted model.

Every column of DPCP, TPCP and PseEIIP is one k-mer's frequency times a constant. A learner is given all of
those columns, but each is recorded as that k-mer's column with a factor. So the finished model computes 16
and 64 frequencies where the papers have 240 and 704 values.
"""

from collections.abc import Callable

import numpy as np

from scan4mc.core.alphabet import Windows
from scan4mc.encodings import ENCODINGS
from scan4mc.encodings.composition import WeightedKmers
from scan4mc.encodings.labels import Labels
from scan4mc.models.steps.encoded import Encoded
from scan4mc.training.fitting.nodes import Column, Node


def fit_encoding(name: str, windows: Windows, labels: Labels) -> Node:
    encoding, features = ENCODINGS[name].fit_encode(windows, labels)
    by_column = np.asfortranarray(features)
    return Node(lambda: by_column, (), lambda: Encoded(encoding), encoding, outputs=len(encoding.columns))


def encoding_columns(name: str, node_of: Callable[[str], Node]) -> list[Column]:
    """All the columns of an encoding, in its own order. `node_of` fits an encoding, given its name."""
    encoding = ENCODINGS[name]
    if not isinstance(encoding, WeightedKmers):
        return node_of(name).columns
    kmers = node_of(encoding.kmers.name)
    return [
        Column(kmers, word, factor) for row in encoding.weights.tolist() for word, factor in enumerate(row)
    ]
