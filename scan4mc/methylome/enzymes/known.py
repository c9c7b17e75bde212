"""The enzymes that a model is fitted on, each with its motifs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from scan4mc.core.motifs import Motif, reverse_complement_letters
from scan4mc.methylome.enzymes.catalysis import ANY_MODIFICATION, catalysed_modifications
from scan4mc.methylome.enzymes.positions import UsualPositions, first_part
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
_SUBUNIT_PREFIX = re.compile(r"^[A-Z][a-z]?\d?\.")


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


def known_enzymes(proteins: Iterable[RebaseProtein], methylations: list[Methylation]) -> list[KnownEnzyme]:
    """One for each protein."""
    positions = UsualPositions(methylations)
    entries = defaultdict(list)
    for entry in methylations:
        entries[entry.name].append(entry)
    return [_known_enzyme(protein, entries, positions) for protein in proteins]


def _known_enzyme(
    protein: RebaseProtein, entries: dict[str, list[Methylation]], positions: UsualPositions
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
    if enzyme_type == TYPE_I_SPECIFICITY and first_part(site):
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
