"""Small CSV and TSV files, as people and spreadsheets save them."""

import csv
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scan4mc.core.errors import InputError

_DELIMITERS = "\t,;|"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(lines: Iterable[str], source: object) -> Iterator[Row]:
    """The rows that hold anything, with their cells stripped. Comments and titles are the caller's."""
    text = list(lines)
    if any("\0" in line for line in text[:100]):
        raise InputError("not UTF-8 text. Save it as CSV (UTF-8) or as tab-separated text.", source)
    # Counted by lines, since a title or one cell can be full of commas.
    delimiter = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in text[:100]))
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise InputError(f"not a table: {error}", source, reader.line_num) from error


def spreadsheet_text(text: str) -> str:
    """Users' text for a table that may be opened in a spreadsheet, which must not run it as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
