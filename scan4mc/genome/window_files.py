"""Users' files of 41-base windows: FASTA, one window a line, or a CSV or TSV table."""

import re

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import WINDOW, Windows, encode, window_problem
from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, display_name, open_text
from scan4mc.genome.window_tables import LABELS, WindowEntry, WindowTable

# A letter alone says little: p53_1 names a gene, N2_chrI_100 a strain and P_aeruginosa_1 a species.
_LABELLED_NAME = re.compile(
    r"""
      ([pn])[0-9]*(?:\|[01](?:\|.*)?)?                        # P1, or P1|1|training as iLearn has it
    | ([pn])[_|.:-][0-9]+(?:[_|.:-].*)?                       # N_7 or N_7|chr1
    | (positive|negative|pos|neg)(?![a-z]|.?strand).*         # neg7 or positive_chr1_100
    """,
    re.IGNORECASE | re.VERBOSE,
)


def read_windows(path: StrPath, column: str | None = None, centres: str = "C") -> tuple[list[str], Windows]:
    """Ids and windows. Without names or an id column, windows are numbered from 1."""
    entries, _ = _read_entries(path, column)
    return [entry.id for entry in entries], _checked_windows(entries, display_name(path), centres)


def read_labelled_windows(
    path: StrPath, column: str | None = None, label_column: str | None = None
) -> tuple[Windows, NDArray[np.bool_]]:
    """Labels come from a table's label column, or from FASTA names such as P1 and N_7."""
    source = display_name(path)
    entries, table = _read_entries(path, column)
    windows = _checked_windows(entries, source)
    labels = table.labels(label_column) if table else [_label_of_name(entry, source) for entry in entries]
    for entry, label in zip(entries, labels, strict=True):
        if label.lower() not in LABELS:
            raise InputError(f"the label {label!r} is neither 1 nor 0", source, entry.line)
    return windows, np.array([LABELS[label.lower()] for label in labels])


def _read_entries(path: StrPath, column: str | None) -> tuple[list[WindowEntry], WindowTable | None]:
    with open_text(path) as stream:
        lines = stream.readlines()
    first = next((line for line in map(str.strip, lines) if line and line[0] not in ";#"), "")
    if first.startswith(">"):
        return _fasta_entries(lines), None
    table = WindowTable(lines, display_name(path), column)
    return table.entries(), table


def _checked_windows(entries: list[WindowEntry], source: str, centres: str = "C") -> Windows:
    for entry in entries:
        if problem := window_problem(entry.window, centres):
            if len(entry.window) > WINDOW:
                problem += ". To score every cytosine of a longer sequence, use `scan4mc scan`"
            raise InputError(f"window {entry.id} {problem}", source, entry.line)
    return encode("".join(entry.window for entry in entries)).reshape(-1, WINDOW)


def _fasta_entries(lines: list[str]) -> list[WindowEntry]:
    records: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith(">"):
            records.append((number, next(iter(line[1:].split()), str(len(records) + 1)), []))
        elif line and line[0] not in ";#":
            records[-1][2].extend(line.split())
    return [WindowEntry(number, name, "".join(parts)) for number, name, parts in records]


def _label_of_name(entry: WindowEntry, source: str) -> str:
    match = _LABELLED_NAME.fullmatch(entry.id)
    if match is None:
        raise InputError(
            f"the name {entry.id[:60]!r} is not a label. Name each window P or N and a number, such as "
            "P1 and N_7, with other text after a space. Or give a table with a `label` column of 1 and 0.",
            source,
            entry.line,
        )
    return next(filter(None, match.groups()))
