"""A small genome, and the 4mC calls that a file states on it, read a line at a time."""

import re
from urllib.parse import unquote

import numpy as np

from scan4mc.core.alphabet import WINDOW
from scan4mc.core.errors import InputError
from scan4mc.methylome.calls.calls import State
from scan4mc.methylome.calls.formats import BED, BEDMETHYL, GFF
from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.discovery import find_motifs
from tests.calls.synthetic import bed_rows, gff_row, pileup_row, sites_of, strand_at
from tests.reference import random_dna, reverse_complement

SEQUENCE = random_dna(3000, seed=1)
SITES = [at for at in sites_of(SEQUENCE, "C:1") if 20 <= at < 2980]
ADENINES = sites_of(SEQUENCE, "A:1")

CLEAN = {
    GFF: "##gff-version 3\n" + "".join(gff_row(SEQUENCE, at, qv=25 + at % 20) for at in SITES[:40]),
    BEDMETHYL: "".join(pileup_row(SEQUENCE, at, at % 5 * 25, 8 + at % 9) for at in SITES[:40]),
    BED: "".join(bed_rows(SEQUENCE, SITES[:40])),
}


def positions(calls, state=State.CALLED, modification="4mC"):
    """The sites in this state, as positions in the first record."""
    if modification not in calls.tracks:
        return []
    return (np.flatnonzero(calls.tracks[modification].states == state) - WINDOW).tolist()


def search(calls, modification="all", **options):
    return find_motifs(calls, modification=modification, enzymes=False, threads=1, **options)


def motifs_of(calls, status="called"):
    return sorted(
        str(row.as_motif).removesuffix(":4mC") for row in search(calls).motifs if row.status == status
    )


def _bare(name):
    return re.sub(r"[\W_]", "", name.lower())


def _at_least(text, least):
    return text in (".", "") or float(text) >= least


def _gff_call(line):
    name, tool, kind, start, _, qv, strand, _, notes = (cell.strip(' "') for cell in line.split("\t"))
    notes = {
        key: value for key, _, value in (note.strip().partition("=") for note in reversed(notes.split(";")))
    }
    if _bare(kind) != "m4c" or not _at_least(notes.get("coverage", "."), 10):
        return None
    at, context = int(start) - 1, notes.get("context", "")
    actual = SEQUENCE[at - 20 : at + 21] if strand == "+" else reverse_complement(SEQUENCE[at - 20 : at + 21])
    differs = (len(context) == len(actual) == 41 and context.isascii()) and any(
        stated in "ACGTacgt" and stated.upper() != base for stated, base in zip(context, actual, strict=True)
    )
    is_call = not differs and (tool == "scan4mc" or _at_least(qv, 30))
    return (unquote(name).split(" ")[0], at, strand) if is_call else None


def _bed_call(line, kind):
    cells = [cell.strip(' "') for cell in line.split("\t")]
    if len(cells) < 6 or not cells[1].isdecimal():
        return None
    if kind == BED:
        is_call = not re.fullmatch("(?i:m6a|6ma|5hmc|[0-35-9]mc)|[a-hmAC]", cells[3])
    else:
        figures = " ".join(cells[9:]).replace('"', "").split()
        is_call = (
            _bare(cells[3].split(",")[0]) == "21839" and float(figures[0]) >= 10 and float(figures[1]) >= 66
        )
    return (cells[0].split(" ")[0], int(cells[1]), cells[5]) if is_call else None


def stated_calls(data, kind):
    text = data.decode("utf-8-sig", "replace")
    lines = [line.strip(' \t"') for line in re.split("\r\n?|\n", re.split("(?:^|[\r\n])##FASTA", text)[0])]
    rows = [line for line in lines if line and line[0] != "#"]
    calls = {_gff_call(row) if kind == GFF else _bed_call(row, kind) for row in rows}
    return [at for at in sites_of(SEQUENCE, "C:1") if ("chr", at, strand_at(SEQUENCE, at)) in calls]


def check_against_reference(data, path):
    """Any bytes give the stated calls or a clear error. Returns whether they were read."""
    path.write_bytes(data)
    try:
        calls = read_calls({"chr": SEQUENCE}, path)
    except InputError as error:
        assert str(error).startswith(str(path))
        return False
    if calls.report.format in CLEAN:
        assert positions(calls) == stated_calls(data, calls.report.format)
    return True
