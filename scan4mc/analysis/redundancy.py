"""Finding windows that are near copies of others, as the papers do with CD-HIT.

The identity of two windows is the most bases that they share in any ungapped alignment, at any shift and
on either strand, over 41. Every pair is compared, so no near copy is missed.

That is affordable because a window is packed into two 64-bit words, one for each bit of its bases. To align
two windows is then a shift, and the bases that differ are the set bits of two exclusive ors.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import WINDOW, Windows, as_windows, reverse_complement
from scan4mc.core.errors import InputError
from scan4mc.core.jit import kernel
from scan4mc.core.runtime import progress_bar
from scan4mc.encodings.packed import Packed, pack, popcount

MAX_IDENTITY = 0.8
MAX_PAIRS = 5 * 10**10

_ALL_BASES = np.uint64((1 << WINDOW) - 1)
_QUERIES_PER_CALL = 256
_KNOWN_PER_BLOCK = 512

Mask = NDArray[np.bool_]


@kernel
def _resembles(high: np.uint64, low: np.uint64, known: Packed, count: int, matches: int) -> bool:
    """Whether this strand shares at least `matches` bases with one of the first `count` known windows."""
    for first in range(0, count, _KNOWN_PER_BLOCK):
        last = min(first + _KNOWN_PER_BLOCK, count)
        highs, lows = known[0, first:last], known[1, first:last]
        for shift in range(matches - WINDOW, WINDOW - matches + 1):
            left, right = np.uint64(max(shift, 0)), np.uint64(max(-shift, 0))
            shifted_high, shifted_low = high << left >> right, low << left >> right
            overlap = _ALL_BASES << left >> right & _ALL_BASES
            allowed = WINDOW - abs(shift) - matches
            # The sign bit records a hit, so the loop has no branch and vectorises.
            hits = np.int64(0)
            for index in range(len(highs)):
                differing = (highs[index] ^ shifted_high) | (lows[index] ^ shifted_low)
                hits |= np.int64(popcount(differing & overlap)) - allowed - 1
            if hits < 0:
                return True
    return False


@kernel
def _find_redundant(
    forward: Packed, reverse: Packed, known: Packed, count: int, matches: int, redundant: Mask
) -> int:
    """Mark the queries that resemble a known window. The others become known, while there is room."""
    for row in range(len(redundant)):
        redundant[row] = _resembles(forward[0, row], forward[1, row], known, count, matches) or _resembles(
            reverse[0, row], reverse[1, row], known, count, matches
        )
        if not redundant[row] and count < known.shape[1]:
            known[0, count], known[1, count] = forward[0, row], forward[1, row]
            count += 1
    return count


def _search(windows: Windows, known: Packed, count: int, max_identity: float, progress: bool) -> Mask:
    if not 0.5 <= max_identity < 1:
        raise InputError(f"an identity is a share from 0.5 to below 1, such as 0.8, not {max_identity:g}")
    if (pairs := len(windows) * (count + known.shape[1]) // 2) > MAX_PAIRS:
        raise InputError(
            f"filtering would compare {pairs:,} pairs of windows, over the limit of {MAX_PAIRS:,}. "
            "Take a sample first."
        )
    matches = int(max_identity * WINDOW + 1e-9) + 1
    redundant = np.empty(len(windows), np.bool_)
    with progress_bar(len(windows), "Filtering", show=progress, unit=" windows") as bar:
        for first in range(0, len(windows), _QUERIES_PER_CALL):
            batch = slice(first, first + _QUERIES_PER_CALL)
            strands = pack(windows[batch]), pack(np.ascontiguousarray(reverse_complement(windows[batch])))
            count = _find_redundant(*strands, known, count, matches, redundant[batch])
            bar.update(len(redundant[batch]))
    return redundant


def redundant_with(
    windows: Iterable[str] | Windows,
    others: Iterable[str] | Windows,
    max_identity: float = MAX_IDENTITY,
    *,
    progress: bool = False,
) -> Mask:
    """Which windows have more than this identity to one of the others."""
    known = pack(as_windows(others))
    return _search(as_windows(windows), known, known.shape[1], max_identity, progress)


def redundant_within(
    windows: Iterable[str] | Windows,
    max_identity: float = MAX_IDENTITY,
    *,
    prefer: Mask | None = None,
    seed: int | None = 0,
    progress: bool = False,
) -> Mask:
    """Which windows to drop, so that no two of the rest have more than this identity.

    Windows marked in `prefer`, such as the sites, are never dropped for an unmarked one. Otherwise the order
    is random. With no seed it is the given order, as in CD-HIT: from windows in genome order, that keeps
    ones that lack C just before their centres.
    """
    checked = as_windows(windows)
    order = np.arange(len(checked)) if seed is None else np.random.default_rng(seed).permutation(len(checked))
    if prefer is not None:
        order = order[np.argsort(~np.asarray(prefer, np.bool_)[order], kind="stable")]
    redundant = np.empty(len(checked), np.bool_)
    room = np.empty((2, len(checked)), np.uint64)
    redundant[order] = _search(checked[order], room, 0, max_identity, progress)
    return redundant
