"""What became of each genome of a batch."""

import csv
from collections import Counter
from dataclasses import dataclass, fields
from pathlib import Path

from scan4mc.core.files import staged, write_errors
from scan4mc.core.tables import spreadsheet_text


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


@dataclass(frozen=True)
class BatchSummary:
    samples: list[SampleResult]
    table: Path

    @property
    def failed(self) -> list[SampleResult]:
        return [sample for sample in self.samples if sample.status == "failed"]

    def save(self) -> None:
        with (
            staged(self.table) as draft,
            write_errors(self.table),
            draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
        ):
            writer = csv.writer(file, delimiter="\t", lineterminator="\n")
            writer.writerow(column.name for column in fields(SampleResult))
            writer.writerows(map(_cell, vars(sample).values()) for sample in self.samples)

    def __str__(self) -> str:
        count = Counter(sample.status for sample in self.samples)
        return (
            f"{len(self.samples):,} genome(s): {count['scanned']:,} scanned, {count['skipped']:,} skipped as "
            f"complete, {count['failed']:,} failed. See {self.table}"
        )


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        return " ".join(value)
    # One row a line, for cut and awk.
    return (
        spreadsheet_text(" ".join(value.replace("\t", " ").splitlines())) if isinstance(value, str) else value
    )
