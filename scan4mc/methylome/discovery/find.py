"""The set of motifs that explains the calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scan4mc.methylome.calls.calls import ASSESSED, Calls, State, site_chunks
from scan4mc.methylome.calls.motif import Motif, Pattern
from scan4mc.methylome.calls.settings import MIN_CALLED, require_share
from scan4mc.methylome.discovery.counts import Evidence, gather_evidence
from scan4mc.methylome.discovery.likelihood import rate
from scan4mc.methylome.discovery.search import ALIKE, find_seed, is_caller_bias, refine, stands_out

_MAX_MOTIFS = 100
_MAX_REJECTIONS = 12
_REFITS = 2


class FoundMotif(NamedTuple):
    motif: str
    position: int
    """Of the modified C, from 1."""
    fraction: float
    called: int
    total: int
    """The motif's sites that were assessed, on both strands."""


@dataclass(frozen=True)
class MotifReport:
    motifs: list[FoundMotif]
    """Most calls first. A site that is in two motifs counts in both."""
    calls: int
    unexplained: int
    """The calls that are in no motif."""

    def __str__(self) -> str:
        if not self.motifs:
            return f"No motif found: none explains any of the {self.calls:,} calls."
        return (
            f"{len(self.motifs)} motif{'s' * (len(self.motifs) > 1)} found. "
            f"No motif explains {self.unexplained:,} of the {self.calls:,} calls."
        )


def find_motifs(calls: Calls, *, min_called: float = MIN_CALLED) -> MotifReport:
    """The methylated motifs that have at least `min_called` of their sites called."""
    require_share("--min-called", min_called)
    evidence, rough = gather_evidence(calls)
    patterns = _collect(evidence, rough, _least_rate(calls, evidence, min_called))
    for _ in range(_REFITS):
        patterns = _refit(evidence, patterns)
    report = _count(calls, [Motif.from_pattern(pattern) for pattern in patterns])
    kept = [Motif(found.motif, found.position) for found in report.motifs if found.fraction >= min_called]
    return report if len(kept) == len(patterns) else _count(calls, kept)


def _least_rate(calls: Calls, evidence: Evidence, min_called: float) -> float:
    """`min_called` as a rate in the evidence, which may hold only a sample of either kind of site."""
    sampled = evidence.total() / np.maximum([calls.count([State.CALLED]), calls.count([State.UNMODIFIED])], 1)
    return float(rate(sampled * [min_called, 1 - min_called]))


def _collect(evidence: Evidence, rough: Evidence, least_rate: float) -> list[Pattern]:
    """Take the best motif, set its sites aside, and search again."""
    patterns: list[Pattern] = []
    rejected: list[Pattern] = []
    while len(patterns) < _MAX_MOTIFS and len(rejected) < _MAX_REJECTIONS:
        seed = find_seed(rough.without(patterns + rejected))
        if seed is None:
            break
        unexplained = evidence.without(patterns)
        pattern = refine(unexplained, seed)
        if rate(unexplained.total(pattern)) >= least_rate and stands_out(unexplained, pattern):
            patterns.append(pattern)
        else:
            # A broad, weak bias can outweigh a rare motif, and would hide it from the search.
            rejected.append(seed)
    return patterns


def _refit(evidence: Evidence, patterns: list[Pattern]) -> list[Pattern]:
    """Fit each motif again to the sites that the others leave, and drop it if it adds nothing."""
    kept = list(patterns)
    for pattern in sorted(patterns, key=lambda pattern: evidence.total(pattern)[0]):
        kept.remove(pattern)
        # A weak motif does not explain a strong one inside it.
        least = ALIKE * rate(evidence.total(pattern))
        left = evidence.without([other for other in kept if rate(evidence.total(other)) >= least])
        if stands_out(left, pattern) and not is_caller_bias(left, refined := refine(left, pattern)):
            kept.append(refined)
    return kept


def _count(calls: Calls, motifs: Sequence[Motif]) -> MotifReport:
    """Exactly, over every assessed site."""
    counts = np.zeros((len(motifs), 2), np.int64)
    all_calls = unexplained = 0
    for sites in site_chunks(calls.states, ASSESSED):
        called = calls.states[sites] == State.CALLED
        all_calls += int(called.sum())
        left = called
        for row, motif in zip(counts, motifs, strict=True):
            matches = motif.matches(calls.codes, sites)
            row += np.count_nonzero(matches & called), np.count_nonzero(matches)
            left = left & ~matches
        unexplained += int(left.sum())
    found = [
        FoundMotif(motif.letters, motif.position, called / total, called, total)
        for motif, (called, total) in zip(motifs, counts.tolist(), strict=True)
    ]
    return MotifReport(sorted(found, key=lambda row: (-row.called, row.motif)), all_calls, unexplained)
