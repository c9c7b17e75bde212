"""A scorer that calls the sites of motifs, and nothing else."""

import math
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, UNKNOWN, WINDOW, Codes, Scores, Windows
from scan4mc.core.checks import Tree, require
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import IUPAC, Motif, reverse_complement_letters
from scan4mc.genome.sites import Positions
from scan4mc.models.motif_kernel import LETTER, PATTERN, find_patterns
from scan4mc.models.scorer import Scorer

# Any other base scores 0, so a motif's score must be above that.
LOWEST_MOTIF_SCORE = 0.001


@dataclass(frozen=True)
class MotifEntry:
    motif: Motif
    score: float = 1.0
    """What its sites score: the confidence of a predicted motif, or the share modified of a measured one."""
    origin: Literal["given", "table", "genes", "calls"] = "given"
    genes: tuple[str, ...] = ()
    """Where the genes behind it are, each as NAME:START-END."""
    nearest: tuple[str, ...] = ()
    """The known enzyme that each of those genes is most like."""

    def __post_init__(self) -> None:
        require(0 <= self.score <= 1, f"the score of {self.motif} is not from 0 to 1")
        object.__setattr__(self, "score", max(float(self.score), LOWEST_MOTIF_SCORE))
        object.__setattr__(self, "genes", tuple(self.genes))
        object.__setattr__(self, "nearest", tuple(self.nearest))


class MotifSites(NamedTuple):
    """A base has one row for each modification on it. Where its code is G or T, it is on the minus strand."""

    position: Positions
    entry: NDArray[np.int32]
    """The best of the entries that match there: the highest score, and then the most specific motif."""
    sites_of_entry: NDArray[np.int64]
    """How many sites each entry has, with those that a better one names."""


class MotifScorer(Scorer):
    """`others` are the strain's motifs of modifications that were not asked for. They are not called."""

    kind: ClassVar[str] = "motifs"
    chunk_bases: ClassVar[int] = 1 << 19

    def __init__(self, entries: Iterable[MotifEntry], others: Iterable[MotifEntry] = ()) -> None:
        self.entries, self.others = _merged(entries), _merged(others)
        self.scores = np.array([entry.score for entry in self.entries], np.float32)
        self.flank = max([FLANK, *(len(entry.motif.letters) for entry in self.entries)])
        """How many bases around a site are enough to tell that it is one."""
        self._patterns, self._letters = _patterns(self.entries)

    def calling(self, modifications: Collection[str]) -> Self:
        """The same motifs, with those of these modifications called."""
        known = (*self.entries, *self.others)
        return type(self)(
            (entry for entry in known if entry.motif.modification in modifications),
            (entry for entry in known if entry.motif.modification not in modifications),
        )

    def find(self, codes: Codes, circular: bool = False) -> MotifSites:
        """The sites of one sequence on both strands. Unknown bases may keep several sequences apart."""
        flank = self.flank if circular and len(codes) else 0
        padded = np.pad(codes, flank, "wrap") if flank else np.require(codes, requirements=["C", "W"])
        found = self.find_in(padded, np.array([flank]), np.array([len(codes)]))
        return found._replace(position=found.position - flank)

    def find_in(
        self, codes: Codes, offsets: Positions, lengths: Positions, plus: bool = True, minus: bool = True
    ) -> MotifSites:
        """The sites in ascending stretches of `codes`. A motif may reach out of its stretch."""
        counts = np.zeros(len(self.entries), np.int64)
        patterns = self._patterns[np.where(self._patterns["minus"], minus, plus)]
        return MotifSites(*find_patterns(codes, offsets, lengths, patterns, self._letters, counts), counts)

    def score(self, windows: Windows) -> Scores:
        """A motif that reaches out of the window does not match."""
        apart = np.pad(windows, [(0, 0), (0, 1)], constant_values=UNKNOWN).ravel()
        return self.score_sites(apart, np.arange(FLANK, len(apart), WINDOW + 1))

    def score_sites(self, codes: Codes, sites: Positions) -> Scores:
        found = self.find_in(codes, sites, np.ones_like(sites))
        scores = np.zeros(len(sites), np.float32)
        np.maximum.at(scores, np.searchsorted(sites, found.position), self.scores[found.entry])
        return scores

    def possible_scores(self) -> Scores:
        return self.scores

    def to_tree(self) -> Tree:
        return {"entries": list(map(asdict, self.entries)), "others": list(map(asdict, self.others))}

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        def entries(stored: list[Tree]) -> list[MotifEntry]:
            return [MotifEntry(**{**entry, "motif": Motif(**entry["motif"])}) for entry in stored]

        return cls(entries(tree["entries"]), entries(tree["others"]))


def _merged(entries: Iterable[MotifEntry]) -> tuple[MotifEntry, ...]:
    """Each motif once, with its best score and all of its genes."""
    merged: dict[Motif, MotifEntry] = {}
    for entry in entries:
        if earlier := merged.get(entry.motif):
            best = max(earlier, entry, key=lambda each: each.score)
            entry = replace(best, genes=earlier.genes + entry.genes, nearest=earlier.nearest + entry.nearest)
        merged[entry.motif] = entry
    return tuple(merged.values())


def _rank(entry: MotifEntry) -> tuple[float, float]:
    share_of_random_dna = math.prod(bases.bit_count() / 4 for bases in entry.motif.base_sets)
    return -entry.score, share_of_random_dna


def _patterns(entries: tuple[MotifEntry, ...]) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """Each motif on each strand as the kernel takes it, with the best first."""
    patterns = []
    letters: list[tuple[int, int]] = []
    for number in sorted(range(len(entries)), key=lambda number: _rank(entries[number])):
        motif = entries[number].motif
        modification = list(MODIFICATIONS).index(motif.modification)
        for minus, text, modified in (
            (False, motif.letters, motif.position - 1),
            (True, reverse_complement_letters(motif.letters), len(motif.letters) - motif.position),
        ):
            patterns.append((len(letters), len(letters) + len(text), modification, number, minus))
            placed = [(IUPAC.index(letter), place - modified) for place, letter in enumerate(text)]
            # The strictest letters come first, so that most words are ruled out after a few.
            letters += sorted(placed, key=lambda letter: letter[0].bit_count())
    return np.array(patterns, PATTERN), np.array(letters, LETTER)
