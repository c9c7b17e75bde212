"""Scoring a lab's calls and its unmodified bases, to measure a model on them."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import UNKNOWN, Scores
from scan4mc.genome.sites import Positions, windows_at
from scan4mc.methylome.calls.calls import MODIFIED, Calls, State
from scan4mc.models.motifs import MotifScorer
from scan4mc.models.scorer import Scorer
from scan4mc.training.tally import Tally, tally
from scan4mc.training.trained import MIN_SITES

PositiveStates = Mapping[str, Sequence[State]]
"""For each modification that is measured, the states of its positives."""

# A chunk is what a scorer does in well under a second, so slow methods get a smaller sample.
_CHUNKS_TO_SCORE = 8


def positive_states(calls: Calls, modifications: Sequence[str]) -> PositiveStates:
    """Untyped and partly modified sites are neither positives nor negatives, unless there is little else."""
    return {
        name: [State.CALLED] if calls.count([State.CALLED], name) >= MIN_SITES else MODIFIED
        for name in modifications
    }


def sample_size(scorer: Scorer) -> int:
    return _CHUNKS_TO_SCORE * scorer.chunk_bases


def score_sites(scorer: Scorer, calls: Calls, modification: str, sites: Positions) -> Scores:
    """A model of windows leaves out any site with an unknown base in its window, as it does in a scan."""
    if isinstance(scorer, MotifScorer):
        own = scorer.calling([modification])
        found, scores = own.find(calls.codes), np.zeros(len(calls.codes), np.float32)
        scores[found.position] = own.scores[found.entry]
        return scores[sites]
    parts = []
    for batch in np.array_split(sites, len(sites) // scorer.chunk_bases + 1):
        windows = windows_at(calls.codes, batch)
        windows = windows[windows.max(1, initial=0) < UNKNOWN]
        parts.append(scorer.score(windows) if len(windows) else np.empty(0, np.float32))
    return np.concatenate(parts)


def score_sample(
    scorer: Scorer, calls: Calls, modification: str, states: Sequence[State]
) -> tuple[Scores, int]:
    """The scores of a sample of the sites in these states, and how many sites the sample stands for."""
    track = calls.tracks[modification]
    sites = track.sites(states, None if isinstance(scorer, MotifScorer) else sample_size(scorer))
    scores = score_sites(scorer, calls, modification, sites)
    return scores, track.count(states) * len(scores) // max(len(sites), 1)


def tally_on_calls(scorer: Scorer, calls: Calls, positives: PositiveStates) -> Tally:
    """Where only a sample is scored, its counts are scaled up, so that precision is the genome's."""
    sites, site_counts = zip(*(score_sample(scorer, calls, *each) for each in positives.items()), strict=True)
    others, other_counts = zip(
        *(score_sample(scorer, calls, name, [State.UNMODIFIED]) for name in positives), strict=True
    )
    scores = np.concatenate([*sites, *others])
    sample = tally(np.arange(len(scores)) < sum(map(len, sites)), scores)
    return Tally(
        sample.scores, _scaled(sample.sites, sum(site_counts)), _scaled(sample.others, sum(other_counts))
    )


def _scaled(counts: NDArray[np.int64], total: int) -> NDArray[np.int64]:
    return np.diff(counts.cumsum() * total // counts.sum(), prepend=0)
