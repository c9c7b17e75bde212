"""The table of samples by motifs, by which strains are compared."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from scan4mc.batching.receipts import Receipt
from scan4mc.core.files import StrPath
from scan4mc.core.motifs import Motif
from scan4mc.core.tsv import write_table

Entry = dict[str, Any]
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


def count_by_motif(entries: Iterable[Entry], count: str) -> dict[Motif, int]:
    """Add up one count of a receipt's entries, in which a motif may stand once for each organism."""
    totals: Counter[Motif] = Counter()
    for entry in entries:
        totals[Motif(entry["motif"], entry["position"], entry["modification"])] += entry[count]
    return dict(totals)


def _rows(sample: str, source: Source, entries: list[Entry], count: str) -> list[SurveyRow]:
    """A sample with no motif still has a row."""
    entries_of_bin: dict[str | None, list[Entry]] = {} if entries else {None: []}
    for entry in entries:
        entries_of_bin.setdefault(entry["bin"], []).append(entry)
    return [
        SurveyRow(sample, name, source, count_by_motif(own, count)) for name, own in entries_of_bin.items()
    ]


def write_survey(path: StrPath, rows: Sequence[SurveyRow]) -> None:
    """The motifs that most rows share come first."""
    rows_with = Counter(motif for row in rows for motif in row.sites)
    motifs = sorted(rows_with, key=lambda motif: (-rows_with[motif], motif))
    write_table(
        path,
        ["sample", "bin", "source", *map(str, motifs)],
        ([row.sample, row.bin, row.source, *(row.sites.get(motif, 0) for motif in motifs)] for row in rows),
    )
