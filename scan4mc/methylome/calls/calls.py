"""What a file of calls says about each C and each A of a genome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import UNKNOWN, WINDOW, Codes, Windows
from scan4mc.core.errors import InputError
from scan4mc.core.jit import kernel
from scan4mc.core.modifications import DEFAULT_MODIFICATION
from scan4mc.genome.organisms import Organisms
from scan4mc.genome.sites import Positions, windows_at
from scan4mc.methylome.calls.joined_genome import JoinedGenome
from scan4mc.methylome.calls.motif_table import TableMotif
from scan4mc.methylome.calls.settings import CallSettings

LEVEL_STEPS = 10_000


class State(IntEnum):
    """Where two rows disagree about a base, the higher state stands."""

    OUTSIDE = 0
    """It is another letter, or in a part of the genome that was left out."""
    UNLISTED = 1
    """It has no row in a file that lists unmodified bases too, so it was not measured."""
    LOW_COVERAGE = 2
    UNMODIFIED = 3
    UNCERTAIN = 4
    """It has a signal that is too weak for a call, and too strong for an unmodified base."""
    PARTIAL = 5
    UNTYPED = 6
    CALLED = 7


MODIFIED = (State.PARTIAL, State.UNTYPED, State.CALLED)
ASSESSED = (State.UNMODIFIED, State.UNCERTAIN, *MODIFIED)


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
    """Which bases count as unmodified, in words."""
    unsequenced_bases: int
    """They were left out because long stretches have no row of any kind."""
    notes: list[str]
    unusable: dict[str, str]
    """For each modification that has rows and no usable one, what became of them."""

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
        return "\n".join([*lines, *self.notes, f"Negatives: {self.negatives}."])


@dataclass(frozen=True, eq=False)
class CallTrack:
    """One modification. Each array has an element for each site, however many rows the file had."""

    states: NDArray[np.uint8]
    levels: NDArray[np.uint16]
    """The share of reads modified, in LEVEL_STEPS and plus 1. It is 0 where the file gives none."""
    coverages: NDArray[np.uint16]
    qvs: NDArray[np.uint16]

    def count(self, states: Sequence[State]) -> int:
        return _pick_sites(self.states, _as_bits(states), np.empty(0, np.int64))

    def sites(self, states: Sequence[State], limit: int | None = None) -> Positions:
        """All the sites in these states, or `limit` of them, evenly spread."""
        total = self.count(states)
        kept = total if limit is None else min(limit, total)
        ranks = np.arange(total) if kept == total else np.arange(kept) * total // kept
        _pick_sites(self.states, _as_bits(states), ranks)
        return ranks

    def are(self, sites: Positions, states: Sequence[State]) -> NDArray[np.bool_]:
        return (np.uint8(_as_bits(states)) >> self.states[sites] & 1).astype(bool)

    def levels_at(self, sites: Positions) -> NDArray[np.float64]:
        """The share of reads that are modified, or NaN."""
        stored = self.levels[sites]
        return np.where(stored > 0, (stored - 1.0) / LEVEL_STEPS, np.nan)


@dataclass(frozen=True, eq=False)
class Calls:
    genome: JoinedGenome
    tracks: Mapping[str, CallTrack]
    """One for each modification that the file measured."""
    organisms: Organisms
    report: CallsReport
    table: Mapping[str | None, Sequence[TableMotif]] | None = None
    """If the file was a motif table, its rows for each organism."""

    @property
    def codes(self) -> Codes:
        return self.genome.joined

    def measured(self, modifications: Sequence[str]) -> list[str]:
        """Those of these modifications that the file measured. It is an error if their rows were unusable."""
        names = [name for name in modifications if name in self.tracks]
        unusable = [name for name in modifications if name in self.report.unusable]
        if unusable and not names:
            raise InputError(
                f"has no usable row of {unusable[0]}: {self.report.unusable[unusable[0]]}", self.report.source
            )
        return names

    def count(self, states: Sequence[State], modification: str = DEFAULT_MODIFICATION) -> int:
        return self.tracks[modification].count(states) if modification in self.tracks else 0

    def windows(
        self, states: Sequence[State], limit: int, modification: str = DEFAULT_MODIFICATION
    ) -> Windows:
        """The windows of at most `limit` sites in these states, less any that has an unknown base."""
        windows = windows_at(self.codes, self.tracks[modification].sites(states, limit))
        return windows[windows.max(1, initial=0) < UNKNOWN]

    def within(self, wanted: NDArray[np.bool_], block_bases: int) -> Self:
        """The calls in the wanted blocks of the joined genome."""
        inside = wanted.repeat(block_bases)[: len(self.codes)]
        tracks = {name: replace(track, states=track.states * inside) for name, track in self.tracks.items()}
        return replace(self, tracks=tracks)

    def of_records(self, records: Positions) -> Self:
        """The calls on these records, which are in order, as those of one organism with no other records."""
        whole = Organisms([None], np.zeros(len(records), np.int64))
        if len(records) == len(self.genome.names):
            return replace(self, organisms=whole)
        spans = list(zip(self.genome.starts[records] - WINDOW, self.genome.ends[records], strict=True))

        def cut(values: np.ndarray) -> np.ndarray:
            return np.concatenate([*(values[start:end] for start, end in spans), values[:WINDOW]])

        tracks = {name: CallTrack(*map(cut, vars(track).values())) for name, track in self.tracks.items()}
        return replace(self, genome=JoinedGenome.load(self.genome, records), tracks=tracks, organisms=whole)


def _as_bits(states: Sequence[State]) -> int:
    return sum(1 << state for state in states)


@kernel
def _pick_sites(states: NDArray[np.uint8], wanted: int, ranks: Positions) -> int:
    """Count the sites in the wanted states, and replace each of the ascending ranks by its site."""
    seen = picked = 0
    for site in range(len(states)):
        is_wanted = (wanted >> states[site]) & 1
        if picked < len(ranks):
            # A picked rank equals `seen`, so this stores the site without a branch that is hard to predict.
            is_picked = is_wanted & (ranks[picked] == seen)
            ranks[picked] += is_picked * (site - seen)
            picked += is_picked
        seen += is_wanted
    return seen
