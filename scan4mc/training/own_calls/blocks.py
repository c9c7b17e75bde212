"""Dealing whole blocks of the genome out to fitting, tuning and testing.

The windows of neighbouring sites overlap, so sites that were split at random would leak from one part into
another. Blocks are sorted by their number of calls and dealt twenty at a time, as cards are, so that each
part gets its share of the calls even where they are few: 14 to fit, 3 to tune and 3 to test.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.methylome.calls.calls import ASSESSED, MODIFIED, Calls, State

_LONGEST_BLOCK = 10_000
_SHORTEST_BLOCK = 200
_FEWEST_BLOCKS = 100


class BlockRole(IntEnum):
    UNASSESSED = 0
    FIT = 1
    TUNE = 2
    TEST = 3


_ONE_DEAL = np.repeat([BlockRole.FIT, BlockRole.TUNE, BlockRole.TEST], [14, 3, 3])


@dataclass(frozen=True, eq=False)
class GenomeBlocks:
    calls: Calls
    bases: int
    roles: NDArray[np.int64]

    def flags(self, *roles: BlockRole) -> NDArray[np.bool_]:
        return np.isin(self.roles, roles)

    def calls_in(self, *roles: BlockRole) -> Calls:
        return self.calls.within(self.flags(*roles), self.bases)

    def describe_test(self) -> str:
        return f"{self.flags(BlockRole.TEST).sum():,} held-out blocks of {self.bases:,} bases"

    def provenance(self) -> dict[str, Any]:
        """What a model stores, so that `unseen_calls` can leave out the blocks that it learned from."""
        flags = np.packbits(self.flags(BlockRole.FIT, BlockRole.TUNE)).tobytes().hex()
        return {
            "seen_blocks": {
                "genome_sha256": self.calls.genome.checksum(),
                "bases": self.bases,
                "flags": flags,
            }
        }


def unseen_calls(calls: Calls, provenance: dict[str, Any]) -> Calls | None:
    """The calls in the blocks that a model did not learn from, or None if it learned from another genome."""
    seen = provenance.get("seen_blocks")
    if not seen or seen["genome_sha256"] != calls.genome.checksum():
        return None
    flags = np.unpackbits(np.frombuffer(bytes.fromhex(seen["flags"]), np.uint8))
    return calls.within(flags == 0, seen["bases"])


def deal_blocks(calls: Calls, modifications: Sequence[str], seed: int) -> GenomeBlocks:
    # About every second base is a site of a modification.
    assessed_bases = 2 * max(calls.count(ASSESSED, name) for name in modifications)
    bases = int(np.clip(assessed_bases // _FEWEST_BLOCKS, _SHORTEST_BLOCK, _LONGEST_BLOCK))
    starts = np.arange(0, len(calls.codes), bases)
    highest_state, modified = np.zeros((2, len(starts)), np.int64)
    for name in modifications:
        track = calls.tracks[name]
        highest_state = np.maximum(highest_state, np.maximum.reduceat(track.states, starts))
        modified += np.bincount(track.sites(MODIFIED) // bases, minlength=len(starts))
    random = np.random.default_rng(seed)
    order = random.permutation(np.flatnonzero(highest_state >= State.UNMODIFIED))
    order = order[np.argsort(-modified[order], kind="stable")]
    deals = random.permuted(np.tile(_ONE_DEAL, (len(order) // len(_ONE_DEAL) + 1, 1)), axis=1)
    roles = np.full(len(starts), BlockRole.UNASSESSED.value)
    roles[order] = deals.ravel()[: len(order)]
    return GenomeBlocks(calls, bases, roles)
