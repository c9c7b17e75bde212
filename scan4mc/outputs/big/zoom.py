"""Zoom levels: summaries of ever longer stretches, which a browser draws in place of millions of rows.

A level's reduction is the length of its stretches, and is eight times that of the level before. So each level
is made by merging the one before it, and the first by merging the rows themselves. With a reduction of 128,
rows at 3, 90 and 130 give one summary from 3 to 91 and one from 130 to 131.

The workers make and compress the fine levels, which hold nearly all the summaries. Where a chunk ends
inside a stretch, that stretch has two summaries, which the format allows. The coarse levels span chunks, so
the writer makes them at the end, from the finest of them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel
from scan4mc.outputs.big.blocks import BigBlocks, compress_blocks
from scan4mc.outputs.intervals import Intervals

SUMMARY = np.dtype(
    [
        ("chrom", "<u4"),
        ("start", "<u4"),
        ("end", "<u4"),
        ("bases", "<u4"),
        ("lowest", "<f4"),
        ("highest", "<f4"),
        ("total", "<f4"),
        ("squares", "<f4"),
    ]
)
Summaries = NDArray[np.void]

MAX_LEVELS = 8
FINE_LEVELS = 2
MAX_POSITION = (1 << 32) - 1

_FIRST_REDUCTION = 128
_FIRST_REDUCTION_IN_BINS = 16


class Totals(NamedTuple):
    """A summary of any number of records, in double precision."""

    bases: int
    lowest: float
    highest: float
    total: float
    squares: float

    def merged(self, other: "Totals") -> "Totals":
        if not self.bases:
            return other
        lowest, highest = min(self.lowest, other.lowest), max(self.highest, other.highest)
        return Totals(
            self.bases + other.bases, lowest, highest, self.total + other.total, self.squares + other.squares
        )


class Zoomed(NamedTuple):
    fine_levels: list[BigBlocks]
    coarse: Summaries
    """The summaries of the first level that is not fine."""
    totals: Totals


def reductions_for(bin_size: int | None) -> list[int]:
    """Those of bins are multiples of the bins' size, so that no bin is in two stretches."""
    first = _FIRST_REDUCTION if bin_size is None else _FIRST_REDUCTION_IN_BINS * int(bin_size)
    return [min(first * 8**level, MAX_POSITION) for level in range(MAX_LEVELS)]


def zoom(intervals: Intervals, reductions: list[int]) -> Zoomed:
    """The records of the intervals are already the numbers that the file gives them."""
    chrom, start, end, value = intervals
    room = np.empty(len(start), SUMMARY)
    value = value.astype(np.float32, copy=False)
    count, *sums = _summarise(chrom.astype(np.uint32, copy=False), start, end, value, reductions[0], room)
    summaries = room[:count]
    totals = Totals(int(summaries["bases"].sum()), float(value.min()), float(value.max()), *sums)
    fine_levels = []
    for reduction in reductions[1 : FINE_LEVELS + 1]:
        fine_levels.append(summary_blocks(summaries))
        summaries = merge(summaries, reduction)
    return Zoomed(fine_levels, summaries, totals)


def merge(summaries: Summaries, reduction: int) -> Summaries:
    room = np.empty(len(summaries), SUMMARY)
    return room[: _merge(summaries, reduction, room)]


def summary_blocks(summaries: Summaries) -> BigBlocks:
    places = summaries["chrom"], summaries["start"], summaries["end"]
    return compress_blocks(*places, lambda first, stop: summaries[first:stop].tobytes())


@kernel
def _summarise(
    chrom: NDArray[np.uint32],
    start: NDArray[np.int64],
    end: NDArray[np.int64],
    value: NDArray[np.float32],
    reduction: int,
    out: Any,
) -> tuple[int, float, float]:
    """Return the number of summaries, and the sums of all the values and of their squares."""
    count = row = 0
    all_total = all_squares = 0.0
    while row < len(start):
        first, limit = row, (start[row] // reduction + 1) * reduction
        bases, lowest, highest, total, squares = 0, value[row], value[row], 0.0, 0.0
        while row < len(start) and start[row] < limit and chrom[row] == chrom[first]:
            length = end[row] - start[row]
            bases += length
            lowest, highest = min(lowest, value[row]), max(highest, value[row])
            total += np.float64(value[row]) * length
            squares += np.float64(value[row]) * value[row] * length
            row += 1
        summary = out[count]
        summary.chrom, summary.start, summary.end = chrom[first], start[first], end[row - 1]
        summary.bases, summary.lowest, summary.highest = bases, lowest, highest
        summary.total, summary.squares = total, squares
        count += 1
        all_total += total
        all_squares += squares
    return count, all_total, all_squares


@kernel
def _merge(summaries: Any, reduction: int, out: Any) -> int:
    """Return the number of merged summaries."""
    out[0] = summaries[0]
    count = 1
    for row in range(1, len(summaries)):
        last, new = out[count - 1], summaries[row]
        if new.chrom == last.chrom and new.start // reduction == last.start // reduction:
            last.end = new.end
            last.bases += new.bases
            last.lowest, last.highest = min(last.lowest, new.lowest), max(last.highest, new.highest)
            last.total += new.total
            last.squares += new.squares
        else:
            out[count] = new
            count += 1
    return count
