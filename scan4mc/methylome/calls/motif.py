"""An IUPAC motif with its modified cytosine."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, C, Codes, G
from scan4mc.core.errors import InputError

# A set of bases is four bits, A the lowest, and indexes its own letter here.
IUPAC = "-ACMGRSVTWYHKDBN"
ANY_BASE = IUPAC.index("N")
HAS_BASE = (np.arange(len(IUPAC))[:, None] >> np.arange(4) & 1).astype(bool)
"""By set and base code."""

Pattern = tuple[tuple[int, int], ...]
"""A motif's columns in the window, in order, each with its set of bases, less the centre and each N."""

_COMPLEMENTS = str.maketrans("ACMGRSVTWYHKDBN", "TGKCYSBAWRDMHVN")


@dataclass(frozen=True)
class Motif:
    letters: str
    position: int
    """Of the modified C, from 1."""

    def __post_init__(self) -> None:
        if not is_iupac(self.letters):
            raise InputError(f"{self.letters[:60]!r} is not a motif in IUPAC letters")
        if self.position < 1 or self.letters[self.position - 1 : self.position] != "C":
            raise InputError(f"base {self.position} of {self.letters[:60]}, counting from 1, is not a C")
        if self.pattern and max(abs(column - FLANK) for column, _ in self.pattern) > FLANK:
            raise InputError(f"{self.letters[:60]} reaches more than {FLANK} bases from its modified C")

    @classmethod
    def from_pattern(cls, pattern: Pattern) -> Self:
        sets = {FLANK: 1 << C, **dict(pattern)}
        columns = range(min(sets), max(sets) + 1)
        return cls("".join(IUPAC[sets.get(column, ANY_BASE)] for column in columns), FLANK - columns[0] + 1)

    @property
    def pattern(self) -> Pattern:
        columns = enumerate(self.letters, FLANK + 1 - self.position)
        return tuple((at, IUPAC.index(letter)) for at, letter in columns if letter != "N" and at != FLANK)

    @property
    def is_palindrome(self) -> bool:
        return self.letters == self.letters.translate(_COMPLEMENTS)[::-1]

    def matches(self, codes: Codes, sites: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which sites are this motif's modified C, on their own strand."""
        found = np.zeros(len(sites), bool)
        centres = codes[sites]
        for centre, direction in ((C, 1), (G, -1)):
            kept = np.flatnonzero(centres == centre)
            for column, bases in self.pattern:
                # Complementing reverses the order of A, C, G and T.
                allowed = HAS_BASE[bases][::direction]
                kept = kept[allowed[codes[sites[kept] + direction * (column - FLANK)]]]
            found[kept] = True
        return found


def is_iupac(letters: str) -> bool:
    return bool(letters) and not letters.strip(IUPAC[1:])
