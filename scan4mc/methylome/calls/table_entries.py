"""What the rows of a motif table state, before it is known what their positions count from."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scan4mc.core.alphabet import BASES
from scan4mc.core.errors import InputError
from scan4mc.core.modifications import MODIFICATIONS, Modification
from scan4mc.core.motifs import IUPAC, is_iupac, reverse_complement_letters
from scan4mc.core.names import bare_name
from scan4mc.core.tables import Header, Row
from scan4mc.methylome.calls.table_makers import MICROBEMOD, Maker
from scan4mc.methylome.calls.type_names import TYPE_OF_BASE, Unusual, meaning_of_type

_BLANKS = ("", "na", "nan", "none")
_LABELS_OF_NO_MOTIF = ("nomotifassigned", "notclustered")
# Our own `motifs` and `enzymes` have judged each row already. modkit's `status` is about something else.
_CALLED = "called"
_NOT_CALLED = ("weak", "uncertain", "unknown", "broken", "subunit")
_FEWEST_SITES_PER_LETTER = 2


class TableEntry(NamedTuple):
    line: int
    letters: str
    position: int
    type: Modification | Unusual
    fraction: float | None
    bin: str | None
    level: float | None
    confidence: float | None
    is_called: bool | None
    """The table's own verdict, if it has one."""

    def letter(self, origin: int) -> str:
        """The modified letter if positions count from `origin`. It is empty outside the motif."""
        index = self.position - origin
        return self.letters[index] if 0 <= index < len(self.letters) else ""

    def fits(self, origin: int) -> bool:
        if isinstance(self.type, Modification):
            return self.letter(origin) == self.type.base
        return self.letter(origin) in TYPE_OF_BASE


def read_entries(header: Header, body: Sequence[Row], maker: Maker, source: object) -> Iterator[TableEntry]:
    """A row gives one entry for each strand that it describes, and none if it names no motif."""
    fractions = [header.cell(row, "fraction") for row in body]
    in_percent = any(_as_float(text) > 1 for text in fractions if not text.endswith("%"))
    for row in body:
        try:
            yield from _entries_of_row(_Cells(header, row), maker, in_percent)
        except InputError as error:
            raise InputError(str(error), source, row.line) from None


class _Cells:
    """The cells of one row, read by what they mean."""

    def __init__(self, header: Header, row: Row) -> None:
        self.header, self.row = header, row

    def text(self, column: str) -> str:
        return self.header.cell(self.row, column)

    def has(self, column: str) -> bool:
        return bare_name(self.text(column)) not in _BLANKS

    def required(self, column: str) -> str:
        if not self.text(column):
            raise InputError(f"column {self.header.columns[column] + 1} is empty")
        return self.text(column)

    def number(self, column: str, highest: float = 1e15) -> float:
        if not 0 <= (number := _as_float(self.required(column))) <= highest:
            title = self.header.titles[self.header.columns[column]]
            bounds = f"from 0 to {highest:g}" if highest <= 100 else "of 0 or more"
            raise InputError(f"{self.text(column)[:40]!r} under {title} is not a number {bounds}")
        return number

    def share(self, column: str) -> float | None:
        return self.number(column, 1) if self.has(column) else None

    def position(self, column: str) -> int:
        if not (match := re.fullmatch(r"(-?[0-9]{1,9})(\.0+)?", self.required(column))):
            raise InputError(f"the modified position, {self.text(column)[:40]!r}, is not a whole number")
        return int(match[1])

    def letters(self, column: str) -> str:
        # Older nanomotif writes a motif as a regular expression, such as G[AG].GAAG[CT].
        text = self.required(column).upper().replace(".", "N")
        letters = re.sub(r"\[([ACGT]+)\]", lambda match: _letter_of(match[1]), text)
        if not is_iupac(letters):
            raise InputError(f"{self.text(column)[:60]!r} is not a motif in IUPAC letters")
        return letters


def _entries_of_row(cells: _Cells, maker: Maker, in_percent: bool) -> Iterator[TableEntry]:
    status = cells.text("status").lower()
    is_called = status == _CALLED if status in (_CALLED, *_NOT_CALLED) else None
    has_no_motif = is_called is False and not (cells.has("motif") and cells.has("position"))
    if has_no_motif or bare_name(cells.text("motif")) in _LABELS_OF_NO_MOTIF:
        return
    entry = TableEntry(
        line=cells.row.line,
        letters=cells.letters("motif"),
        position=cells.position("position"),
        type=_type(cells, maker),
        fraction=_fraction(cells, in_percent),
        bin=cells.text("bin") or None,
        level=cells.share("level"),
        confidence=cells.share("confidence"),
        is_called=is_called,
    )
    if maker.has_loose_rows and entry.type is Unusual.UNTYPED and cells.has("modified"):
        # PacBio's search ends with long motifs that it fits to a handful of errors, all of them "detected".
        letters = len(entry.letters) - entry.letters.count("N")
        if cells.number("modified") < _FEWEST_SITES_PER_LETTER * letters:
            entry = entry._replace(is_called=False)
    if maker is MICROBEMOD:
        yield from _on_their_own_strands(entry, cells)
        return
    yield entry
    if cells.has("partner_motif") and "partner_position" in cells.header.columns:
        entry = entry._replace(letters=cells.letters("partner_motif"))
        if cells.has("partner_modified") and cells.has("partner_unmodified"):
            modified = cells.number("partner_modified")
            entry = entry._replace(fraction=modified / max(modified + cells.number("partner_unmodified"), 1))
        yield entry._replace(position=cells.position("partner_position"))


def _type(cells: _Cells, maker: Maker) -> Modification | Unusual:
    if "type" in cells.header.columns and not maker.has_loose_rows:
        cells.required("type")
    meaning = meaning_of_type(cells.text("type"))
    if meaning is Unusual.NOT_UNDERSTOOD:
        raise InputError(
            f"the modification {cells.text('type')[:40]!r} is not understood. "
            f"Write one of {', '.join(MODIFICATIONS)}."
        )
    return meaning


def _fraction(cells: _Cells, in_percent: bool) -> float | None:
    columns = cells.header.columns
    if "fraction" in columns:
        scale = 100 if in_percent or cells.text("fraction").endswith("%") else 1
        return round(cells.number("fraction", 100) / scale, 9)
    if "modified" in columns and "unmodified" in columns:
        return cells.number("modified") / max(cells.number("modified") + cells.number("unmodified"), 1)
    if "modified" in columns and "total" in columns:
        return cells.number("modified", cells.number("total")) / max(cells.number("total"), 1)
    return None


def _on_their_own_strands(entry: TableEntry, cells: _Cells) -> Iterator[TableEntry]:
    """MicrobeMod gives a motif's two most modified positions, on either strand, and a share for each."""
    entries = [entry]
    if cells.has("second_position"):
        second = entry._replace(position=cells.position("second_position"))
        if entry.fraction is not None and cells.has("first_share") and cells.has("second_share"):
            ratio = cells.number("second_share") / max(cells.number("first_share"), 1e-9)
            second = second._replace(fraction=entry.fraction * min(ratio, 1))
        entries.append(second)
    for each in entries:
        turned = each._replace(
            letters=reverse_complement_letters(each.letters), position=len(each.letters) + 1 - each.position
        )
        if each.fits(1) or turned.fits(1):
            yield each if each.fits(1) else turned
        else:
            yield each._replace(is_called=False)


def _letter_of(bases: str) -> str:
    return IUPAC[sum(1 << BASES.index(base) for base in set(bases))]


def _as_float(text: str) -> float:
    try:
        return float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        return float("nan")
