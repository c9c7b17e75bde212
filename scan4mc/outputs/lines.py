"""Lines of text from columns of numbers, joined in a kernel so that many threads can do it at once.

A line is a list of parts. Each is a constant, a column of whole numbers, or a column of texts that are
looked up in a table. With the table `names` of "chr1" and "chr2", the parts

    [names.take([0, 1]), "\\t", np.array([40, 7]), "\\n"]

give "chr1\\t40\\nchr2\\t7\\n". Anything else, such as a fraction, first becomes a table of its own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import inline, kernel

Bytes = NDArray[np.uint8]
Buffer = Bytes | bytes
Offsets = NDArray[np.int64]
Words = NDArray[np.uint64]

_WORD = 8
_NO_TABLE = np.iinfo(np.int64).min
_MAX_DIGITS = 12

# Numbers are spelled four digits at a time, from a table of "0000" to "9999".
_GROUP_DIGITS = 4
_GROUP_SIZE = 10**_GROUP_DIGITS
_GROUP_TEXTS = (
    (np.arange(_GROUP_SIZE)[:, None] // [1000, 100, 10, 1] % 10 + ord("0"))
    .astype(np.uint8)
    .view(np.uint32)
    .ravel()
)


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
        offsets = np.fromiter(accumulate(map(len, encoded), initial=0), np.int64)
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


def format_lines(parts: Sequence[LinePart]) -> TextTable:
    """One text a row, for one row or more. The first part is not a constant."""
    columns: list[TextColumn | NDArray[np.integer]] = []
    endings: list[str] = []
    for part in parts:
        if isinstance(part, str):
            endings[-1] += part
        else:
            columns.append(part)
            endings.append("")
    rows = len(columns[0].indices if isinstance(columns[0], TextColumn) else columns[0])

    # All the tables become one, so that the kernel has one signature for every format. Its first texts
    # are the constants that follow the columns.
    constants = TextTable.of(endings)
    data, offsets = [constants.data], [constants.offsets]
    longest_line = len(constants.data)
    values, table_starts = np.empty((len(columns), rows), np.int64), np.full(len(columns), _NO_TABLE)
    for number, column in enumerate(columns):
        if isinstance(column, TextColumn):
            values[number] = column.indices
            table_starts[number] = sum(map(len, offsets)) - column.first
            offsets.append(column.table.offsets + sum(map(len, data)))
            data.append(column.table.data)
            longest_line += int((offsets[-1][1:] - offsets[-1][:-1]).max())
        else:
            values[number] = column
            # A negative number is read as a very large one.
            digits = len(str(values[number].view(np.uint64).max()))
            if digits > _MAX_DIGITS:
                raise ValueError(f"a number is negative or has more than {_MAX_DIGITS} digits")
            longest_line += digits

    texts = _words(np.concatenate([*data, np.zeros(_WORD, np.uint8)]))
    out, ends = np.empty(rows * longest_line + _WORD, np.uint8), np.empty(rows + 1, np.int64)
    _join(values, table_starts, texts, np.concatenate(offsets), _GROUP_TEXTS, _words(out), ends)
    return TextTable(out[: ends[-1]], ends)


def tab_separated(*fields: LinePart | list[LinePart]) -> list[LinePart]:
    """The parts of a line with these fields. A list is one field of several parts."""
    parts: list[LinePart] = []
    for field in fields:
        parts += [*field, "\t"] if isinstance(field, list) else [field, "\t"]
    return [*parts[:-1], "\n"]


def _words(data: Bytes) -> Words:
    """A view whose element i is the eight bytes from byte i on, so that one assignment copies them all."""
    return np.ndarray(len(data) - _WORD + 1, np.uint64, data, strides=(1,))


@kernel
def _join(
    values: NDArray[np.int64],
    table_starts: Offsets,
    texts: Words,
    offsets: Offsets,
    group_texts: NDArray[np.uint32],
    out: Words,
    ends: Offsets,
) -> None:
    """Whole words are stored. Whatever one holds past the end of its text is overwritten by the next."""
    # Unsigned indices spare numba's check for negative ones.
    at, group = np.uint64(0), np.uint64(_GROUP_SIZE)
    ends[0] = 0
    for row in range(values.shape[1]):
        for column in range(len(values)):
            if table_starts[column] == _NO_TABLE:
                # A number is up to four digits without their leading zeros, and up to two whole groups.
                number, rest, rest_digits = np.uint64(values[column, row]), np.uint64(0), 0
                for _ in range(_MAX_DIGITS // _GROUP_DIGITS - 1):
                    if number < group:
                        break
                    rest = rest << np.uint64(32) | np.uint64(group_texts[number % group])
                    rest_digits += _GROUP_DIGITS
                    number //= group
                zeros = int(number < 10) + int(number < 100) + int(number < 1000)
                out[at] = group_texts[number] >> (8 * zeros)
                at += np.uint64(_GROUP_DIGITS - zeros)
                out[at] = rest
                at += np.uint64(rest_digits)
            else:
                text = np.uint64(values[column, row] + table_starts[column])
                at = _copy(texts, np.uint64(offsets[text]), np.uint64(offsets[text + np.uint64(1)]), out, at)
            at = _copy(texts, np.uint64(offsets[column]), np.uint64(offsets[column + 1]), out, at)
        ends[row + 1] = at


@inline
def _copy(texts: Words, first: np.uint64, last: np.uint64, out: Words, at: np.uint64) -> np.uint64:
    """Return where the copy ends."""
    word = np.uint64(_WORD)
    out[at] = texts[first]
    while last - first > word:
        at += word
        first += word
        out[at] = texts[first]
    return at + last - first
