"""The table of samples by motifs, by which strains are compared."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from scan4mc.batching.receipts import Receipt
from scan4mc.core.files import StrPath
from scan4mc.core.motifs import Motif
from scan4mc.core.tsv import write_table

Source = Literal["predicted", "given", "measured"]


@dataclass(frozen=True)
class SurveyRow:
    """One organism's motifs, from one kind of evidence."""

    sample: str
    bin: str | None
    source: Source
    sites: dict[Motif, int]
    """How many sites each motif has or, if the source is `measured`, how many of them are methylated."""


def survey_rows(sample: str, receipt: Receipt) -> Iterator[SurveyRow]:
    if receipt.motifs is not None:
        by_genes = "unassigned_enzymes" in receipt.counts
        yield from _rows(sample, "predicted" if by_genes else "given", receipt.motifs, "sites")
    if receipt.measured is not None:
        yield from _rows(sample, "measured", receipt.measured, "called")


def motif_of(entry: dict[str, Any]) -> Motif:
    return Motif(entry["motif"], entry["position"], entry["modification"])


def _rows(sample: str, source: Source, entries: list[dict[str, Any]], count: str) -> list[SurveyRow]:
    """A sample with no motif still has a row."""
    sites_of_bin: dict[str | None, dict[Motif, int]] = {} if entries else {None: {}}
    for entry in entries:
        sites_of_bin.setdefault(entry["bin"], {})[motif_of(entry)] = entry[count]
    return [SurveyRow(sample, name, source, sites) for name, sites in sites_of_bin.items()]


def write_survey(path: StrPath, rows: Sequence[SurveyRow]) -> None:
    """The motifs that most rows share come first."""
    rows_with = Counter(motif for row in rows for motif in row.sites)
    motifs = sorted(rows_with, key=lambda motif: (-rows_with[motif], motif))
    write_table(
        path,
        ["sample", "bin", "source", *map(str, motifs)],
        ([row.sample, row.bin, row.source, *(row.sites.get(motif, 0) for motif in motifs)] for row in rows),
    )
