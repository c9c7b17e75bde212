"""Cutting a large text file into Arrow columns, a block of lines at a time.

Arrow's own CSV reader wants one separator and no remarks between the rows. Call files have both: older
modkit changes from tabs to spaces in the tenth column, and files joined by `cat` have headers anywhere. So a
kernel finds where each cell starts and ends, another reads plain numbers, and Arrow does the rest on whole
columns. No Python runs for a row unless it is a remark or an error, and every row keeps its line number.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scan4mc.core.errors import InputError
from scan4mc.methylome.calls.column_kernels import copy_column, find_cells, read_plain_numbers

MAX_LINE_LENGTH = 1 << 16
NEVER = 1 << 30

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]
Integers = NDArray[np.int64]

_BLOCK_CHARACTERS = 1 << 21
_NUMBER = r"^([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"


def too_long(source: str, line: int) -> InputError:
    return InputError(f"is longer than the limit of {MAX_LINE_LENGTH:,} characters", source, line)


def text_blocks(head: Sequence[str], stream: TextIO) -> Iterator[str]:
    """The lines that were read already and then the rest, in pieces that end with a line."""
    text = "".join(head) + stream.read(_BLOCK_CHARACTERS)
    while text:
        yield text + stream.readline(MAX_LINE_LENGTH)
        text = stream.read(_BLOCK_CHARACTERS)


class LineBlock:
    """The rows of a piece of text. Columns count from 0. From `spaces_from` on, a space ends one too."""

    def __init__(
        self, text: str, source: str, first_line: int, columns: int, separator: str, spaces_from: int
    ) -> None:
        self._bytes = text.encode() if text.endswith("\n") else text.encode() + b"\n"
        self._text = np.frombuffer(self._bytes, np.uint8)
        self._source, self._first_line = source, first_line
        lines = int(np.count_nonzero(self._text == ord("\n")))
        self.next_line = first_line + lines
        self._cells = np.zeros((columns, lines, 2), np.int32)
        self._line_starts, self._widths = np.zeros(lines + 1, np.int64), np.zeros(lines, np.int64)
        find_cells(self._text, ord(separator), spaces_from, self._cells, self._line_starts, self._widths)
        if (is_long := np.diff(self._line_starts) > MAX_LINE_LENGTH).any():
            raise too_long(source, first_line + int(is_long.argmax()))
        self._rows = np.flatnonzero(self._widths)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def lines(self) -> Integers:
        return self._first_line + self._rows

    @property
    def widths(self) -> Integers:
        """How many columns each row has, less empty ones at its end."""
        return self._widths[self._rows]

    def line_text(self, row: int) -> str:
        line = self._rows[row]
        return self._bytes[self._line_starts[line] : self._line_starts[line + 1]].decode()

    def drop_lines_before(self, line: int) -> None:
        self._rows = self._rows[self.lines >= line]

    def drop_remarks(self, number_column: int, is_remark: Callable[[str], bool]) -> None:
        """Only rows that start with #, or have no digit where a number belongs, are shown to `is_remark`."""
        first_digit = self._text[self._cells[number_column, :, 0]] - ord("0")
        is_odd = (first_digit > 9) | (self._widths <= number_column)
        is_odd |= self._text[self._cells[0, :, 0]] == ord("#")
        remarks = [row for row in np.flatnonzero(is_odd[self._rows]) if is_remark(self.line_text(int(row)))]
        self._rows = np.delete(self._rows, remarks)

    def refuse(self, is_bad: Flags, problem: str | Callable[[int], str]) -> None:
        """Raise the problem of the first bad row. A function words it from that row's index."""
        if is_bad.any():
            row = int(is_bad.argmax())
            raise InputError(
                problem if isinstance(problem, str) else problem(row), self._source, int(self.lines[row])
            )

    def texts(self, column: int) -> pa.StringArray:
        offsets = np.zeros(len(self) + 1, np.int32)
        letters = np.empty(len(self._text), np.uint8)
        copy_column(self._text, self._cells[column], self._rows, offsets, letters)
        return pa.StringArray.from_buffers(len(self), pa.py_buffer(offsets), pa.py_buffer(letters))

    def labels(self, column: int) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct texts of a column, and which of them each row has."""
        encoded = self.texts(column).dictionary_encode()
        return encoded.dictionary.to_pylist(), as_numpy(encoded.indices)

    def positions(self, column: int, what: str) -> Integers:
        numbers = self._plain_numbers(column, decimals=False)
        self.refuse(
            np.isnan(numbers),
            lambda row: f"the {what}, {_shown(self.texts(column), row)}, is not a position in plain digits",
        )
        return numbers.astype(np.int64)

    def figures(
        self, column: int, what: str, highest: float = 1e15, may_lack: Flags | None = None
    ) -> Numbers:
        """What `numbers` gives for a column, sooner."""
        numbers = self._plain_numbers(column, decimals=True)
        is_fine = numbers <= highest
        if (is_fine if may_lack is None else is_fine | may_lack).all():
            return numbers
        return self.numbers(self.texts(column), what, highest, may_lack)

    def _plain_numbers(self, column: int, decimals: bool) -> Numbers:
        numbers = np.empty(len(self))
        read_plain_numbers(self._text, self._cells[column], self._rows, decimals, numbers)
        return numbers

    def numbers(
        self, texts: pa.StringArray, what: str, highest: float = 1e15, may_lack: Flags | None = None
    ) -> Numbers:
        """Numbers from 0 to `highest`, one for each row. A row that `may_lack` one gets NaN instead."""
        is_number = pc.match_substring_regex(texts, _NUMBER)
        numbers = np.full(len(texts), np.nan)
        numbers[_flags(is_number)] = as_numpy(texts.filter(is_number).cast(pa.float64()))
        is_bad = ~(numbers <= highest)
        bounds = f"from 0 to {highest:g}" if highest <= 100 else "of 0 or more"
        self.refuse(
            is_bad if may_lack is None else is_bad & ~may_lack,
            lambda row: f"the {what}, {_shown(texts, row)}, is not a number {bounds}",
        )
        return np.where(is_bad, np.nan, numbers)

    def strands(self, column: int, may_lack: Flags | bool = False) -> tuple[Flags, Flags]:
        """Which rows are on the minus strand, and which have ".", as those that `may_lack` a strand can."""
        start, end = self._cells[column].T
        signs = np.where(end == start + 1, self._text[start], 0)[self._rows]
        plus, minus, lacking = (signs == sign for sign in b"+-.")
        self.refuse(
            ~(plus | minus | (lacking & may_lack)),
            lambda row: f"the strand is {_shown(self.texts(column), row)}; a call needs + or -",
        )
        return minus, lacking


def cut_blocks(
    texts: Iterator[str], source: str, columns: int, separator: str = "\t", spaces_from: int = NEVER
) -> Iterator[LineBlock]:
    """Only the first `columns` columns can be asked for."""
    line = 1
    for text in texts:
        block = LineBlock(text, source, line, columns, separator, spaces_from)
        line = block.next_line
        yield block


def as_numpy(numbers: pa.Array) -> NDArray[Any]:
    """Arrow's own `to_numpy` imports pandas, which takes longer than reading a small file."""
    return np.from_dlpack(numbers)


def matches(texts: pa.StringArray, pattern: str) -> Flags:
    return _flags(pc.match_substring_regex(texts, pattern))


def _flags(booleans: pa.BooleanArray) -> Flags:
    return as_numpy(booleans.cast(pa.uint8())).astype(bool)


def _shown(texts: pa.StringArray, row: int) -> str:
    return repr(texts[row].as_py()[:40])
