"""How well a model finds a lab's own calls among all the cytosines that were assessed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc, ndtr

from scan4mc.analysis.metrics import Tally, tally
from scan4mc.core.alphabet import Scores
from scan4mc.core.errors import InputError
from scan4mc.genome.calls.calls import Calls, State
from scan4mc.genome.sites import windows_at
from scan4mc.models.model import Model
from scan4mc.models.scorer import Scorer

_CHANCE_PVALUE = 0.001
# A chunk is what a scorer does in well under a second, so slow methods get a smaller sample.
_CHUNKS_TO_SCORE = 8


@dataclass(frozen=True)
class Performance:
    """Against the calls as they are: a missed or a false call counts against the model."""

    auc: float
    average_precision: float
    recall: float
    precision: float
    cutoff: float
    """The lowest score that is a call, at which recall and precision are measured."""
    positives: int
    negatives: int
    better_than_chance: bool
    measured_on: str

    @classmethod
    def of(cls, scores: Tally, cutoff: float, measured_on: str) -> Self:
        found = scores.metrics(cutoff)
        positives, negatives = found.tp + found.fn, found.fp + found.tn
        # A rare motif among many false calls barely moves the AUC, but shows among the best scores.
        auc_error = ((positives + negatives + 1) / (12 * positives * negatives)) ** 0.5
        by_ranks = ndtr((0.5 - found.auc) / auc_error)
        by_hits = bdtrc(found.tp - 1, positives, (found.tp + found.fp) / (positives + negatives))
        return cls(
            auc=found.auc,
            average_precision=found.average_precision,
            recall=found.sn,
            precision=found.tp / max(found.tp + found.fp, 1),
            cutoff=float(cutoff),
            positives=positives,
            negatives=negatives,
            better_than_chance=bool(min(by_ranks, by_hits) < _CHANCE_PVALUE),
            measured_on=measured_on,
        )

    @property
    def metrics(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in ("auc", "average_precision", "recall", "precision")}

    def __str__(self) -> str:
        chance = self.positives / (self.positives + self.negatives)
        lines = [
            f"Measured on {self.measured_on}: {self.positives:,} positives, {self.negatives:,} negatives",
            f"  AUC                {self.auc:.3f}",
            f"  average precision  {self.average_precision:.3f} (chance: {chance:.2g})",
            f"  recall             {self.recall:.3f} at the cut-off, score >= {self.cutoff:.6g}",
            f"  precision          {self.precision:.3f}",
        ]
        return "\n".join(lines + ["The model is no better than chance."] * (not self.better_than_chance))


def evaluate_on_calls(model: Model, calls: Calls) -> Performance:
    """If `train` made the model from this genome, the blocks that it learned from are left out."""
    seen = model.info.provenance.get("seen_blocks")
    if seen and seen["genome_sha256"] == calls.checksum():
        flags = np.unpackbits(np.frombuffer(bytes.fromhex(seen["flags"]), np.uint8))
        calls, where = calls.within(flags == 0, seen["bases"]), "the blocks that the model was not trained on"
    else:
        where = "all the cytosines assessed"
    for state, name in ((State.CALLED, "4mC call"), (State.UNMODIFIED, "unmodified cytosine")):
        if not calls.count([state]):
            raise InputError(
                f"there is no {name} among {where}. Rows: {calls.report.describe_rows()}.",
                calls.report.source,
            )
    return Performance.of(tally_on_calls(model.scorer, calls), model.call_score.item(), where)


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
