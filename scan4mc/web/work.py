"""What a job does: scan an uploaded FASTA, and prepare its report and its table."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scan4mc.api import scan_to
from scan4mc.core.errors import InputError
from scan4mc.core.files import open_binary
from scan4mc.genome.open import open_genome
from scan4mc.reports.plots import render_page
from scan4mc.reports.scan.contexts import Contexts
from scan4mc.reports.scan.findings import Findings
from scan4mc.reports.scan.scan_file import open_scan
from scan4mc.reports.scan.view import report_values
from scan4mc.web.jobs import Job
from scan4mc.web.settings import ServerSettings
from scan4mc.web.table import SiteTable, TableBuilder

SCAN_FORMATS = ("bed", "tsv", "parquet")
FORMATS = (*SCAN_FORMATS, "html")

_BLOCK_BYTES = 1 << 20
# A genome's outputs are two or three times its size, but in a simple repeat every cytosine can be a call.
_DISK_PER_INPUT_LIMIT = 10


@dataclass(frozen=True)
class ScanRequest:
    fasta: Path
    species: str
    method: str
    circular: bool


@dataclass(frozen=True)
class ScanResult:
    summary: dict[str, Any]
    files: dict[str, Path]
    table: SiteTable
    page: str


def run_scan(job: Job, request: ScanRequest, settings: ServerSettings) -> ScanResult:
    _check_unpacked_size(job, request.fasta, settings)
    stem = request.fasta.name
    if request.fasta.suffix.lower() in (".gz", ".bz2", ".xz", ".zst"):
        stem = request.fasta.stem
    files = {suffix: job.folder / f"{Path(stem).stem}.4mC.{suffix}" for suffix in FORMATS}

    def on_progress(done: int, total: int) -> None:
        job.advance("Scanning", done, total)
        written = sum(path.stat().st_size for path in job.folder.rglob("*"))
        if written > _DISK_PER_INPUT_LIMIT * settings.max_bytes:
            raise InputError(
                "This sequence gives more calls than the server can store. Use the scan4mc command."
            )

    summary = scan_to(
        request.fasta,
        [files[suffix] for suffix in SCAN_FORMATS],
        request.species,
        method=request.method,
        circular=request.circular,
        threads=settings.threads,
        progress=on_progress,
    )

    job.advance("Summarising")
    with open_scan(files["parquet"]) as scan, open_genome(request.fasta) as genome:
        contexts = Contexts(scan, genome)
        findings, builder = Findings(scan, contexts), TableBuilder(scan, contexts)
        for rows in scan.batches():
            findings.add(rows)
            builder.add(rows)
            job.advance("Summarising", int(findings.totals.sum()), scan.row_count)
    request.fasta.unlink()

    job.advance("Drawing the plots")
    table = builder.save(job.folder / "table.arrow")
    values = report_values(findings)
    files["html"].write_text(render_page("reports/scan/report.html", **values), encoding="utf-8")
    page = render_page("web/templates/result.html", **values, job=job.id, table=table, settings=settings)
    outputs = {Path(path).name: rows for path, rows in summary.outputs.items()}
    return ScanResult({**summary.to_dict(), "outputs": outputs}, files, table, page)


def _check_unpacked_size(job: Job, fasta: Path, settings: ServerSettings) -> None:
    size = 0
    with open_binary(fasta) as stream:
        while block := stream.read(_BLOCK_BYTES):
            job.advance("Checking the file")
            size += len(block)
            if size > settings.max_bytes:
                raise InputError(settings.size_refusal)
