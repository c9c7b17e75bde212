"""What is predicted about one gene."""

from dataclasses import dataclass
from enum import StrEnum

from scan4mc.core.motifs import Motif


class Status(StrEnum):
    CALLED = "called"
    """The gene is whole as far as it can be seen, and its motif is likely. A scan calls only these."""
    UNCERTAIN = "uncertain"
    """The motif is only the best guess."""
    UNKNOWN = "unknown"
    """It is a methyltransferase, but its motif or the modified base in it cannot be named."""
    BROKEN = "broken"
    """A stop codon, a frameshift or a deletion has cut the gene, or its catalytic site is gone."""
    SUBUNIT = "subunit"
    """It is a Type I M subunit, whose motif is in its partner's row, or an S subunit with no such partner."""


@dataclass(frozen=True)
class Enzyme:
    """A methyltransferase gene, or the specificity subunit of a Type I system."""

    chrom: str
    start: int
    """Counted from 0."""
    end: int
    """It includes the stop codon, and is past the record's length if the gene crosses a circle's origin."""
    strand: str
    bin: str | None
    """The organism's name in `Organisms.names`."""
    enzyme_type: str
    """Such as "II", "IIG", "III", "orphan", "I-M" or "I-S"."""
    modification: str | None
    """That of the first motif or, with no motif, the one that the catalytic site suggests."""
    motifs: tuple[Motif, ...]
    """One for each strand that is modified differently. They may differ in their modification."""
    confidence: float | None
    """The probability that the motifs are right, or None if there are none or the gene is broken."""
    status: Status
    nearest: str
    """The name of the most similar enzyme in REBASE."""
    nearest_organism: str
    note: str = ""
    """In a few words, why the gene is not called, or what else to know about it."""

    @property
    def is_called(self) -> bool:
        return self.status is Status.CALLED

    @property
    def is_unassigned(self) -> bool:
        """Whether it may well be active, on a motif that a scan leaves out."""
        return self.status in (Status.UNCERTAIN, Status.UNKNOWN)

    @property
    def locus(self) -> str:
        """The gene's place as a genome browser takes it, counted from 1, with its strand."""
        return f"{self.chrom}:{self.start + 1}-{self.end}({self.strand})"
