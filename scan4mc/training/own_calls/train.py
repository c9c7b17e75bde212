"""From a lab's calls to a model with its held-out figures."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.core.runtime import progress_bar
from scan4mc.methods import resolve_method
from scan4mc.methylome.calls.calls import SITES, Calls, State
from scan4mc.methylome.discovery import find_motifs
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.models.scorer import Scorer
from scan4mc.training.fitting import fit_scorer
from scan4mc.training.own_calls.blocks import BlockRole, Blocks, deal_blocks
from scan4mc.training.own_calls.cutoff import best_f1_cutoff
from scan4mc.training.own_calls.measure import describe_seen_blocks, score_sample, tally_on_calls
from scan4mc.training.own_calls.motif_network import MAX_MOTIFS, fit_motif_network
from scan4mc.training.performance import Performance
from scan4mc.training.trained import MIN_SITES, Training, checked_seed, trained_model_info

_MIN_SITES_IN_A_PART = 4
# A slow method takes a smaller sample of these: its `max_per_class`.
_MOST_POSITIVES = 100_000
_MOST_NEGATIVES = 200_000


def train_on_calls(
    calls: Calls, *, method: str = DEFAULT_METHOD, seed: int = 0, exact: bool = False, progress: bool = False
) -> Training:
    """Fit on 70% of the genome's blocks, choose the cut-off on 15%, and measure on the last 15%.

    `exact` keeps every support vector of an SVM, so the model file then holds training windows.
    """
    method = resolve_method(method).name
    blocks = _checked_blocks(calls, checked_seed(seed))
    with progress_bar(3, "Fitting", show=progress, unit="step") as bar:
        fit, tune = blocks.calls_in(BlockRole.FIT), blocks.calls_in(BlockRole.TUNE)
        motifs = find_motifs(fit).motifs[:MAX_MOTIFS] if method == DEFAULT_METHOD else []
        scorer: Scorer
        if motifs:
            scorer = fit_motif_network(motifs, fit, tune)
        else:
            scorer = _fit_on_sample(method, fit, seed, exact, progress)
        bar.update()
        bar.set_description("Choosing the cut-off")
        cutoff = best_f1_cutoff(tally_on_calls(scorer, tune))
        del fit, tune
        bar.update()
        bar.set_description("Measuring")
        test_scores = tally_on_calls(scorer, blocks.calls_in(BlockRole.TEST))
        background = score_sample(scorer, blocks.calls_in(BlockRole.TUNE, BlockRole.TEST), SITES)
        bar.update()
    where = f"{blocks.flags(BlockRole.TEST).sum():,} held-out blocks of {blocks.bases:,} bases"
    held_out = Performance.of(test_scores, cutoff, where)
    report = calls.report
    file_name = Path(report.source).name
    info = trained_model_info(
        method,
        held_out,
        training_data=f"{calls.count([State.CALLED]):,} calls from {file_name} ({report.format})",
        background="the cytosines of the training genome's held-out blocks",
        cutoff=cutoff,
        provenance={
            "calls": {**asdict(report), "source": file_name, "genome": Path(report.genome).name},
            "motifs": [found._asdict() for found in motifs],
            "seed": seed,
            "exact": exact,
            **describe_seen_blocks(calls, blocks.flags(BlockRole.FIT, BlockRole.TUNE), blocks.bases),
        },
    )
    return Training(Model(scorer, PValueTable.from_background(background), info), held_out, motifs)


def _checked_blocks(calls: Calls, seed: int) -> Blocks:
    kinds = ((State.CALLED, "4mC calls"), (State.UNMODIFIED, "unmodified cytosines"))
    for state, name in kinds:
        if (count := calls.count([state])) < MIN_SITES:
            raise InputError(
                f"too few sites: {count} usable {name}, and training needs at least {MIN_SITES}. "
                f"Rows: {calls.report.describe_rows()}.",
                calls.report.source,
            )
    blocks = deal_blocks(calls, seed)
    for part in (BlockRole.FIT, BlockRole.TUNE, BlockRole.TEST):
        inside = blocks.calls_in(part)
        for state, name in kinds:
            if inside.count([state]) < _MIN_SITES_IN_A_PART:
                raise InputError(
                    f"too few sites: the {name} lie in so few blocks of {blocks.bases:,} bases that some "
                    "cannot be held out. Training needs them spread over more of the genome.",
                    calls.report.source,
                )
    return blocks


def _fit_on_sample(method: str, calls: Calls, seed: int, exact: bool, progress: bool) -> Scorer:
    called = calls.windows([State.CALLED], _MOST_POSITIVES)
    windows = np.concatenate([called, calls.windows([State.UNMODIFIED], _MOST_NEGATIVES)])
    labels = np.arange(len(windows)) < len(called)
    return fit_scorer(method, windows, labels, seed=seed, exact=exact, progress=progress)
