"""Tables of motifs: PacBio's motif_summary.csv, SMRT Analysis reports, and the output of `motifs`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from scan4mc.core.errors import InputError
from scan4mc.core.tables import Row, read_rows
from scan4mc.methylome.calls.motif import Motif, is_iupac
from scan4mc.methylome.calls.rows import Verdict, parse_number, parse_position, verdict_of_type
from scan4mc.methylome.calls.settings import CallSettings

MAX_LINES = 10_000

# PacBio's own files have counted this column both from 0 and from 1.
_CENTER_POS = "centerpos"
_MOTIF_COLUMNS = ("motif", "motifstring", "motifs")
_POSITION_COLUMNS = ("position", "modifiedposition", "modposition", "pos", _CENTER_POS)
_TYPE_COLUMNS = ("type", "modificationtype", "motificationtype", "modtype", "modification")
_FRACTION_COLUMNS = ("fraction", "%ofmotifsdetected", "%motifsdetected", "fractiondetected", "%detected")
_BASE_OF_TYPE = {"m6a": "A", "6ma": "A", "m5c": "C", "5mc": "C"}


class _Entry(NamedTuple):
    line: int
    letters: str
    position: int
    kind: str
    detected: float
    in_percent: bool

    def fits(self, origin: int) -> bool:
        """Whether the modified letter is of the right kind if positions count from `origin`."""
        base = "C" if verdict_of_type(self.kind) == Verdict.CALL else _BASE_OF_TYPE.get(self.kind.lower())
        index = self.position - origin
        return 0 <= index < len(self.letters) and base in (None, self.letters[index])


def is_motif_header(line: str) -> bool:
    names = _names(re.split(r"[\t,;|]", line))
    return all(any(name in names for name in usual) for usual in (_MOTIF_COLUMNS, _POSITION_COLUMNS))


def parse_motif_table(
    lines: Iterable[str], source: str, settings: CallSettings
) -> list[tuple[Verdict, Motif | None]]:
    """A verdict for each row, with its motif if that is, or may be, a 4mC motif."""
    rows = list(read_rows(lines, source))
    start = next((at for at, row in enumerate(rows) if is_motif_header("\t".join(row.cells))), None)
    if start is None:
        raise InputError("the motif table's header and rows have different separators", source)
    header = _names(rows[start].cells)
    body = [
        row for row in rows[start + 1 :] if not row.cells[0].startswith("#") and _names(row.cells) != header
    ]
    entries = [_entry(row, header, source) for row in body]
    origin = _origin(entries, header, source)
    scale = 100 if any(entry.detected > 1 for entry in entries) else 1
    judged: list[tuple[Verdict, Motif | None]] = []
    for entry in entries:
        verdict, index = verdict_of_type(entry.kind), entry.position - origin
        if verdict == Verdict.OTHER_TYPE or entry.letters[index] != "C":
            judged.append((verdict, None))
            continue
        fraction = round(entry.detected / (100 if entry.in_percent else scale), 9)
        if verdict == Verdict.CALL and fraction < settings.min_fraction:
            verdict = Verdict.LOW_FRACTION
        try:
            judged.append((verdict, Motif(entry.letters, index + 1)))
        except InputError as error:
            raise InputError(str(error), source, entry.line) from None
    return judged


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[^a-z%]", "", cell.lower()) for cell in cells]


def _entry(row: Row, header: list[str], source: str) -> _Entry:
    def cell(usual: tuple[str, ...], default: str = "") -> str:
        at = next((header.index(name) for name in usual if name in header), None)
        if at is not None and not "".join(row.cells[at : at + 1]):
            raise InputError(f"column {at + 1} is empty")
        return default if at is None else row.cells[at]

    try:
        if any(row.cells[len(header) :]):
            raise InputError(f"has {len(row.cells)} columns, and the header has {len(header)}")
        letters = cell(_MOTIF_COLUMNS).upper()
        if not is_iupac(letters):
            raise InputError(f"{letters[:60]!r} is not a motif in IUPAC letters")
        position = parse_position(cell(_POSITION_COLUMNS).removesuffix(".0"), "modified position")
        text = cell(_FRACTION_COLUMNS, "1")
        detected = parse_number(text.removesuffix("%").replace(",", "."), "fraction detected", 100)
        return _Entry(row.line, letters, position, cell(_TYPE_COLUMNS, "m4C"), detected, text.endswith("%"))
    except InputError as error:
        raise InputError(str(error), source, row.line) from None


def _origin(entries: list[_Entry], header: list[str], source: str) -> int:
    """Whether positions count from 0 or from 1, going by the motifs' own letters."""
    misfits = [[entry for entry in entries if not entry.fits(origin)] for origin in (0, 1)]
    if all(misfits):
        entry = min(misfits[::-1], key=len)[0]
        raise InputError(
            f"position {entry.position} of {entry.letters[:60]} is not a base that can be {entry.kind[:40]}, "
            "counted as in the other rows",
            source,
            entry.line,
        )
    if entries and not any(misfits) and _CENTER_POS in header:
        raise InputError(
            "the motifs' letters do not show whether centerPos counts from 0 or from 1. Keep the table's m6A "
            "rows, or count from 1 and name the column `position`.",
            source,
        )
    return 0 if misfits[1] else 1
