"""What became of each genome of a batch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from scan4mc.batching.folder import SURVEY_NAME
from scan4mc.batching.survey import SurveyRow
from scan4mc.core.tsv import write_table


@dataclass(frozen=True, kw_only=True)
class SampleResult:
    """A row of the summary table."""

    sample: str
    genome: str
    status: str
    """scanned, skipped (complete from an earlier run) or failed."""
    species: str | None = None
    method: str | None = None
    records: int | None = None
    bases: int | None = None
    scored: int | None = None
    called: int | None = None
    outputs: tuple[str, ...] = ()
    """File names in the output folder."""
    model_checksum: str | None = None
    error: str = ""
    motifs: tuple[str, ...] = ()
    """The motifs that were scanned for, each as MOTIF:POSITION:MODIFICATION."""
    unassigned_enzymes: int | None = None
    """In a scan by genes, the methyltransferases whose motif could not be predicted."""
    note: str = ""
    """Which of its earlier files were kept, and where."""


@dataclass(frozen=True)
class BatchSummary:
    samples: list[SampleResult]
    table: Path
    survey: list[SurveyRow] = field(default_factory=list)
    """The rows of motifs.tsv."""
    warnings: list[str] = field(default_factory=list)
    """What the user must know of the folder's earlier files."""

    @property
    def failed(self) -> list[SampleResult]:
        return [sample for sample in self.samples if sample.status == "failed"]

    def __str__(self) -> str:
        count = Counter(sample.status for sample in self.samples)
        lines = [
            f"{len(self.samples):,} genome(s): {count['scanned']:,} scanned, {count['skipped']:,} skipped as "
            f"complete, {count['failed']:,} failed. See {self.table}"
        ]
        if self.survey:
            motifs = {motif for row in self.survey for motif in row.sites}
            lines.append(f"They have {len(motifs):,} motif(s). See {self.table.with_name(SURVEY_NAME)}")
        if without := sum(row.source == "predicted" and not row.sites for row in self.survey):
            lines.append(f"In {without:,} genome(s), no gene gave a motif. This is not proof of absence.")
        return "\n".join(lines)


def write_summary(path: Path, samples: Sequence[SampleResult]) -> None:
    rows = [
        [" ".join(value) if isinstance(value, tuple) else value for value in vars(sample).values()]
        for sample in samples
    ]
    write_table(path, [column.name for column in fields(SampleResult)], rows)
