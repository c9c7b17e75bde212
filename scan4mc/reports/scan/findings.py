"""What a report shows, counted in one pass and in memory that does not grow with the file."""

import heapq

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import BASES, WINDOW
from scan4mc.reports.scan.contexts import Contexts
from scan4mc.reports.scan.scan_file import ScanFile, SiteRows
from scan4mc.reports.scan.scanned import scanned_regions
from scan4mc.reports.scan.tracks import KINDS, MINUS_CALL, PLUS_CALL, Track

SHOWN_RECORDS = 30
SCORE_BINS = 1000
# Up to this many regions each get a track of their own. More are put end to end, record by record.
SHOWN_REGIONS = 8


class Findings:
    """The counts of one scan. Give `add` every batch of it, in order."""

    def __init__(self, scan: ScanFile, contexts: Contexts | None) -> None:
        self.scan = scan
        self.contexts = contexts
        self.totals = np.zeros(len(KINDS), np.int64)
        self.score_counts = np.zeros(SCORE_BINS, np.int64)
        self.score_pvalues = np.zeros(SCORE_BINS, np.float32)
        """The p-value of the lowest score in each bin."""
        self.base_counts = np.zeros((WINDOW, len(BASES)), np.int64)
        self.regions = scanned_regions(scan)
        """What a scan of regions covered, by record. It is empty for a whole genome, or if it is unknown."""
        self.region_tracks: list[Track] = []
        if sum(map(len, self.regions.values())) <= SHOWN_REGIONS:
            self.region_tracks = [
                Track(name, spans[[number]])
                for name, spans in self.regions.items()
                for number in range(len(spans))
            ]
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

        if self.contexts is not None and self.scan.is_by_motif:
            # A motif's logo needs no windows, but the genome is checked all the same.
            self.contexts.windows(rows, np.zeros_like(called))
        elif self.contexts is not None:
            windows = self.contexts.windows(rows, called)
            self.base_counts += [np.bincount(bases, minlength=len(BASES)) for bases in windows.T]

    def _add_tracks(self, rows: SiteRows, kind: NDArray[np.uint8]) -> None:
        edges = rows.run_edges
        longest = np.argsort(-np.diff(edges), kind="stable")[:SHOWN_RECORDS]
        # The runs at either end may be small parts of large records.
        for run in np.union1d(longest, [0, len(edges) - 2]):
            name, part = rows.name_at(edges[run]), slice(edges[run], edges[run + 1])
            if not self._tracks or self._tracks[-1].name != name:
                self._tracks.append(Track(name, self.regions.get(name)))
            self._tracks[-1].add(rows.start[part], kind[part])
            for track in self.region_tracks:
                if track.name == name:
                    inside = slice(*np.searchsorted(rows.start[part], track.regions[0]))
                    track.add(rows.start[part][inside], kind[part][inside])
        self._tracks[:-1] = _largest(self._tracks[:-1])


def _largest(tracks: list[Track]) -> list[Track]:
    kept = heapq.nlargest(SHOWN_RECORDS, tracks, key=lambda track: track.totals.sum())
    return [track for track in tracks if track in kept]
