"""Encodings as nodes, and what is known about their columns."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, WINDOW, C, Windows
from scan4mc.encodings import ENCODINGS, Encoding
from scan4mc.encodings.composition import WeightedKmers
from scan4mc.encodings.labels import Labels
from scan4mc.models.steps.encoded import Encoded
from scan4mc.training.fitting.nodes import Column, Node

_PROBE_WINDOWS = 4096


def fit_encoding(name: str, windows: Windows, labels: Labels) -> Node:
    encoding, features = ENCODINGS[name].fit_encode(windows, labels)
    return Node(np.asfortranarray(features), (), lambda: Encoded(encoding), encoding)


def plain_form(name: str) -> tuple[str, NDArray[np.float64]]:
    """The smallest encoding that carries the same information, and the scales that give the same distances.

    DPCP and TPCP are k-mer frequencies times constants, so 16 and 64 columns stand for 240 and 704.
    """
    encoding = ENCODINGS[name]
    if isinstance(encoding, WeightedKmers):
        return f"kmer{encoding.k}", np.linalg.norm(encoding.weights.astype(np.float64), axis=0)
    return name, np.ones(len(encoding.columns))


def units_of(columns: Sequence[Column]) -> NDArray[np.float64]:
    """For each column, the value of which all its values are whole multiples. NaN if there is none."""
    units = np.full(len(columns), np.nan)
    for index, (node, number, _) in enumerate(columns):
        if isinstance(node.estimator, Encoding) and not node.estimator.needs_labels:
            units[index] = _units(node.estimator)[number]
    return units


@functools.cache
def _units(encoding: Encoding) -> NDArray[np.float64]:
    """Bits, counts and frequencies have a unit, which is the least value above 0 that random windows show."""
    probes = np.random.default_rng(0).integers(4, size=(_PROBE_WINDOWS, WINDOW), dtype=np.uint8)
    probes[:, FLANK] = C
    values = encoding.encode(probes)
    least = values.min(axis=0, where=values > 0, initial=np.inf)
    steps = values / least
    whole = (np.abs(steps - np.round(steps)) < 1e-4).all(axis=0) & np.isfinite(least)
    return np.where(whole, least.astype(np.float64), np.nan)
