"""Users' files of 41-base windows: FASTA, one window a line, or a CSV or TSV table."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import WINDOW, Windows, encode, window_problem
from scan4mc.core.errors import InputError, suggest
from scan4mc.core.files import StrPath, display_name, open_text
from scan4mc.core.tables import Row, read_rows

_LOOKS_LIKE_DNA = re.compile(r"[ACGTUNRYSWKMBDHVX-]{20,}", re.IGNORECASE)
_WINDOW_COLUMNS = ("window", "sequence", "seq", "context", "data")
_ID_COLUMNS = ("id", "name", "site", "site_id", "seq_id", "sequence_id", "window_id", "header")
_LABEL_COLUMNS = ("label", "labels", "class", "y", "target", "methylated")
_LABELS = {
    **dict.fromkeys(("1", "+1", "1.0", "true", "yes", "p", "pos", "positive", "4mc"), True),
    **dict.fromkeys(("0", "-1", "0.0", "false", "no", "n", "neg", "negative", "non-4mc"), False),
}
_LABEL_IN_NAME = re.compile(r"(?:(p|pos|positive)|n|neg|negative)(?![a-z])", re.IGNORECASE)


class _Entry(NamedTuple):
    line: int
    id: str
    window: str
    label: str | None


def read_windows(path: StrPath, column: str | None = None) -> tuple[list[str], Windows]:
    """Ids and windows. Without names or an id column, windows are numbered from 1."""
    entries = _read_entries(path, column, None)
    return [entry.id for entry in entries], _windows_of(entries)


def read_labelled_windows(
    path: StrPath, column: str | None = None, label_column: str | None = None
) -> tuple[Windows, NDArray[np.bool_]]:
    """Labels come from a table's label column, or from FASTA names that start with P or N."""
    entries = _read_entries(path, column, label_column)
    labels = []
    for entry in entries:
        if entry.label is None:
            raise InputError(
                f"window {entry.id} has no label. Give a table with a `label` column of 1 and 0, "
                "or FASTA with names such as P1 and N1.",
                display_name(path),
                entry.line,
            )
        if entry.label.lower() not in _LABELS:
            raise InputError(f"the label {entry.label!r} is neither 1 nor 0", display_name(path), entry.line)
        labels.append(_LABELS[entry.label.lower()])
    return _windows_of(entries), np.array(labels)


def _windows_of(entries: list[_Entry]) -> Windows:
    return encode("".join(entry.window for entry in entries)).reshape(-1, WINDOW)


def _read_entries(path: StrPath, column: str | None, label_column: str | None) -> list[_Entry]:
    source = display_name(path)
    with open_text(path) as stream:
        lines = stream.readlines()
    first = next((line for line in map(str.strip, lines) if line and line[0] not in ";#"), "")
    if first.startswith(">"):
        entries = _fasta_entries(lines)
    else:
        entries = _table_entries(list(read_rows(lines, source)), source, column, label_column)
    if not entries:
        raise InputError(
            f"has no windows: expected FASTA, or {WINDOW} bases on each line or in a column", source
        )
    for entry in entries:
        if problem := window_problem(entry.window):
            hint = ". To score every cytosine of a longer sequence, use `scan4mc scan`"
            problem += hint if len(entry.window) > WINDOW else ""
            raise InputError(f"window {entry.id} {problem}", source, entry.line)
    return entries


def _fasta_entries(lines: list[str]) -> list[_Entry]:
    records: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith(">"):
            records.append((number, next(iter(line[1:].split()), str(len(records) + 1)), []))
        elif line and line[0] not in ";#":
            records[-1][2].extend(line.split())
    return [_Entry(number, name, "".join(parts), _label_of_name(name)) for number, name, parts in records]


def _label_of_name(name: str) -> str | None:
    match = _LABEL_IN_NAME.match(name)
    return None if match is None else "1" if match[1] else "0"


def _table_entries(
    rows: list[Row], source: str, column: str | None, label_column: str | None
) -> list[_Entry]:
    first = next((n for n, row in enumerate(rows) if not _is_comment(row) and _dna_columns(row)), None)
    if first is None:
        return []
    dna_columns = _dna_columns(rows[first])
    header, first = _find_header(rows, first, dna_columns[0], (*_WINDOW_COLUMNS, (column or "").lower()))
    body = [row for row in rows[first:] if not _is_comment(row) and _names(row) != header]

    def find(wanted: str | None, usual: tuple[str, ...]) -> int | None:
        if wanted is None:
            return next((header.index(name) for name in usual if name in header), None)
        if wanted.lower() not in header:
            choice = suggest(wanted.lower(), header) if header else "It has no header."
            raise InputError(f"has no column {wanted!r}. {choice}", source)
        return header.index(wanted.lower())

    if column is None and len(dna_columns) > 1:
        raise InputError("several columns hold sequences. Name one with --column.", source, rows[first].line)
    window_at = dna_columns[0] if column is None else find(column, ())
    id_at, label_at = find(None, _ID_COLUMNS), find(label_column, _LABEL_COLUMNS)
    if not header:
        others = [at for at, cell in enumerate(rows[first].cells) if cell and at != window_at]
        binary = [at for at in others if all((_cell(row, at) or "").lower() in _LABELS for row in body)]
        label_at = binary[0] if len(binary) == 1 else None
        id_at = next((at for at in others if at not in binary), None)
    return [
        _Entry(row.line, _cell(row, id_at) or str(number), _cell(row, window_at) or "", _cell(row, label_at))
        for number, row in enumerate(body, 1)
    ]


def _find_header(
    rows: list[Row], first: int, window_at: int, usual: tuple[str, ...]
) -> tuple[list[str], int]:
    """The column names, if any, and the first row of data. What stands above a header is a title."""
    above = [(number, _names(row)) for number, row in enumerate(rows[:first]) if _cell(row, window_at)]
    named = [(number, names) for number, names in above if names[window_at] in usual]
    # A row with an empty or short window is a bad row, which must not pass for a title or a header.
    unnamed = [
        (number, names)
        for number, names in above
        if not _is_comment(rows[number]) and not _is_bad_window(names[window_at])
    ]
    if not named and not unnamed:
        return [], 0
    number, names = (named or unnamed)[-1]
    return names, number + 1


def _is_bad_window(text: str) -> bool:
    return 0.8 * len(text) < sum(map(text.count, "acgtn"))


def _names(row: Row) -> list[str]:
    return [cell.lstrip("# ").lower() for cell in row.cells]


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and not _dna_columns(Row(row.line, row.cells[1:]))


def _dna_columns(row: Row) -> list[int]:
    return [at for at, cell in enumerate(row.cells) if _LOOKS_LIKE_DNA.fullmatch(cell)]


def _cell(row: Row, at: int | None) -> str | None:
    return row.cells[at] if at is not None and at < len(row.cells) else None
