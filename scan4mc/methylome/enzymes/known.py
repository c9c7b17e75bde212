"""The enzymes that a model is fitted on, each with its motifs.

REBASE often knows an enzyme's recognition sequence and not which base in it is modified. That is filled in
from the other enzymes with the same sequence, and from what the protein's catalytic site can make. For
example, M.PspGI has "?(Nm4C)" on CCWGG, and the other 4mC enzymes of CCWGG modify its second base.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import Motif, reverse_complement_letters
from scan4mc.methylome.enzymes.catalysis import ANY_MODIFICATION, catalysed_modifications
from scan4mc.methylome.enzymes.rebase import Mark, Methylation, RebaseProtein

TYPE_I_METHYLASE = "I-M"
TYPE_I_SPECIFICITY = "I-S"
RESTRICTION = "II-R"
OTHER_PROTEIN = "other"
# These swap one small domain, or a few residues, for another motif, so only a close match says much.
CHANGEABLE_TYPES = ("IIG", "III")
# The methyltransferases that recognise their site by themselves.
RECOGNISING_TYPES = ("II", "orphan", *CHANGEABLE_TYPES)
METHYLASE_TYPES = (*RECOGNISING_TYPES, TYPE_I_METHYLASE)

_TYPE_OF_DESCRIPTION = {
    "type i methyltransferase": TYPE_I_METHYLASE,
    "type i specificity subunit": TYPE_I_SPECIFICITY,
    "type i restriction enzyme/methyltransferase": "IIG",
    "type ii methyltransferase": "II",
    "type iig restriction enzyme/methyltransferase": "IIG",
    "type iii methyltransferase": "III",
    "orphan methyltransferase": "orphan",
    "type ii restriction enzyme": RESTRICTION,
}
_LONGEST_SINGLE_ENZYME = 600
_SHORTEST_TWO_DOMAINS = 360
_SHORTEST_WITHOUT_CATALYTIC_SITE = 200
_AMINO_MODIFICATIONS = ("6mA", "4mC")
_SUBUNIT_PREFIX = re.compile(r"^[A-Z][a-z]?\d?\.")
_TWO_PARTS = re.compile("(.*?[^N])(N{4,})([^N].*)")


class KnownEnzyme(NamedTuple):
    """All that a model keeps of a REBASE protein, apart from its seeds."""

    name: str
    organism: str
    enzyme_type: str
    length: int
    has_catalytic_site: bool
    site: str
    """Its recognition sequence, or "" if REBASE gives none or several."""
    motifs: tuple[Motif, ...]
    """Empty if the modified base is not known. Of a Type I enzyme's, the one that spells `site` is first.

    A restriction enzyme's are alternatives: one for each modification that its partner might make.
    """

    @property
    def working_length(self) -> int:
        """How long a working relative has to be."""
        if self.enzyme_type == TYPE_I_SPECIFICITY:
            return max(self.length, _SHORTEST_TWO_DOMAINS)
        # Two enzymes may be fused, one for each strand, and each of them works alone.
        is_fusion = (
            self.enzyme_type == "II" and len(self.motifs) == 2 and self.length > _LONGEST_SINGLE_ENZYME
        )
        return self.length // 2 if is_fusion else self.length

    @property
    def system(self) -> str:
        return system_of(self.name)

    @property
    def species(self) -> str:
        """Without an organism, the first three letters of a name stand for the genus and the species."""
        return " ".join(self.organism.split()[:2]) or self.system[:3]


def system_of(name: str) -> str:
    """The name that the subunits of one system share: EcoKI for M.EcoKI and S.EcoKI."""
    return _SUBUNIT_PREFIX.sub("", name)


def is_putative(protein: RebaseProtein) -> bool:
    """Whether REBASE only inferred this enzyme from its sequence, which it marks with a final P."""
    return protein.name.endswith("P") or "putative" in protein.description.lower()


def split_site(site: str) -> tuple[str, int, str] | None:
    """The two parts of a Type I site and the gap between them: AACNNNNNNGTGC is AAC, 6 and GTGC."""
    parts = _TWO_PARTS.fullmatch(site)
    return (parts[1], len(parts[2]), parts[3]) if parts else None


def known_enzymes(proteins: Iterable[RebaseProtein], methylations: list[Methylation]) -> list[KnownEnzyme]:
    """One for each protein."""
    positions = _UsualPositions(methylations)
    entries = defaultdict(list)
    for entry in methylations:
        entries[entry.name].append(entry)
    return [_known_enzyme(protein, entries, positions) for protein in proteins]


def _known_enzyme(
    protein: RebaseProtein, entries: dict[str, list[Methylation]], positions: "_UsualPositions"
) -> KnownEnzyme:
    enzyme_type = _TYPE_OF_DESCRIPTION.get(protein.description.lower(), OTHER_PROTEIN)
    possible = catalysed_modifications(protein.residues)
    is_plausible = possible or (protein.sites and len(protein.residues) >= _SHORTEST_WITHOUT_CATALYTIC_SITE)
    if enzyme_type in METHYLASE_TYPES and not is_plausible:
        # A few entries are fragments, or the wrong gene. Their relatives must not inherit the motif.
        enzyme_type = OTHER_PROTEIN
    names = [protein.name]
    if enzyme_type == TYPE_I_SPECIFICITY:
        names += [prefix + system_of(protein.name) for prefix in ("M.", "M1.", "M2.")]
    own = [entry for name in names for entry in entries.get(name, [])]
    site = protein.sites[0] if len(protein.sites) == 1 else ""
    marks = [mark for entry in own for mark in _marks_on(site, entry)]

    motifs: tuple[Motif, ...] = ()
    if enzyme_type == TYPE_I_SPECIFICITY and split_site(site):
        motifs = positions.motif_of_each_strand(site, marks)
    elif enzyme_type == RESTRICTION and site:
        motifs = positions.protecting_motifs(site)
    elif enzyme_type in RECOGNISING_TYPES and site:
        motifs = positions.motifs(site, marks, possible or ANY_MODIFICATION)
        if not motifs and enzyme_type in CHANGEABLE_TYPES and "6mA" in possible and "A" in site:
            # Of those whose position REBASE gives, 94% modify the last adenine of the site as written.
            motifs = (Motif(site, site.rindex("A") + 1, "6mA"),)
    organism = protein.organism or next((entry.organism for entry in own), "")
    return KnownEnzyme(
        protein.name, organism, enzyme_type, len(protein.residues), bool(possible), site, motifs
    )


def _marks_on(site: str, entry: Methylation) -> list[Mark]:
    """The two files may write one site from opposite strands."""
    if entry.site == site:
        return list(entry.marks)
    if entry.site == reverse_complement_letters(site):
        return [Mark(mark.position and -mark.position, mark.modification) for mark in entry.marks]
    return []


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


class _UsualPositions:
    """How often REBASE's enzymes modify each base of a site, or of the first part of a two-part site."""

    def __init__(self, methylations: list[Methylation]) -> None:
        self._counts: Counter[tuple[str, int, str]] = Counter()
        for entry in methylations:
            for mark in entry.marks:
                if motif := _marked_motif(entry.site, *mark):
                    self._counts[self._key(motif)] += 1

    @staticmethod
    def _key(motif: Motif) -> tuple[str, int, str]:
        parts = split_site(motif.letters)
        return (f"{parts[0]}-" if parts else motif.letters, motif.position, motif.modification)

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
        for motifs in options:
            if seen := [motif for motif in motifs if self._counts[self._key(motif)]]:
                return [max(seen, key=lambda motif: self._counts[self._key(motif)])]
            if len(motifs) == 1:
                return motifs
        return []


def _in_first_part(letters: str, position: int) -> bool:
    parts = split_site(letters)
    return parts is None or position <= len(parts[0])
