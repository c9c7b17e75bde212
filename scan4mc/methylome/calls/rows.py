"""What every parser yields, and the fields that they share."""

from collections.abc import Iterable
from enum import IntEnum, auto

from scan4mc.core.errors import InputError


class Verdict(IntEnum):
    """What became of a row. Parsers give the first group; the genome decides the second."""

    CALL = auto()
    UNMODIFIED = auto()
    UNMODIFIED_IN_MOTIF = auto()
    UNDETECTED = auto()
    OTHER_TYPE = auto()
    UNIDENTIFIED = auto()
    LOW_COVERAGE = auto()
    LOW_QV = auto()
    LOW_IDENTIFICATION_QV = auto()
    LOW_FRACTION = auto()

    UNKNOWN_NAME = auto()
    PAST_END = auto()
    NOT_C = auto()
    OTHER_CONTEXT = auto()
    OUTSIDE_REGIONS = auto()
    NO_WINDOW = auto()
    REPEATED = auto()


REASONS = {
    Verdict.CALL: "used as 4mC",
    Verdict.UNMODIFIED: "used as unmodified",
    Verdict.UNMODIFIED_IN_MOTIF: "used as unmodified, in a pileup of chosen motifs",
    Verdict.UNDETECTED: "motif sites that were not detected",
    Verdict.OTHER_TYPE: "another modification, such as 6mA or 5mC",
    Verdict.UNIDENTIFIED: "modified_base, of no identified type",
    Verdict.LOW_COVERAGE: "under --min-coverage",
    Verdict.LOW_QV: "under --min-qv",
    Verdict.LOW_IDENTIFICATION_QV: "under --min-identification-qv",
    Verdict.LOW_FRACTION: "partly modified, under --min-fraction",
    Verdict.UNKNOWN_NAME: "on a record that the genome does not have",
    Verdict.PAST_END: "past the end of their record",
    Verdict.NOT_C: "not on a C",
    Verdict.OTHER_CONTEXT: "in another context than the genome has",
    Verdict.OUTSIDE_REGIONS: "outside the regions",
    Verdict.NO_WINDOW: "without 20 known bases on each side",
    Verdict.REPEATED: "repeats of another call",
}

Lines = Iterable[tuple[int, str]]
"""Numbered from 1."""
Row = tuple[int, str, int, bool, Verdict, str, int]
"""Line, record name, 0-based position, whether on the minus strand, verdict, context or "", and the distance
to the other strand's C if strands were combined, or 0. A plain tuple, as there may be tens of millions."""

NAMES_OF_4MC = frozenset({"21839", "m4c", "4mc"})
NAMES_OF_OTHER_TYPES = frozenset({"m6a", "6ma", "m5c", "5mc", "5hmc", "a", "m", "h"})
UNIDENTIFIED_TYPE = "modified_base"

_MAX_DIGITS = 15


def verdict_of_type(name: str) -> Verdict:
    """CALL for any spelling of 4mC, which the cut-offs may still turn down."""
    if name.lower() in NAMES_OF_4MC:
        return Verdict.CALL
    return Verdict.UNIDENTIFIED if name == UNIDENTIFIED_TYPE else Verdict.OTHER_TYPE


def parse_position(text: str, what: str) -> int:
    if not text.isdecimal() or len(text) > _MAX_DIGITS:
        raise InputError(f"the {what}, {text[:40]!r}, is not a position in plain digits")
    return int(text)


def parse_number(text: str, what: str, highest: float = 1e15) -> float:
    try:
        if 0 <= (number := float(text)) <= highest:
            return number
    except ValueError:
        pass
    bounds = f"from 0 to {highest:g}" if highest <= 100 else "of 0 or more"
    raise InputError(f"the {what}, {text[:40]!r}, is not a number {bounds}")


def is_minus(strand: str) -> bool:
    if strand not in ("+", "-"):
        raise InputError(f"the strand is {strand[:40]!r}; a call needs + or -")
    return strand == "-"
