"""Membership among millions of windows, by 64-bit fingerprints."""

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.jit import kernel

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def fingerprints(windows: Windows) -> NDArray[np.uint64]:
    """Equal for equal windows, and for about one pair of different windows in 2^64."""
    keys = np.zeros(len(windows), np.uint64)
    for row in range(len(windows)):
        for code in windows[row]:
            keys[row] = keys[row] * _ODD_MULTIPLIER + np.uint64(code)
    return keys


class WindowSet:
    """The windows of one or more arrays, kept as sorted fingerprints."""

    def __init__(self, *groups: Windows) -> None:
        self._keys = np.sort(np.concatenate([fingerprints(windows) for windows in groups]))

    def holds(self, windows: Windows) -> NDArray[np.bool_]:
        keys = fingerprints(windows)
        # Sorted queries walk the table in order, which is several times faster.
        order = np.argsort(keys)
        found = np.empty(len(keys), bool)
        found[order] = self._keys.searchsorted(keys[order], "right") > self._keys.searchsorted(keys[order])
        return found

    def remove_from(self, windows: Windows) -> Windows:
        return windows[~self.holds(windows)]


def is_in_share(windows: Windows, percent: int) -> NDArray[np.bool_]:
    """Mark about this share of the windows. Their bases decide, so all copies of a window go together."""
    return (fingerprints(windows) >> np.uint64(20)) % np.uint64(100) < percent


def distinct(windows: Windows) -> Windows:
    """The first copy of each window, in order."""
    return windows[np.sort(np.unique(fingerprints(windows), return_index=True)[1])]
