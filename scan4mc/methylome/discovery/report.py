"""What `motifs` finds, as rows and in words."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scan4mc.core.modifications import DEFAULT_MODIFICATION
from scan4mc.core.motifs import Motif
from scan4mc.genome.sites import Positions
from scan4mc.methylome.enzymes.enzyme import Enzyme

CALLED, WEAK = "called", "weak"

_MOST_LISTED = 20


class FoundMotif(NamedTuple):
    motif: str
    position: int
    """The place of the modified base, counted from 1."""
    fraction: float
    called: int
    total: int
    """The motif's sites that were assessed, on both strands."""
    modification: str = DEFAULT_MODIFICATION
    bin: str | None = None
    level: float | None = None
    """The median share of reads that are modified, if the file gives such shares."""
    status: str = CALLED
    """CALLED, or WEAK for a signal that is much sparser or fainter than the organism's motifs."""
    enzyme: str | None = None
    """The genes that are predicted to modify it, each with the known enzyme that it is most like."""

    @property
    def as_motif(self) -> Motif:
        return Motif(self.motif, self.position, self.modification)

    @property
    def is_called(self) -> bool:
        return self.status == CALLED

    @property
    def label(self) -> str:
        return str(self.as_motif) if self.bin is None else f"{self.as_motif} in {self.bin}"


@dataclass(frozen=True)
class MotifReport:
    motifs: list[FoundMotif]
    """The motifs that were asked for, by bin, with the most calls first and the weak ones last."""
    calls: int
    """The calls of those modifications."""
    unexplained: int
    """The calls that are in no motif."""
    others: list[FoundMotif] = field(default_factory=list)
    """The motifs of the other modifications."""
    silent: list[Enzyme] | None = None
    """The genes whose predicted motif is not modified, or None if genes were not looked for."""
    notes: list[str] = field(default_factory=list)
    records: dict[tuple[Motif, str | None], Positions] = field(
        default_factory=dict, compare=False, repr=False
    )
    """The records on which each motif of each bin holds."""
    makers: dict[tuple[Motif, str | None], list[Enzyme]] = field(
        default_factory=dict, compare=False, repr=False
    )
    """The genes behind each motif of each bin, if genes were looked for."""
    is_mixed: bool = False
    """Whether the called motifs are those of several organisms, of which none has them all."""

    @property
    def without_enzyme(self) -> list[FoundMotif]:
        return [
            row for row in self.motifs if row.is_called and row.enzyme is None and self.silent is not None
        ]

    def __str__(self) -> str:
        called = sum(row.is_called for row in self.motifs)
        if self.motifs:
            weak = f", and {len(self.motifs) - called} weak" if called < len(self.motifs) else ""
            found = "1 motif" if called == 1 else f"{called} motifs"
            lines = [
                f"{found} found{weak}. No motif explains {self.unexplained:,} of the {self.calls:,} calls."
            ]
        else:
            lines = [f"No motif found: none explains any of the {self.calls:,} calls."]
        if others := [row.label for row in self.others if row.is_called]:
            lines.append(
                f"Motifs of other modifications, which --modification all lists: {in_brief(others)}."
            )
        if self.without_enzyme:
            lines.append(f"Motifs with no enzyme: {in_brief([row.label for row in self.without_enzyme])}.")
        if self.silent:
            lines.append("Silent enzymes, whose predicted motifs are not modified:")
            lines += [f"  {describe_enzyme(enzyme)}" for enzyme in self.silent[:_MOST_LISTED]]
            if len(self.silent) > _MOST_LISTED:
                lines.append(f"  and {len(self.silent) - _MOST_LISTED:,} more")
        return "\n".join([*lines, *self.notes])


def name_enzyme(enzyme: Enzyme) -> str:
    return f"{enzyme.locus} like {enzyme.nearest}"


def describe_enzyme(enzyme: Enzyme) -> str:
    doubt = "" if enzyme.is_called else f" ({enzyme.status})"
    return f"{name_enzyme(enzyme)}: {' and '.join(map(str, enzyme.motifs))}{doubt}"


def in_brief(items: list[str], most: int = _MOST_LISTED) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
