"""A genome in chunks of about equal size: long records are cut, and short ones are pooled."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, C, Codes, G, encode
from scan4mc.core.jit import kernel
from scan4mc.genome.genome import Genome
from scan4mc.genome.regions import Regions
from scan4mc.genome.sites import Positions, append_sites


@dataclass(frozen=True)
class Chunk:
    """Pieces of records, end to end, each with its own 20 bases on either side."""

    letters: str
    record: NDArray[np.int64]
    start: NDArray[np.int64]
    length: NDArray[np.int64]

    @cached_property
    def offset(self) -> NDArray[np.int64]:
        """Where each piece starts in `codes`."""
        return np.cumsum(self.length + 2 * FLANK) - self.length - FLANK

    @cached_property
    def codes(self) -> Codes:
        return encode(self.letters)

    def find_sites(self, plus: bool = True, minus: bool = True) -> Positions:
        """Ascending indices into `codes`."""
        return _sites_of_pieces(self.codes, self.offset, self.length, plus, minus)

    def locate(self, sites: Positions) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The record and the position in it of each of these ascending sites."""
        counts = np.diff(np.searchsorted(sites, self.offset), append=len(sites))
        positions = np.repeat(self.start - self.offset, counts)
        return np.repeat(self.record.astype(np.int32), counts), np.add(positions, sites, out=positions)

    def count_cytosines(self, record_lengths: NDArray[np.int64], plus: bool, minus: bool) -> tuple[int, int]:
        """On the chosen strands: all of them, and those within 20 bases of a record's end."""
        bases_after = record_lengths[self.record] - self.start - self.length
        return _count_cytosines(self.codes, self.offset, self.length, self.start, bases_after, plus, minus)


def read_chunks(
    genome: Genome, regions: Regions, chunk_bases: int, circular: bool = False
) -> Iterator[Chunk]:
    pieces: list[tuple[int, int, int]] = []
    room = chunk_bases
    for index in range(len(regions.record)):
        record, start, end = regions.record.item(index), regions.start.item(index), regions.end.item(index)
        while start < end:
            length = min(end - start, room)
            pieces.append((record, start, length))
            start += length
            room -= length + 2 * FLANK
            if room <= 0:
                yield _read_chunk(genome, pieces, circular)
                pieces, room = [], chunk_bases
    if pieces:
        yield _read_chunk(genome, pieces, circular)


def _read_chunk(genome: Genome, pieces: list[tuple[int, int, int]], circular: bool) -> Chunk:
    letters = [genome.letters(record, at - FLANK, at + n + FLANK, circular) for record, at, n in pieces]
    return Chunk("".join(letters), *np.array(pieces, np.int64).T.copy())


@kernel
def _sites_of_pieces(
    codes: Codes, offsets: Positions, lengths: Positions, plus: bool, minus: bool
) -> Positions:
    sites = np.empty(len(codes), np.int64)
    count = 0
    for piece in range(len(offsets)):
        count = append_sites(
            codes, offsets[piece], offsets[piece] + lengths[piece], plus, minus, sites, count
        )
    return sites[:count]


@kernel
def _count(codes: Codes, plus: bool, minus: bool) -> int:
    count = np.uint32(0)
    for index in range(len(codes)):
        count = np.uint32(count + ((plus & (codes[index] == C)) | (minus & (codes[index] == G))))
    return int(count)


@kernel
def _count_cytosines(
    codes: Codes,
    offsets: Positions,
    lengths: Positions,
    before: Positions,
    after: Positions,
    plus: bool,
    minus: bool,
) -> tuple[int, int]:
    total = near_end = 0
    for piece in range(len(offsets)):
        body = codes[offsets[piece] : offsets[piece] + lengths[piece]]
        head = min(max(FLANK - before[piece], 0), len(body))
        tail = max(len(body) - max(FLANK - after[piece], 0), head)
        total += _count(body, plus, minus)
        near_end += _count(body[:head], plus, minus) + _count(body[tail:], plus, minus)
    return total, near_end
