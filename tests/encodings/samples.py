"""Synthetic windows for the tests of encodings and of analyses."""

import numpy as np
from hypothesis import strategies as st

from scan4mc.core.alphabet import FLANK, WINDOW, A, C, decode_windows

_flanks = st.text("ACGT", min_size=FLANK, max_size=FLANK)
window_texts = st.builds("{}C{}".format, _flanks, _flanks)


def random_windows(count, seed=0):
    windows = np.random.default_rng(seed).integers(0, 4, (count, WINDOW), np.uint8)
    windows[:, FLANK] = C
    return windows


def labelled_windows(count, seed=0):
    """Every other window is a site, and has A at most of positions -6 to -3."""
    windows, labels = random_windows(count, seed), np.arange(count) % 2 == 0
    planted = labels[:, None] & (np.random.default_rng(seed + 1).random((count, 4)) < 0.8)
    windows[:, FLANK - 6 : FLANK - 2][planted] = A
    return windows, labels


def write_labelled(path, windows, labels):
    rows = (f"{text}\t{int(label)}\n" for text, label in zip(decode_windows(windows), labels, strict=True))
    path.write_text("sequence\tlabel\n" + "".join(rows))
    return path
