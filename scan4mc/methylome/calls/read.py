"""One way to read a file of calls, whatever its format."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, display_name, open_text
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.genome.organisms import Organisms, group_records
from scan4mc.genome.regions import select_regions
from scan4mc.methylome.calls.bed import NOTE_ON_FRACTIONS
from scan4mc.methylome.calls.calls import ASSESSED, Calls, CallsReport, CallTrack, State
from scan4mc.methylome.calls.formats import BED, BEDMETHYL, GFF, MOTIF_TABLE, open_rows, read_head
from scan4mc.methylome.calls.joined_genome import JoinedGenome
from scan4mc.methylome.calls.motif_table import MotifTable, TableMotif, parse_motif_table
from scan4mc.methylome.calls.placement import Placement
from scan4mc.methylome.calls.rows import REASONS, TYPE_NUMBERS, USABLE, RowVerdict
from scan4mc.methylome.calls.settings import CallSettings
from scan4mc.methylome.calls.type_names import NOTE_ON_BASES, TYPE_OF_BASE

_TOLERATED_MISFITS = 0.05
# A pileup also has rows where the reads differ from the genome. Calls that are off by one miss three in four.
_TOLERATED_MISFITS_IN_A_PILEUP = 0.25
# No list of calls has most of a genome's cytosines, but a pileup that was cut to six columns does.
_MOST_CALLED_IN_A_BED, _FEWEST_ROWS_TO_TELL = 0.5, 200
_BACKGROUND = "genome background, less any base with a doubtful row"
_SEEN_BY_PACBIO = [modification.name for modification in TYPE_OF_BASE.values()]


class _Reading(NamedTuple):
    """What depends on the format."""

    tracks: dict[str, CallTrack]
    rows: dict[str, int]
    notes: list[str]
    negatives: str = _BACKGROUND
    unsequenced_bases: int = 0


def read_calls(
    genome: GenomeSource,
    calls: StrPath,
    *,
    regions: StrPath | None = None,
    settings: CallSettings | None = None,
    bins: StrPath | None = None,
    per_record: bool = False,
    circular: bool = False,
) -> Calls:
    """Check PacBio GFF, bedMethyl, MicrobeMod's sites, stranded BED or a motif table against its genome.

    `regions` is a BED file of what was sequenced. `bins` or `per_record` keeps several organisms apart.
    With `circular`, a motif may cross the ends of any record.
    `print(result.report)` says what became of each row.
    """
    source, settings = display_name(calls), settings or CallSettings()
    if [genome, calls, regions, bins].count(STDIO) > 1:
        raise InputError("only one of the genome, the calls, the regions and the bins can come from stdin")
    with open_genome(genome) as opened:
        joined = JoinedGenome.load(opened)
    joined.circular |= circular
    organisms = group_records(joined, bins, per_record)
    placement = Placement(joined, select_regions(joined, bed=regions))
    rows_of_organism = None
    with open_text(calls) as stream:
        head = read_head(stream, source)
        kind, batches = open_rows(head, stream, source, joined.record_of_name, settings)
        if kind == MOTIF_TABLE:
            table = parse_motif_table(chain(head, stream), source, settings.min_fraction)
            organisms, rows_of_organism = table.by_organism(joined, organisms)
            reading = _place_table(placement, table, organisms, rows_of_organism)
        else:
            for batch in batches:
                placement.add(batch)
            reading = _finish(placement, kind, source, regions is not None)
    report = CallsReport(
        source=source,
        format=kind,
        genome=joined.source,
        regions=None if regions is None else Path(regions).name,
        settings=settings,
        rows=reading.rows,
        negatives=reading.negatives,
        unsequenced_bases=reading.unsequenced_bases,
        notes=reading.notes,
        unusable=_unusable(placement.tally, reading.tracks),
    )
    return Calls(joined, reading.tracks, organisms, report, rows_of_organism)


def _finish(placement: Placement, kind: str, source: str, has_regions: bool) -> _Reading:
    """Refuse rows that cannot be used, and settle what a base without a row is."""
    tally, rows = placement.tally, _count_reasons(placement.tally)
    usable = tally[:, USABLE].sum(1)
    tolerated = _TOLERATED_MISFITS_IN_A_PILEUP if kind == BEDMETHYL else _TOLERATED_MISFITS
    # With regions, the rows of other records are merely outside them, as long as some row is inside.
    placement.misfits.refuse(source, tolerated, other_records_excused=has_regions and bool(usable.any()))
    if not usable.any():
        raise InputError(f"has no usable row: {_in_words(rows)}" if rows else "has no rows", source)

    measured = [name for name, count in zip(MODIFICATIONS, usable, strict=False) if count]
    if kind == GFF:
        measured = [name for name in MODIFICATIONS if name in measured or name in _SEEN_BY_PACBIO]
    # A file with no unmodified row lists calls alone, so the bases that it leaves out are its negatives.
    lists_negatives = bool(tally[:, RowVerdict.UNMODIFIED].any())
    unsequenced = 0 if has_regions or lists_negatives else placement.drop_unsequenced()
    tracks = placement.tracks(measured, State.UNLISTED if lists_negatives else State.UNMODIFIED)

    notes = []
    if kind == BED and placement.has_levels:
        notes.append(NOTE_ON_FRACTIONS)
    if kind == BED and not lists_negatives:
        _refuse_if_most_are_called(tracks, source)
    has_no_typed_call = not tally[:, RowVerdict.CALL].any()
    if placement.typed_by_base or (has_no_typed_call and tally[:, RowVerdict.UNTYPED].any()):
        notes.append(NOTE_ON_BASES)
    if tally[:, RowVerdict.UNTYPED].any():
        _settle_untyped(tracks, has_no_typed_call)
    negatives = "the bases measured as unmodified" if lists_negatives else _BACKGROUND
    return _Reading(tracks, rows, notes, negatives, unsequenced)


def _settle_untyped(tracks: dict[str, CallTrack], by_base: bool) -> None:
    """With no typed call to go by, the base gives the type. Otherwise a C may be 5mC too, if any call is."""
    for name, track in tracks.items():
        usual = tracks.get(TYPE_OF_BASE[MODIFICATIONS[name].base].name, track)
        untyped = usual.sites([State.UNTYPED])
        if by_base:
            track.states[untyped] = State.CALLED
        elif track is not usual:
            untyped = untyped[track.states[untyped] < State.UNTYPED]
            track.states[untyped], track.coverages[untyped] = State.UNTYPED, usual.coverages[untyped]


def _refuse_if_most_are_called(tracks: dict[str, CallTrack], source: str) -> None:
    for name, track in tracks.items():
        called, assessed = track.count([State.CALLED]), track.count(ASSESSED)
        if called > max(_MOST_CALLED_IN_A_BED * assessed, _FEWEST_ROWS_TO_TELL):
            raise InputError(
                f"lists {called / assessed:.0%} of the {MODIFICATIONS[name].base} bases, so its rows "
                "cannot all be calls. If it is a pileup, give at least its first 11 columns.",
                source,
            )


def _place_table(
    placement: Placement, table: MotifTable, organisms: Organisms, rows: dict[str | None, list[TableMotif]]
) -> _Reading:
    """Every site of a called motif is a call, and the sites of the other rows are not negatives."""
    for name, records in zip(organisms.names, organisms.records(), strict=True):
        for row in rows[name]:
            sites = placement.genome.motif_sites_on(row.motif, records)
            placement.mark(row.motif.modification, sites, State.CALLED if row.is_called else State.UNCERTAIN)
    placed = {row for its_rows in rows.values() for row in its_rows}
    reasons = Counter(_reason_of(row, row in placed) for row in table.motifs)
    named = {row.motif.modification for row in table.motifs}
    measured = [name for name in MODIFICATIONS if name in named or name in _SEEN_BY_PACBIO]
    return _Reading(placement.tracks(measured, State.UNMODIFIED), {**reasons, **table.skipped}, table.notes)


def _reason_of(row: TableMotif, is_placed: bool) -> str:
    if not is_placed:
        return "of a bin that the genome does not have"
    return f"used as {row.motif.modification}" if row.is_called else "weak, or under --min-fraction"


def _count_reasons(tally: np.ndarray) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for verdict in RowVerdict:
        for name, count in zip([*MODIFICATIONS, None], tally[:, verdict].tolist(), strict=False):
            counts[REASONS[verdict].format(modification=name)] += count
    return dict(+counts)


def _unusable(tally: np.ndarray, tracks: dict[str, CallTrack]) -> dict[str, str]:
    unusable = {}
    for place, (name, modification) in enumerate(MODIFICATIONS.items()):
        counts = tally[place].copy()
        # A row that names no one modification is counted under the usual one of its base, and may be any.
        usual = TYPE_NUMBERS[TYPE_OF_BASE[modification.base].name]
        counts[RowVerdict.MERGED_TYPES] = tally[usual, RowVerdict.MERGED_TYPES]
        counts[RowVerdict.OTHER_TYPE] = 0
        if name not in tracks and counts.any():
            unusable[name] = _in_words(_count_reasons(counts[None]))
    return unusable


def _in_words(rows: dict[str, int]) -> str:
    return "; ".join(f"{count:,} {reason}" for reason, count in rows.items())
