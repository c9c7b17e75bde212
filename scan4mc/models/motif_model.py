"""A whole model from motifs alone, with no fitting."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.core.modifications import DEFAULT_MODIFICATION, MODIFICATIONS
from scan4mc.models.info import MOTIF_METHOD, ModelInfo
from scan4mc.models.model import Model
from scan4mc.models.motifs import LOWEST_MOTIF_SCORE, MotifEntry, MotifScorer
from scan4mc.models.pvalues import PValueTable

# No base outside the motifs scores as high as one inside. A p-value is never 0, so this stands for "none".
MOTIF_PVALUE = 1e-9

_BACKGROUND = PValueTable(
    np.array([0, LOWEST_MOTIF_SCORE], np.float32), np.array([1, MOTIF_PVALUE], np.float32)
)


def motif_model(
    entries: Iterable[MotifEntry],
    *,
    training_data: str,
    modifications: Collection[str] = (),
    others: Iterable[MotifEntry] = (),
    **info: Any,
) -> Model:
    """A model that calls every site of `entries`, of which there may be none.

    `modifications` were looked for, with or without result, and `info` holds more fields of ModelInfo.
    """
    scorer = MotifScorer(entries, others)
    scored = {*modifications, *(entry.motif.modification for entry in scorer.entries)}
    described = ModelInfo(
        method=MOTIF_METHOD,
        species=None,
        training_data=training_data,
        background="the unmethylated bases outside its motifs",
        cutoff=LOWEST_MOTIF_SCORE,
        modifications=[name for name in MODIFICATIONS if name in scored] or [DEFAULT_MODIFICATION],
        **info,
    )
    return Model(scorer, _BACKGROUND, described)


def with_modifications(model: Model, modifications: tuple[str, ...]) -> Model:
    """The model that calls these modifications, from all the motifs that this one knows."""
    if isinstance(model.scorer, MotifScorer):
        info = replace(model.info, modifications=modifications)
        return Model(model.scorer.calling(modifications), model.background, info)
    if modifications != model.modifications:
        raise InputError(
            f"this model scores {model.modifications[0]} alone. Leave out --modification, or for a bacterium "
            "or archaeon leave out the species and the model, to predict its motifs from its genes."
        )
    return model
