"""Reading REBASE's files: its proteins, and the bairoch file that says which base each enzyme modifies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, display_name, open_text
from scan4mc.core.modifications import modification_named
from scan4mc.core.motifs import MAX_MOTIF_LETTERS, is_iupac

# A field ends at a semicolon, at a tab, or where the next one is named.
_FIELD = re.compile(r"\b(EnzType|RecSeq|OrgName):([^;\t]*?)(?=[;\t]| [A-Z][a-z][A-Za-z]+#?:|$)")
_MARK = re.compile(r"(-?\d{1,3}|-?\?)\((\w+|\?)\)")
# A recognition sequence may show where it is cut, as in G^AATTC or GAAGA(8/7).
_CUT = re.compile(r"\^|\([-\d/]*\)")
_LONGEST_PEPTIDE_OF_BASES = 50


class RebaseProtein(NamedTuple):
    name: str
    description: str
    """Its EnzType, such as "Type II methyltransferase"."""
    sites: tuple[str, ...]
    """Its recognition sequences."""
    organism: str
    residues: str


class Mark(NamedTuple):
    """One methyl group that an enzyme puts on its site. None stands for what REBASE does not know."""

    position: int | None
    """Counted from 1. A negative one is on the other strand, counted from that strand's 5' end."""
    modification: str | None


class Methylation(NamedTuple):
    name: str
    organism: str
    site: str
    marks: tuple[Mark, ...]


def read_proteins(path: StrPath) -> Iterator[RebaseProtein]:
    """Read a FASTA file such as the gold standard set, or protein_seqs.txt."""
    described = False
    for header, residues in _fasta_records(path):
        fields = {
            key: value.strip() for key, value in _FIELD.findall(header.replace("\N{NO-BREAK SPACE}", " "))
        }
        if "EnzType" in fields:
            described = True
            name = header.split()[0].removeprefix("REBASE:")
            if len(residues) > _LONGEST_PEPTIDE_OF_BASES and not residues.strip("ACGTN"):
                raise InputError(f"{name} is DNA. Give REBASE's file of proteins.", display_name(path))
            sites = _sites(re.split(r"[,\s]+", fields.get("RecSeq", "")))
            yield RebaseProtein(name, fields["EnzType"], sites, fields.get("OrgName", ""), residues)
    if not described:
        raise InputError(
            "not a file of REBASE proteins: no header has the form '>M.Name EnzType:... RecSeq:...'",
            display_name(path),
        )


def _fasta_records(path: StrPath) -> Iterator[tuple[str, str]]:
    # REBASE's banner comes out as a record with no header.
    header, lines = "", list[str]()
    with open_text(path) as file:
        for line in file:
            if line.startswith(">"):
                yield header, _letters(lines)
                header, lines = line[1:].strip(), []
            else:
                lines.append(line)
    yield header, _letters(lines)


def _letters(lines: list[str]) -> str:
    return re.sub("[^A-Z]", "", "".join(lines).partition("<>")[0].upper())


def _sites(words: list[str]) -> tuple[str, ...]:
    sites = (_CUT.sub("", word).upper() for word in words)
    return tuple(site for site in sites if is_iupac(site) and len(site) <= MAX_MOTIF_LETTERS)


def read_methylations(path: StrPath) -> list[Methylation]:
    """Read a file in REBASE's bairoch format. An entry with no MS line has no marks."""
    entries: list[dict[str, str]] = []
    with open_text(path) as file:
        for line in file:
            code, _, value = line.strip().partition(" ")
            if code == "ID":
                entries.append({})
            if entries:
                entries[-1].setdefault(code, value.strip())
    if not any("RS" in entry for entry in entries):
        raise InputError("not in REBASE's bairoch format: it has no ID and RS lines", display_name(path))
    return [_methylation(entry) for entry in entries]


def _methylation(entry: dict[str, str]) -> Methylation:
    sites = _sites(re.split("[,;]", entry.get("RS", ""))[:1])
    marks = []
    for position, word in _MARK.findall(entry.get("MS", "")):
        modification = modification_named(word)
        # An enzyme that makes some other base, such as 5hmC, is not taken for one that is unknown.
        if modification or word == "?":
            name = modification.name if modification else None
            marks.append(Mark(None if "?" in position else int(position), name))
    return Methylation(entry["ID"], entry.get("OS", ""), sites[0] if sites else "", tuple(marks))
