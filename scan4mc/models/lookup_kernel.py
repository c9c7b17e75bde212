"""The arithmetic of the lookup network, which `lookup.py` defines.

A site's first layer is a sum of table rows, each chosen by the k-mer at one offset of its window. A row of 32
int16 is one vector, so that layer costs one load and one addition for each table. The k-mers are computed
once for a block of the genome, on both strands, and the sites of that block share them. Everything is an
integer, which makes a score the same on every CPU.
"""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, WINDOW, Codes, G, Scores, T
from scan4mc.core.jit import inline, kernel
from scan4mc.genome.sites import Positions
from scan4mc.models.vectors import dot_halves, filled, lane_sum, load, maximum, minimum, store

assert T // G == 1, "the kernel finds a site's strand by dividing its code by that of G"

UNITS = 32
HIDDEN_UNITS = 16
MAX_LEVEL = 8191
INT16_MAX = 32767

# The k-mer codes of a block stay in the first-level cache.
_BLOCK_BASES = 1024
# In the later layers, sites go in groups that share each load of a weight. Their sums just fit in registers.
_GROUP = 4
# A k-mer is kept as its row's place in 8-byte words, which an x86 address can scale for free.
_UNITS_PER_WORD = 4
_WORDS_PER_ROW = UNITS // _UNITS_PER_WORD
_PAIRS = UNITS // 2
# The shipped models have a table of 4-mers at every second base.
_USUAL_TABLES, _USUAL_ROWS, _USUAL_STRIDE = 19, 4**4, 2


@inline
def _first_layer(
    tables: NDArray[np.int16],
    offsets: NDArray[np.int64],
    kmers: NDArray[np.uint16],
    starts: NDArray[np.int64],
    units: NDArray[np.int16],
    count: int,
) -> None:
    """Set each site's units to relu(the sum over p of tables[p, kmers[its start + offsets[p]]])."""
    is_usual = len(offsets) == _USUAL_TABLES and tables.shape[1] == _USUAL_ROWS
    for number in range(len(offsets)):
        is_usual &= offsets[number] == number * _USUAL_STRIDE
    for site in range(count):
        start, total = np.uint64(starts[site]), filled(units, 0)
        # The loops differ only in that the first has constants, which LLVM unrolls into fixed addresses.
        if is_usual:
            for number in range(_USUAL_TABLES):
                word = kmers[start + np.uint64(number * _USUAL_STRIDE)]
                total = total + load(tables, number * _USUAL_ROWS * UNITS + word * _UNITS_PER_WORD)
        else:
            for number in range(len(offsets)):
                word = kmers[start + np.uint64(offsets[number])]
                total = total + load(tables, number * tables.shape[1] * UNITS + word * _UNITS_PER_WORD)
        store(units, site * UNITS, maximum(total, 0))
    units[count * UNITS : (count + _GROUP) * UNITS] = 0


@inline
def _later_layers(
    pairs: NDArray[np.int32],
    weights: NDArray[np.int32],
    bias: NDArray[np.int32],
    shift: int,
    output_weights: NDArray[np.int32],
    sums: NDArray[np.int32],
    count: int,
) -> None:
    """Set each site's sum to clip((its units @ weights + bias) >> shift, 0, 32767) @ output_weights.

    An int32 of `pairs` or `weights` holds the int16 of two neighbouring units, which are multiplied at once.
    """
    for group in range((count + _GROUP - 1) // _GROUP):
        site = group * _GROUP
        a = b = c = d = load(bias, 0)
        for pair in range(_PAIRS):
            row, first = load(weights, pair * HIDDEN_UNITS), site * _PAIRS + pair
            a = a + dot_halves(row, pairs[np.uint64(first)])
            b = b + dot_halves(row, pairs[np.uint64(first + _PAIRS)])
            c = c + dot_halves(row, pairs[np.uint64(first + 2 * _PAIRS)])
            d = d + dot_halves(row, pairs[np.uint64(first + 3 * _PAIRS)])
        for total in (a, b, c, d):
            hidden = minimum(maximum(total >> shift, 0), INT16_MAX)
            sums[np.uint64(site)] = lane_sum(hidden * load(output_weights, 0))
            site += 1


@inline
def _fill_kmers(codes: Codes, k: int, forward: NDArray[np.uint16], reverse: NDArray[np.uint16]) -> None:
    """The k-mer at each position of both strands, each read from its own 5' end."""
    length = len(codes)
    count = length - k + 1
    for index in range(count):
        forward[index] = 0
        reverse[index] = 0
    mirrored = reverse[_BLOCK_BASES : _BLOCK_BASES + length]
    for index in range(length):
        mirrored[index] = ~codes[np.uint64(length - 1 - index)] & 3
    for letter in range(k):
        ahead, behind = codes[letter:], mirrored[letter:]
        for index in range(count):
            forward[index] = (forward[index] << 2) | ((ahead[index] & 3) * _WORDS_PER_ROW)
        for index in range(count):
            reverse[index] = (reverse[index] << 2) | (behind[index] * _WORDS_PER_ROW)


@inline
def _count_below(ascending: Positions, limit: int) -> int:
    """`np.searchsorted` would make numba import SciPy whenever this kernel is loaded."""
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) // 2
        if ascending[middle] < limit:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def score_sites(
    codes: Codes,
    sites: Positions,
    k: int,
    offsets: NDArray[np.int64],
    tables: NDArray[np.int16],
    hidden_weights: NDArray[np.int32],
    hidden_bias: NDArray[np.int32],
    hidden_shift: int,
    output_weights: NDArray[np.int32],
    output_bias: int,
    output_shift: int,
    score_of_level: Scores,
) -> Scores:
    """Sites are ascending positions in `codes`, each with its whole window there."""
    scores = np.empty(len(sites), np.float32)
    kmers = np.empty(3 * _BLOCK_BASES, np.uint16)
    starts = np.empty(_BLOCK_BASES, np.int64)
    sums = np.empty(_BLOCK_BASES, np.int32)
    units = np.empty(_BLOCK_BASES * UNITS, np.int16)
    pairs = units.view(np.int32)
    done = 0
    while done < len(sites):
        first = sites[done] - FLANK
        block = codes[first : first + _BLOCK_BASES]
        _fill_kmers(block, k, kmers, kmers[_BLOCK_BASES:])
        count = _count_below(sites[done : done + _BLOCK_BASES - _GROUP], first + len(block) - FLANK)
        block_sites, block_scores = sites[done : done + count], scores[done : done + count]
        for slot in range(count):
            start = block_sites[slot] - first - FLANK
            mirrored_start = _BLOCK_BASES + len(block) - WINDOW - start
            # This is `code >= G`. The comparison itself would become a branch, mispredicted half the time.
            on_minus = block[np.uint64(start + FLANK)] // G
            starts[slot] = start + on_minus * (mirrored_start - start)
        _first_layer(tables, offsets, kmers, starts, units, count)
        _later_layers(pairs, hidden_weights, hidden_bias, hidden_shift, output_weights, sums, count)
        for slot in range(count):
            level = min(max((sums[slot] + output_bias) >> output_shift, -MAX_LEVEL), MAX_LEVEL)
            block_scores[slot] = score_of_level[np.uint64(level + MAX_LEVEL)]
        done += max(count, 1)
    return scores
