"""Tables of motifs: PacBio's, nanomotif's, modkit's, MicrobeMod's, and those of `motifs` and `enzymes`.

Makers differ in what a position counts from, so the header decides how a row is read. These are one motif:

    motif  mod_position  mod_type         motif  position  modification
    CCGG   1             21839            CCGG   2         4mC
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, display_name, open_text
from scan4mc.core.modifications import Modification
from scan4mc.core.motifs import Motif
from scan4mc.core.names import bare_name
from scan4mc.genome.genome import Genome
from scan4mc.genome.organisms import Organisms, group_records
from scan4mc.methylome.calls import table_makers
from scan4mc.methylome.calls.settings import CallSettings
from scan4mc.methylome.calls.table_entries import TableEntry, read_entries
from scan4mc.methylome.calls.table_makers import Maker
from scan4mc.methylome.calls.type_names import NOTE_ON_BASES, TYPE_OF_BASE, Unusual

MAX_LINES = 100_000

_REASON_OF_TYPE = {
    Unusual.OTHER: "of another modification, such as 5hmC",
    Unusual.MERGED: "of a code that merges all the modifications of a base",
}
_MISPLACED = "with a position that is not a base that can be modified"


class TableMotif(NamedTuple):
    motif: Motif
    fraction: float | None
    """The share of its sites that are modified."""
    bin: str | None
    is_called: bool
    """False if the fraction is too low, or if the table itself marks the row as weak or uncertain."""
    level: float | None = None
    confidence: float | None = None

    @property
    def score(self) -> float:
        """What its sites score in a scan."""
        return next((value for value in (self.fraction, self.confidence) if value is not None), 1.0)


@dataclass(frozen=True)
class MotifTable:
    source: str
    maker: str
    motifs: list[TableMotif]
    """Each motif of each bin once, whether it is called or not."""
    skipped: dict[str, int]
    """How many rows gave no motif, by reason."""
    notes: list[str]
    """What the reader should be told, in whole sentences."""

    def by_organism(
        self, genome: Genome, organisms: Organisms
    ) -> tuple[Organisms, dict[str | None, list[TableMotif]]]:
        """The motifs that hold for each organism. A table whose bins are records makes each record one."""
        bins = {row.bin for row in self.motifs if row.bin is not None}
        if bins and bins.isdisjoint(organisms.names):
            has_bins_table = organisms.names not in ([None], genome.names)
            if not bins.isdisjoint(genome.names):
                organisms = group_records(genome, per_record=True)
            elif len(bins) == 1 and not has_bins_table:
                # The one bin is the sample's name, and the genome is that sample.
                return organisms, {name: list(self.motifs) for name in organisms.names}
            else:
                raise InputError(
                    f"its rows hold for {', '.join(sorted(bins)[:5])[:200]}, and no record or bin of "
                    f"{genome.source} is named so. Give the records of each with --bins, or keep the rows "
                    "of one bin.",
                    self.source,
                )
        rows: dict[str | None, list[TableMotif]] = {name: [] for name in organisms.names}
        for row in self.motifs:
            for name in organisms.names if row.bin is None else rows.keys() & {row.bin}:
                rows[name].append(row)
        return organisms, rows


def read_motif_table(path: StrPath, *, min_fraction: float = CallSettings.min_fraction) -> MotifTable:
    """A motif is called if at least `min_fraction` of its sites are modified, or if the table says so."""
    with open_text(path) as lines:
        return parse_motif_table(lines, display_name(path), min_fraction)


def is_motif_table(head: Sequence[str], source: str) -> bool:
    titled = [line for line in head if "motif" in line.lower() and "=" not in line]
    return bool(titled) and bool(
        table_makers.find_motif_header(table_makers.table_rows(head, source), source)
    )


def parse_motif_table(lines: Iterable[str], source: str, min_fraction: float) -> MotifTable:
    text = list(islice(lines, MAX_LINES + 1))
    rows = table_makers.table_rows(text, source)
    header = table_makers.find_motif_header(rows, source)
    if header is None:
        raise InputError(
            "not a motif table: no header names a motif column and a position column, as `motif` and "
            "`position` do. If it holds calls, `scan4mc motifs` makes the table from them.",
            source,
        )
    if {"strand", "percentmodified"} <= set(map(bare_name, header.titles)):
        raise InputError("lists sites, not motifs. `scan4mc motifs` makes a motif table from them.", source)
    if len(text) > MAX_LINES:
        raise InputError(f"a motif table has at most {MAX_LINES:,} lines", source)
    body, maker = list(header.body(rows, source)), table_makers.maker_of(header)
    table_makers.refuse_unclear_columns(header, body, source)
    return _settle(list(read_entries(header, body, maker, source)), maker, source, min_fraction)


def _settle(entries: list[TableEntry], maker: Maker, source: str, min_fraction: float) -> MotifTable:
    skipped = Counter(_REASON_OF_TYPE[entry.type] for entry in entries if entry.type in _REASON_OF_TYPE)
    entries = [_judged(entry, min_fraction) for entry in entries if entry.type not in _REASON_OF_TYPE]
    origin = _origin(entries, maker, source)
    motifs: dict[tuple[Motif, str | None], TableMotif] = {}
    for entry in entries:
        if entry.fits(origin):
            row = _table_motif(entry, origin, source)
            earlier = motifs.get((row.motif, row.bin), row)
            motifs[row.motif, row.bin] = max(earlier, row, key=lambda each: (each.is_called, each.score))
        elif not entry.is_called or (maker.has_loose_rows and _is_loose(entry, origin)):
            skipped[_MISPLACED] += 1
        else:
            what = entry.type.name if isinstance(entry.type, Modification) else "methylated"
            counted = "as in the other rows" if len(maker.origins) > 1 else f"from {origin}"
            raise InputError(
                f"position {entry.position} of {entry.letters[:60]} is not a base that can be {what}, "
                f"counted {counted}",
                source,
                entry.line,
            )
    if not motifs and skipped.keys() - {_REASON_OF_TYPE[Unusual.OTHER]}:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in skipped.items())
        raise InputError(f"has no usable row: {reasons}", source)
    notes = []
    if any(entry.type is Unusual.UNTYPED and entry.is_called and entry.fits(origin) for entry in entries):
        notes.append(NOTE_ON_BASES)
    return MotifTable(source, maker.name, list(motifs.values()), dict(skipped), notes)


def _is_loose(entry: TableEntry, origin: int) -> bool:
    """PacBio's search also reports signals on a G or a T, and beside a motif rather than in it."""
    return entry.type is Unusual.UNTYPED or not entry.letter(origin)


def _judged(entry: TableEntry, min_fraction: float) -> TableEntry:
    if entry.is_called is not None:
        return entry
    return entry._replace(is_called=entry.fraction is None or entry.fraction >= min_fraction)


def _origin(entries: list[TableEntry], maker: Maker, source: str) -> int:
    """Whether positions count from 0 or from 1. Only where the maker has used both do the letters decide."""
    if len(maker.origins) == 1 or not entries:
        return maker.origins[0]
    # A row with a type says most, and a weak row least, since its position can be anywhere.
    called = [entry for entry in entries if entry.is_called]
    witnesses = (
        [entry for entry in called if isinstance(entry.type, Modification)],
        [
            entry
            for entry in entries
            if isinstance(entry.type, Modification) and all(map(entry.letter, (0, 1)))
        ],
        called or entries,
    )
    for rows in witnesses:
        from_0, from_1 = (sum(entry.fits(origin) for entry in rows) for origin in (0, 1))
        if from_0 != from_1:
            return 0 if from_0 > from_1 else 1
    if maker.usual_origin is None and any(entry.fits(0) and entry.fits(1) for entry in called):
        raise InputError(
            "the motifs' letters do not show whether their positions count from 0 or from 1. Keep the "
            "table's 6mA rows, or count from 1 and name the column `position`.",
            source,
        )
    return 1


def _table_motif(entry: TableEntry, origin: int, source: str) -> TableMotif:
    typed = entry.type if isinstance(entry.type, Modification) else TYPE_OF_BASE[entry.letter(origin)]
    leading = len(entry.letters) - len(entry.letters.lstrip("N"))
    try:
        motif = Motif(entry.letters.strip("N"), entry.position - origin + 1 - leading, typed.name)
    except InputError as error:
        raise InputError(str(error), source, entry.line) from None
    return TableMotif(motif, entry.fraction, entry.bin, bool(entry.is_called), entry.level, entry.confidence)
