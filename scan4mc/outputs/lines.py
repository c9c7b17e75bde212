"""Lines of text from columns of numbers, joined in a kernel so that many threads can do it at once.

A line is a list of parts. Each is a constant, a column of whole numbers, or a column of texts that are
looked up in a table. With the table `names` of "chr1" and "chr2", the parts

    [names.take([0, 1]), "\\t", np.array([40, 7]), "\\n"]

give "chr1\\t40\\nchr2\\t7\\n". Anything else, such as a fraction, first becomes a table of its own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel

Bytes = NDArray[np.uint8]
Buffer = Bytes | bytes
Offsets = NDArray[np.int64]

_CONSTANT, _LOOKUP, _NUMBER = range(3)
_MAX_DIGITS = 19
_ZERO_DIGIT = ord("0")


def as_view(data: Buffer) -> memoryview:
    return memoryview(data) if isinstance(data, bytes) else data.data


@dataclass(frozen=True)
class TextTable:
    """Texts end to end. Text i is `data[offsets[i]:offsets[i + 1]]`."""

    data: Bytes
    offsets: Offsets

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        encoded = [text.encode() for text in texts]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets)

    @classmethod
    def of_rows(cls, rows: Bytes) -> Self:
        """Each row of a matrix of bytes is one text."""
        return cls(rows.ravel(), np.arange(len(rows) + 1) * rows.shape[1])

    def take(self, indices: NDArray[np.integer] | NDArray[np.bool_]) -> "TextColumn":
        """The table is cut to the span of these indices, since a genome can have millions of names."""
        first, last = int(indices.min()), int(indices.max())
        offsets = self.offsets[first : last + 2]
        return TextColumn(
            TextTable(self.data[offsets[0] : offsets[-1]], offsets - offsets[0]), indices, first
        )

    def in_order(self) -> "TextColumn":
        return TextColumn(self, np.arange(len(self.offsets) - 1))


class TextColumn(NamedTuple):
    table: TextTable
    indices: NDArray[np.integer] | NDArray[np.bool_]
    first: int = 0
    """The index that the table's first text has."""


LinePart = str | TextColumn | NDArray[np.integer]
"""Numbers may not be negative."""


def format_lines(parts: Sequence[LinePart]) -> TextTable:
    """One text a row, for one row or more."""
    columns = [part for part in parts if not isinstance(part, str)]
    rows = len(columns[0].indices if isinstance(columns[0], TextColumn) else columns[0])
    values = np.empty((len(columns), rows), np.int64)
    # All the tables become one, so that the kernel has one signature for every format.
    data: list[Bytes] = []
    offsets: list[Offsets] = []
    steps = []
    bytes_before = offsets_before = column = longest_line = 0
    for part in parts:
        if isinstance(part, np.ndarray):
            values[column] = part
            steps.append((_NUMBER, column, 0))
            column += 1
            longest_line += _MAX_DIGITS
            continue
        if isinstance(part, str):
            text = part.encode()
            data.append(np.frombuffer(text, np.uint8))
            steps.append((_CONSTANT, bytes_before, bytes_before + len(text)))
            longest_line += len(text)
        else:
            values[column] = part.indices
            data.append(part.table.data)
            offsets.append(part.table.offsets + bytes_before)
            steps.append((_LOOKUP, column, offsets_before - part.first))
            column += 1
            offsets_before += len(offsets[-1])
            longest_line += int(np.diff(offsets[-1]).max())
        bytes_before += len(data[-1])
    text_out, line_offsets = np.empty(rows * longest_line, np.uint8), np.empty(rows + 1, np.int64)
    _join(np.array(steps), values, np.concatenate(data), np.concatenate(offsets), text_out, line_offsets)
    return TextTable(text_out[: line_offsets[-1]], line_offsets)


def tab_separated(*fields: LinePart | list[LinePart]) -> list[LinePart]:
    """The parts of a line with these fields. A list is one field of several parts."""
    parts: list[LinePart] = []
    for field in fields:
        parts += [*field, "\t"] if isinstance(field, list) else [field, "\t"]
    return [*parts[:-1], "\n"]


@kernel
def _join(
    steps: NDArray[np.int64],
    values: NDArray[np.int64],
    data: Bytes,
    offsets: Offsets,
    out: Bytes,
    ends: Offsets,
) -> None:
    """A step is its kind and then a constant's bounds in `data`, or a column and its table's place."""
    # Unsigned indices spare numba's check for negative ones.
    one, ten = np.uint64(1), np.uint64(10)
    at = np.uint64(0)
    ends[0] = 0
    for row in range(values.shape[1]):
        for step in range(len(steps)):
            kind, first, second = steps[step, 0], np.uint64(steps[step, 1]), steps[step, 2]
            if kind == _NUMBER:
                number = np.uint64(values[first, row])
                at += one
                power = ten
                while number >= power:
                    at += one
                    power *= ten
                place = at - one
                while number >= ten:
                    out[place] = _ZERO_DIGIT + number % ten
                    number //= ten
                    place -= one
                out[place] = _ZERO_DIGIT + number
                continue
            last = np.uint64(second)
            if kind == _LOOKUP:
                text = np.uint64(values[first, row] + second)
                first, last = np.uint64(offsets[text]), np.uint64(offsets[text + one])
            while first < last:
                out[at] = data[first]
                at += one
                first += one
        ends[row + 1] = at
