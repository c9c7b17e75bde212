"""Dealing whole blocks of the genome into parts, so that neighbouring sites stay on one side."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from scan4mc.methylome.calls.calls import ASSESSED, Calls, State, site_chunks

_LONGEST_BLOCK = 10_000
_SHORTEST_BLOCK = 200
_FEWEST_BLOCKS = 100


class BlockRole(IntEnum):
    UNASSESSED = 0
    FIT = 1
    TUNE = 2
    TEST = 3


_HAND = np.repeat([BlockRole.FIT, BlockRole.TUNE, BlockRole.TEST], [14, 3, 3])


@dataclass(frozen=True, eq=False)
class Blocks:
    calls: Calls
    bases: int
    parts: NDArray[np.int64]

    def flags(self, *parts: BlockRole) -> NDArray[np.bool_]:
        return np.isin(self.parts, parts)

    def calls_in(self, *parts: BlockRole) -> Calls:
        return self.calls.within(self.flags(*parts), self.bases)


def deal_blocks(calls: Calls, seed: int) -> Blocks:
    """70% to fit, 15% to tune and 15% to test. Blocks with alike numbers of calls are dealt together."""
    # About every second base is a site.
    bases = int(np.clip(2 * calls.count(ASSESSED) // _FEWEST_BLOCKS, _SHORTEST_BLOCK, _LONGEST_BLOCK))
    count = len(calls.states) // bases + 1
    assessed, called = np.zeros((2, count), np.int64)
    for sites in site_chunks(calls.states, ASSESSED):
        assessed += np.bincount(sites // bases, minlength=count)
        called += np.bincount(sites[calls.states[sites] == State.CALLED] // bases, minlength=count)
    random = np.random.default_rng(seed)
    order = random.permutation(np.flatnonzero(assessed))
    order = order[np.argsort(-called[order], kind="stable")]
    hands = random.permuted(np.tile(_HAND, (len(order) // len(_HAND) + 1, 1)), axis=1)
    parts = np.full(count, BlockRole.UNASSESSED.value)
    parts[order] = hands.ravel()[: len(order)]
    return Blocks(calls, bases, parts)
