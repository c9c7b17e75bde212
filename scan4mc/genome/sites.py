"""Finding the sites in a stretch of codes, and cutting out their windows."""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, WINDOW, C, Codes, G, T, Windows
from scan4mc.core.jit import kernel

Positions = NDArray[np.int64]


def site_bits(base: int, plus: bool = True, minus: bool = True) -> int:
    """A bit for each code that stands in the genome where these strands have this base."""
    return (plus << base) | (minus << (T - base))


@kernel
def append_sites(codes: Codes, first: int, last: int, wanted: int, sites: Positions, count: int) -> int:
    """Append the sites in [first, last), which has 20 codes on each side, and return the new count.

    `wanted` is made by `site_bits`. `sites` needs one spare element: to avoid a branch, every position is
    stored, and the count moves on only if it is a site.
    """
    stretch = codes[first - FLANK : last + FLANK]
    # Unsigned indices spare numba's check for negative ones.
    end = np.uint64(count)
    all_bits = np.uint8(0)
    for index in range(len(stretch)):
        all_bits = np.uint8(all_bits | stretch[index])
    if all_bits <= T:
        body = codes[first:last]
        for index in range(len(body)):
            sites[end] = first + index
            end += np.uint64((wanted >> body[index]) & 1)
        return np.int64(end).item()
    known_run = 0
    for index in range(len(stretch)):
        known_run = known_run + 1 if stretch[index] <= T else 0
        if known_run >= WINDOW:
            sites[end] = first + index - 2 * FLANK
            end += np.uint64((wanted >> stretch[index - FLANK]) & 1)
    return np.int64(end).item()


def find_sites(codes: Codes, base: int = C) -> Positions:
    """Every place of this base on either strand that has 20 known bases on each side, in order."""
    sites = np.empty(len(codes) + 1, np.int64)
    if len(codes) < WINDOW:
        return sites[:0]
    return sites[: append_sites(codes, FLANK, len(codes) - FLANK, site_bits(base), sites, 0)]


@kernel
def windows_at(codes: Codes, sites: Positions) -> Windows:
    """The window of each site, read on its own strand. Positions are not checked."""
    windows = np.empty((len(sites), WINDOW), np.uint8)
    for row in range(len(sites)):
        stretch = codes[sites[row] - FLANK : sites[row] + FLANK + 1]
        if stretch[FLANK] >= G:
            for column in range(WINDOW):
                code = stretch[WINDOW - 1 - column]
                windows[row, column] = T - code if code <= T else code
        else:
            for column in range(WINDOW):
                windows[row, column] = stretch[column]
    return windows
