"""From a lab's calls to a model: their motifs if they have any, and otherwise a fitted one."""

from collections.abc import Sequence

from scan4mc.core.errors import InputError
from scan4mc.core.modifications import DEFAULT_MODIFICATION, wanted_modifications
from scan4mc.methods import resolve_method
from scan4mc.methylome.calls.calls import MODIFIED, Calls
from scan4mc.methylome.discovery import MotifReport, find_motifs
from scan4mc.methylome.discovery.report import in_brief
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.training.own_calls.blocks import BlockRole, deal_blocks
from scan4mc.training.own_calls.from_motifs import train_on_motifs
from scan4mc.training.own_calls.measure import positive_states
from scan4mc.training.trained import MIN_SITES, Training, checked_seed


def train_on_calls(
    calls: Calls,
    *,
    method: str = DEFAULT_METHOD,
    modification: str | None = None,
    seed: int = 0,
    exact: bool = False,
    progress: bool = False,
    threads: int | None = None,
) -> Training:
    """Learn from 85% of the genome's blocks, and measure on the rest. A motif table is a model as it stands.

    With the default method, calls that have motifs give a model of those motifs, of any `modification`.
    Any other model is of 4mC. `exact` keeps an SVM's support vectors, which are training windows.
    """
    chosen, seed, wanted = resolve_method(method), checked_seed(seed), wanted_modifications(modification)
    chosen.check_shareable(exact)
    if chosen.name != DEFAULT_METHOD and wanted != (DEFAULT_MODIFICATION,):
        raise InputError(f"{chosen.name} is a method for 4mC alone. Leave out --method or --modification.")
    measured = calls.measured(wanted)
    positives = positive_states(calls, measured)
    blocks = None
    if calls.table is None or chosen.name != DEFAULT_METHOD:
        _refuse_few_calls(calls, wanted)
        blocks = deal_blocks(calls, measured, seed)

    if chosen.name == DEFAULT_METHOD:
        seen = calls if blocks is None else blocks.calls_in(BlockRole.FIT, BlockRole.TUNE)
        report = find_motifs(seen, modification=modification, enzymes=False, threads=threads)
        _refuse_a_mixture(calls, report)
        if any(row.is_called for row in report.motifs):
            return train_on_motifs(calls, report, positives, blocks, seed, threads)
        # Beside real motifs of another modification, the remaining calls are its artefacts and errors.
        if blocks is None or wanted != (DEFAULT_MODIFICATION,) or any(row.is_called for row in report.others):
            raise InputError(
                f"has no motif of {' or '.join(wanted)} to make a model of. {report}", calls.report.source
            )
    assert blocks is not None
    # Fitting loads scikit-learn, which a model of motifs does not need.
    from scan4mc.training.own_calls.by_fitting import fit_to_calls

    return fit_to_calls(blocks, positives, chosen.name, seed, exact, progress)


def _refuse_few_calls(calls: Calls, wanted: Sequence[str]) -> None:
    if (count := sum(calls.count(MODIFIED, name) for name in wanted)) < MIN_SITES:
        raise InputError(
            f"too few sites: {count} usable {' or '.join(wanted)} calls, and training needs at least "
            f"{MIN_SITES}. Rows: {calls.report.describe_rows()}.",
            calls.report.source,
        )


def _refuse_a_mixture(calls: Calls, report: MotifReport) -> None:
    if report.is_mixed:
        motifs = in_brief([row.label for row in report.motifs if row.is_called])
        raise InputError(
            f"holds the motifs of several organisms ({motifs}), and a model is of one. Choose its records "
            "with --regions, or scan them all with the table that `scan4mc motifs --bins` writes, "
            "as --motifs.",
            calls.report.source,
        )
