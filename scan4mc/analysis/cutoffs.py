"""The lowest score that counts as a site when a model is measured."""

import math
from dataclasses import replace
from numbers import Real

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.models.info import PAPERS_CUTOFF
from scan4mc.models.model import Model


def requested_cutoff(
    model: Model | None, min_score: float | None, max_pvalue: float | None, *, any_scale: bool = False
) -> float:
    """By default a model's own cut-off if it stores one, and otherwise the papers' 0.5.

    `any_scale` is for a model from outside scan4mc, whose scores need not be probabilities.
    """
    if min_score is not None and max_pvalue is not None:
        raise InputError("give a lowest score or a highest p-value, not both")
    if max_pvalue is not None:
        return _cutoff_at_pvalue(model, _checked("p-value", max_pvalue))
    if min_score is None:
        return PAPERS_CUTOFF if model is None or model.info.cutoff is None else float(model.call_score)
    if any_scale and isinstance(min_score, Real) and math.isfinite(min_score):
        return float(min_score)
    # Our scores are float32, and a scan compares them so.
    return float(np.float32(_checked("score", min_score)))


def with_cutoff(model: Model, *, min_score: float | None = None, max_pvalue: float | None = None) -> Model:
    """The same model with another cut-off for its calls, if one is given."""
    if min_score is None and max_pvalue is None:
        return model
    return replace(model, info=replace(model.info, cutoff=requested_cutoff(model, min_score, max_pvalue)))


def _checked(name: str, value: float) -> float:
    if not isinstance(value, Real) or not 0 <= value <= 1:
        raise InputError(f"a {name} is a number from 0 to 1, not {value}")
    return float(value)


def _cutoff_at_pvalue(model: Model | None, max_pvalue: float) -> float:
    if model is None:
        raise InputError(
            "only a shipped model or a model file has p-values, and not one that is fitted here or comes "
            "from outside scan4mc. Use --min-score."
        )
    if (lowest := float(model.background.min_score(max_pvalue))) > 1:
        raise InputError(f"no score of this model has a p-value as small as {max_pvalue:g}")
    return lowest
