"""Bases as small integers, and the 41-base window."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.errors import InputError

FLANK = 20
WINDOW = 2 * FLANK + 1

BASES = "ACGT"
# The complement of a known base is T minus its code. Only A and C are modified, so a site whose code is
# at least G is on the minus strand.
A, C, G, T, UNKNOWN = range(5)

Codes = NDArray[np.uint8]
"""A sequence, with one code for each base."""
Windows = NDArray[np.uint8]
"""A C-contiguous array of shape (n, 41), with codes 0 to 3 only."""
Scores = NDArray[np.float32]

LOWER_CASE_BIT = 0x20
"""Setting it makes an ASCII letter lower case, so that a kernel needs one comparison for both cases."""

_CODE_OF_BYTE = bytes(BASES.index(chr(b).upper()) if b in b"ACGTacgt" else UNKNOWN for b in range(256))
LETTERS = np.frombuffer(b"ACGTN", np.uint8)
_COMPLEMENT = np.array([T, G, C, A, UNKNOWN], np.uint8)


def encode(sequence: str) -> Codes:
    """The codes of a sequence in either case. Any other letter is unknown."""
    return np.frombuffer(bytearray(sequence, "ascii", "replace").translate(_CODE_OF_BYTE), np.uint8)


def reverse_complement(codes: Codes) -> Codes:
    """The other strand of one sequence, or of each row of an array."""
    return _COMPLEMENT[codes[..., ::-1]]


def window_problem(window: str, centres: str = "C") -> str | None:
    """Why this text is not a window with one of these bases at its centre, or None if it is one."""
    if others := window.strip("ACGTacgt"):
        return f"holds {others[0]!r}; a window has only A, C, G and T"
    if len(window) != WINDOW:
        return f"has {len(window)} bases; a window has {WINDOW}"
    if window[FLANK].upper() not in centres:
        wanted = " or ".join(centres)
        return f"has {window[FLANK]} at its centre; base {FLANK + 1} of a window is the {wanted} to score"
    return None


def as_windows(windows: Iterable[str] | str | Windows, centres: str = "C") -> Windows:
    """Checked windows, from text or from an (n, 41) array of codes."""
    if isinstance(windows, np.ndarray) and windows.dtype.kind in "iu":
        if windows.ndim != 2 or windows.shape[1] != WINDOW or ((windows < A) | (windows > T)).any():
            raise InputError(f"an array of windows has shape (n, {WINDOW}) and codes 0 to 3 for A, C, G, T")
        if not np.isin(windows[:, FLANK], encode(centres)).all():
            wanted = " or ".join(f"{base} (code {BASES.index(base)})" for base in centres)
            raise InputError(f"base {FLANK + 1} of every window must be {wanted}")
        return np.ascontiguousarray(windows, np.uint8)
    texts = [windows] if isinstance(windows, str) else [str(window) for window in windows]
    for number, text in enumerate(texts, 1):
        if problem := window_problem(text, centres):
            raise InputError(f"window {number} {problem}")
    return encode("".join(texts)).reshape(-1, WINDOW)


def decode_windows(windows: Windows) -> list[str]:
    return np.ascontiguousarray(LETTERS[windows]).view(f"S{WINDOW}").ravel().astype(str).tolist()
