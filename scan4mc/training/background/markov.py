"""Simulated DNA, for when no genome is at hand.

A Markov chain draws each base with the frequency that it has after the same four bases in the examples. If
GATC is followed by G in 30% of them, so it is in the simulation. Words of up to five bases thus keep their
frequencies, while genes, repeats and any pattern at a fixed place in the windows are lost.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from scan4mc.core.alphabet import Codes, Windows
from scan4mc.core.jit import kernel

ORDER = 4


def fit_chain(windows: Windows) -> NDArray[np.float64]:
    """For each context of four bases, the probability of each next base, with a pseudocount of one."""
    words = sliding_window_view(windows, ORDER + 1, axis=1) @ 4 ** np.arange(ORDER, -1, -1)
    counts = np.bincount(words.ravel(), minlength=4 ** (ORDER + 1)).reshape(-1, 4) + 1
    return counts / counts.sum(axis=1, keepdims=True)


def simulate(chain: NDArray[np.float64], length: int, rng: np.random.Generator) -> Codes:
    return _walk(chain.cumsum(axis=1), rng.random(length))


@kernel
def _walk(cumulative: NDArray[np.float64], draws: NDArray[np.float64]) -> Codes:
    codes = np.empty(len(draws), np.uint8)
    context = 0
    for index, draw in enumerate(draws):
        base = 0
        for step in range(3):
            base += draw >= cumulative[context, step]
        codes[index] = base
        context = (context * 4 + base) % len(cumulative)
    return codes
