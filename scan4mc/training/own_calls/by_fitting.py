"""A model of windows that is fitted to a lab's 4mC calls, for calls that follow no motif."""

import numpy as np

from scan4mc.core.alphabet import BASES, FLANK
from scan4mc.core.errors import InputError
from scan4mc.core.modifications import DEFAULT_MODIFICATION
from scan4mc.core.runtime import progress_bar
from scan4mc.methylome.calls.calls import ASSESSED, Calls, State
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.training.fitting import fit_scorer
from scan4mc.training.own_calls.blocks import BlockRole, GenomeBlocks
from scan4mc.training.own_calls.cutoff import best_f1_cutoff
from scan4mc.training.own_calls.measure import PositiveStates, score_sample, tally_on_calls
from scan4mc.training.own_calls.provenance import NO_FIGURE_FROM_A_TABLE, calls_provenance, describe_calls
from scan4mc.training.performance import Performance
from scan4mc.training.trained import MIN_SITES, Training, trained_model_info

_MIN_SITES_IN_A_PART = 4
# A slow method takes a smaller sample of these, which its `max_per_class` sets.
_MOST_POSITIVES = 100_000
_MOST_NEGATIVES = 200_000
# A context was left out on purpose if it has under this share of the rows that are due to it.
_LEFT_OUT, _FEWEST_ROWS_DUE = 0.1, 10


def fit_to_calls(
    blocks: GenomeBlocks, positives: PositiveStates, method: str, seed: int, exact: bool, progress: bool
) -> Training:
    calls, states = blocks.calls, positives[DEFAULT_MODIFICATION]
    _refuse_chosen_contexts(calls)
    _refuse_too_few(blocks, positives)
    with progress_bar(3, "Fitting", show=progress, unit="step") as bar:
        fit = blocks.calls_in(BlockRole.FIT)
        called = fit.windows(states, _MOST_POSITIVES)
        windows = np.concatenate([called, fit.windows([State.UNMODIFIED], _MOST_NEGATIVES)])
        labels = np.arange(len(windows)) < len(called)
        scorer = fit_scorer(method, windows, labels, seed=seed, exact=exact, progress=progress)
        bar.update()
        bar.set_description("Choosing the cut-off")
        cutoff = best_f1_cutoff(tally_on_calls(scorer, blocks.calls_in(BlockRole.TUNE), positives))
        bar.update()
        bar.set_description("Measuring")
        held_out = None
        if calls.table is None:
            scores = tally_on_calls(scorer, blocks.calls_in(BlockRole.TEST), positives)
            held_out = Performance.of(scores, cutoff, blocks.describe_test())
        unfitted = blocks.calls_in(BlockRole.TUNE, BlockRole.TEST)
        background, _ = score_sample(scorer, unfitted, DEFAULT_MODIFICATION, [State.UNMODIFIED])
        bar.update()
    info = trained_model_info(
        method,
        held_out,
        training_data=describe_calls(calls, positives),
        background="the unmethylated cytosines of the training genome's held-out blocks",
        cutoff=cutoff,
        provenance={**calls_provenance(calls), "seed": seed, "exact": exact, **blocks.provenance()},
    )
    model = Model(scorer, PValueTable.from_background(background), info)
    return Training(model, held_out, notes=[NO_FIGURE_FROM_A_TABLE] if held_out is None else [])


def _refuse_chosen_contexts(calls: Calls) -> None:
    """A model of windows scores every cytosine, and would only guess at those unlike any that it saw."""

    def contexts(*states: State) -> np.ndarray:
        windows = calls.windows(states, _MOST_NEGATIVES)
        return np.bincount(
            len(BASES) * windows[:, FLANK - 1] + windows[:, FLANK + 1], minlength=len(BASES) ** 2
        )

    listed, unlisted = contexts(*ASSESSED), contexts(State.UNLISTED)
    due = listed.sum() * unlisted / max(unlisted.sum(), 1)
    if calls.count([State.UNLISTED]) > calls.count(ASSESSED) and np.any(
        (due >= _FEWEST_ROWS_DUE) & (listed < _LEFT_OUT * due)
    ):
        raise InputError(
            "has rows for the cytosines of chosen motifs only, so a model that scores every cytosine cannot "
            "be fitted to it. Make the pileup without --motif or --cpg.",
            calls.report.source,
        )


def _refuse_too_few(blocks: GenomeBlocks, positives: PositiveStates) -> None:
    report = blocks.calls.report
    if (count := blocks.calls.count([State.UNMODIFIED])) < MIN_SITES:
        raise InputError(
            f"too few sites: {count} usable unmodified cytosines, and training needs at least {MIN_SITES}. "
            f"Rows: {report.describe_rows()}.",
            report.source,
        )
    kinds = ((positives[DEFAULT_MODIFICATION], "calls"), ([State.UNMODIFIED], "unmodified cytosines"))
    for role in (BlockRole.FIT, BlockRole.TUNE, BlockRole.TEST):
        inside = blocks.calls_in(role)
        for states, name in kinds:
            if len(inside.windows(states, _MOST_POSITIVES)) < _MIN_SITES_IN_A_PART:
                raise InputError(
                    f"too few sites: the {name} lie in so few blocks of {blocks.bases:,} bases that some "
                    "cannot be held out. Training needs them spread over more of the genome.",
                    report.source,
                )
