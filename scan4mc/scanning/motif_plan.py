"""A scan by motif, in which each organism of the file may have motifs of its own."""

from collections import Counter
from itertools import accumulate, pairwise
from typing import cast

import numpy as np

from scan4mc.core.alphabet import encode
from scan4mc.genome.chunks import Chunk
from scan4mc.genome.organisms import NO_ORGANISM
from scan4mc.models.genome_models import GenomeModels
from scan4mc.models.motif_model import motif_model
from scan4mc.models.motifs import MotifScorer
from scan4mc.scanning.options import ScanOptions
from scan4mc.scanning.plan import ScanCounts, ScanPlan, ScoredChunk


class MotifPlan(ScanPlan):
    """The motifs of all the organisms are numbered in one list, which rows and counts refer to."""

    def __init__(self, models: GenomeModels, options: ScanOptions) -> None:
        self.models = models
        self.scorers = [cast(MotifScorer, model.scorer) for model in models.models]
        entries = [entry for scorer in self.scorers for entry in scorer.entries]
        model = models.models[0]
        if len(models.models) > 1:
            modifications = {name for each in models.models for name in each.modifications}
            model = motif_model(entries, training_data=model.info.training_data, modifications=modifications)
        super().__init__(model, options)
        self.motifs = tuple(entry.motif for entry in entries)
        self.flank = max(scorer.flank for scorer in self.scorers)
        self._scores = np.array([entry.score for entry in entries], np.float32)
        self._first_motif = [0, *accumulate(len(scorer.entries) for scorer in self.scorers)]

    def score(self, chunk: Chunk) -> ScoredChunk:
        parts = [(np.zeros(0, np.int64), np.zeros(0, np.int32))]
        sites_of_motif: Counter[int] = Counter()
        organism_of_piece = self.models.organisms.of_record[chunk.record]
        edges = [0, *(np.flatnonzero(np.diff(organism_of_piece)) + 1), len(organism_of_piece)]
        for first, end in pairwise(edges):
            organism = organism_of_piece[first]
            if organism == NO_ORGANISM or not self.scorers[organism].entries:
                continue
            offsets, lengths = chunk.offset[first:end], chunk.length[first:end]
            start, stop = offsets[0] - chunk.flank, offsets[-1] + lengths[-1] + chunk.flank
            found = self.scorers[organism].find_in(
                chunk.codes[start:stop], offsets - start, lengths, *self.options.strands
            )
            first_motif = self._first_motif[organism]
            parts.append((found.position + start, found.entry + first_motif))
            sites_of_motif.update(dict(enumerate(found.sites_of_entry.tolist(), first_motif)))
        sites, motif = (np.concatenate(column) for column in zip(*parts, strict=True))
        bases = encode(self.model.bases).tolist()
        counts = ScanCounts(
            bases=int(chunk.length.sum()),
            scored=sum(chunk.count_base(*self.options.strands, base)[0] for base in bases),
            called=len(sites),
            sites_of_motif=sites_of_motif,
        )
        return ScoredChunk(counts, sites, self._scores[motif], motif)
