"""A small genome, and the calls that a file states on it, read a line at a time."""

import re
from urllib.parse import unquote

import numpy as np

from benchmarks.planted import bedmethyl_row, cytosines, gff_row, random_sequence, reverse_complement
from scan4mc.core.alphabet import WINDOW
from scan4mc.core.errors import InputError
from scan4mc.methylome.calls.calls import State
from scan4mc.methylome.calls.read import BED, BEDMETHYL, GFF, read_calls

SEQUENCE = random_sequence(3000, seed=1)
SITES = cytosines(SEQUENCE).tolist()
FOUR_MC = ("21839", "m4c", "4mc")


def bed_row(at, name="4mC"):
    return f"chr\t{at}\t{at + 1}\t{name}\t0\t{'+-'[SEQUENCE[at] == 'G']}\n"


CLEAN = {
    GFF: "##gff-version 3\n" + "".join(gff_row(SEQUENCE, at, qv=25 + at % 20) for at in SITES[:40]),
    BEDMETHYL: "".join(bedmethyl_row(SEQUENCE, at, at % 5 * 25, 8 + at % 9) for at in SITES[:40]),
    BED: "".join(bed_row(at) for at in SITES[:40]),
}


def positions(calls, state=State.CALLED):
    """In the first record."""
    return (np.flatnonzero(calls.states == state) - WINDOW).tolist()


def _at_least(text, least):
    return text == "." or float(text) >= least


def _gff_call(line):
    name, tool, kind, start, _, qv, strand, _, notes = (cell.strip(' "') for cell in line.split("\t"))
    notes = {key: value for key, _, value in (note.strip().partition("=") for note in notes.split(";"))}
    if kind.lower() not in FOUR_MC or not _at_least(notes.get("coverage", "."), 10):
        return None
    at, context = int(start) - 1, notes.get("context", "")
    actual = SEQUENCE[at - 20 : at + 21] if strand == "+" else reverse_complement(SEQUENCE[at - 20 : at + 21])
    differs = len(context) == len(actual) == 41 and any(
        stated in "ACGTacgt" and stated.upper() != base for stated, base in zip(context, actual, strict=True)
    )
    is_call = not differs and (tool == "scan4mc" or _at_least(qv, 30))
    return (unquote(name).split(" ")[0], at, strand) if is_call else None


def _bed_call(line, kind):
    cells = line.split("\t") if "\t" in line else line.split()
    cells = cells[:9] + cells[9].split() if len(cells) == 10 else cells
    if len(cells) < 6 or not cells[1].isdecimal():
        return None
    if kind == BED:
        is_call = not re.fullmatch("(?i:m6a|6ma|m5c|5mc|5hmc|a|m|h)|modified_base", cells[3])
    else:
        is_call = (
            cells[3].split(",")[0].lower() in FOUR_MC and float(cells[9]) >= 10 and float(cells[10]) >= 66
        )
    return (cells[0], int(cells[1]), cells[5]) if is_call else None


def stated_calls(data, kind):
    text = data.decode("utf-8-sig", "replace")
    lines = [line.strip() for line in re.split("\r\n?|\n", re.split("(?:^|[\r\n])##FASTA", text)[0])]
    rows = [line for line in lines if line and line[0] != "#"]
    calls = {_gff_call(row) if kind == GFF else _bed_call(row, kind) for row in rows}
    return [at for at in SITES if ("chr", at, "+-"[SEQUENCE[at] == "G"]) in calls]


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
