"""Finding many IUPAC motifs at once, 64 bases at a time.

The sequence becomes one row of bits for each IUPAC letter, with a 1 wherever the base is one that the letter
allows. A motif's sites are then the AND of its letters' rows, each shifted by the letter's distance from the
modified base. For GWC with its C modified:

    sequence          G A C G T C G G C
    G, moved 2 on     0 0 1 0 0 1 0 0 1
    W, moved 1 on     0 0 1 0 0 1 0 0 0
    C                 0 0 1 0 0 1 0 0 1
    sites             0 0 1 0 0 1 0 0 0

An unknown base has a 0 in every row, so it matches no letter, not even N. The minus strand needs no second
pass: its sites are those of the motif's reverse complement.
"""

from typing import Any

import numpy as np
from numba.core import cgutils
from numpy.typing import NDArray

from scan4mc.core.alphabet import Codes, T
from scan4mc.core.jit import inline, intrinsic, kernel
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import IUPAC
from scan4mc.genome.sites import Positions

_WORD = 64
_LETTERS = len(IUPAC)
_MODIFICATIONS = len(MODIFICATIONS)
_ONE = np.uint64(1)
_ALL_BITS = np.uint64(2**_WORD - 1)
# A base can be both 4mC and 5mC.
_MOST_ROWS_PER_BASE = 2

PATTERN = np.dtype(
    [(name, np.int64) for name in ("first_letter", "end_letter", "modification", "entry", "minus")]
)
"""A motif on one strand. Its letters are a slice of an array of LETTER."""
LETTER = np.dtype([("bases", np.int64), ("distance", np.int64)])


@intrinsic
def _lowest_bit(typing_context: Any, word: Any) -> Any:
    """The place of the lowest 1 in a word that has one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return word(word), generate


@inline
def _letter_rows(codes: Codes) -> NDArray[np.uint64]:
    """The rows have an empty word before the sequence and after it, into which a motif may reach."""
    words = len(codes) // _WORD + 4
    rows = np.zeros((_LETTERS, words), np.uint64)
    for word in range(1, words - 2):
        stretch = codes[(word - 1) * _WORD : word * _WORD]
        low = high = known = np.uint64(0)
        for bit in range(len(stretch)):
            low |= np.uint64(stretch[bit] & 1) << np.uint64(bit)
            high |= np.uint64((stretch[bit] >> 1) & 1) << np.uint64(bit)
            known |= np.uint64(stretch[bit] <= T) << np.uint64(bit)
        rows[1, word], rows[2, word] = known & ~high & ~low, known & ~high & low
        rows[4, word], rows[8, word] = known & high & ~low, known & high & low
        for bases in range(3, _LETTERS):
            lowest = bases & -bases
            rows[bases, word] = rows[lowest, word] | rows[bases ^ lowest, word]
    return rows


@inline
def _bits_from(rows: NDArray[np.uint64], bases: int, position: int) -> np.uint64:
    word, shift = position // _WORD + 1, np.uint64(position % _WORD)
    # The next word moves in two steps, since a shift by 64 is undefined.
    return (rows[bases, word] >> shift) | (rows[bases, word + 1] << _ONE << (np.uint64(_WORD - 1) - shift))


@kernel
def find_patterns(
    codes: Codes,
    offsets: Positions,
    lengths: Positions,
    patterns: NDArray[np.void],
    letters: NDArray[np.void],
    sites_of_entry: NDArray[np.int64],
) -> tuple[Positions, NDArray[np.int32]]:
    """The sites inside the given stretches of `codes`, in order, and the entry that names each.

    Where patterns of one modification share a site, the first names it. `sites_of_entry` counts it for all.
    """
    rows = _letter_rows(codes)
    sites = np.empty(_MOST_ROWS_PER_BASE * len(codes), np.int64)
    entries = np.empty(len(sites), np.int32)
    named = np.zeros(_MODIFICATIONS, np.uint64)
    namer = np.empty((_MODIFICATIONS, _WORD), np.int32)
    count = 0
    for stretch in range(len(offsets)):
        end = offsets[stretch] + lengths[stretch]
        for first in range(offsets[stretch], end, _WORD):
            inside = _ALL_BITS >> np.uint64(max(first + _WORD - end, 0))
            found = np.uint64(0)
            for pattern in patterns:
                matches = inside
                for letter in letters[pattern.first_letter : pattern.end_letter]:
                    matches &= _bits_from(rows, letter.bases, first + letter.distance)
                    if not matches:
                        break
                found |= matches
                while matches:
                    bit = _lowest_bit(matches)
                    matches &= matches - _ONE
                    sites_of_entry[pattern.entry] += 1
                    if not named[pattern.modification] >> bit & _ONE:
                        named[pattern.modification] |= _ONE << bit
                        namer[pattern.modification, bit] = pattern.entry
            while found:
                bit = _lowest_bit(found)
                found &= found - _ONE
                for modification in range(_MODIFICATIONS):
                    if named[modification] >> bit & _ONE:
                        named[modification] ^= _ONE << bit
                        sites[count], entries[count] = first + np.int64(bit), namer[modification, bit]
                        count += 1
    return sites[:count], entries[:count]
