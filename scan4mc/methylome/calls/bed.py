"""Stranded BED: each row is a call, unless its name or its fifth column says otherwise."""

import re
from collections.abc import Container, Iterator, Sequence

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.genome.bed import BedLayout, is_remark, split_fields
from scan4mc.methylome.calls.columns import NEVER, Integers, LineBlock, Numbers, cut_blocks, matches
from scan4mc.methylome.calls.rows import RowBatch, judge_levels, types_and_verdicts
from scan4mc.methylome.calls.settings import CallSettings
from scan4mc.methylome.calls.type_names import type_in_label

BED_COLUMNS = 6
NOTE_ON_FRACTIONS = "Column 5 was read as the share of reads that are modified."

_NAME, _SCORE, _STRAND = 3, 4, 5
_ROWS_TO_INSPECT = 200
_HIGH_PERCENTAGE = 50
# A tenth of the scores this low is not like QVs, which PacBio lists from 20 up, nor like a scan's calls.
_LOW_SCORE, _MANY_LOW_SCORES = 20, 0.1


def bed_blocks(
    texts: Iterator[str],
    source: str,
    layout: BedLayout,
    names: Container[str],
    columns: int,
    spaces_from: int,
) -> Iterator[tuple[LineBlock, Integers]]:
    """Each block that has rows, with their positions. Every row is one base, and is as wide as the first."""
    width = len(layout.first_row.fields)
    for block in cut_blocks(
        texts, source, columns, spaces_from=0 if layout.separator == " " else spaces_from
    ):
        block.drop_remarks(1, lambda line: is_remark(split_fields(line), names))
        if len(block):
            yield block, _checked_positions(block, width)


def _checked_positions(block: LineBlock, width: int) -> Integers:
    widths = block.widths
    block.refuse(
        widths != width,
        lambda row: f"has {widths[row]} columns, and the first row has {width}. Is the file cut short?",
    )
    start, end = block.positions(1, "start"), block.positions(2, "end")
    block.refuse(
        end != start + 1,
        lambda row: (
            f"a call in BED counts from 0 and has end = start + 1; this one has {start[row]} and {end[row]}"
        ),
    )
    return start


def read_bed_calls(
    texts: Iterator[str], source: str, layout: BedLayout, names: Container[str], settings: CallSettings
) -> Iterator[RowBatch]:
    has_fractions = None
    for block, position in bed_blocks(texts, source, layout, names, BED_COLUMNS, NEVER):
        labels, label = block.labels(_NAME)
        types, verdict = types_and_verdicts(map(type_in_label, labels), label)
        minus, _ = block.strands(_STRAND)
        is_blank = matches(block.texts(_SCORE), r"^(\.|NA|)$")
        level = block.figures(_SCORE, "score in column 5", may_lack=is_blank)
        if has_fractions is None:
            has_fractions = _are_fractions(level, source)
            _refuse_unread_columns(block, source)
        if has_fractions:
            level = block.figures(_SCORE, "fraction in column 5", 1)
            judge_levels(verdict, level, None, settings)
        else:
            block.refuse(
                (level > 0) & (level < 1), "column 5 is a fraction here, and a score in the rows above"
            )
        chroms, chrom = block.labels(0)
        yield RowBatch(
            block.lines, chroms, chrom, position, minus, types, verdict, level if has_fractions else None
        )


def _are_fractions(scores: Numbers, source: str) -> bool:
    """BED's own scores are whole numbers up to 1000. Scores that could be percentages are refused."""
    scores = scores[~np.isnan(scores)]
    if not len(scores) or scores.max() <= 1:
        return bool(scores.any())
    is_whole = not (scores % 1).any()
    has_low_scores = np.mean(scores < _LOW_SCORE) >= _MANY_LOW_SCORES
    if scores.max() <= 100 and (has_low_scores or (not is_whole and scores.min() < scores.max())):
        raise InputError(
            "column 5 may be a score or the percentage of reads that are modified. If it is a percentage, "
            "divide it by 100. If every row is a call, set it to 0.",
            source,
        )
    return False


def _refuse_unread_columns(block: LineBlock, source: str) -> None:
    """A row must not pass for a call of 4mC while a column past the sixth says that it is not."""
    rows = [
        split_fields(block.line_text(row)) for row in range(0, len(block), len(block) // _ROWS_TO_INSPECT + 1)
    ]
    has_types = any(type_in_label(fields[_NAME]) for fields in rows)
    for column, cells in enumerate(
        zip(*(fields[BED_COLUMNS:] for fields in rows), strict=False), BED_COLUMNS + 1
    ):
        if not has_types and any(map(type_in_label, set(cells))):
            advice = "may hold the type of modification. If it does, move it to column 4"
        elif _are_states_or_shares(cells):
            advice = (
                "may say how far each base is modified. Put that in column 5, from 0 to 1, or keep the calls"
            )
        else:
            continue
        raise InputError(f"column {column} is not understood, and {advice}. Then keep six columns.", source)


def _are_states_or_shares(cells: Sequence[str]) -> bool:
    if any(cell.startswith(("0.", "unmethylated", "unmodified", "not_measured")) for cell in cells):
        return True
    decimals = np.array([float(cell) for cell in cells if re.fullmatch(r"[0-9]+\.[0-9]+", cell)])
    return bool(len(decimals) and decimals.min() < _LOW_SCORE and _HIGH_PERCENTAGE <= decimals.max() <= 100)
