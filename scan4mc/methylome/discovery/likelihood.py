"""What a motif explains and what it costs to write down, both in nats.

Each cytosine is called with its motif's probability, or with the background's. The costs are those of a
prefix code over all motifs, so they also pay for the search: on random calls, the chance that any motif
gains t nats more than it costs is of the order of exp(-t).
"""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from scan4mc.core.alphabet import FLANK, WINDOW
from scan4mc.methylome.calls.motif import ANY_BASE, HAS_BASE, Pattern
from scan4mc.methylome.discovery.counts import BaseCounts

Nats = NDArray[np.float64]

# Recognition sites are mostly single bases; some have a two-base letter, and few a three-base one.
_SHARE_OF_LETTERS = np.array([0, 0.8 / 4, 0.17 / 6, 0.03 / 4, 0])
LETTER_COSTS = -np.log(_SHARE_OF_LETTERS[HAS_BASE.sum(1)].clip(1e-300))
_COLUMN_COST = 1.5
# A gap is rare, but one of 5 to 8 bases, as in a type I site, is no rarer than one of 1.
_GAP_COSTS = [-math.log(0.7 if gap == 0 else 0.03 if gap <= 8 else 0.002) for gap in range(WINDOW)]
MOTIF_COST = 5.0


def with_letter(pattern: Pattern, column: int, bases: int) -> Pattern:
    others = [item for item in pattern if item[0] != column]
    return tuple(sorted(others if bases == ANY_BASE else [*others, (column, int(bases))]))


def cost(pattern: Pattern) -> float:
    return _columns_cost(tuple(column for column, _ in pattern)) + sum(LETTER_COSTS[b] for _, b in pattern)


def costs_with_each_letter(pattern: Pattern) -> Nats:
    """By column and set of bases: the cost of the pattern with that letter there."""
    letters = np.zeros(WINDOW)
    for column, bases in pattern:
        letters[column] = LETTER_COSTS[bases]
    columns = _costs_with_each_column(tuple(column for column, _ in pattern))
    return (columns + letters.sum() - letters)[:, None] + LETTER_COSTS


@lru_cache(maxsize=4096)
def _costs_with_each_column(columns: tuple[int, ...]) -> Nats:
    return np.array([_columns_cost((*columns, column)) for column in range(WINDOW)])


def _columns_cost(columns: tuple[int, ...]) -> float:
    ordered = sorted({FLANK, *columns})
    return sum(_COLUMN_COST + _GAP_COSTS[right - left - 1] for left, right in pairwise(ordered))


def rate(counts: BaseCounts) -> NDArray[np.float64]:
    return counts[0] / np.maximum(counts.sum(0), 1e-9)


def log_likelihood(counts: BaseCounts) -> Nats:
    """At the sites' own rate."""
    total = counts.sum(0)
    return xlogy(counts, counts).sum(0) - xlogy(total, total)


def gain(inside: BaseCounts, outside: BaseCounts) -> Nats:
    """From giving the sites inside a rate of their own. It is 0 unless that rate is the higher."""
    gained = log_likelihood(inside) + log_likelihood(outside) - log_likelihood(inside + outside)
    return np.where(rate(inside) > rate(outside), gained, 0)


def by_letter(by_base: BaseCounts) -> BaseCounts:
    """From counts by base, in the last axis, to counts by set of bases."""
    return by_base @ HAS_BASE.T
