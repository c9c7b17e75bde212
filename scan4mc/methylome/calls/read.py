"""One way to read a calls file, whatever its format."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, display_name, open_text
from scan4mc.genome.genome import Genome
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.genome.regions import select_regions
from scan4mc.methylome.calls import bed, table_rows
from scan4mc.methylome.calls.calls import Calls, CallsReport
from scan4mc.methylome.calls.gff import parse_gff
from scan4mc.methylome.calls.placement import Placement
from scan4mc.methylome.calls.rows import REASONS, Lines, Verdict
from scan4mc.methylome.calls.settings import CallSettings

GFF, BEDMETHYL, BED, MOTIF_TABLE = "PacBio GFF", "bedMethyl", "BED", "motif table"
MAX_LINE_LENGTH = 1 << 16

_ROWS_PER_BATCH = 1 << 14
_LINES_TO_RECOGNISE = 1000
# A pileup also has rows where the reads differ from the genome. Calls that are off by one miss three in four.
_TOLERATED_MISFITS = {GFF: 0.05, BED: 0.05, BEDMETHYL: 0.25, MOTIF_TABLE: 0}


def read_calls(
    genome: GenomeSource,
    calls: StrPath,
    *,
    regions: StrPath | None = None,
    settings: CallSettings | None = None,
) -> Calls:
    """Check PacBio GFF, bedMethyl, stranded BED or a motif table against its genome.

    `regions` is a BED file of what was sequenced. `print(result.report)` says what became of each row.
    """
    source, settings = display_name(calls), settings or CallSettings()
    if [genome, calls, regions].count(STDIO) > 1:
        raise InputError("only one of the genome, the calls and the regions can come from stdin")
    with open_genome(genome) as opened:
        placement = Placement(opened, select_regions(opened, bed=regions))
    with open_text(calls) as stream:
        kind = _place(_numbered_lines(stream, source), source, opened, placement, settings)
    placement.refuse_misfits(source, _TOLERATED_MISFITS[kind], regions is not None)

    tally = placement.tally
    unsequenced = 0
    # A pileup that was cut down to its calls, or to some motifs, says nothing of the other cytosines.
    if 2 * tally[Verdict.UNMODIFIED] >= max(tally[Verdict.CALL], 1):
        negatives = "the cytosines measured as unmodified"
    else:
        negatives = "genome background, less any cytosine with a doubtful row"
        if regions is None and kind != MOTIF_TABLE:
            unsequenced = placement.drop_unsequenced()
        placement.take_unlisted_as_unmodified()
    rows = {REASONS[verdict]: int(tally[verdict]) for verdict in Verdict if tally[verdict]}
    report = CallsReport(
        source=source,
        format=kind,
        genome=opened.source,
        regions=None if regions is None else Path(regions).name,
        settings=settings,
        rows={REASONS[Verdict.CALL]: 0, **rows},
        negatives=negatives,
        unsequenced_bases=unsequenced,
    )
    return Calls(placement.codes, placement.states, report)


def _numbered_lines(stream: TextIO, source: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_LENGTH), ""), 1):
        if len(line) == MAX_LINE_LENGTH:
            raise InputError(f"is longer than the limit of {MAX_LINE_LENGTH:,} characters", source, number)
        yield number, line


def _place(lines: Lines, source: str, genome: Genome, placement: Placement, settings: CallSettings) -> str:
    """Give every row to the placement, and return the format's name."""
    head = list(islice(lines, _LINES_TO_RECOGNISE))
    kind = _recognise(head, source)
    lines = chain(head, lines)
    if kind == MOTIF_TABLE:
        text = [line for _, line in islice(lines, table_rows.MAX_LINES + 1)]
        if len(text) > table_rows.MAX_LINES:
            raise InputError(f"a motif table has at most {table_rows.MAX_LINES:,} lines", source)
        for verdict, motif in table_rows.parse_motif_table(text, source, settings):
            placement.add_motif(verdict, motif)
        return kind
    if kind == GFF:
        rows = parse_gff(lines, source, settings, genome.record_of_name)
    else:
        rows = bed.parse_bed(lines, source) if kind == BED else bed.parse_bedmethyl(lines, source, settings)
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        placement.add_rows(batch)
    return kind


def _recognise(head: list[tuple[int, str]], source: str) -> str:
    """By content, since bedMethyl is often named .bed and anything may be named .txt."""
    if any("\0" in line for _, line in head):
        raise InputError(
            "not UTF-8 text. Give the calls as the tool wrote them, or save them as UTF-8.", source
        )
    if any(table_rows.is_motif_header(line) for _, line in head[:20] if not line.startswith("##")):
        return MOTIF_TABLE
    for number, line in head:
        fields = bed.split_fields(line)
        if line.startswith("##gff-version"):
            return GFF
        if bed.is_preamble(fields):
            continue
        if len(fields) > 2 and fields[1].isdecimal() and fields[2].isdecimal():
            if len(fields) < bed.BED_COLUMNS:
                raise InputError("calls in BED need 6 columns, the last of them the strand", source, number)
            # BED12 has these columns too, for blocks.
            is_pileup = len(fields) >= bed.BEDMETHYL_COLUMNS and len(fields) != 12 and fields[6] == fields[1]
            return BEDMETHYL if is_pileup else BED
        if len(fields) > 4 and fields[3].isdecimal() and fields[4].isdecimal():
            return GFF
        hint = " This looks like FASTA: the genome comes first, and the calls after --calls." * (
            line[0] == ">"
        )
        raise InputError(
            "not a row of PacBio GFF, bedMethyl or BED, which are separated by tabs, nor the header of a "
            f"table with motif and position columns: {line.strip()[:60]!r}.{hint}",
            source,
            number,
        )
    raise InputError("has no rows", source)
