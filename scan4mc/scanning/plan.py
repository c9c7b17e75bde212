"""What is done to one chunk: find its sites, score them, count them and pick each output's rows."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, G, Scores
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import Motif
from scan4mc.genome.chunks import Chunk
from scan4mc.genome.sites import Positions, windows_at
from scan4mc.models.model import Model
from scan4mc.outputs.base import Sites
from scan4mc.scanning.options import ScanOptions


@dataclass(frozen=True)
class ScanCounts:
    bases: int = 0
    scored: int = 0
    called: int = 0
    near_end: int = 0
    near_unknown_base: int = 0
    prefiltered: int = 0
    sites_of_motif: Counter[int] = field(default_factory=Counter)
    """The sites of each motif, by its index in the plan's `motifs`."""

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: count + getattr(other, name) for name, count in vars(self).items()})


class Selection(NamedTuple):
    """Which rows an output wants. Every selection option comes down to a lowest score."""

    min_score: np.float32
    context: bool = False


class ScoredChunk(NamedTuple):
    counts: ScanCounts
    sites: Positions
    scores: Scores
    motif: NDArray[np.int32] | None = None


class ScanPlan(ABC):
    """It does not change during a scan, so threads share it and a cluster's workers can be sent it."""

    flank = FLANK
    motifs: tuple[Motif, ...] | None = None

    def __init__(self, model: Model, options: ScanOptions) -> None:
        self.model, self.options = model, options

    @abstractmethod
    def score(self, chunk: Chunk) -> ScoredChunk: ...

    def selection(self, default_rows: str, context: bool = False) -> Selection:
        is_given = self.options.max_pvalue is not None or self.options.min_score is not None
        if not is_given and (self.options.all_sites or default_rows == "all"):
            return Selection(np.float32(0), context)
        return Selection(self.options.lowest_score(self.model), context)

    def rows(self, chunk: Chunk, scored: ScoredChunk, wanted: Selection) -> Sites:
        _, sites, scores, motif = scored
        if wanted.min_score > 0:
            kept = np.flatnonzero(scores >= wanted.min_score)
            sites, scores, motif = sites[kept], scores[kept], None if motif is None else motif[kept]
        record, start = chunk.locate(sites)
        context = windows_at(chunk.codes, sites) if wanted.context else None
        pvalues = self.model.background.pvalues(scores)
        return Sites(record, start, chunk.codes.take(sites) >= G, scores, pvalues, context, motif)


class WindowPlan(ScanPlan):
    """A learned model scores the window of every site."""

    def __init__(self, model: Model, options: ScanOptions, screen: Model | None = None) -> None:
        """`screen` is the model whose p-values the prefilter refers to."""
        super().__init__(model, options)
        self.screen = screen
        self._base = MODIFICATIONS[model.modifications[0]].base_code

    def score(self, chunk: Chunk) -> ScoredChunk:
        found = chunk.find_sites(*self.options.strands, self._base)
        sites = self._screened(chunk, found)
        scores = self.model.scorer.score_sites(chunk.codes, sites)
        candidates, near_end = chunk.count_base(*self.options.strands, self._base)
        counts = ScanCounts(
            bases=int(chunk.length.sum()),
            scored=len(sites),
            called=int(np.count_nonzero(scores >= self.model.call_score)),
            near_end=near_end,
            near_unknown_base=candidates - near_end - len(found),
            prefiltered=len(found) - len(sites),
        )
        return ScoredChunk(counts, sites, scores)

    def _screened(self, chunk: Chunk, sites: Positions) -> Positions:
        if self.screen is None or self.options.prefilter is None:
            return sites
        scores = self.screen.scorer.score_sites(chunk.codes, sites)
        return sites[scores >= self.screen.min_score_for(self.options.prefilter)]
