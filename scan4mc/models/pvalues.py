"""From a score to the share of background cytosines that score at least as high.

A model stores the distinct scores of its background with the share at or above each. For the background
0.1, 0.1, 0.4, 0.9 that is scores (0.1, 0.4, 0.9) and shares (1, 0.5, 0.25). A site that scores 0.3 takes the
share of the next step up, 0.5. Every site is looked up, so a guide table narrows the search to a few steps.
"""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Scores
from scan4mc.core.checks import checked_array, require
from scan4mc.core.jit import kernel

_MAX_STEPS = 1 << 14
# Non-negative floats sort as their bits do, so a score's top bits say where to search.
_GUIDE_SHIFT = 13
_ONE = int(np.float32(1).view(np.uint32))


class PValueTable:
    """A step function: `shares[i]` of the background scores at least `scores[i]`."""

    def __init__(self, scores: Scores, shares: NDArray[np.float32]) -> None:
        self.scores = checked_array("the p-value table's scores", scores, np.float32, (None,))
        self.shares = checked_array("the p-value table's shares", shares, np.float32, scores.shape)
        require(0 < len(scores) <= _MAX_STEPS, "the p-value table is empty or too long")
        ordered = (np.diff(scores) > 0).all() and (np.diff(shares) <= 0).all()
        in_range = scores[0] >= 0 and scores[-1] <= 1 and shares[0] <= 1 and shares[-1] > 0
        require(ordered and in_range, "the p-value table is out of order or out of range")
        edges = (np.arange((_ONE >> _GUIDE_SHIFT) + 2, dtype=np.uint32) << _GUIDE_SHIFT).view(np.float32)
        self._guide = np.minimum(np.searchsorted(scores, edges), len(scores) - 1).astype(np.uint16)

    @classmethod
    def from_background(cls, background_scores: Scores) -> Self:
        """Exact for up to 16,384 distinct scores. Past that, steps are thinned, least among the best."""
        scores, counts = np.unique(np.asarray(background_scores, np.float32), return_counts=True)
        shares = (np.cumsum(counts[::-1])[::-1] / counts.sum()).astype(np.float32)
        if len(scores) > _MAX_STEPS:
            ranks = np.unique(np.geomspace(1, len(scores), _MAX_STEPS).round().astype(np.int64))
            kept = len(scores) - ranks[::-1]
            scores, shares = scores[kept], shares[kept]
        return cls(scores, shares)

    def pvalues(self, scores: Scores) -> NDArray[np.float32]:
        """A score above all the background gets the table's smallest share, never 0."""
        return _look_up(np.ascontiguousarray(scores, np.float32), self.scores, self.shares, self._guide)

    def min_score(self, max_pvalue: float) -> np.float32:
        """The lowest score whose p-value is at most this. Infinite if there is none."""
        too_common = np.count_nonzero(self.shares > np.float32(max_pvalue))
        if too_common == len(self.shares):
            return np.float32(np.inf)
        return np.nextafter(self.scores[too_common - 1], np.float32(2)) if too_common else np.float32(0)


@kernel
def _look_up(
    scores: Scores, steps: Scores, shares: NDArray[np.float32], guide: NDArray[np.uint16]
) -> NDArray[np.float32]:
    pvalues = np.empty(len(scores), np.float32)
    bits = scores.view(np.uint32)
    for index in range(len(scores)):
        bucket = min(bits[index] & 0x7FFFFFFF, _ONE) >> _GUIDE_SHIFT
        low, high = np.int64(guide[bucket]), np.int64(guide[bucket + 1])
        while high - low > 1:
            middle = (low + high) >> 1
            if steps[middle] < scores[index]:
                low = middle
            else:
                high = middle
        pvalues[index] = shares[low + (high - low) * (steps[low] < scores[index])]
    return pvalues
