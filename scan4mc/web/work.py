"""What a job does: scan an upload, and prepare its page, its table and its files."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scan4mc.api import scan_to
from scan4mc.choice import ModelChoice
from scan4mc.core.errors import InputError
from scan4mc.core.files import open_binary
from scan4mc.core.modifications import DEFAULT_MODIFICATION
from scan4mc.genome.genbank_records import is_genbank
from scan4mc.genome.genes import Annotation, read_annotation
from scan4mc.genome.genome import Genome
from scan4mc.genome.open import open_genome
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.reports.genes import count_by_genes
from scan4mc.reports.plots import render_page
from scan4mc.reports.scan.contexts import Contexts
from scan4mc.reports.scan.findings import Findings
from scan4mc.reports.scan.scan_file import open_scan
from scan4mc.reports.scan.view import TEMPLATE, model_values, report_values
from scan4mc.scanning.summary import ScanSummary
from scan4mc.web.cutoffs import Cutoff, CutoffName, cutoffs_of
from scan4mc.web.jobs import Job
from scan4mc.web.pasted import Reading, tidy_upload
from scan4mc.web.settings import ServerSettings
from scan4mc.web.table import SiteTable, TableBuilder
from scan4mc.web.upload import Uploads
from scan4mc.web.windows import SHOWN_WINDOWS, Verdict, judge_windows, write_verdicts

_SCAN_FORMATS = ("bed", "tsv", "parquet")
_BLOCK_BYTES = 1 << 20
# A genome's outputs are two or three times its size, but in a simple repeat every cytosine can be a call.
_DISK_PER_INPUT_LIMIT = 10


@dataclass(frozen=True)
class ScanRequest:
    uploads: Uploads
    choice: ModelChoice
    circular: bool


@dataclass
class ScanResult:
    summary: dict[str, Any]
    files: dict[str, Path]
    table: SiteTable
    cutoffs: dict[CutoffName, Cutoff] = field(default_factory=dict)
    """A scan by motif has none to choose from."""
    window_files: dict[CutoffName, Path] = field(default_factory=dict)
    page: str = ""


def run_scan(job: Job, request: ScanRequest, settings: ServerSettings) -> ScanResult:
    sequence, uploads = request.uploads.sequence, [path for path in request.uploads if path is not None]
    for path in uploads:
        _check_unpacked_size(job, path, settings)
    reading = tidy_upload(sequence)
    if reading.has_only_windows and request.choice.by_genes:
        raise InputError("Windows are too short to hold a gene. Choose a species, or motifs that you know.")

    stem = job.folder / _output_stem(request)
    files = {suffix: Path(f"{stem}.{suffix}") for suffix in (*_SCAN_FORMATS, "html")}
    with open_genome(sequence) as genome:
        annotation = _read_genes(job, request.uploads, genome)
        summary = _scan(job, request, [files[suffix] for suffix in _SCAN_FORMATS], settings)
        job.advance("Summarising")
        genes = None if annotation is None else count_by_genes(files["parquet"], annotation, genome)
        with open_scan(files["parquet"]) as scan:
            contexts = Contexts(scan, genome)
            findings = Findings(scan, contexts)
            builder = TableBuilder(scan, contexts, None if genes is None else genes.gene_map)
            for rows in scan.batches():
                findings.add(rows)
                builder.add(rows)
                job.advance("Summarising", int(findings.totals.sum()), scan.row_count)
    for path in uploads:
        path.unlink()

    outputs = {Path(path).name: rows for path, rows in summary.outputs.items()}
    result = ScanResult(
        {**summary.to_dict(), "outputs": outputs}, files, builder.save(job.folder / "table.arrow")
    )
    verdicts = _add_verdicts(result, request.choice, reading, stem)
    values = _page_values(result, verdicts, reading, settings)
    if verdicts and reading.has_only_windows:
        values |= model_values(summary)
        report_template = page_template = "web/templates/windows.html"
    else:
        job.advance("Drawing the plots")
        values |= report_values(findings, None if genes is None else genes.summary)
        report_template, page_template = TEMPLATE, "web/templates/result.html"
    files["html"].write_text(render_page(report_template, **values, job=None).html, encoding="utf-8")
    result.page = render_page(page_template, **values, job=job.id).html
    return result


def _check_unpacked_size(job: Job, path: Path, settings: ServerSettings) -> None:
    size = 0
    with open_binary(path) as stream:
        while block := stream.read(_BLOCK_BYTES):
            job.advance("Checking the file")
            size += len(block)
            if size > settings.max_bytes:
                raise InputError(settings.size_refusal)


def _output_stem(request: ScanRequest) -> str:
    """The outputs of genome.fa.gz are genome.4mC.bed and so on, unless they may hold other modifications."""
    name = request.uploads.sequence
    if name.suffix.lower() in (".gz", ".bz2", ".xz", ".zst"):
        name = name.with_suffix("")
    is_of_4mc = request.choice.modification in (None, DEFAULT_MODIFICATION) and request.choice.motif is None
    return f"{name.stem}.{DEFAULT_MODIFICATION if is_of_4mc else 'sites'}"


def _read_genes(job: Job, uploads: Uploads, genome: Genome) -> Annotation | None:
    """The genes of the annotation file or, without one, of a GenBank genome that has any."""
    job.advance("Reading the genes")
    if uploads.annotation is not None:
        return read_annotation(uploads.annotation, genome.lengths_by_name())
    with open_binary(uploads.sequence) as stream:
        head = stream.read(_BLOCK_BYTES)
    if is_genbank(head):
        # Nobody asked for its genes, so a file that has none is scanned all the same.
        with suppress(InputError):
            return read_annotation(uploads.sequence)
    return None


def _scan(job: Job, request: ScanRequest, outputs: list[Path], settings: ServerSettings) -> ScanSummary:
    def on_progress(done: int, total: int) -> None:
        job.advance("Scanning", done, total)
        written = sum(path.stat().st_size for path in job.folder.rglob("*"))
        if written > _DISK_PER_INPUT_LIMIT * settings.max_bytes:
            raise InputError(
                "This sequence gives more calls than the server can store. Use the scan4mc command."
            )

    job.advance("Looking for methyltransferase genes" if request.choice.by_genes else "Scanning")
    return scan_to(
        request.uploads.sequence,
        outputs,
        **vars(request.choice),
        circular=request.circular,
        threads=settings.threads,
        progress=on_progress,
    )


def _add_verdicts(result: ScanResult, choice: ModelChoice, reading: Reading, stem: Path) -> list[Verdict]:
    """Give the result of a species' model its cut-offs and, for windows, a table of verdicts at each."""
    if choice.species is None:
        return []
    model = choice.fixed_model()
    result.cutoffs = cutoffs_of(model)
    if not reading.windows:
        return []
    verdicts = judge_windows(reading.windows, model)
    for name, cutoff in result.cutoffs.items():
        result.window_files[name] = Path(
            f"{stem}.windows.tsv" if name == "model" else f"{stem}.windows.{name}.tsv"
        )
        write_verdicts(result.window_files[name], verdicts, cutoff.score)
    result.files["windows"] = result.window_files["model"]
    return verdicts


def _page_values(
    result: ScanResult, verdicts: list[Verdict], reading: Reading, settings: ServerSettings
) -> dict[str, Any]:
    return {
        "settings": settings,
        "table": result.table,
        "note": reading.note,
        "cutoffs": result.cutoffs,
        "default_method": DEFAULT_METHOD,
        "verdicts": verdicts,
        "shown_windows": SHOWN_WINDOWS,
        "called_windows": {
            name: sum(bool(verdict.reaches(cutoff.score)) for verdict in verdicts)
            for name, cutoff in result.cutoffs.items()
        },
    }
