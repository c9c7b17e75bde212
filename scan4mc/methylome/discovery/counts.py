"""Counting the modified and the unmodified sites that match a pattern, 64 sites at a time.

The search asks thousands of times how many sites match a pattern, and what bases those sites have in each
column. So the windows are stored on their side: a word holds one bit for each of 64 sites, which says whether
the site has a given base in a given column. Matching is then an AND of words, and counting is a popcount.

    sites             TGATC  AGATC  TCATG
    G before the A    1      1      0
    T after it        1      1      1
    GAT               1      1      0      2 sites

The sites are sorted by their nearest bases first. Those of one motif then share few words, and the other
words are skipped.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import BASES, FLANK, WINDOW, Codes, G, T
from scan4mc.core.jit import inline, kernel
from scan4mc.encodings.packed import popcount
from scan4mc.genome.sites import Positions
from scan4mc.methylome.calls.calls import MODIFIED, Calls, State
from scan4mc.methylome.discovery.patterns import Pattern

Bits = NDArray[np.uint64]
BaseCounts = NDArray[np.float64]
"""The first axis is (modified, unmodified)."""

# A partly modified site counts this much as modified, and the rest as unmodified. A motif that is modified
# in half of the reads then stands out, and yet is not taken for one with a motif that is fully modified.
_WEIGHT_OF_PARTIAL = 1 / 3
_RANK_BITS = 22
_MAX_SITES = 1 << _RANK_BITS
_ROUGH_SITES = 1 << 17
_SORTED_FLANK = 10
_WORD = 64
_LOWEST_BITS, _SIDE_BY_SIDE = np.uint64(0x0101010101010101), np.uint64(0x0102040810204080)
_BASES = len(BASES)
# A base without a row counts as unmodified here, so that no motif is wider than what was measured.
_SEARCHED = (State.UNLISTED, State.UNMODIFIED, *MODIFIED)


@dataclass(frozen=True, eq=False)
class SiteBits:
    planes: Bits
    """planes[word, column, base] has a bit for each site of that word that has that base in that column."""
    active: Bits
    """The sites that have not been set aside."""

    @classmethod
    def of(cls, codes: Codes, sites: Positions) -> Self:
        planes = np.empty((-(-len(sites) // _WORD), WINDOW, _BASES), np.uint64)
        _fill_planes(codes, np.ascontiguousarray(sites), planes)
        return cls(planes, np.bitwise_or.reduce(planes[:, FLANK], axis=1))

    def matching(self, pattern: Pattern) -> Bits:
        found = self.active.copy()
        for column, bases in pattern:
            _keep_matches(self.planes, column, bases, found)
        return found

    def total(self, pattern: Pattern) -> int:
        return int(np.bitwise_count(self.matching(pattern)).sum())

    def profile(self, pattern: Pattern) -> NDArray[np.int64]:
        """The matching sites by column and base."""
        counts = np.zeros(WINDOW * _BASES, np.int64)
        _count_bases(self.planes.reshape(-1, len(counts)), self.matching(pattern), counts)
        return counts.reshape(WINDOW, _BASES)

    def without(self, patterns: Sequence[Pattern]) -> Self:
        active = self.active
        for pattern in patterns:
            active = active & ~self.matching(pattern)
        return replace(self, active=active)


@dataclass(frozen=True, eq=False)
class Evidence:
    """The called, the partly modified and the unmodified sites of one modification."""

    groups: tuple[SiteBits, ...]
    step: int = 1
    """How many unmodified sites each one in the sample stands for."""

    def total(self, pattern: Pattern = ()) -> BaseCounts:
        return self._weighed(*(group.total(pattern) for group in self.groups))

    def profile(self, pattern: Pattern) -> BaseCounts:
        return self._weighed(*(group.profile(pattern) for group in self.groups))

    def without(self, patterns: Sequence[Pattern]) -> Self:
        return replace(self, groups=tuple(group.without(patterns) for group in self.groups))

    def _weighed(self, called: object, partial: object, unmodified: object) -> BaseCounts:
        weights = np.array([[1, _WEIGHT_OF_PARTIAL, 0], [0, 1 - _WEIGHT_OF_PARTIAL, self.step]])
        counts = np.array([called, partial, unmodified], np.float64)
        return (weights @ counts.reshape(3, -1)).reshape(2, *counts.shape[1:])


def gather_evidence(calls: Calls, modification: str, overruled: Positions) -> tuple[Evidence, Evidence]:
    """The sites to judge motifs on, and a thinner sample to search on. `overruled` count as unmodified.

    Copies of a repeat count once, since a caller's mistake recurs in each and would pass for a motif.
    """
    track = calls.tracks[modification]
    sites = track.sites(_SEARCHED, _MAX_SITES)
    keys = _sort_keys(calls.codes, sites)
    keys.sort()
    is_first_copy = np.diff(keys >> _RANK_BITS, prepend=-1) != 0
    sites = sites[keys[is_first_copy] & (_MAX_SITES - 1)]

    states = track.states.copy()
    states[overruled] = State.UNMODIFIED
    states = states[sites]
    called = SiteBits.of(calls.codes, sites[states > State.PARTIAL.value])
    partial = SiteBits.of(calls.codes, sites[states == State.PARTIAL.value])
    unmodified = sites[states < State.PARTIAL.value]
    evidence = Evidence((called, partial, SiteBits.of(calls.codes, unmodified)))
    if (step := len(unmodified) // _ROUGH_SITES) < 2:
        return evidence, evidence
    # In sorted order, every n-th site makes a stratified sample.
    return evidence, Evidence((called, partial, SiteBits.of(calls.codes, unmodified[::step])), step)


@kernel
def _sort_keys(codes: Codes, sites: Positions) -> Positions:
    """Each site's neighbours on its own strand, two bits each and the nearest highest, and then its rank."""
    keys = np.empty(len(sites), np.int64)
    for rank in range(len(sites)):
        site = sites[rank]
        minus = codes[site] >= G
        direction, complement = 1 - 2 * minus, T * minus
        key = 0
        for distance in range(1, _SORTED_FLANK + 1):
            after = (codes[np.uint64(site + direction * distance)] ^ complement) & T
            before = (codes[np.uint64(site - direction * distance)] ^ complement) & T
            key = key << 4 | after << 2 | before
        keys[rank] = key << _RANK_BITS | rank
    return keys


@inline
def _gather_bits(eights: Bits, bit: int) -> np.uint64:
    """One bit of each of 64 bytes, as a word. A multiplication moves those of eight bytes side by side."""
    word = np.uint64(0)
    for eight in range(len(eights)):
        spread = eights[eight] >> np.uint64(bit) & _LOWEST_BITS
        word |= (spread * _SIDE_BY_SIDE >> np.uint64(56)) << np.uint64(8 * eight)
    return word


@kernel
def _fill_planes(codes: Codes, sites: Positions, planes: Bits) -> None:
    windows, minus = np.empty((WINDOW, _WORD), np.uint8), np.zeros(_WORD, np.bool_)
    eights = windows.view(np.uint64)
    for word in range(len(planes)):
        own = sites[word * _WORD : (word + 1) * _WORD]
        # The sites are far apart. In a short loop of their own, their cache misses overlap.
        for bit in range(len(own)):
            minus[bit] = codes[own[bit]] >= G
        for bit in range(_WORD):
            # The last word is filled up with the first window of the joined genome, which is all unknown.
            site = own[bit] if bit < len(own) else FLANK
            direction, complement = 1 - 2 * minus[bit], T * minus[bit]
            for column in range(WINDOW):
                # An unknown base keeps its third bit when it is complemented.
                windows[column, bit] = codes[np.uint64(site + direction * (column - FLANK))] ^ complement
        for column in range(WINDOW):
            low, high = _gather_bits(eights[column], 0), _gather_bits(eights[column], 1)
            known = ~_gather_bits(eights[column], 2)
            planes[word, column, 0], planes[word, column, 1] = known & ~high & ~low, known & ~high & low
            planes[word, column, 2], planes[word, column, 3] = known & high & ~low, known & high & low


@kernel
def _keep_matches(planes: Bits, column: int, bases: int, found: Bits) -> None:
    for word in range(len(found)):
        if found[word]:
            allowed = np.uint64(0)
            for base in range(_BASES):
                if bases >> base & 1:
                    allowed |= planes[word, column, base]
            found[word] &= allowed


@kernel
def _count_bases(planes: Bits, found: Bits, counts: NDArray[np.int64]) -> None:
    for word in range(len(found)):
        if found[word]:
            for plane in range(len(counts)):
                counts[plane] += np.int64(popcount(planes[word, plane] & found[word]))
