"""Weighing a protein's seeds as votes for the labels, such as recognition sites, of those that share them.

A seed that enzymes of many sites share belongs to the catalytic core, and says little about the site. One
that only the enzymes of CCWGG have is likely part of the domain that reads CCWGG. So a seed that is found
under n labels has a weight of 1/sqrt(n).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.methylome.enzymes.model import NO_LABEL
from scan4mc.methylome.enzymes.seeds import Hits, Integers, SeedIndex

# Similarities below this are noise, and it keeps their logarithms finite.
_FLOOR = 0.05
# The catalytic core alone gives about this much. Lack of a rival in a small model is no evidence.
_WEAKEST_RIVAL = 0.12


class Votes(NamedTuple):
    similarity: NDArray[np.float64]
    """The weighted similarity to each protein of the index."""
    closest: NDArray[np.float64]
    """For each label, the similarity to its closest protein."""
    pooled: NDArray[np.float64]
    """For each label, the similarity to all of its proteins' seeds together."""

    def features(self, label: int) -> list[float]:
        """How strong the label is by both measures, and how strong its best rival is."""
        values = [
            value
            for row in (self.closest, self.pooled)
            for value in (row[label], max(best_rival(row, label), _WEAKEST_RIVAL))
        ]
        return np.log(np.add(values, _FLOOR)).tolist()


def count_votes(index: SeedIndex, hits: Hits, labels: Integers) -> Votes:
    """`labels` has a number for each protein of the index, which is less than the number of proteins."""
    hits = hits.among(labels != NO_LABEL)
    seeds, voted = np.divmod(np.unique(hits.seeds * len(labels) + labels[hits.holders]), len(labels))
    weights = np.maximum(np.bincount(seeds, minlength=len(hits.positions)), 1) ** -0.5
    similarity = index.similarity(hits, weights)
    matched = np.flatnonzero(similarity)
    closest = np.zeros(len(labels))
    np.maximum.at(closest, labels[matched], similarity[matched])
    pooled = np.sqrt(np.bincount(voted, weights[seeds], len(labels)) / max(len(hits.positions), 1))
    return Votes(similarity, closest, pooled)


def best_rival(scores: NDArray[np.float64], label: int) -> float:
    return float(max(scores[:label].max(initial=0), scores[label + 1 :].max(initial=0)))
