"""Words of a window as integers: the first step of nearly every encoding."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import BASES, WINDOW, Windows
from scan4mc.core.jit import kernel

WordCodes = NDArray[np.uint16]
"""For each window and start, the word's rank in alphabetical order."""


def all_words(length: int, letters: str = BASES) -> list[str]:
    return ["".join(word) for word in product(letters, repeat=length)]


def word_length(words: int) -> int:
    """The length at which there are this many words."""
    return words.bit_length() // 2


def starts(length: int) -> range:
    """The positions, from 1, at which a word of this length fits in a window."""
    return range(1, WINDOW - length + 2)


def word_codes(windows: Windows, offsets: Iterable[int]) -> WordCodes:
    """The word made of the bases at these rising offsets, at most 8, from every start where it fits."""
    return _word_codes(windows, np.fromiter(offsets, np.int64))


@kernel
def _word_codes(windows: Windows, offsets: NDArray[np.int64]) -> WordCodes:
    # The batch is read as one sequence, which vectorises; words that span two windows are then dropped.
    bases = windows.reshape(-1)
    running = np.zeros(max(len(bases) - offsets[-1], 0), np.uint16)
    for offset in offsets:
        shifted = bases[offset:]
        for index in range(len(running)):
            running[index] = (running[index] << 2) | shifted[index]
    codes = np.empty((len(windows), WINDOW - offsets[-1]), np.uint16)
    for row in range(len(codes)):
        own = running[row * WINDOW :]
        for start in range(codes.shape[1]):
            codes[row, start] = own[start]
    return codes
