"""Files that give each base's coverage and share of modified reads: bedMethyl, and MicrobeMod's sites."""

from collections.abc import Container, Iterator, Sequence

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.core.motifs import is_iupac, reverse_complement_letters
from scan4mc.core.tables import Header, find_header, read_rows
from scan4mc.genome.bed import BedLayout
from scan4mc.methylome.calls.bed import bed_blocks
from scan4mc.methylome.calls.columns import Flags, Integers, LineBlock, Numbers, cut_blocks
from scan4mc.methylome.calls.rows import NO_TYPE, RowBatch, RowVerdict, judge_levels, types_and_verdicts
from scan4mc.methylome.calls.settings import CallSettings
from scan4mc.methylome.calls.type_names import meaning_of_type

CODE, COVERAGE, PERCENT = 3, 9, 10

_STRAND, _MODIFIED_READS, _READS_WITH_OTHER_BASE = 5, 11, 16
# Where this many times more reads have another base, the few that were counted are read errors.
_DWARFED = 4
_SITE_TITLES = {
    title: (title,)
    for title in ("Contig", "Position", "Modification", "Strand", "Total_coverage", "Percent_modified")
}


def read_bedmethyl(
    texts: Iterator[str], source: str, layout: BedLayout, names: Container[str], settings: CallSettings
) -> Iterator[RowBatch]:
    columns = _READS_WITH_OTHER_BASE + 1
    for block, position in bed_blocks(texts, source, layout, names, columns, spaces_from=COVERAGE):
        labels, label = block.labels(CODE)
        _refuse_strand_patterns(block, labels, label)
        types, verdict = types_and_verdicts(
            (meaning_of_type(text.partition(",")[0]) for text in labels), label
        )
        # A pileup always names what it counted, so an empty code is not a modification of unknown type.
        verdict[verdict == RowVerdict.UNTYPED] = RowVerdict.UNKNOWN_TYPE
        coverage = block.figures(COVERAGE, "coverage in column 10")
        percent = block.figures(PERCENT, "percentage in column 11", 100, may_lack=coverage == 0)
        if len(layout.first_row.fields) > _MODIFIED_READS and not (percent > 1).any():
            _refuse_fractions(block, percent, coverage)
        # Without rounding, 7.0 / 100 would not be 0.07.
        level = np.round(percent / 100, 9)
        judge_levels(verdict, level, coverage, settings)
        if len(layout.first_row.fields) >= columns:
            differing = block.figures(_READS_WITH_OTHER_BASE, "N_diff in column 17")
            verdict[(types != NO_TYPE) & (differing > _DWARFED * coverage)] = RowVerdict.READ_ERRORS
        minus, combined = block.strands(_STRAND, may_lack=True)
        partner = _partner_distances(block, labels, label, combined & (types != NO_TYPE), settings)
        chroms, chrom = block.labels(0)
        yield RowBatch(
            block.lines, chroms, chrom, position, minus, types, verdict, level, coverage, partner=partner
        )


def _refuse_fractions(block: LineBlock, percent: Numbers, coverage: Numbers) -> None:
    """Fractions that were read as percentages would make every base unmodified."""
    modified = block.figures(_MODIFIED_READS, "N_mod in column 12", may_lack=np.ones(len(block), bool))
    block.refuse(
        (modified > 0) & (modified == np.rint(percent * coverage)),
        "column 11 is the fraction of reads modified, and bedMethyl has a percentage. Multiply it by 100.",
    )


def _refuse_strand_patterns(block: LineBlock, labels: list[str], label: np.ndarray) -> None:
    """`pileup-hemi` writes what is on each strand and then the base, where a pileup has a motif's offset."""
    is_pattern = np.array([text.count(",") == 2 and text[-1].isalpha() for text in labels])
    block.refuse(
        is_pattern[label],
        lambda row: (
            f"the code {labels[label[row]][:40]} is a pattern of both strands, from `modkit "
            "pileup-hemi`, and does not say how often a base is modified. Give the output of `modkit pileup`."
        ),
    )


def _partner_distances(
    block: LineBlock, labels: list[str], label: np.ndarray, combined: Flags, settings: CallSettings
) -> Integers | None:
    if not combined.any():
        return None
    distances = np.zeros(len(labels), np.int64)
    for each in np.unique(label[combined]):
        try:
            distances[each] = _partner_distance(labels[each].partition(",")[2] or settings.combined_motif)
        except InputError as error:
            block.refuse(combined & (label == each), str(error))
    return np.where(combined, distances[label], 0)


def _partner_distance(motif_and_offset: str | None) -> int:
    if not motif_and_offset:
        raise InputError(
            "strand '.' means that the two strands of a motif were combined, and the row does not name the "
            "motif. Give it as modkit had it, with its 0-based offset: --combined-motif CCGG,0"
        )
    letters, _, offset = (part.strip() for part in motif_and_offset.upper().partition(","))
    if not is_iupac(letters) or offset not in map(str, range(len(letters))):
        raise InputError(f"{motif_and_offset[:60]!r} is not a motif with a 0-based offset, such as CCGG,0")
    if letters != reverse_complement_letters(letters):
        raise InputError(f"the strands of {letters[:60]} cannot be combined: it is not a palindrome")
    return len(letters) - 1 - 2 * int(offset)


def find_microbemod_header(head: Sequence[str], source: str) -> Header | None:
    if not any("percent" in line.lower() and "contig" in line.lower() for line in head):
        return None
    return find_header(read_rows(head, source), _SITE_TITLES, _SITE_TITLES, source)


def read_microbemod_sites(
    texts: Iterator[str], source: str, header: Header, separator: str, settings: CallSettings
) -> Iterator[RowBatch]:
    """Positions count from 0, and Percent_modified is a fraction."""
    place = header.columns
    for block in cut_blocks(texts, source, max(place.values()) + 1, separator):
        block.drop_lines_before(header.line + 1)
        block.drop_remarks(
            place["Position"], lambda line: line[0] == "#" or header.titles[place["Position"]] in line
        )
        if not len(block):
            continue
        position = block.positions(place["Position"], "Position")
        labels, label = block.labels(place["Modification"])
        types, verdict = types_and_verdicts(map(meaning_of_type, labels), label)
        verdict[verdict == RowVerdict.UNTYPED] = RowVerdict.UNKNOWN_TYPE
        coverage = block.figures(place["Total_coverage"], "Total_coverage")
        level = block.figures(place["Percent_modified"], "fraction in Percent_modified", 1, coverage == 0)
        judge_levels(verdict, level, coverage, settings)
        minus, _ = block.strands(place["Strand"])
        contigs, contig = block.labels(place["Contig"])
        yield RowBatch(block.lines, contigs, contig, position, minus, types, verdict, level, coverage)
