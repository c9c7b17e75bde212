"""What a motif explains and what it costs to write down, both in nats.

Each site is modified with its motif's probability, or with the background's. The gain of a motif is how
much likelier the calls are with it than without it. Its cost is its length in a prefix code over all
motifs, so the cost also pays for the search: on random calls, the chance that any motif gains t nats more
than it costs is of the order of exp(-t).

For example, GGATCC costs 17 nats. If 1% of all sites are called, each called site of the motif gains about
log(100) = 4.6 nats, so five such sites are enough to show it, and three are not.
"""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, WINDOW
from scan4mc.methylome.discovery.counts import BaseCounts
from scan4mc.methylome.discovery.patterns import HAS_BASE, Pattern

Nats = NDArray[np.float64]

MOTIF_COST = 5.0
"""What a motif must gain over the cost of its letters."""
ALIKE = 0.5
"""Detection varies with the flanks, so sites that are called at least this share as often are one motif."""
CLEAR_DIFFERENCE = 7.0
"""A gain that shows that two sets of sites, which were chosen beforehand, are not modified alike."""

# Recognition sites are mostly single bases. Some have a letter for two bases, and few have one for three.
_SHARE_OF_LETTERS = np.array([0, 0.8 / 4, 0.17 / 6, 0.03 / 4, 0])
_LETTER_COSTS = -np.log(_SHARE_OF_LETTERS[HAS_BASE.sum(1)].clip(1e-300))
_COLUMN_COST = 1.5
# A gap is rare, but one of 5 to 8 bases, as in a Type I site, is no rarer than one of 1.
_GAP_COSTS = np.array([-math.log(0.7 if gap == 0 else 0.03 if gap <= 8 else 0.002) for gap in range(WINDOW)])
_LETTERS_OF_BASE = HAS_BASE.T.astype(np.float64)


def cost(pattern: Pattern) -> float:
    return _columns_cost(_columns(pattern)) + sum(_LETTER_COSTS[bases] for _, bases in pattern)


def costs_with_each_letter(pattern: Pattern) -> Nats:
    """result[column, letter] is the cost of the pattern with that letter put in that column."""
    letters = np.zeros(WINDOW)
    for column, bases in pattern:
        letters[column] = _LETTER_COSTS[bases]
    return (_costs_with_each_column(_columns(pattern)) + letters.sum() - letters)[:, None] + _LETTER_COSTS


def _columns(pattern: Pattern) -> tuple[int, ...]:
    return tuple(sorted([FLANK, *(column for column, _ in pattern)]))


def _columns_cost(columns: tuple[int, ...]) -> float:
    return sum(_COLUMN_COST + _GAP_COSTS[right - left - 1] for left, right in pairwise(columns))


@lru_cache(maxsize=4096)
def _costs_with_each_column(columns: tuple[int, ...]) -> Nats:
    widened = np.sort(np.column_stack([np.tile(columns, (WINDOW, 1)), np.arange(WINDOW)]))
    steps = np.diff(widened)
    return np.where(steps > 0, _COLUMN_COST + _GAP_COSTS[steps - 1], 0).sum(1)


def rate(counts: BaseCounts) -> NDArray[np.float64]:
    return counts[0] / np.maximum(counts[0] + counts[1], 1e-9)


def log_likelihood(counts: BaseCounts) -> Nats:
    """The log likelihood of these sites at their own rate."""
    return _x_log_x(counts[0]) + _x_log_x(counts[1]) - _x_log_x(counts[0] + counts[1])


def _x_log_x(counts: NDArray[np.float64]) -> Nats:
    return counts * np.log(np.maximum(counts, 1e-9))


def gain(inside: BaseCounts, outside: BaseCounts) -> Nats:
    """What giving the sites inside a rate of their own gains. It is 0 unless that rate is the higher."""
    gained = log_likelihood(inside) + log_likelihood(outside) - log_likelihood(inside + outside)
    return np.where(rate(inside) > rate(outside), gained, 0)


def by_letter(by_base: BaseCounts) -> BaseCounts:
    """Turn counts for each base, in the last axis, into counts for each IUPAC letter."""
    return by_base @ _LETTERS_OF_BASE
