"""The loops over bytes behind `columns`. A cell is a start and an end in the text of a block of lines."""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel

_TAB, _NEWLINE, _SPACE, _QUOTE, _POINT, _ZERO, _NINE = b'\t\n ".09'
_MAX_DIGITS = 15


@kernel
def find_cells(
    text: NDArray[np.uint8],
    separator: int,
    spaces_from: int,
    cells: NDArray[np.int32],
    line_starts: NDArray[np.int64],
    widths: NDArray[np.int64],
) -> None:
    """Store where each cell starts and ends, without its padding and quotes. `text` ends with a newline."""
    # Unsigned indices spare numba's check for negative ones.
    at, one = np.uint64(0), np.uint64(1)
    for line in range(len(widths)):
        while text[at] == _SPACE or text[at] == _TAB:
            at += one
        column = 0
        while text[at] != _NEWLINE:
            while text[at] == _SPACE or text[at] == _QUOTE:
                at += one
            start = at
            other_separator = _SPACE if column >= spaces_from else separator
            while text[at] != separator and text[at] != _NEWLINE and text[at] != other_separator:
                at += one
            end = at
            while end > start and (text[end - one] == _SPACE or text[end - one] == _QUOTE):
                end -= one
            if column < len(cells):
                cells[column, line, 0], cells[column, line, 1] = start, end
            column += 1
            if end > start:
                widths[line] = column
            while text[at] == _SPACE:
                at += one
            if text[at] == separator:
                at += one
        at += one
        line_starts[line + 1] = at


@kernel
def read_plain_numbers(
    text: NDArray[np.uint8],
    cells: NDArray[np.int32],
    rows: NDArray[np.int64],
    decimals: bool,
    numbers: NDArray[np.float64],
) -> None:
    """Read digits, with one point among them if `decimals`. Anything else gives NaN."""
    for row in range(len(rows)):
        whole = digits = 0
        divisor, is_plain = 0.0, True
        for at in range(np.uint64(cells[rows[row], 0]), np.uint64(cells[rows[row], 1])):
            if _ZERO <= text[at] <= _NINE:
                whole = 10 * whole + (text[at] - _ZERO)
                digits += 1
                divisor *= 10
            elif text[at] == _POINT and decimals and divisor == 0:
                divisor = 1.0
            else:
                is_plain = False
        # Up to 15 digits are exact as a float, so the one division rounds as `float` does.
        numbers[row] = whole / max(divisor, 1.0) if is_plain and 0 < digits <= _MAX_DIGITS else np.nan


@kernel
def copy_column(
    text: NDArray[np.uint8],
    cells: NDArray[np.int32],
    rows: NDArray[np.int64],
    offsets: NDArray[np.int32],
    letters: NDArray[np.uint8],
) -> None:
    """Fill the two buffers of an Arrow string array."""
    used = np.uint64(0)
    for row in range(len(rows)):
        for at in range(np.uint64(cells[rows[row], 0]), np.uint64(cells[rows[row], 1])):
            letters[used] = text[at]
            used += np.uint64(1)
        offsets[row + 1] = used
