"""What is known about each cytosine of a genome."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Codes, Windows
from scan4mc.genome.sites import Positions, windows_at
from scan4mc.methylome.calls.settings import CallSettings

CHUNK_BASES = 1 << 20


class State(IntEnum):
    """Where two rows disagree about a cytosine, the higher state stands."""

    OUTSIDE = 0
    NOT_A_SITE = 1
    UNLISTED = 2
    LOW_COVERAGE = 3
    UNMODIFIED = 4
    UNCERTAIN = 5
    CALLED = 6


SITES = tuple(state for state in State if state > State.NOT_A_SITE)
ASSESSED = (State.UNMODIFIED, State.UNCERTAIN, State.CALLED)


@dataclass(frozen=True)
class CallsReport:
    source: str
    format: str
    genome: str
    regions: str | None
    settings: CallSettings
    rows: dict[str, int]
    """How many rows were used, and how many were not, by reason."""
    negatives: str
    """Which cytosines count as unmodified, in words."""
    unsequenced_bases: int
    """Left out because long stretches have no row of any kind."""

    def describe_rows(self) -> str:
        return "; ".join(f"{count:,} {reason}" for reason, count in self.rows.items())

    def __str__(self) -> str:
        lines = [f"{self.source} ({self.format}): {sum(self.rows.values()):,} rows"]
        lines += [f"{count:>12,}  {reason}" for reason, count in self.rows.items()]
        if self.unsequenced_bases:
            lines.append(
                f"Left out as not sequenced: {self.unsequenced_bases:,} bases in long stretches without "
                "a row. --regions sets this exactly."
            )
        return "\n".join([*lines, f"Negatives: {self.negatives}."])


@dataclass(frozen=True, eq=False)
class Calls:
    """The records end to end, with unknown bases between them. A site is an index into both arrays.

    That is two bytes a base, however many rows the file had.
    """

    codes: Codes
    states: NDArray[np.uint8]
    report: CallsReport

    def count(self, states: Sequence[State]) -> int:
        return sum(int(np.count_nonzero(chosen)) for _, chosen in _choose(self.states, states))

    def sites(self, states: Sequence[State], limit: int) -> Positions:
        """All the sites in these states, or `limit` of them, evenly spread."""
        total = self.count(states)
        ranks = np.linspace(0, total, min(total, limit), endpoint=False).astype(np.int64)
        parts, before = [], 0
        for sites in site_chunks(self.states, states):
            first, last = np.searchsorted(ranks, [before, before + len(sites)])
            parts.append(sites[ranks[first:last] - before])
            before += len(sites)
        return np.concatenate(parts)

    def windows(self, states: Sequence[State], limit: int) -> Windows:
        return windows_at(self.codes, self.sites(states, limit))

    def within(self, wanted: NDArray[np.bool_], block_bases: int) -> Self:
        """The calls in the wanted blocks."""
        return replace(self, states=self.states * wanted.repeat(block_bases)[: len(self.states)])

    def checksum(self) -> str:
        """Of the genome's bases, whatever the file or the records are called."""
        return hashlib.sha256(self.codes.data).hexdigest()


def site_chunks(all_states: NDArray[np.uint8], states: Sequence[State]) -> Iterator[Positions]:
    for start, chosen in _choose(all_states, states):
        yield start + np.flatnonzero(chosen)


def _choose(
    all_states: NDArray[np.uint8], states: Sequence[State]
) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    for start in range(0, len(all_states), CHUNK_BASES):
        chunk = all_states[start : start + CHUNK_BASES]
        yield start, np.logical_or.reduce([chunk == state.value for state in states])
