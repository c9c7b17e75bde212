"""What a model's inference must provide."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np

from scan4mc.core.alphabet import Codes, Scores, Windows
from scan4mc.core.checks import Tree
from scan4mc.genome.sites import Positions, windows_at

_WINDOWS_PER_BATCH = 4096


class Scorer(ABC):
    """It turns windows into probabilities. It is immutable, so threads share it.

    A constructor checks every array that a kernel will index, and raises ModelError.
    """

    kind: ClassVar[str]
    """Its name in `scan4mc.models.kinds`."""
    chunk_bases: ClassVar[int] = 1 << 14
    """How much of a genome to take at a time: well under a second's work, so that Ctrl-C is prompt."""

    @abstractmethod
    def score(self, windows: Windows) -> Scores:
        """The probability at even odds of each checked window, whatever else is in the batch."""

    def score_sites(self, codes: Codes, sites: Positions) -> Scores:
        scores = np.empty(len(sites), np.float32)
        for start in range(0, len(sites), _WINDOWS_PER_BATCH):
            batch = slice(start, start + _WINDOWS_PER_BATCH)
            scores[batch] = self.score(windows_at(codes, sites[batch]))
        return scores

    def possible_scores(self) -> Scores | None:
        """Every score that it can give, if those are few enough to list."""
        return None

    @abstractmethod
    def to_tree(self) -> Tree: ...

    @classmethod
    @abstractmethod
    def from_tree(cls, tree: Tree) -> Self: ...
