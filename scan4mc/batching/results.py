"""From the outcomes of a run to the tables and the page that describe it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scan4mc.batching.claims import Claims, name_some
from scan4mc.batching.folder import PAGE_NAME, SUMMARY_NAME, SURVEY_NAME, TABLES_STEM, BatchFolder
from scan4mc.batching.plans import SamplePlan
from scan4mc.batching.receipts import Receipt, output_digests, with_indexes
from scan4mc.batching.sample import Sample
from scan4mc.batching.summary import BatchSummary, SampleResult, write_summary
from scan4mc.batching.survey import count_by_motif, survey_rows, write_survey
from scan4mc.batching.task import Outcome
from scan4mc.core.errors import MissingExtraError, Scan4mcError
from scan4mc.core.files import write_errors


class SampleRun(NamedTuple):
    sample: Sample
    stem: str
    plan: SamplePlan | Scan4mcError
    outputs: list[str]
    outcome: Outcome


def conclude(
    runs: Sequence[SampleRun], tables: Sequence[str], folder: BatchFolder, claims: Claims
) -> BatchSummary:
    """Write `tables`, and say what the folder holds from earlier runs."""
    aside = claims.folder / folder.aside.relative_to(folder.path)
    kept = {path.name for path in folder.aside.iterdir()}
    results = [_result(run, _note(run, claims.receipts.get(run.stem), kept, aside)) for run in runs]
    receipts = [(run, receipt) for run in runs if (receipt := run.outcome.receipt)]
    survey = [row for run, receipt in receipts for row in survey_rows(run.sample.label, receipt)]

    with write_errors(claims.folder / SUMMARY_NAME), tempfile.TemporaryDirectory(dir=folder.work) as scratch:
        drafts = Path(scratch)
        write_summary(drafts / SUMMARY_NAME, results)
        if SURVEY_NAME in tables:
            write_survey(drafts / SURVEY_NAME, survey)
            # The page needs the `report` extra, and shows nothing that the tables lack.
            with suppress(MissingExtraError):
                _write_page(drafts / PAGE_NAME, runs, results)
        written = {draft.name: output_digests(draft) for draft in drafts.iterdir()}
        listed = {name: receipt.outputs[name] for run, receipt in receipts for name in run.outputs}
        own_receipt = Receipt(genome="", key={}, outputs=listed | written, counts={}, run=folder.work.name)
        folder.install(TABLES_STEM, own_receipt, drafts, list(written))
        folder.discard(claims.earlier_tables)

    notes = [f"{result.sample}: {result.note}" for result in results if result.note]
    return BatchSummary(
        results, claims.folder / SUMMARY_NAME, survey, [*notes, *_warnings(runs, claims, aside)]
    )


def _warnings(runs: Sequence[SampleRun], claims: Claims, aside: Path) -> Iterator[str]:
    """What concerns the folder as a whole."""
    for name in claims.earlier_tables:
        if (aside / name).exists():
            yield f"The earlier {name} had been changed, and is kept in {aside}"
    # Most samples share one plan.
    settings = {id(run.plan): run.plan.settings for run in runs if isinstance(run.plan, SamplePlan)}
    if others := claims.outputs_of_other_runs(list(settings.values())):
        yield (
            f"{claims.folder} also holds {name_some(others)}, from an earlier batch with another model or "
            f"other options. {SUMMARY_NAME} lists the outputs of this one."
        )


def _note(run: SampleRun, earlier: Receipt | None, kept: set[str], aside: Path) -> str:
    outputs = dict.fromkeys([*run.outputs, *(earlier.outputs if earlier else ())])
    names = [name for name in with_indexes(outputs) if name in kept]
    if not names:
        return ""
    if run.outcome.receipt is None:
        cause = "The earlier result is out of date"
    elif earlier is not None and earlier.key.get("genome") != run.outcome.receipt.key["genome"]:
        cause = "The earlier result of this name is that of a different genome"
    elif kept.isdisjoint(with_indexes(run.outputs)):
        cause = "The earlier result in another format was made with another model or other options"
    else:
        cause = "The earlier result was not as a batch had recorded it"
    return f"{cause}, and is kept in {aside}: {name_some(names)}"


def _result(run: SampleRun, note: str) -> SampleResult:
    receipt = run.outcome.receipt
    columns: dict[str, Any] = {}
    if isinstance(run.plan, SamplePlan) and (model := run.plan.model) is not None:
        columns |= {
            "species": model.info.species,
            "method": model.info.method,
            "model_checksum": model.checksum,
        }
    elif receipt is not None:
        columns |= {"method": receipt.model["method"], "model_checksum": receipt.model["checksum"]}
    if receipt is not None:
        motifs = map(str, count_by_motif(receipt.motifs or [], "sites"))
        columns |= {**receipt.counts, "outputs": tuple(run.outputs), "motifs": tuple(motifs)}
    return SampleResult(
        sample=run.sample.label,
        genome=str(run.sample.genome),
        status=run.outcome.status,
        error=run.outcome.error,
        note=note,
        **columns,
    )


def _write_page(path: Path, runs: Sequence[SampleRun], results: Sequence[SampleResult]) -> None:
    from scan4mc.reports.batch import MotifCell, SampleLine, write_batch_page

    lines = []
    for run, result in zip(runs, results, strict=True):
        cells = {}
        if receipt := run.outcome.receipt:
            for motif, sites in count_by_motif(receipt.motifs or [], "sites").items():
                cells[motif] = MotifCell(sites)
            called = count_by_motif(receipt.measured or [], "called")
            for motif, sites in count_by_motif(receipt.measured or [], "total").items():
                cells[motif] = MotifCell(sites, called[motif] / max(sites, 1))
        lines.append(
            SampleLine(result.sample, result.status, result.bases, result.called, result.error, cells)
        )
    write_batch_page(path, lines)
