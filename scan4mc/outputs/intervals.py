"""The values of a bigWig or bedGraph: each site's signed score, or the count of sites in each bin."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from scan4mc.outputs.base import ScanHeader, Sites

_BINS_PER_BATCH = 1 << 16


class Intervals(NamedTuple):
    """At least one, in record order and then by position."""

    record: NDArray[np.signedinteger]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    value: NDArray[np.number]


class Signal(Protocol):
    def add(self, sites: Sites) -> Iterator[Intervals]:
        """The intervals that these sites complete."""

    def remainder(self) -> Iterator[Intervals]:
        """The intervals that are left after the last site."""


def signal_of(header: ScanHeader) -> Signal:
    return SignedScores() if header.bin_size is None else BinCounts(header, header.bin_size)


class SignedScores:
    def add(self, sites: Sites) -> Iterator[Intervals]:
        signed = np.where(sites.minus, -sites.score, sites.score)
        yield Intervals(sites.record, sites.start, sites.start + 1, signed)

    def remainder(self) -> Iterator[Intervals]:
        return iter(())


class BinCounts:
    """Bins start at multiples of their size and are cut to the scanned regions, so 0 means "none found".

    They are numbered through all the regions, and only the last one reached is held back.
    """

    def __init__(self, header: ScanHeader, size: int) -> None:
        self._regions = regions = header.regions
        self._size = int(min(size, max(header.lengths.max(), 1)))
        self._record_offset = np.cumsum(header.lengths) - header.lengths
        self._region_offset = self._record_offset[regions.record] + regions.start
        bins = (regions.end - 1) // self._size - regions.start // self._size + 1
        self._first_bin = np.cumsum(bins) - bins
        self._shift = self._first_bin - regions.start // self._size
        self._total = int(bins.sum())
        self._open_bin = self._open_count = 0

    def add(self, sites: Sites) -> Iterator[Intervals]:
        offsets = self._record_offset[sites.record] + sites.start
        region = np.searchsorted(self._region_offset, offsets, "right") - 1
        bins = sites.start // self._size + self._shift[region]
        yield from self._close_before(int(bins[-1]), bins)
        self._open_count += int(np.count_nonzero(bins == bins[-1]))

    def remainder(self) -> Iterator[Intervals]:
        return self._close_before(self._total, np.zeros(0, np.int64))

    def _close_before(self, stop: int, site_bins: NDArray[np.int64]) -> Iterator[Intervals]:
        while self._open_bin < stop:
            edges = np.arange(self._open_bin, min(self._open_bin + _BINS_PER_BATCH, stop) + 1)
            counts = np.diff(np.searchsorted(site_bins, edges))
            counts[0] += self._open_count
            self._open_bin, self._open_count = int(edges[-1]), 0
            region = np.searchsorted(self._first_bin, edges[:-1], "right") - 1
            start = (edges[:-1] - self._shift[region]) * self._size
            yield Intervals(
                self._regions.record[region],
                np.maximum(start, self._regions.start[region]),
                np.minimum(start + self._size, self._regions.end[region]),
                counts,
            )
