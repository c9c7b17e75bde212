"""Small CSV and TSV files, as people and spreadsheets save them.

A reader lists its columns and the titles that each may have. The header is the row that has those
titles, whatever their case, spaces and punctuation, and all that stands above it is a heading:

    Sites from the March run          a heading
    Site ID;Sequence;Note             the header: {"id": 0, "window": 1}
    s1;ACGT...;"one; two"             a row of three cells
"""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scan4mc.core.errors import InputError
from scan4mc.core.names import bare_name

Spellings = Mapping[str, Sequence[str]]
"""The titles that each column may have. If a header has several of them, the first listed is used."""

HEAD_LINES = 100
"""The separator and the header are looked for in this many lines."""

# A spreadsheet runs a cell that starts so, also between quotes. A strand or a number is harmless.
FORMULA_START = r'^[=+\-@\t\r"]'
SIGN_OR_NUMBER = r"^[+-]([0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?)?$"

_SEPARATORS = "\t,;|"
_COMMENT_MARK = re.compile(r"#([#\s]|$)")
_OPEN_QUOTE = (
    'a quotation mark (") opens a cell and is not closed on this line, so the rows below would be lost. '
    "Close it or remove it."
)


class Row(NamedTuple):
    line: int
    cells: list[str]


def find_separator(lines: Sequence[str]) -> str:
    """The mark that most lines have. Lines are counted, since a heading or a cell can be full of commas."""
    head = lines[:HEAD_LINES]
    uncommented = [line for line in head if not line.startswith("#")]
    return max(_SEPARATORS, key=lambda mark: sum(mark in line for line in uncommented or head))


def read_rows(lines: Iterable[str], source: object) -> list[Row]:
    """The rows that hold anything, with their cells stripped. They include comments and the header."""
    text = list(lines)
    if any("\0" in line for line in text[:HEAD_LINES]):
        raise InputError("not UTF-8 text. Save it as CSV (UTF-8) or as tab-separated text.", source)
    separator = find_separator(text)
    # Only a cell that is never closed reaches the added line.
    reader = csv.reader([*text, "\n"], delimiter=separator, skipinitialspace=True)
    rows, long_rows, line = [], [], 1
    try:
        for cells in reader:
            row = Row(line, [cell.strip() for cell in cells])
            if reader.line_num > line:
                if reader.line_num > len(text):
                    raise InputError(_OPEN_QUOTE, source, line)
                long_rows.append((row, text[line - 1 : reader.line_num]))
            if any(row.cells):
                rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        problem = _OPEN_QUOTE if reader.line_num > line else f"not a table: {error}"
        raise InputError(problem, source, line) from error

    # A note may run over several lines. If two of them would each make a row, the quotes are strays.
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    for row, its_lines in long_rows:
        width = min(len(row.cells), max(widths, key=widths.__getitem__, default=1))
        if sum(part.count(separator) + 1 >= width for part in its_lines) > 1:
            raise InputError(_OPEN_QUOTE, source, row.line)
    return rows


@dataclass(frozen=True)
class Header:
    line: int
    titles: list[str]
    """As the file has them."""
    columns: dict[str, int]
    """The place of each of the reader's columns that the file has."""
    spellings: Spellings
    required: Collection[str]

    def cell(self, row: Row, column: str) -> str:
        """It is empty if the table has no such column, or if the row ends before it."""
        place = self.columns.get(column, len(row.cells))
        return row.cells[place] if place < len(row.cells) else ""

    def other_titles(self) -> dict[int, str]:
        """The titles of the columns that the reader does not use, by place."""
        used = self.columns.values()
        return {place: title for place, title in enumerate(self.titles) if title and place not in used}

    def body(self, rows: Iterable[Row], source: object) -> Iterator[Row]:
        """The rows below the header, less comments and the copies of it that `cat` leaves."""
        titles = _bare_titles(self.titles)
        known = {*titles, *(bare_name(title) for usual in self.spellings.values() for title in usual)}
        for row in rows:
            if row.line <= self.line or self._is_comment(row):
                continue
            if bare_name(row.cells[0]) in known:
                if _bare_titles(row.cells) == titles:
                    continue
                if len(_match_columns(row, self.spellings, self.required)) > 1:
                    raise _two_headers(self.line, source, row.line)
            if any(row.cells[len(self.titles) :]):
                raise InputError(
                    f"this row has more cells than the header, which has {len(self.titles)}. "
                    "Give every column a title, and quote a cell that holds the separator.",
                    source,
                    row.line,
                )
            yield row

    def _is_comment(self, row: Row) -> bool:
        """A full row whose first cell is a name such as #1 is not a comment."""
        if not row.cells[0].startswith("#"):
            return False
        is_full = all(self.columns[column] > 0 and self.cell(row, column) for column in self.required)
        return not is_full or not any(row.cells[1:]) or _COMMENT_MARK.match(row.cells[0]) is not None


def find_header(
    rows: Sequence[Row], spellings: Spellings, required: Collection[str], source: object
) -> Header | None:
    """The row that names the most columns, among them every required one. It may start with #."""
    candidates = [
        (row, columns) for row in rows[:HEAD_LINES] if (columns := _match_columns(row, spellings, required))
    ]
    if not candidates:
        return None
    # A comment may describe the columns, so it is the header only if no other row could be.
    plain = [(row, columns) for row, columns in candidates if not row.cells[0].startswith("#")]
    header, columns = max(plain or candidates, key=lambda candidate: len(candidate[1]))
    for row, its_columns in plain:
        if row.line < header.line and len(its_columns) > 1:
            raise _two_headers(row.line, source, header.line)
    titles = _bare_titles(header.cells)
    for place in columns.values():
        if titles.count(titles[place]) > 1:
            raise InputError(f"two columns are named {header.cells[place]}. Keep one.", source, header.line)
    return Header(header.line, header.cells, columns, spellings, required)


def _match_columns(row: Row, spellings: Spellings, required: Collection[str]) -> dict[str, int]:
    titles = _bare_titles(row.cells)
    columns = {}
    for column, usual in spellings.items():
        if found := [title for title in map(bare_name, usual) if title in titles]:
            columns[column] = titles.index(found[0])
    return columns if all(column in columns for column in required) else {}


def _bare_titles(cells: Sequence[str]) -> list[str]:
    """Spreadsheets pad a row with empty cells, which are left out."""
    titles = [bare_name(cell) for cell in cells]
    while titles and not titles[-1]:
        titles.pop()
    return titles


def _two_headers(first_line: int, source: object, line: int) -> InputError:
    return InputError(
        f"this is a second header, with other columns than that of line {first_line}. "
        "Give all rows the same columns.",
        source,
        line,
    )


def spreadsheet_text(text: str) -> str:
    """Users' text for a table that may be opened in a spreadsheet, which must not run it as a formula."""
    is_formula = re.match(FORMULA_START, text) and not re.match(SIGN_OR_NUMBER, text)
    return f"'{text}" if is_formula else text
