"""A genome in chunks of about equal size: long records are cut, and short ones are pooled.

A chunk holds its pieces end to end, each with its own flanks, so it can be scored with nothing else at hand,
on any thread or machine. With flanks of 2, the pieces CGT and GG of the records AACGTTT and GG are:

    AA CGT TT NN GG NN
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, LOWER_CASE_BIT, UNKNOWN, A, C, Codes, G, T
from scan4mc.core.jit import inline, kernel
from scan4mc.genome.genome import Genome
from scan4mc.genome.regions import Regions
from scan4mc.genome.sites import Positions, append_sites, site_bits

_LETTER_A, _LETTER_C, _LETTER_G, _LETTER_T = b"acgt"

Pieces = list[tuple[int, int, int]]
"""The record, start and length of each piece of a chunk."""


@dataclass(frozen=True)
class Chunk:
    """Every array has one element for each piece."""

    letters: bytes
    flank: int
    record: NDArray[np.int64]
    start: NDArray[np.int64]
    length: NDArray[np.int64]
    missing_before: NDArray[np.int64]
    """How many of its first bases are too near the record's start to have a window."""
    missing_after: NDArray[np.int64]
    """The same for its last bases and the record's end."""

    @cached_property
    def offset(self) -> NDArray[np.int64]:
        """Where each piece starts in `codes`."""
        return np.cumsum(self.length + 2 * self.flank) - self.length - self.flank

    @cached_property
    def codes(self) -> Codes:
        return _encode(np.frombuffer(self.letters, np.uint8))

    def find_sites(self, plus: bool = True, minus: bool = True, base: int = C) -> Positions:
        """The ascending indices into `codes` at which these strands have this base, with a whole window."""
        return _sites_of_pieces(self.codes, self.offset, self.length, site_bits(base, plus, minus))

    def locate(self, sites: Positions) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The record and the position in it of each of these ascending sites."""
        return _locate(sites, self.offset, self.length, self.record, self.start)

    def count_base(self, plus: bool, minus: bool, base: int) -> tuple[int, int]:
        """How often these strands have this base: in all, and within 20 bases of a record's end."""
        wanted = (base if plus else T - base, T - base if minus else base)
        ends = self.missing_before, self.missing_after
        return _count_in_pieces(self.codes, self.offset, self.length, *ends, *wanted)


def read_chunks(
    genome: Genome, regions: Regions, chunk_bases: int, circular: bool = False, flank: int = FLANK
) -> Iterator[Chunk]:
    for pieces in cut_into_chunks(regions, chunk_bases, flank):
        yield read_chunk(genome, pieces, circular, flank)


def cut_into_chunks(regions: Regions, chunk_bases: int, flank: int) -> Iterator[Pieces]:
    pieces: Pieces = []
    room = chunk_bases
    for index in range(len(regions.record)):
        record, start, end = regions.record.item(index), regions.start.item(index), regions.end.item(index)
        while start < end:
            length = min(end - start, room)
            pieces.append((record, start, length))
            start += length
            room -= length + 2 * flank
            if room <= 0:
                yield pieces
                pieces, room = [], chunk_bases
    if pieces:
        yield pieces


def read_chunk(genome: Genome, pieces: Pieces, circular: bool, flank: int) -> Chunk:
    """`circular` joins the ends of every record. A record that its file calls circular is always joined."""
    record, start, length = np.array(pieces, np.int64).T.copy()
    joined = genome.circular[record] | circular
    letters = genome.read_stretches(
        (number, first - flank, first + bases + flank, is_joined)
        for (number, first, bases), is_joined in zip(pieces, joined.tolist(), strict=True)
    )
    near_end = np.where(joined, 0, FLANK)
    bases_after = genome.lengths[record] - start - length
    missing = np.maximum(near_end - start, 0), np.maximum(near_end - bases_after, 0)
    return Chunk(letters, flank, record, start, length, *missing)


@kernel
def _encode(letters: NDArray[np.uint8]) -> Codes:
    """The same as `alphabet.encode`, without the GIL. Comparisons vectorise, where a table would not."""
    codes = np.empty(len(letters), np.uint8)
    for index in range(len(letters)):
        letter = np.uint8(letters[index] | LOWER_CASE_BIT)
        code = np.uint8(A) if letter == _LETTER_A else np.uint8(UNKNOWN)
        code = np.uint8(C) if letter == _LETTER_C else code
        code = np.uint8(G) if letter == _LETTER_G else code
        codes[index] = np.uint8(T) if letter == _LETTER_T else code
    return codes


@kernel
def _sites_of_pieces(codes: Codes, offsets: Positions, lengths: Positions, wanted: int) -> Positions:
    sites = np.empty(len(codes), np.int64)
    count = np.int64(0).item()
    for piece in range(len(offsets)):
        count = append_sites(codes, offsets[piece], offsets[piece] + lengths[piece], wanted, sites, count)
    return sites[:count]


@kernel
def _locate(
    sites: Positions, offsets: Positions, lengths: Positions, records: Positions, starts: Positions
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    site_records, positions = np.empty(len(sites), np.int32), np.empty(len(sites), np.int64)
    piece = 0
    for row in range(len(sites)):
        while sites[row] >= offsets[piece] + lengths[piece]:
            piece += 1
        site_records[row], positions[row] = records[piece], sites[row] - offsets[piece] + starts[piece]
    return site_records, positions


@inline
def _count(codes: Codes, one: int, other: int) -> int:
    # Narrow types let more bases go in one vector.
    count, first, second = np.uint32(0), np.uint8(one), np.uint8(other)
    for index in range(len(codes)):
        count = np.uint32(count + ((codes[index] == first) | (codes[index] == second)))
    return int(count)


@kernel
def _count_in_pieces(
    codes: Codes,
    offsets: Positions,
    lengths: Positions,
    missing_before: Positions,
    missing_after: Positions,
    one: int,
    other: int,
) -> tuple[int, int]:
    total = near_end = 0
    for piece in range(len(offsets)):
        body = codes[offsets[piece] : offsets[piece] + lengths[piece]]
        head = min(missing_before[piece], len(body))
        tail = max(len(body) - missing_after[piece], head)
        total += _count(body, one, other)
        near_end += _count(body[:head], one, other) + _count(body[tail:], one, other)
    return total, near_end
