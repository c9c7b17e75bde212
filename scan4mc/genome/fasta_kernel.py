"""One pass over a FASTA file's bytes: checks them, lists the records and finds their layout."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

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

_LINE_START, _SEQUENCE, _BEFORE_NAME, _NAME, _DESCRIPTION, _COMMENT = range(6)


class Problem(IntEnum):
    NONE = 0
    NO_HEADER = 1
    BAD_BYTE = 2
    DIGIT_AMONG_BASES = 3
    LONG_HEADER = 4


def _integers(names: str) -> np.dtype[Any]:
    return np.dtype([(name, np.int64) for name in names.split()])


# A record is regular if its runs of bases are `width` long, bar the last, with `gap` line-end bytes between.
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
    one = np.uint64(1)
    while index < size:
        byte = block[index]
        kind = _CLASS_OF_BYTE[byte]
        if kind == _BASE and state.mode <= _SEQUENCE:
            if state.records == 0:
                return Problem.NO_HEADER
            if state.previous == _DIGIT:
                return Problem.DIGIT_AMONG_BASES
            start = index
            while index < size and _CLASS_OF_BYTE[block[index]] == _BASE:
                index += one
            count = np.int64(index - start).item()
            _add_run(state, records[state.records - 1], state.offset + np.int64(start), count)
            if len(bases):
                source, target = block[start:index], bases[state.bases : state.bases + count]
                for base in range(count):
                    target[base] = source[base]
                state.bases += count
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
