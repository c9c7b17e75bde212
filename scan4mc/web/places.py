"""What a visitor types to narrow the table: a record, a range or a gene."""

import re
from collections.abc import Collection
from typing import NamedTuple

from scan4mc.core.errors import InputError, suggest
from scan4mc.genome.genes import Annotation

_POSITION = r"\d[\d,]{0,20}"
_RANGE = re.compile(rf"(?:(\S+?)(?::\s*|\s+))??({_POSITION})(?:\s*(?:-|\N{{EN DASH}}|\.\.)\s*({_POSITION}))?")
_PAST_ANY_END = 1 << 62


class Place(NamedTuple):
    record: str | None
    """None stands for every record."""
    start: int = 0
    end: int = _PAST_ANY_END


def find_places(text: str, records: Collection[str], annotation: Annotation | None) -> list[Place]:
    """A range is NAME:FIRST-LAST, counted from 1 as in the table. The name and the last may be left out."""
    if text in records:
        return [Place(text)]
    if match := _RANGE.fullmatch(text):
        record = match[1]
        first, last = (int(number.replace(",", "")) for number in (match[2], match[3] or match[2]))
        if record is not None and record not in records:
            raise InputError(f"There is no record named {record!r}. {suggest(record, records)}")
        if not 1 <= first <= last:
            raise InputError("A range counts from 1, and its first position comes before its last.")
        return [Place(record, min(first - 1, _PAST_ANY_END), min(last, _PAST_ANY_END))]
    if annotation is None:
        raise InputError(
            f"There is no record named {text!r}. {suggest(text, records)} "
            "To look for a gene, scan a GenBank file, or add an annotation file to the scan."
        )
    genes = annotation.find(text)
    return [Place(gene.chrom, start, end) for gene in genes for start, end in annotation.pieces(gene)]
