"""From calls or labelled windows to a model with its held-out figures."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scan4mc.core.alphabet import WINDOW, Windows, as_windows
from scan4mc.core.errors import InputError
from scan4mc.core.runtime import progress_bar
from scan4mc.core.version import __version__
from scan4mc.encodings.labels import as_labels
from scan4mc.methods import resolve_method
from scan4mc.methylome.calls.calls import SITES, Calls, State
from scan4mc.methylome.discovery import FoundMotif, find_motifs
from scan4mc.models.info import CALL_PVALUE, DEFAULT_METHOD, PAPERS_CUTOFF, ModelInfo
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.models.scorer import Scorer
from scan4mc.training.fitting import fit_scorer
from scan4mc.training.own_calls.blocks import BlockRole, Blocks, deal_blocks
from scan4mc.training.own_calls.cutoff import best_f1_cutoff
from scan4mc.training.own_calls.measure import describe_seen_blocks, score_sample, tally_on_calls
from scan4mc.training.own_calls.motif_network import MAX_MOTIFS, fit_motif_network
from scan4mc.training.performance import Performance
from scan4mc.training.tally import tally

MIN_SITES = 50

_MIN_SITES_IN_A_PART = 4
_HELD_OUT_WINDOWS = 0.2
# A slow method takes a smaller sample of these: its `max_per_class`.
_MOST_POSITIVES = 100_000
_MOST_NEGATIVES = 200_000


@dataclass(frozen=True)
class Training:
    model: Model
    held_out: Performance
    motifs: list[FoundMotif]
    """Those built into the model, with their counts in the blocks that it was fitted on."""

    def __str__(self) -> str:
        names = ", ".join(f"{found.motif} (C at {found.position})" for found in self.motifs)
        return f"Motifs in the model: {names}\n" * bool(names) + str(self.held_out)


def train_on_calls(
    calls: Calls, *, method: str = DEFAULT_METHOD, seed: int = 0, exact: bool = False, progress: bool = False
) -> Training:
    """Fit on 70% of the genome's blocks, choose the cut-off on 15%, and measure on the last 15%.

    `exact` keeps every support vector of an SVM, so the model file then holds training windows.
    """
    method = resolve_method(method).name
    blocks = _checked_blocks(calls, _checked_seed(seed))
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
    info = _info(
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


def train_on_windows(
    windows: Iterable[str] | Windows,
    labels: ArrayLike,
    *,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    exact: bool = False,
    progress: bool = False,
    source: str = "memory",
) -> Training:
    """Fit on 80% of the distinct windows and measure on the rest, whose negatives give the p-values."""
    method = resolve_method(method).name
    random = np.random.default_rng(_checked_seed(seed))
    distinct, is_site = _distinct(as_windows(windows), labels)
    fit_parts, test_parts = [], []
    for label, name in ((True, "positive"), (False, "negative")):
        rows = random.permutation(np.flatnonzero(is_site == label))
        if len(rows) < MIN_SITES:
            raise InputError(
                f"too few sites: {len(rows)} distinct {name} windows; training needs {MIN_SITES}"
            )
        test_part, fit_part = np.split(rows, [round(_HELD_OUT_WINDOWS * len(rows))])
        fit_parts.append(fit_part)
        test_parts.append(test_part)
    fit, test = np.concatenate(fit_parts), np.concatenate(test_parts)
    scorer = fit_scorer(method, distinct[fit], is_site[fit], seed=seed, exact=exact, progress=progress)
    scores = scorer.score(distinct[test])
    background = PValueTable.from_background(scores[~is_site[test]])
    # With under a hundred negatives, no score has a p-value as low as a call's.
    call_score = background.min_score(CALL_PVALUE).item()
    cutoff = None if call_score <= 1 else PAPERS_CUTOFF
    held_out = Performance.of(tally(is_site[test], scores), cutoff or call_score, "held-out windows")
    info = _info(
        method,
        held_out,
        training_data=f"{len(distinct):,} labelled windows from {Path(source).name}",
        background=f"{held_out.negatives:,} held-out negative windows",
        cutoff=cutoff,
        provenance={"windows": Path(source).name, "seed": seed, "exact": exact},
    )
    return Training(Model(scorer, background, info), held_out, [])


def _checked_seed(seed: int) -> int:
    if not 0 <= seed < 2**31:
        raise InputError(f"a seed is a whole number from 0 to {2**31 - 1}, not {seed}")
    return seed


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


def _distinct(windows: Windows, labels: ArrayLike) -> tuple[Windows, NDArray[np.bool_]]:
    """Each window once, so that no copy is held out. One that is given both labels is a site."""
    distinct, copy_of = np.unique(windows.view(f"V{WINDOW}").ravel(), return_inverse=True)
    is_site = np.zeros(len(distinct), bool)
    is_site[copy_of[as_labels(labels, len(windows), 0)]] = True
    return distinct.view(np.uint8).reshape(-1, WINDOW), is_site


def _info(method: str, held_out: Performance, *, provenance: dict[str, Any], **fields: Any) -> ModelInfo:
    verdict = "" if held_out.better_than_chance else "; no better than chance"
    return ModelInfo(
        method=method,
        species=None,
        metrics=held_out.metrics,
        measured_on=f"{held_out.measured_on}, with {held_out.positives:,} positives{verdict}",
        provenance={"version": __version__, **provenance},
        **fields,
    )
