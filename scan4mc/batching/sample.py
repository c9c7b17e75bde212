"""One genome of a batch."""

import re
from dataclasses import dataclass
from pathlib import Path

from scan4mc.core.files import StrPath

FASTA_SUFFIXES = (".fa", ".fasta", ".fna", ".fas")
# Annotators save one genome in several formats. After FASTA, these are in the order of preference.
OTHER_SUFFIXES = (".fsa", ".gbff", ".gbk", ".gb", ".genbank", ".gbf", ".2bit")
GENOME_SUFFIXES = (*FASTA_SUFFIXES, *OTHER_SUFFIXES)

_ENDING = re.compile(rf"({'|'.join(map(re.escape, GENOME_SUFFIXES))})(\.(gz|bgz|bz2|xz|zst))?$", re.I)


@dataclass(frozen=True)
class Sample:
    """A row of a sample sheet. What it leaves out is as the batch has it."""

    genome: StrPath
    name: str | None = None
    species: str | None = None
    method: str | None = None
    model: StrPath | None = None
    circular: bool | None = None
    bins: StrPath | None = None
    calls: StrPath | None = None
    """A lab's own calls, whose motifs go into the table of samples by motifs."""

    @property
    def label(self) -> str:
        return self.name or _ENDING.sub("", Path(self.genome).name)


def genome_suffix(path: StrPath) -> str | None:
    """The suffix that marks a file as a genome, less that of its compression."""
    match = _ENDING.search(Path(path).name)
    return match[1].lower() if match else None
