"""The parts of a genome to work on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, as_text, display_name, first_bytes, open_binary
from scan4mc.genome.bed import read_bed
from scan4mc.genome.genes import gene_spans, is_annotation
from scan4mc.genome.genome import Genome

Interval = tuple[int, int, int]

_NUMBER = r"[0-9]{1,18}|[0-9]{1,3}(?:,[0-9]{3}){1,5}"
_SAMTOOLS_REGION = re.compile(rf"(.+):({_NUMBER})(?:-({_NUMBER})?)?")


@dataclass(frozen=True)
class Regions:
    """In record order, then by position. None is empty, and no two touch."""

    record: NDArray[np.int64]
    start: NDArray[np.int64]
    end: NDArray[np.int64]

    @property
    def bases(self) -> int:
        return int((self.end - self.start).sum())


def select_regions(
    genome: Genome, region: str | Iterable[str] | None = None, bed: StrPath | None = None
) -> Regions:
    """The union of samtools-style regions and a file's. With neither, the whole genome.

    `bed` is a BED file, or a GFF3, GTF or GenBank file whose genes are the regions.
    """
    if region is None and bed is None:
        records = np.flatnonzero(genome.lengths)
        return Regions(records, np.zeros_like(records), genome.lengths[records])
    texts = [region] if isinstance(region, str) else list(() if region is None else region)
    if not texts and bed is None:
        raise InputError("the list of regions is empty. For the whole genome, give None.")
    intervals = [_parse_region(genome, text.strip()) for text in texts]
    if bed is not None:
        intervals.extend(_read_file(genome, bed))
    return _merge(intervals)


def _merge(intervals: list[Interval]) -> Regions:
    merged: list[Interval] = []
    for record, start, end in sorted(intervals):
        if merged and merged[-1][0] == record and start <= merged[-1][2]:
            merged[-1] = (record, merged[-1][1], max(end, merged[-1][2]))
        elif start < end:
            merged.append((record, start, end))
    return Regions(*np.array(merged, np.int64).reshape(-1, 3).T.copy())


def _place(genome: Genome, name: str, start: int, end: int | None) -> Interval:
    """An end past the record's is cut back to it, as samtools does."""
    record = genome.index_of(name)
    length = genome.lengths.item(record)
    if start and start >= length:
        raise InputError(
            f"starts past the end of {name}, which has {length:,} bases. Is it another assembly?"
        )
    return record, start, length if end is None else min(end, length)


def _parse_region(genome: Genome, text: str) -> Interval:
    source = f"region {text!r}"
    match = None if text in genome.record_of_name else _SAMTOOLS_REGION.fullmatch(text)
    if match is None:
        if text not in genome.record_of_name and text.rpartition(":")[0] in genome.record_of_name:
            raise InputError("write it as NAME:START-END, such as chr1:1001-2000", source)
        name, first, last = text, 1, None
    else:
        name, first = match[1], int(match[2].replace(",", ""))
        last = int(match[3].replace(",", "")) if match[3] else None
    if first < 1:
        raise InputError("positions count from 1", source)
    if last is not None and last < first:
        raise InputError("it ends before it starts", source)
    try:
        return _place(genome, name, first - 1, last)
    except InputError as error:
        raise InputError(str(error), source) from None


def _read_file(genome: Genome, path: StrPath) -> list[Interval]:
    with open_binary(path) as stream:
        if is_annotation(first_bytes(stream)):
            return gene_spans(genome, stream, display_name(path))
        return _bed_intervals(genome, as_text(stream), display_name(path))


def _bed_intervals(genome: Genome, lines: Iterable[str], source: str) -> list[Interval]:
    intervals = []
    for row in read_bed(lines, source, genome.record_of_name):
        try:
            intervals.append(_place(genome, row.chrom, row.start, row.end))
        except InputError as error:
            raise InputError(str(error), source, row.line) from None
    if not intervals:
        raise InputError("has no regions", source)
    if all(start == end for _, start, end in intervals):
        raise InputError("every region is empty. In BED, a start counts from 0 and an end from 1.", source)
    return intervals
