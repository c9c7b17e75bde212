"""A methyltransferase's motif: IUPAC letters, one of which is modified."""

from dataclasses import dataclass
from typing import Self

from scan4mc.core.errors import InputError
from scan4mc.core.modifications import DEFAULT_MODIFICATION, MODIFICATIONS, resolve_modification

# A set of bases is four bits, with A the lowest and T the highest, and indexes its own letter here.
IUPAC = "-ACMGRSVTWYHKDBN"
# The scan keeps one bit for each letter in a 64-bit word.
MAX_MOTIF_LETTERS = 64

_COMPLEMENTS = str.maketrans("ACMGRSVTWYHKDBN", "TGKCYSBAWRDMHVN")


def is_iupac(letters: str) -> bool:
    return bool(letters) and not letters.strip(IUPAC[1:])


def reverse_complement_letters(letters: str) -> str:
    return letters.translate(_COMPLEMENTS)[::-1]


@dataclass(frozen=True, order=True)
class Motif:
    """It is read on the modified strand. An enzyme that modifies both strands of GAAGA has two motifs."""

    letters: str
    position: int
    """The place of the modified base in `letters`, counted from 1."""
    modification: str = DEFAULT_MODIFICATION
    """A key of MODIFICATIONS."""

    def __post_init__(self) -> None:
        if not is_iupac(self.letters):
            raise InputError(f"{self.letters[:80]!r} is not a motif in IUPAC letters")
        if len(self.letters) > MAX_MOTIF_LETTERS:
            raise InputError(f"{self.letters[:80]} is longer than the limit of {MAX_MOTIF_LETTERS} letters")
        if self.modification not in MODIFICATIONS:
            raise InputError(f"{self.modification!r} is not one of {', '.join(MODIFICATIONS)}")
        if not 1 <= self.position <= len(self.letters):
            raise InputError(f"{self.letters} has no base {self.position}: positions count from 1")
        if (letter := self.letters[self.position - 1]) != self.base:
            raise InputError(
                f"base {self.position} of {self.letters}, counting from 1, is {letter}, "
                f"and {self.modification} is on {self.base}"
            )

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read MOTIF:POSITION[:MODIFICATION], such as GGATCC:5 or GATC:2:6mA."""
        parts = [part.strip() for part in text.split(":")]
        if len(parts) not in (2, 3) or not (parts[1].isdecimal() and len(parts[1]) < 9):
            raise InputError(
                f"write the motif {text[:80]!r} as MOTIF:POSITION[:MODIFICATION], such as GGATCC:5 or "
                "GATC:2:6mA. The position is that of the modified base, from 1."
            )
        modification = resolve_modification(parts[2]).name if len(parts) == 3 else DEFAULT_MODIFICATION
        return cls(parts[0].upper(), int(parts[1]), modification)

    @property
    def base(self) -> str:
        return MODIFICATIONS[self.modification].base

    @property
    def base_sets(self) -> tuple[int, ...]:
        """The bases that each letter allows, as bits."""
        return tuple(map(IUPAC.index, self.letters))

    @property
    def is_palindrome(self) -> bool:
        return self.letters == reverse_complement_letters(self.letters)

    def __str__(self) -> str:
        return f"{self.letters}:{self.position}:{self.modification}"
