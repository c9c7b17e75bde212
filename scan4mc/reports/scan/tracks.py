"""Counting a record's rows along what was scanned of it, in a fixed amount of memory.

A row is placed by its offset, which is the number of scanned bases before it. If the regions 100-200 and
5000-5100 were scanned, position 5030 has the offset 130. So every bin covers the same number of scanned
bases, however far apart the regions lie. In a record that was scanned whole, the offset is the position.
"""

import numpy as np
from numpy.typing import NDArray

# Every row is of one kind. Counts are arrays that these index.
UNCALLED, PLUS_CALL, MINUS_CALL = KINDS = range(3)

_TRACK_BINS = 4000
_WHOLE_RECORD = np.array([[0, np.iinfo(np.int64).max]])


class Track:
    """Rows by offset and kind. The bins grow tenfold whenever the rows outrun them."""

    def __init__(self, name: str, regions: NDArray[np.int64] | None = None) -> None:
        self.name = name
        self.is_whole_record = regions is None
        self.regions = _WHOLE_RECORD if regions is None else regions
        """A row of start and end for each region."""
        self.reach = 0
        """The offset just past the last row."""
        self.width = 1
        self._counts = np.zeros((_TRACK_BINS, len(KINDS)), np.int64)

    @property
    def totals(self) -> NDArray[np.int64]:
        return self._counts.sum(axis=0)

    def add(self, start: NDArray[np.int64], kind: NDArray[np.uint8]) -> None:
        if not len(start):
            return
        offsets = start if self.is_whole_record else self._offsets(start)
        self.reach = offsets.item(-1) + 1
        while self.reach > self.width * _TRACK_BINS:
            self._counts = self.binned(10 * self.width, _TRACK_BINS)
            self.width *= 10
        cells = offsets // self.width * len(KINDS) + kind
        self._counts += np.bincount(cells, minlength=self._counts.size).reshape(self._counts.shape)

    def binned(self, width: int, bins: int) -> NDArray[np.int64]:
        """Count by bin and kind, with the rest in the last bin. `width` is a multiple of the track's own."""
        used = np.flatnonzero(self._counts.any(axis=1))
        counts = np.zeros((bins, len(KINDS)), np.int64)
        np.add.at(counts, np.minimum(used * self.width // width, bins - 1), self._counts[used])
        return counts

    def _offsets(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        starts, ends = self.regions.T
        region = np.searchsorted(starts, positions, side="right") - 1
        return positions + (np.cumsum(ends - starts) - ends)[region]
