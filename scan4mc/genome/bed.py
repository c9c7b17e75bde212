"""The rules that every BED file is read by, whether it holds regions, calls or sites.

Columns are separated by tabs, or by spaces where tabs do not set off a start and an end. Blank lines,
comments, track and browser lines and headers may stand anywhere, as they do in files joined by `cat`.
Positions are plain digits, and a line that could be read in two ways is refused:

    chr1<TAB>12 500<TAB>14 000     refused, since the start is not plain digits
    chr1 12 500 14 000             refused, since it is 12 to 500, or 12,500 to 14,000
    chr1 12500 14000               12,500 to 14,000
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import combinations, takewhile
from typing import NamedTuple

from scan4mc.core.errors import InputError

_POSITION = re.compile(r"[0-9]{1,18}")
_GROUPED_DIGITS = re.compile(r"[0-9]+|[1-9][0-9]{0,2}( [0-9]{3})+")
_MIXED_SEPARATORS = re.compile(r"[^\t ]+( +[0-9]+( +| *\t *)| *\t *[0-9]+ +)[0-9]+(\s|$)")
_MAX_DIGIT_GROUPS = 8
# Older modkit puts tabs between its first ten columns, and spaces between the last nine.
_MODKIT_TABBED_COLUMNS = 10


class BedRow(NamedTuple):
    line: int
    chrom: str
    start: int
    end: int
    fields: list[str]
    """Every column, the first three included."""


class BedLayout(NamedTuple):
    """What a reader of whole columns needs to know. Lines further down may still be remarks."""

    skipped_lines: int
    separator: str
    """A tab or a space."""
    titles: list[str] | None
    first_row: BedRow


def read_bed(
    lines: Iterable[str], source: object, names: Container[str] = (), first_line: int = 1
) -> Iterator[BedRow]:
    """Each row, checked. `names` are the genome's records, of which one may start with #."""
    for number, line in enumerate(lines, first_line):
        fields = split_fields(line)
        if is_remark(fields, names):
            continue
        try:
            start, end = _interval(line, fields)
        except InputError as error:
            raise InputError(str(error), source, number) from None
        yield BedRow(number, fields[0], start, end, fields)


def find_layout(head: Sequence[str], source: object, names: Container[str] = ()) -> BedLayout | None:
    """The layout that a file's first lines show, or None if they hold no row."""
    row = next(read_bed(head, source, names), None)
    if row is None:
        return None
    above = [split_fields(line.lstrip("#")) for line in head[: row.line - 1]]
    headers = [fields for fields in above if _is_header(fields) and len(fields) == len(row.fields)]
    separator = "\t" if _is_tabbed(head[row.line - 1].strip()) else " "
    return BedLayout(row.line - 1, separator, headers[-1] if headers else None, row)


def split_fields(line: str) -> list[str]:
    """The columns of a line, without the padding and quotes that editors and R add."""
    text = line.strip()
    fields = text.split("\t") if _is_tabbed(text) else text.split()
    if len(fields) == _MODKIT_TABBED_COLUMNS and fields[-1][:1].isdecimal():
        fields[-1:] = fields[-1].split()
    return [field.strip().strip('"') for field in fields]


def is_remark(fields: Sequence[str], names: Container[str] = ()) -> bool:
    """Whether a line is blank, a comment, a track or browser line, or a header."""
    if not any(fields):
        return True
    has_start = len(fields) > 1 and fields[1].isdecimal()
    if fields[0].startswith("#"):
        return not (has_start and fields[0] in names)
    return not has_start and (fields[0].partition(" ")[0] in ("track", "browser") or _is_header(fields))


def _is_tabbed(text: str) -> bool:
    """A line that was typed may have spaces between some of its first columns, and tabs between others."""
    if "\t" not in text:
        return False
    cells = text.split("\t", 3)
    has_positions = len(cells) > 2 and cells[1].strip().isdecimal() and cells[2].strip().isdecimal()
    may_be_thousands = " " in cells[1] and _GROUPED_DIGITS.fullmatch(cells[1]) is not None
    return has_positions or may_be_thousands or not _MIXED_SEPARATORS.match(text)


def _is_header(fields: Sequence[str]) -> bool:
    return len(fields) > 2 and "start" in fields[1].lower() and not fields[2].isdecimal()


def _interval(line: str, fields: list[str]) -> tuple[int, int]:
    if "\0" in line:
        raise InputError("not UTF-8 text. Save it as tab-separated text in UTF-8.")
    if len(fields) < 3:
        raise InputError(
            "a BED row is a name, a start and an end, separated by tabs; "
            f"this one starts {line.strip()[:60]!r}"
        )
    for what, text in (("start", fields[1]), ("end", fields[2])):
        if not _POSITION.fullmatch(text):
            raise InputError(
                f"the {what}, {text[:40]!r}, is not a position in plain digits. Write it with no sign, "
                "exponent or thousands separator, and put tabs between the columns."
            )
    if not _is_tabbed(line.strip()) and _may_be_grouped(fields):
        raise InputError(
            f"the spaces in {line.strip()[:60]!r} may separate columns or thousands. "
            "Put tabs between the columns, and write positions in plain digits."
        )
    start, end = int(fields[1]), int(fields[2])
    if end < start:
        raise InputError(f"the row ends before it starts: {start} to {end}")
    return start, end


def _may_be_grouped(fields: list[str]) -> bool:
    """Whether more than two of the numbers after the name also make a start and an end."""
    groups = list(takewhile(_POSITION.fullmatch, fields[1 : 1 + _MAX_DIGIT_GROUPS]))
    for middle, last in combinations(range(1, len(groups) + 1), 2):
        start, end = " ".join(groups[:middle]), " ".join(groups[middle:last])
        is_grouped = last > 2 and _GROUPED_DIGITS.fullmatch(start) and _GROUPED_DIGITS.fullmatch(end)
        if is_grouped and int(start.replace(" ", "")) <= int(end.replace(" ", "")):
            return True
    return False
