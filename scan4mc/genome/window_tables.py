"""Which columns of a table hold the windows, their ids and their labels.

Windows are known by their letters, so their column may have any title, and the table needs no header.
A column of 1 and 0 may just as well be a strand, so labels are taken only from a column that is named as
such, or from a table that has nothing else but windows and ids.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from scan4mc.core.alphabet import WINDOW
from scan4mc.core.errors import InputError, suggest
from scan4mc.core.names import bare_name
from scan4mc.core.tables import Header, Row, find_header, read_rows

LABELS = {
    **dict.fromkeys(("1", "+1", "1.0", "true", "yes", "p", "pos", "positive", "4mc"), True),
    **dict.fromkeys(("0", "-1", "0.0", "-1.0", "false", "no", "n", "neg", "negative", "non-4mc"), False),
}

_WINDOW_TITLES = ("window", "sequence", "seq", "context", "data")
_ID_TITLES = ("id", "name", "site id", "site name", "site", "seq id", "sequence id", "window id", "header")
_LABEL_TITLES = ("label", "labels", "class", "y", "target", "methylated")
_ID_ENDING = re.compile(r"(?i:(^|[\W_])id|name|identifier|accession)$|[a-z]I[Dd]$")
_LOOKS_LIKE_DNA = re.compile(r"[ACGTUNRYSWKMBDHVX-]{20,}", re.IGNORECASE)
_MISSING_VALUES = ("", "na", "none", "null", "missing")
_SIGNED_ONES = ("+1", "-1", "-1.0")


class WindowEntry(NamedTuple):
    line: int
    id: str
    window: str


class WindowTable:
    def __init__(self, lines: Iterable[str], source: str, column: str | None) -> None:
        self._source = source
        rows = read_rows(lines, source)
        first = next((at for at, row in enumerate(rows) if _dna_places(row) and not _is_comment(row)), None)
        if first is None:
            raise InputError(
                f"has no windows: expected FASTA, or {WINDOW} bases on each line or in a column between "
                "tabs, commas or semicolons",
                source,
            )
        places = _dna_places(rows[first])
        if column is None and len(places) > 1:
            raise InputError(
                "several columns hold sequences. Name one with --column.", source, rows[first].line
            )
        if first and _has_row_names(rows[first - 1], rows[first:], places[0]):
            rows[first - 1].cells.insert(0, "")
        self._header = _find_header(rows[:first], places[0], source)
        if self._header is None:
            self._rows = [row for row in rows if not _is_comment(row)]
        else:
            self._rows = list(self._header.body(rows, source))
        self._width = max((len(row.cells) for row in self._rows), default=0)
        self._window_place = places[0] if column is None else self._named_place(column)

    def entries(self) -> list[WindowEntry]:
        place = self._id_place()
        ids = [""] * len(self._rows) if place is None else self._cells(place)
        columns = zip(self._rows, ids, self._cells(self._window_place), strict=True)
        return [
            WindowEntry(row.line, name or str(number), window)
            for number, (row, name, window) in enumerate(columns, 1)
        ]

    def labels(self, column: str | None) -> list[str]:
        return self._cells(self._label_place() if column is None else self._named_place(column))

    def _cells(self, place: int) -> list[str]:
        return [_cell(row, place) for row in self._rows]

    def _named_place(self, column: str) -> int:
        """The column with this title, or else with this number, counted from 1."""
        titles = [] if self._header is None else self._header.titles
        # A title as it was typed comes first, since "strand +" and "strand -" have the same letters.
        for simplify in (str, bare_name):
            places = [place for place, title in enumerate(titles) if simplify(title) == simplify(column)]
            if len(places) > 1:
                raise InputError(f"two columns are named {column}. Keep one.", self._source)
            if places:
                return places[0]
        if column.isdecimal() and 1 <= int(column) <= self._width:
            return int(column) - 1
        choice = suggest(column, titles) if titles else "It has no header, so give the column's number."
        raise InputError(f"has no column {column!r}. {choice}", self._source)

    def _other_places(self) -> list[int]:
        places = [place for place in range(self._width) if place != self._window_place]
        return [place for place in places if any(self._cells(place))]

    def _holds_labels(self, place: int) -> bool:
        return all(cell.lower() in LABELS for cell in self._cells(place))

    def _id_place(self) -> int | None:
        """A column that is not plainly the ids is taken for them only if it tells every row apart."""
        if self._header is None:
            others = [place for place in self._other_places() if not self._holds_labels(place)]
            if len(others) == 1:
                return others[0]
            candidates = others[:1]
        elif "id" in self._header.columns:
            return self._header.columns["id"]
        else:
            titles = self._header.other_titles()
            candidates = [place for place, title in titles.items() if _ID_ENDING.search(title)]
        return next((place for place in candidates if len(set(self._cells(place))) == len(self._rows)), None)

    def _label_place(self) -> int:
        if self._header is None:
            others = self._other_places()
            places = [place for place in others if self._holds_labels(place)]
            is_signed = any(cell in _SIGNED_ONES for place in places for cell in self._cells(place))
            if len(places) == 1 and len(others) <= 2 and not is_signed:
                return places[0]
            cause = "has no header to say which column holds the labels"
            if places:
                cause += f", and column {places[0] + 1} may be a strand or another flag"
        else:
            titles = [bare_name(title) for title in self._header.titles]
            named = [title for title in titles if title in _LABEL_TITLES]
            if "label" in named or len(named) == 1:
                return self._header.columns["label"]
            cause = f"may have its labels in {' or in '.join(named)}" if named else "has no label column"
        raise InputError(
            f"{cause}. Give the column of 1 and 0 the title `label`, or give its title or number with "
            "--label-column.",
            self._source,
        )


def _has_row_names(header: Row, body: list[Row], window_place: int) -> bool:
    """R's write.table starts each row with its name, and gives that column no cell in the header."""
    is_shifted = window_place > 0 and bare_name(_cell(header, window_place - 1)) in _WINDOW_TITLES
    return is_shifted and all(len(row.cells) == len(header.cells) + 1 for row in body)


def _find_header(above: list[Row], window_place: int, source: str) -> Header | None:
    """Any title will do for the windows, but a row with a bad window must not pass for a header."""
    titled = [row for row in above if bare_name(_cell(row, window_place)) in _WINDOW_TITLES]
    if not titled:
        plain = [row for row in above if not _is_comment(row) and _is_title(_cell(row, window_place))]
        fullest = max((sum(map(bool, row.cells)) for row in plain), default=0)
        titled = [row for row in plain if sum(map(bool, row.cells)) == fullest]
    spellings = {
        "window": [row.cells[window_place] for row in titled],
        "id": _ID_TITLES,
        "label": _LABEL_TITLES,
    }
    return find_header(titled, spellings, ["window"], source)


def _is_title(cell: str) -> bool:
    bases = sum(map(cell.lower().count, "acgtn"))
    return bare_name(cell) not in _MISSING_VALUES and bases <= 0.8 * len(cell)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and not _dna_places(row)


def _dna_places(row: Row) -> list[int]:
    return [place for place, cell in enumerate(row.cells) if _LOOKS_LIKE_DNA.fullmatch(cell)]


def _cell(row: Row, place: int) -> str:
    return row.cells[place] if place < len(row.cells) else ""
