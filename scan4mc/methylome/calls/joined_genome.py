"""A genome in memory as one array, so that a site is one number."""

import hashlib
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import LETTERS, UNKNOWN, WINDOW, Codes
from scan4mc.core.motifs import Motif
from scan4mc.genome.genome import Genome
from scan4mc.genome.sites import Positions
from scan4mc.models.motifs import MotifEntry, MotifScorer

_CHUNK_BASES = 1 << 20


class JoinedGenome(Genome):
    """The records stand end to end in `joined`, with a window of unknown bases around each.

    A site is an index into `joined`. Where the code is G or T, the site is on the minus strand. Model files
    name the blocks that they were trained on by these indices, so the layout must not change.
    """

    def __init__(
        self, source: str, names: list[str], lengths: Positions, circular: NDArray[np.bool_]
    ) -> None:
        super().__init__(source, names, lengths)
        self.circular = circular
        self.ends = np.cumsum(lengths + WINDOW)
        self.starts = self.ends - lengths
        self.joined: Codes = np.full(self.ends[-1] + WINDOW, UNKNOWN, np.uint8)
        self._sites_of_motif: dict[Motif, Positions] = {}

    @classmethod
    def load(cls, genome: Genome, records: Positions | None = None) -> Self:
        """A copy of all of a genome's records, or of these."""
        records = np.arange(len(genome.names)) if records is None else records
        names = [genome.names[record] for record in records]
        copy = cls(genome.source, names, genome.lengths[records], genome.circular[records])
        for record, offset, length in zip(records.tolist(), copy.starts, copy.lengths.tolist(), strict=True):
            for start in range(0, length, _CHUNK_BASES):
                end = min(start + _CHUNK_BASES, length)
                copy.joined[offset + start : offset + end] = genome.codes(record, start, end)
        return copy

    def _read(self, record: int, start: int, end: int) -> bytes:
        return LETTERS[self.joined[self.starts[record] + start : self.starts[record] + end]].tobytes()

    def record_of(self, sites: Positions) -> Positions:
        return np.searchsorted(self.ends, sites, "right")

    def motif_sites(self, motif: Motif) -> Positions:
        """The modified base of every copy of the motif, in order, exactly as a scan finds them."""
        if motif not in self._sites_of_motif:
            scorer = MotifScorer([MotifEntry(motif)])
            parts = [scorer.find(self.joined).position.copy()]
            for start, end in zip(self.starts[self.circular], self.ends[self.circular], strict=True):
                parts.append(start + scorer.find(self.joined[start:end], circular=True).position)
            self._sites_of_motif[motif] = parts[0] if len(parts) == 1 else np.unique(np.concatenate(parts))
        return self._sites_of_motif[motif]

    def motif_sites_on(self, motif: Motif, records: Positions) -> Positions:
        """The same on these records alone, which are in order."""
        if len(records) == len(self.names):
            return self.motif_sites(motif)
        part = self.load(self, records)
        sites = part.motif_sites(motif)
        return sites + (self.starts[records] - part.starts)[part.record_of(sites)]

    def checksum(self) -> str:
        """The same for the same bases, whatever the file or the records are called."""
        return hashlib.sha256(self.joined.data).hexdigest()
