"""The cut-offs that a visitor can choose between."""

from typing import Literal, NamedTuple

from scan4mc.models.info import CALL_PVALUE, PAPERS_CUTOFF
from scan4mc.models.model import Model

CutoffName = Literal["model", "strict", "loose", "papers"]

_STRICT_PVALUE, _LOOSE_PVALUE = 0.001, 0.05


class Cutoff(NamedTuple):
    label: str
    score: float
    """The lowest score that is a call."""


def cutoffs_of(model: Model) -> dict[CutoffName, Cutoff]:
    own = f"p ≤ {CALL_PVALUE}" if model.info.cutoff is None else f"score ≥ {model.call_score:.3g}"
    return {
        "model": Cutoff(f"Ours: {own}", float(model.call_score)),
        "strict": Cutoff(f"Strict: p ≤ {_STRICT_PVALUE}", float(model.min_score_for(_STRICT_PVALUE))),
        "loose": Cutoff(f"Loose: p ≤ {_LOOSE_PVALUE}", float(model.min_score_for(_LOOSE_PVALUE))),
        "papers": Cutoff(f"The papers': score ≥ {PAPERS_CUTOFF}", PAPERS_CUTOFF),
    }
