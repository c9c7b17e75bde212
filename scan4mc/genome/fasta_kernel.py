"""One pass over a FASTA file's bytes, which checks them, lists the records and finds their layout.

It is a state machine, so the file can arrive in blocks that are cut anywhere. A record is regular if all of
its lines but the last have one width and one line end. pyfaidx can then find any base by arithmetic: with a
width of 60 and a line end of 1 byte, base 150 is 152 bytes after the first. Nearly all of a genome is such
lines of A, C, G, T and N, and those are checked many at a time.
"""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import LOWER_CASE_BIT
from scan4mc.core.jit import inline, kernel

NUCLEOTIDES = "ACGTNRYSWKMBDHVX"
MAX_HEADER_BYTES = 100_000

_BASE, _BLANK, _CR, _LF, _DIGIT, _HEADER_MARK, _COMMENT_MARK, _BOM, _OTHER = range(9)
_CLASS_OF_BYTE = np.full(256, _OTHER, np.uint8)
for _class, _members in enumerate(
    [
        (NUCLEOTIDES + NUCLEOTIDES.lower()).encode(),
        b" \t\v\f",
        b"\r",
        b"\n",
        b"0123456789",
        b">",
        b";",
        b"\xef\xbb\xbf",
    ]
):
    _CLASS_OF_BYTE[list(_members)] = _class

_A, _C, _G, _T, _N, _NEWLINE, _CARRIAGE_RETURN = b"acgtn\n\r"
_LINES_AT_ONCE = 256

_LINE_START, _SEQUENCE, _BEFORE_NAME, _NAME, _DESCRIPTION, _COMMENT = range(6)


class Problem(IntEnum):
    NONE = 0
    NO_HEADER = 1
    BAD_BYTE = 2
    DIGIT_AMONG_BASES = 3
    LONG_HEADER = 4


def _integers(names: str) -> np.dtype[Any]:
    return np.dtype([(name, np.int64) for name in names.split()])


# A run is bases with nothing between them, and a gap is the bytes between two runs.
RECORD = _integers("line name_end offset length width gap")
STATE = _integers(
    "offset lines mode previous records name_bytes header_bytes run gap gap_has_text irregular bases bad_byte"
)


@inline
def _add_run(state: Any, record: Any, offset: int, count: int) -> None:
    if record.length == 0:
        record.offset = offset
        state.run = 0
    elif state.gap:
        if record.width == 0:
            record.width, record.gap = state.run, state.gap
        if state.run != record.width or state.gap != record.gap or state.gap_has_text:
            state.irregular = 1
        state.run = 0
    state.gap = state.gap_has_text = 0
    state.run += count
    record.length += count
    if 0 < record.width < state.run:
        state.irregular = 1


@inline
def _plain_lines(text: NDArray[np.uint8], width: int) -> tuple[int, bool]:
    """How many lines of this width the text starts with, and whether they hold only A, C, G, T and N."""
    most, lines = min(len(text) // (width + 1), _LINES_AT_ONCE), 0
    while lines < most and text[lines * (width + 1) + width] == _NEWLINE:
        lines += 1
    plain = np.uint32(0)
    for index in range(lines * (width + 1)):
        letter = np.uint8(text[index] | LOWER_CASE_BIT)
        is_plain = (letter == _A) | (letter == _C) | (letter == _G) | (letter == _T) | (letter == _N)
        plain = np.uint32(plain + is_plain)
    return lines, plain == lines * width


@inline
def _keep_bases(state: Any, source: NDArray[np.uint8], bases: NDArray[np.uint8]) -> None:
    target = bases[state.bases : state.bases + len(source)]
    for index in range(len(source)):
        target[index] = source[index]
    state.bases += len(source)


@kernel
def read_block(
    block: NDArray[np.uint8],
    states: NDArray[Any],
    records: NDArray[Any],
    names: NDArray[np.uint8],
    bases: NDArray[np.uint8],
) -> Problem:
    """Go on from `states[0]`. The block's bases are copied to `bases` unless that is empty.

    `records` (zeroed) and `names` have room for one more element per byte of the block.
    """
    state = states[0]
    state.bases = 0
    index, size = np.uint64(0), np.uint64(len(block))
    one, checked_until = np.uint64(1), np.uint64(0)
    while index < size:
        byte = block[index]
        kind = _CLASS_OF_BYTE[byte]
        if kind == _BASE and state.mode <= _SEQUENCE:
            if state.records == 0:
                return Problem.NO_HEADER
            if state.previous == _DIGIT:
                return Problem.DIGIT_AMONG_BASES
            record = records[state.records - 1]
            follows_full_line = state.previous == _LF and state.gap == record.gap == 1
            if follows_full_line and state.run == record.width and index >= checked_until:
                lines, are_plain = _plain_lines(block[index:], record.width)
                checked_until = index + np.uint64(lines * (record.width + 1))
                if lines and are_plain:
                    for line in range(lines if len(bases) else 0):
                        first = np.int64(index) + line * (record.width + 1)
                        _keep_bases(state, block[first : first + record.width], bases)
                    record.length += lines * record.width
                    state.lines += lines
                    index = checked_until
                    continue
            start = index
            while index < size and _CLASS_OF_BYTE[block[index]] == _BASE:
                index += one
            count = np.int64(index - start).item()
            _add_run(state, record, state.offset + np.int64(start), count)
            if len(bases):
                _keep_bases(state, block[start:index], bases)
            state.mode, state.previous = _SEQUENCE, _BASE
            continue

        state.gap += 1
        if kind in (_CR, _LF):
            state.lines += kind == _CR or state.previous != _CR
            state.mode = _LINE_START
        elif state.mode == _COMMENT:
            pass
        elif state.mode >= _BEFORE_NAME:
            state.header_bytes += 1
            if state.header_bytes > MAX_HEADER_BYTES:
                return Problem.LONG_HEADER
            if kind == _BLANK:
                state.mode = _BEFORE_NAME if state.mode == _BEFORE_NAME else _DESCRIPTION
            elif state.mode != _DESCRIPTION:
                state.mode = _NAME
                names[state.name_bytes] = byte
                state.name_bytes += 1
                records[state.records - 1].name_end = state.name_bytes
        else:
            state.gap_has_text = 1
            if kind == _BLANK or (kind == _BOM and state.mode == _LINE_START):
                pass
            elif kind == _COMMENT_MARK and state.mode == _LINE_START:
                state.mode = _COMMENT
            elif kind == _HEADER_MARK and state.mode == _LINE_START:
                records[state.records].line = state.lines + 1
                records[state.records].name_end = state.name_bytes
                state.records += 1
                state.mode, state.header_bytes = _BEFORE_NAME, 0
            elif state.records == 0:
                return Problem.NO_HEADER
            elif kind != _DIGIT:
                state.bad_byte = byte
                return Problem.BAD_BYTE
            elif state.previous == _BASE:
                return Problem.DIGIT_AMONG_BASES
            else:
                # A number apart from the bases is a position, as GenBank and EMBL print them.
                state.mode = _SEQUENCE
        state.previous = kind
        index += one
    state.offset += len(block)
    return Problem.NONE


@kernel
def drop_line_ends(text: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The bases of a regular record's lines. Unlike `str.replace`, this does not hold the GIL."""
    bases = np.empty(len(text), np.uint8)
    count = np.uint64(0)
    for byte in text:
        bases[count] = byte
        count += np.uint64(byte > _CARRIAGE_RETURN)
    return bases[:count]
