"""Comparing proteins by the spaced words, or seeds, that they share.

A seed is five residues picked by a pattern, in an alphabet that merges the residues that evolution swaps
most freely. The pattern 1101101 reads DPPYNTG as DP.YN.G, which DPAFNSG has too, since F and Y are one
letter. Relatives share many seeds long after their longer words have all changed.

An index keeps only the sixth of all possible seeds that a hash picks, and not where in a protein they lie.
That is enough to measure likeness, and leaves too few overlaps to piece a protein together again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel

Integers = NDArray[np.int64]

_LETTERS = ("LVIM", "FY", "KR", "A", "C", "D", "E", "G", "H", "N", "P", "Q", "S", "T", "W")
_PATTERNS = ("11111", "1101101", "110010101")
_OFFSETS = np.array([[at for at, mark in enumerate(pattern) if mark == "1"] for pattern in _PATTERNS])
_KEPT_ONE_IN = 6

ALPHABET_SIZE = len(_LETTERS)
PATTERN_COUNT, SEED_WEIGHT = _OFFSETS.shape
SEED_COUNT = PATTERN_COUNT * ALPHABET_SIZE**SEED_WEIGHT
NO_SEED = -1

# An unknown residue is read as the first letter, which is the commonest.
LETTER_OF_RESIDUE = np.zeros(256, np.uint8)
for _letter, _residues in enumerate(_LETTERS):
    LETTER_OF_RESIDUE[list(_residues.encode())] = _letter


def letters_of(protein: str) -> NDArray[np.uint8]:
    return LETTER_OF_RESIDUE[np.frombuffer(protein.encode(), np.uint8)]


@kernel
def write_seeds(letters: NDArray[np.uint8], seeds: Integers) -> None:
    """Set seeds[position, pattern] to the seed that starts there, or to NO_SEED if it would not fit."""
    for position in range(len(letters)):
        for pattern in range(PATTERN_COUNT):
            seed = NO_SEED
            if position + _OFFSETS[pattern, SEED_WEIGHT - 1] < len(letters):
                seed = pattern
                for place in range(SEED_WEIGHT):
                    seed = seed * ALPHABET_SIZE + letters[position + _OFFSETS[pattern, place]]
            seeds[position, pattern] = seed


def all_seeds(protein: str) -> Integers:
    seeds = np.empty((len(protein), PATTERN_COUNT), np.int64)
    write_seeds(letters_of(protein), seeds)
    return seeds


def kept_seeds(protein: str) -> tuple[Integers, Integers]:
    """The distinct seeds of a protein that an index keeps, and the position of each."""
    seeds = all_seeds(protein).ravel()
    scrambled = (seeds * 0x9E3779B1 & 0xFFFFFFFF) ** 2 >> 24 & 0xFFFFFF
    places = np.flatnonzero((seeds != NO_SEED) & (scrambled % _KEPT_ONE_IN == 0))
    distinct, firsts = np.unique(seeds[places], return_index=True)
    return distinct, places[firsts] // PATTERN_COUNT


class Hits(NamedTuple):
    """The seeds that one protein shares with those in an index. A hit is one seed in one of its holders."""

    positions: Integers
    """Where each of the protein's kept seeds starts, whether or not it has a hit."""
    seeds: Integers
    """For each hit, an index into `positions`."""
    holders: Integers
    """For each hit, the number of a protein in the index."""

    def among(self, allowed: NDArray[np.bool_]) -> "Hits":
        kept = allowed[self.holders]
        return Hits(self.positions, self.seeds[kept], self.holders[kept])

    def shared_positions(self, holder: int) -> Integers:
        return self.positions[self.seeds[self.holders == holder]]


@dataclass(frozen=True)
class SeedIndex:
    """Which of a list of proteins hold each seed."""

    seeds: NDArray[np.int32]
    """In ascending order, with a seed repeated for each protein that holds it."""
    holders: NDArray[np.int32]
    protein_count: int

    @classmethod
    def build(cls, proteins: Sequence[str]) -> Self:
        of_protein = [kept_seeds(protein)[0] for protein in proteins]
        seeds = np.concatenate([np.empty(0, np.int64), *of_protein]).astype(np.int32)
        holders = np.repeat(np.arange(len(proteins), dtype=np.int32), [len(own) for own in of_protein])
        order = np.argsort(seeds, kind="stable")
        return cls(seeds[order], holders[order], len(proteins))

    @cached_property
    def sizes(self) -> Integers:
        """How many seeds each protein has. It is at least 1, so that it can divide."""
        return np.maximum(np.bincount(self.holders, minlength=self.protein_count), 1)

    @cached_property
    def starts(self) -> NDArray[np.int32]:
        """The holders of a seed are holders[starts[seed] : starts[seed + 1]]."""
        return np.cumsum(np.bincount(self.seeds + 1, minlength=SEED_COUNT + 1), dtype=np.int32)

    def search(self, protein: str) -> Hits:
        seeds, positions = kept_seeds(protein)
        counts = self.starts[seeds + 1] - self.starts[seeds]
        of_hit = np.repeat(np.arange(len(seeds)), counts)
        places = np.arange(len(of_hit)) + (self.starts[seeds] - np.cumsum(counts) + counts)[of_hit]
        return Hits(positions, of_hit, self.holders[places].astype(np.int64))

    def similarity(self, hits: Hits, weights: NDArray[np.float64] | None = None) -> NDArray[np.float64]:
        """From 0 to 1 for each protein: the root of the cosine, which grows about as identity does."""
        shared = np.bincount(
            hits.holders, None if weights is None else weights[hits.seeds], self.protein_count
        )
        return np.sqrt(shared / np.sqrt(self.sizes * max(len(hits.positions), 1)))
