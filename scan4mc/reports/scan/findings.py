"""What a report shows, counted in one pass and in memory that does not grow with the file."""

import heapq

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import BASES, WINDOW
from scan4mc.reports.scan.contexts import Contexts
from scan4mc.reports.scan.scan_file import ScanFile, SiteRows

SHOWN_RECORDS = 30
SCORE_BINS = 1000

# Every row is of one kind. Counts are arrays that these index.
UNCALLED, PLUS_CALL, MINUS_CALL = KINDS = range(3)

_TRACK_BINS = 4000


class Track:
    """One record's rows by kind and position. The bins grow tenfold whenever the rows outrun them."""

    def __init__(self, name: str, first: int) -> None:
        self.name = name
        self.first = self.last = first
        self.width = 10
        self._counts = np.zeros((_TRACK_BINS, len(KINDS)), np.int64)

    @property
    def totals(self) -> NDArray[np.int64]:
        return self._counts.sum(axis=0)

    def add(self, start: NDArray[np.int64], kind: NDArray[np.uint8]) -> None:
        self.last = start.item(-1)
        while self.last // self.width - self.first // self.width >= _TRACK_BINS:
            self._counts = self.binned(10 * self.width, self.first // (10 * self.width), _TRACK_BINS)
            self.width *= 10
        cells = (start // self.width - self.first // self.width) * len(KINDS) + kind
        self._counts += np.bincount(cells, minlength=self._counts.size).reshape(self._counts.shape)

    def binned(self, width: int, first_bin: int, bins: int) -> NDArray[np.int64]:
        """counts[bin - first_bin, kind], where `width` is a multiple of the track's own."""
        used = np.flatnonzero(self._counts.any(axis=1))
        starts = (self.first // self.width + used) * self.width
        counts = np.zeros((bins, len(KINDS)), np.int64)
        np.add.at(counts, starts // width - first_bin, self._counts[used])
        return counts


class Findings:
    """Give it every batch of the scan, in order."""

    def __init__(self, scan: ScanFile, contexts: Contexts | None) -> None:
        self.scan = scan
        self.contexts = contexts
        self.totals = np.zeros(len(KINDS), np.int64)
        self.score_counts = np.zeros(SCORE_BINS, np.int64)
        self.score_pvalues = np.zeros(SCORE_BINS, np.float32)
        """The p-value of the lowest score in each bin."""
        self.base_counts = np.zeros((WINDOW, len(BASES)), np.int64)
        self._tracks: list[Track] = []

    @property
    def calls(self) -> int:
        return int(self.totals[PLUS_CALL] + self.totals[MINUS_CALL])

    @property
    def tracks(self) -> list[Track]:
        """The records with the most rows, in the genome's order."""
        return _largest(self._tracks)

    def add(self, rows: SiteRows) -> None:
        called = rows.score >= self.scan.call_score
        kind = called.astype(np.uint8) + (called & rows.minus)
        self.totals += np.bincount(kind, minlength=len(KINDS))
        self._add_tracks(rows, kind)

        bins = np.minimum((rows.score * SCORE_BINS).astype(np.intp), SCORE_BINS - 1)
        self.score_counts += np.bincount(bins, minlength=SCORE_BINS)
        np.maximum.at(self.score_pvalues, bins, rows.pvalue)

        if self.contexts is not None:
            windows = self.contexts.windows(rows, called)
            self.base_counts += [np.bincount(bases, minlength=len(BASES)) for bases in windows.T]

    def _add_tracks(self, rows: SiteRows, kind: NDArray[np.uint8]) -> None:
        edges = rows.run_edges
        longest = np.argsort(-np.diff(edges), kind="stable")[:SHOWN_RECORDS]
        # The runs at either end may be small parts of large records.
        for run in np.union1d(longest, [0, len(edges) - 2]):
            name, part = rows.name_at(edges[run]), slice(edges[run], edges[run + 1])
            if not self._tracks or self._tracks[-1].name != name:
                self._tracks.append(Track(name, rows.start.item(part.start)))
            self._tracks[-1].add(rows.start[part], kind[part])
        self._tracks[:-1] = _largest(self._tracks[:-1])


def _largest(tracks: list[Track]) -> list[Track]:
    kept = heapq.nlargest(SHOWN_RECORDS, tracks, key=lambda track: track.totals.sum())
    return [track for track in tracks if track in kept]
