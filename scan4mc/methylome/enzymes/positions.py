"""Which base of its site an enzyme modifies.

REBASE often knows an enzyme's recognition sequence and not which base in it is modified. That is filled in
from the other enzymes with the same sequence, and from what the protein's catalytic site can make. For
example, M.PspGI has "?(Nm4C)" on CCWGG, and the other 4mC enzymes of CCWGG modify its second base.
"""

import re
from collections import Counter

from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import Motif, reverse_complement_letters
from scan4mc.methylome.enzymes.catalysis import ANY_MODIFICATION
from scan4mc.methylome.enzymes.rebase import Mark, Methylation

_AMINO_MODIFICATIONS = ("6mA", "4mC")
_TWO_PARTS = re.compile("(.*?[^N])N{4,}[^N].*")


def first_part(site: str) -> str | None:
    """What comes before the gap of a two-part site, such as AAC in AACNNNNNNGTGC."""
    parts = _TWO_PARTS.fullmatch(site)
    return parts[1] if parts else None


def _marked_motif(site: str, position: int | None, modification: str | None) -> Motif | None:
    """The motif of a mark that is complete and lies on the right base."""
    if not position or not modification or abs(position) > len(site):
        return None
    letters = site if position > 0 else reverse_complement_letters(site)
    if letters[abs(position) - 1] != MODIFICATIONS[modification].base:
        return None
    return Motif(letters, abs(position), modification)


def _marked_motifs(site: str, marks: list[Mark], possible: tuple[str, ...]) -> list[Motif]:
    motifs = (
        _marked_motif(site, position, name)
        for position, modification in marks
        for name in ([modification] if modification else possible)
    )
    return list(dict.fromkeys(filter(None, motifs)))


class UsualPositions:
    """How often REBASE's enzymes modify each base of a site, or of the first part of a two-part site."""

    def __init__(self, methylations: list[Methylation]) -> None:
        self._counts: Counter[tuple[str, int, str]] = Counter()
        for entry in methylations:
            for mark in entry.marks:
                if motif := _marked_motif(entry.site, *mark):
                    self._counts[self._key(motif)] += 1

    @staticmethod
    def _key(motif: Motif) -> tuple[str, int, str]:
        part = first_part(motif.letters)
        return (f"{part}-" if part else motif.letters, motif.position, motif.modification)

    def motifs(self, site: str, marks: list[Mark], possible: tuple[str, ...]) -> tuple[Motif, ...]:
        """An enzyme's motifs. `possible` are the modifications that it can make, the likeliest first."""
        # The two enzymes of a pair often carry each other's marks, and PacBio takes some 5mC for 4mC.
        marks = [mark for mark in marks if mark.modification in (*possible, None)]
        found = _marked_motifs(site, marks, possible)
        if not found or any(mark.position is None for mark in marks):
            stated = tuple(mark.modification for mark in marks if mark.modification and not mark.position)
            unmarked = {site, reverse_complement_letters(site)} - {motif.letters for motif in found}
            found += self._likeliest(sorted(unmarked), stated or possible)
        return tuple(found)

    def motif_of_each_strand(self, site: str, marks: list[Mark]) -> tuple[Motif, ...]:
        """The two motifs of a Type I enzyme, which modifies one base in each part of its site, or none."""
        found = []
        for strand in (site, reverse_complement_letters(site)):
            marked = [
                motif
                for motif in _marked_motifs(site, marks, _AMINO_MODIFICATIONS)
                if motif.letters == strand and _in_first_part(strand, motif.position)
            ]
            found += marked[:1] or self._likeliest([strand], _AMINO_MODIFICATIONS)
        return tuple(found) if len(found) == 2 else ()

    def protecting_motifs(self, site: str) -> tuple[Motif, ...]:
        """For each modification, how a methyltransferase would guard this site. The commonest is first."""
        strands = sorted({site, reverse_complement_letters(site)})
        motifs = [motif for name in ANY_MODIFICATION for motif in self._likeliest(strands, (name,))]
        return tuple(sorted(motifs, key=lambda motif: -self._counts[self._key(motif)]))

    def _likeliest(self, strands: list[str], modifications: tuple[str, ...]) -> list[Motif]:
        """The one motif that other enzymes or the letters themselves point to, if there is one."""
        options = [
            [
                Motif(letters, position, name)
                for letters in strands
                for position, letter in enumerate(letters, 1)
                if letter == MODIFICATIONS[name].base and _in_first_part(letters, position)
            ]
            for name in modifications
        ]
        for rank, motifs in enumerate(filter(None, options)):
            if seen := [motif for motif in motifs if self._counts[self._key(motif)]]:
                return [max(seen, key=lambda motif: self._counts[self._key(motif)])]
            if rank == 0 and len(motifs) == 1:
                return motifs
        return []


def _in_first_part(letters: str, position: int) -> bool:
    return position <= len(first_part(letters) or letters)
