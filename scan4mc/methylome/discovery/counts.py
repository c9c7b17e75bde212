"""Counting the called and the unmodified sites that match a pattern, 64 sites to a word."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import WINDOW, Codes
from scan4mc.genome.sites import Positions, windows_at
from scan4mc.methylome.calls.calls import Calls, State
from scan4mc.methylome.calls.motif import HAS_BASE, Pattern

Bits = NDArray[np.uint64]
BaseCounts = NDArray[np.float64]
"""The first axis is (called, unmodified)."""

_MAX_CALLED = 1 << 20
_MAX_UNMODIFIED = 1 << 22
_ROUGH_SITES = 1 << 17
_SITES_PER_BATCH = 1 << 14
_CENTRAL_32 = slice(4, 36)


@dataclass(frozen=True, eq=False)
class SiteBits:
    planes: Bits
    """By column, base and word: a bit for each site that has that base there."""
    active: Bits
    weight: float = 1
    """How many sites each one stands for."""

    @classmethod
    def of(cls, codes: Codes, sites: Positions, weight: float = 1) -> Self:
        planes = np.zeros((WINDOW, 4, -(-len(sites) // 64) * 8), np.uint8)
        for start in range(0, len(sites), _SITES_PER_BATCH):
            columns = windows_at(codes, sites[start : start + _SITES_PER_BATCH]).T.copy()
            for base in range(4):
                packed = np.packbits(columns == base, axis=1)
                planes[:, base, start // 8 : start // 8 + packed.shape[1]] = packed
        words = planes.view(np.uint64)
        return cls(words, np.bitwise_or.reduce(words[0]), weight)

    def matching(self, pattern: Pattern) -> Bits:
        found = self.active
        for column, bases in pattern:
            found = found & np.bitwise_or.reduce(self.planes[column, HAS_BASE[bases]])
        return found

    def total(self, pattern: Pattern) -> float:
        return self.weight * int(np.bitwise_count(self.matching(pattern)).sum())

    def in_column(self, pattern: Pattern, column: int) -> NDArray[np.float64]:
        return self.weight * np.bitwise_count(self.planes[column] & self.matching(pattern)).sum(1, np.float64)

    def profile(self, pattern: Pattern) -> NDArray[np.float64]:
        found, planes = self.matching(pattern), self.planes
        if 4 * np.count_nonzero(found) < len(found):
            words = np.flatnonzero(found)
            found, planes = found[words], planes.take(words, axis=2)
        return self.weight * np.bitwise_count(planes & found).sum(2, np.uint32).astype(np.float64)

    def without(self, patterns: list[Pattern]) -> Self:
        active = self.active
        for pattern in patterns:
            active = active & ~self.matching(pattern)
        return replace(self, active=active)


@dataclass(frozen=True, eq=False)
class Evidence:
    called: SiteBits
    unmodified: SiteBits

    def total(self, pattern: Pattern = ()) -> BaseCounts:
        return np.array([self.called.total(pattern), self.unmodified.total(pattern)])

    def in_column(self, pattern: Pattern, column: int) -> BaseCounts:
        """The matching sites by their base in one column."""
        return np.array([self.called.in_column(pattern, column), self.unmodified.in_column(pattern, column)])

    def profile(self, pattern: Pattern) -> BaseCounts:
        """The matching sites by column and base."""
        return np.array([self.called.profile(pattern), self.unmodified.profile(pattern)])

    def without(self, patterns: list[Pattern]) -> Self:
        return type(self)(self.called.without(patterns), self.unmodified.without(patterns))


def gather_evidence(calls: Calls) -> tuple[Evidence, Evidence]:
    """The sites to judge motifs on, and a thinner sample to search on.

    Copies of a repeat count once, since a caller's mistake recurs in each and would pass for a motif.
    """
    called = calls.sites([State.CALLED], _MAX_CALLED)
    sites = np.concatenate([called, calls.sites([State.UNMODIFIED], _MAX_UNMODIFIED)])
    sites.sort()
    # In the order of their bases, similar sites share words, and every n-th one is a stratified sample.
    sites = sites[np.unique(_keys(calls.codes, sites), return_index=True)[1]]
    is_called = calls.states[sites] == State.CALLED
    called_bits, unmodified = SiteBits.of(calls.codes, sites[is_called]), sites[~is_called]
    step = max(len(unmodified) // _ROUGH_SITES, 1)
    return (
        Evidence(called_bits, SiteBits.of(calls.codes, unmodified)),
        Evidence(called_bits, SiteBits.of(calls.codes, unmodified[::step].copy(), step)),
    )


def _keys(codes: Codes, sites: Positions) -> Bits:
    keys = np.empty(len(sites), np.uint64)
    for start in range(0, len(sites), _SITES_PER_BATCH):
        batch = slice(start, start + _SITES_PER_BATCH)
        words = windows_at(codes, sites[batch])[:, _CENTRAL_32].copy().view(np.uint64)
        keys[batch] = words[:, 0] | words[:, 1] << 2 | words[:, 2] << 4 | words[:, 3] << 6
    return keys
