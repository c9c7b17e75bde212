"""Stranded BED, and modkit's bedMethyl."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from scan4mc.core.errors import InputError
from scan4mc.methylome.calls.motif import Motif
from scan4mc.methylome.calls.rows import (
    NAMES_OF_4MC,
    NAMES_OF_OTHER_TYPES,
    UNIDENTIFIED_TYPE,
    Lines,
    Row,
    Verdict,
    is_minus,
    parse_number,
    parse_position,
)
from scan4mc.methylome.calls.settings import CallSettings

BED_COLUMNS = 6
BEDMETHYL_COLUMNS = 11


def split_fields(line: str) -> list[str]:
    """By tabs, or by spaces where there is none. Older modkit puts spaces between its last nine columns."""
    fields = line.strip().split("\t")
    if len(fields) in (1, 10):
        fields[-1:] = fields[-1].split()
    return fields


def is_preamble(fields: list[str]) -> bool:
    """A blank line, a comment, a track line or a header. Files joined by `cat` have them anywhere."""
    if not fields or fields[0].startswith("#") or fields[0].partition(" ")[0] in ("track", "browser"):
        return True
    return len(fields) > 2 and "start" in fields[1].lower() and not fields[2].isdecimal()


def parse_bed(lines: Lines, source: str) -> Iterator[Row]:
    """Every row is a call, unless its name is that of another modification."""

    def parse_row(number: int, fields: list[str]) -> Row:
        name = fields[3].lower()
        verdict = Verdict.OTHER_TYPE if name in NAMES_OF_OTHER_TYPES else Verdict.CALL
        verdict = Verdict.UNIDENTIFIED if name == UNIDENTIFIED_TYPE else verdict
        return number, fields[0], _position(fields), is_minus(fields[5]), verdict, "", 0

    return _parse_rows(lines, source, parse_row, BED_COLUMNS)


def parse_bedmethyl(lines: Lines, source: str, settings: CallSettings) -> Iterator[Row]:
    # Rounded, since 0.55 * 100 is more than 55.
    called, unmodified = (
        round(100 * x, 9) for x in (settings.min_fraction, settings.max_unmodified_fraction)
    )
    least_coverage = max(settings.min_coverage, 1)

    def parse_row(number: int, fields: list[str]) -> Row:
        position = _position(fields)
        code, _, motif = fields[3].partition(",")
        if code.lower() not in NAMES_OF_4MC:
            return number, fields[0], position, False, Verdict.OTHER_TYPE, "", 0
        combined = fields[5] == "."
        partner = _partner_distance(motif or settings.combined_motif) if combined else 0
        percent = parse_number(fields[10], "percentage in column 11", 100)
        if parse_number(fields[9], "coverage in column 10") < least_coverage:
            verdict = Verdict.LOW_COVERAGE
        elif percent <= unmodified:
            verdict = Verdict.UNMODIFIED_IN_MOTIF if motif or combined else Verdict.UNMODIFIED
        else:
            verdict = Verdict.CALL if percent >= called else Verdict.LOW_FRACTION
        return number, fields[0], position, not combined and is_minus(fields[5]), verdict, "", partner

    return _parse_rows(lines, source, parse_row, BEDMETHYL_COLUMNS)


def _parse_rows(
    lines: Lines, source: str, parse_row: Callable[[int, list[str]], Row], fewest_columns: int
) -> Iterator[Row]:
    columns = 0
    for number, line in lines:
        fields = split_fields(line)
        if not (len(fields) > 1 and fields[1].isdecimal() and line[0] != "#") and is_preamble(fields):
            continue
        try:
            if len(fields) < fewest_columns:
                raise InputError(f"has {len(fields)} columns; a call needs {fewest_columns}")
            columns = columns or len(fields)
            if len(fields) != columns:
                raise InputError(
                    f"has {len(fields)} columns, and the first row has {columns}. Is the file cut short?"
                )
            yield parse_row(number, fields)
        except InputError as error:
            raise InputError(str(error), source, number) from None


def _position(fields: list[str]) -> int:
    start, end = parse_position(fields[1], "start"), parse_position(fields[2], "end")
    if end != start + 1:
        raise InputError(
            f"a call in BED counts from 0 and has end = start + 1; this one has {start} and {end}"
        )
    return start


@lru_cache(maxsize=64)
def _partner_distance(motif_and_offset: str | None) -> int:
    if not motif_and_offset:
        raise InputError(
            "strand '.' means that the two strands of a motif were combined, and the row does not name the "
            "motif. Give it as modkit had it, with its 0-based offset: --combined-motif CCGG,0"
        )
    letters, _, offset = motif_and_offset.partition(",")
    motif = Motif(letters.upper(), parse_position(offset, f"offset after the comma in {letters[:40]},") + 1)
    if not motif.is_palindrome:
        raise InputError(f"the strands of {motif.letters} cannot be combined: it is not a palindrome")
    return len(motif.letters) + 1 - 2 * motif.position
