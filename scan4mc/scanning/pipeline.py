"""What is done to one chunk: find its sites, score them, count them and pick each output's rows."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import G, Scores
from scan4mc.genome.chunks import Chunk
from scan4mc.genome.sites import Positions, windows_at
from scan4mc.models.model import Model
from scan4mc.outputs.base import Sites
from scan4mc.scanning.options import ScanOptions
from scan4mc.scanning.summary import ScanCounts


class Selection(NamedTuple):
    """Which rows an output wants. Every selection option comes down to a lowest score."""

    min_score: np.float32
    context: bool = False


class ChunkResult(NamedTuple):
    counts: ScanCounts
    rows: dict[Selection, Sites]


@dataclass(frozen=True)
class ScanPlan:
    model: Model
    options: ScanOptions
    screen: Model | None = None
    """The model whose p-values `options.prefilter` refers to."""

    def selection(self, default_rows: str, context: bool = False) -> Selection:
        options = self.options
        if options.max_pvalue is not None:
            return Selection(self.model.background.min_score(options.max_pvalue), context)
        if options.min_score is not None:
            return Selection(np.float32(options.min_score), context)
        everything = options.all_sites or default_rows == "all"
        return Selection(np.float32(0) if everything else self.model.call_score, context)

    def process(
        self, chunk: Chunk, lengths: NDArray[np.int64], selections: Collection[Selection]
    ) -> ChunkResult:
        plus, minus = self.options.strand != "-", self.options.strand != "+"
        found = chunk.find_sites(plus, minus)
        sites = self._screened(chunk, found)
        scores = self.model.scorer.score_sites(chunk.codes, sites)

        cytosines, near_end = chunk.count_cytosines(lengths, plus, minus)
        near_end = 0 if self.options.circular else near_end
        counts = ScanCounts(
            bases=int(chunk.length.sum()),
            scored=len(sites),
            called=int(np.count_nonzero(self.model.is_call(scores))),
            near_end=near_end,
            near_unknown_base=cytosines - near_end - len(found),
            prefiltered=len(found) - len(sites),
        )
        return ChunkResult(
            counts, {wanted: self._rows(chunk, sites, scores, wanted) for wanted in selections}
        )

    def _screened(self, chunk: Chunk, sites: Positions) -> Positions:
        if self.screen is None or self.options.prefilter is None:
            return sites
        scores = self.screen.scorer.score_sites(chunk.codes, sites)
        return sites[scores >= self.screen.background.min_score(self.options.prefilter)]

    def _rows(self, chunk: Chunk, sites: Positions, scores: Scores, wanted: Selection) -> Sites:
        if wanted.min_score > 0:
            kept = np.flatnonzero(scores >= wanted.min_score)
            sites, scores = sites[kept], scores[kept]
        record, start = chunk.locate(sites)
        context = windows_at(chunk.codes, sites) if wanted.context else None
        return Sites(record, start, chunk.codes.take(sites) == G, scores, self.model.pvalue(scores), context)
