"""Scoring a lab's calls and its unmodified cytosines, to measure a model on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Scores
from scan4mc.genome.sites import windows_at
from scan4mc.methylome.calls.calls import Calls, State
from scan4mc.models.scorer import Scorer
from scan4mc.training.tally import Tally, tally

# A chunk is what a scorer does in well under a second, so slow methods get a smaller sample.
_CHUNKS_TO_SCORE = 8


def describe_seen_blocks(calls: Calls, seen: NDArray[np.bool_], block_bases: int) -> dict[str, Any]:
    """What a model's provenance holds, so that `evaluate_on_calls` can leave those blocks out."""
    flags = np.packbits(seen).tobytes().hex()
    return {"seen_blocks": {"genome_sha256": calls.checksum(), "bases": block_bases, "flags": flags}}


def score_sample(scorer: Scorer, calls: Calls, states: Sequence[State]) -> Scores:
    sites = calls.sites(states, _CHUNKS_TO_SCORE * scorer.chunk_bases)
    batches = np.array_split(sites, len(sites) // scorer.chunk_bases + 1)
    return np.concatenate([scorer.score(windows_at(calls.codes, batch)) for batch in batches])


def tally_on_calls(scorer: Scorer, calls: Calls) -> Tally:
    """Where only a sample is scored, its counts are scaled up, so that precision is the genome's."""
    called, others = (score_sample(scorer, calls, [state]) for state in (State.CALLED, State.UNMODIFIED))
    sample = tally(np.arange(len(called) + len(others)) < len(called), np.concatenate([called, others]))
    return Tally(
        sample.scores,
        _scaled(sample.sites, calls.count([State.CALLED])),
        _scaled(sample.others, calls.count([State.UNMODIFIED])),
    )


def _scaled(counts: NDArray[np.int64], total: int) -> NDArray[np.int64]:
    return np.diff(counts.cumsum() * total // counts.sum(), prepend=0)
