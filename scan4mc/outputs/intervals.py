"""The values of a bigWig or bedGraph: each site's signed score, or the count of sites in each bin."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.outputs.base import (
    EncodedRows,
    Encoder,
    ScanHeader,
    Sites,
    Stages,
    Writer,
    run_lengths,
    run_starts,
)

_BINS_PER_BATCH = 1 << 16


class Intervals(NamedTuple):
    """There is at least one. They are in record order and then by position, and none overlap."""

    record: NDArray[np.integer]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    value: NDArray[Any]
    """Scores are float32, and counts are integers."""


def signal_stages(
    header: ScanHeader, encoder: Encoder[Intervals, EncodedRows], writer: Writer[EncodedRows]
) -> Stages:
    """The stages for a scan's sites, from those of a format that holds intervals."""
    if header.bin_size is None:
        return Stages(SignedScoreEncoder(header, encoder), writer)
    bins = Bins(header, header.bin_size)
    return Stages(bins, BinWriter(bins, encoder, writer))


class SignedScoreEncoder(Encoder[Sites, EncodedRows]):
    """A score is negative on the minus strand. A base with two modifications shows the higher score."""

    def __init__(self, header: ScanHeader, encoder: Encoder[Intervals, EncodedRows]) -> None:
        self._encoder = encoder
        self._bases_repeat = header.motifs is not None
        self.min_rows = encoder.min_rows

    def encode(self, rows: Sites) -> EncodedRows:
        record, start, minus, score = rows.record, rows.start, rows.minus, rows.score
        if self._bases_repeat:
            firsts = run_starts(record, start)
            record, start, minus = record[firsts], start[firsts], minus[firsts]
            score = np.maximum.reduceat(score, firsts)
        # Strands come in no order, so choosing with np.where would be slow.
        signs = 1 - 2 * minus.view(np.int8)
        return self._encoder.encode(Intervals(record, start, start + 1, score * signs))


class BinCounts(NamedTuple):
    """The ascending numbers of some bins, and how many sites each has."""

    number: NDArray[np.int64]
    sites: NDArray[np.int64]


class Bins(Encoder[Sites, BinCounts]):
    """Bins start at multiples of their size and are cut to the scanned regions, so 0 means "none found".

    They are numbered through all the regions. With a size of 100, the regions 50 to 230 and 260 to 300 have
    the bins 50-100, 100-200, 200-230 and 260-300, numbered 0 to 3.
    """

    def __init__(self, header: ScanHeader, size: int) -> None:
        self._regions = regions = header.regions
        self._size = int(min(size, header.lengths.max(initial=1)))
        self._record_offset = np.cumsum(header.lengths) - header.lengths
        self._region_offset = self._record_offset[regions.record] + regions.start
        bins = (regions.end - 1) // self._size - regions.start // self._size + 1
        self._first_bin = np.cumsum(bins) - bins
        self._shift = self._first_bin - regions.start // self._size
        self.total = int(bins.sum())

    def encode(self, rows: Sites) -> BinCounts:
        region = (
            np.searchsorted(self._region_offset, self._record_offset[rows.record] + rows.start, "right") - 1
        )
        numbers = rows.start // self._size + self._shift[region]
        firsts = run_starts(numbers)
        return BinCounts(numbers[firsts], run_lengths(firsts, len(numbers)))

    def intervals(self, first: int, counts: NDArray[np.int64]) -> Intervals:
        """The bins from number `first` on, with these counts."""
        numbers = np.arange(first, first + len(counts))
        region = np.searchsorted(self._first_bin, numbers, "right") - 1
        start = (numbers - self._shift[region]) * self._size
        return Intervals(
            self._regions.record[region],
            np.maximum(start, self._regions.start[region]),
            np.minimum(start + self._size, self._regions.end[region]),
            counts,
        )


class BinWriter(Writer[BinCounts]):
    """A bin can span chunks, so the workers only count, and the bins are encoded here, a batch at a time."""

    def __init__(
        self, bins: Bins, encoder: Encoder[Intervals, EncodedRows], writer: Writer[EncodedRows]
    ) -> None:
        super().__init__(writer.file)
        self._bins = bins
        self._encoder: Encoder[Intervals, Any] = encoder
        self._writer: Writer[Any] = writer
        self._first = 0
        self._counts = np.zeros(_BINS_PER_BATCH, np.int64)

    def append(self, encoded: BinCounts) -> None:
        numbers, sites = encoded
        while True:
            in_batch = np.searchsorted(numbers, self._first + _BINS_PER_BATCH)
            self._counts[numbers[:in_batch] - self._first] += sites[:in_batch]
            if in_batch == len(numbers):
                return
            numbers, sites = numbers[in_batch:], sites[in_batch:]
            self._write_batch()

    def finish(self, summary: dict[str, Any]) -> None:
        while self._first < self._bins.total:
            self._write_batch()
        self._writer.finish(summary)

    def close(self) -> None:
        self._writer.close()

    def _write_batch(self) -> None:
        intervals = self._bins.intervals(self._first, self._counts[: self._bins.total - self._first])
        self._writer.append(self._encoder.encode(intervals))
        self._first += _BINS_PER_BATCH
        self._counts = np.zeros(_BINS_PER_BATCH, np.int64)
