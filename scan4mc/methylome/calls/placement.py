"""Putting rows on the genome, and deciding what a base without a row is."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import UNKNOWN, T
from scan4mc.core.jit import kernel
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.genome.regions import Regions
from scan4mc.genome.sites import Positions
from scan4mc.methylome.calls.calls import LEVEL_STEPS, CallTrack, State
from scan4mc.methylome.calls.columns import Flags, Integers, Numbers
from scan4mc.methylome.calls.joined_genome import JoinedGenome
from scan4mc.methylome.calls.misfits import MisfitCounter, fit_rows
from scan4mc.methylome.calls.rows import NO_TYPE, SET_ASIDE, TYPE_NUMBERS, RowBatch, RowVerdict, is_among

_STATE_OF_VERDICT = np.zeros(max(RowVerdict) + 1, np.uint8)
_STATE_OF_VERDICT[RowVerdict.CALL] = State.CALLED
_STATE_OF_VERDICT[RowVerdict.UNTYPED] = State.UNTYPED
_STATE_OF_VERDICT[RowVerdict.PARTIAL] = State.PARTIAL
_STATE_OF_VERDICT[[RowVerdict.LOW_QV, RowVerdict.LOW_IDENTIFICATION_QV]] = State.UNCERTAIN
_STATE_OF_VERDICT[[RowVerdict.UNMODIFIED, RowVerdict.UNDETECTED]] = State.UNMODIFIED
_STATE_OF_VERDICT[[RowVerdict.LOW_COVERAGE, RowVerdict.READ_ERRORS]] = State.LOW_COVERAGE
_CALLED = int(State.CALLED)

_BIN_BASES = 1000
_SHORTEST_GAP_BINS = 5
# A stretch where this many rows were due and none came is no accident of sampling.
_ROWS_DUE_IN_A_GAP = 50


class Placement:
    def __init__(self, genome: JoinedGenome, regions: Regions) -> None:
        self.genome = genome
        self.misfits = MisfitCounter(genome)
        self.tally = np.zeros((NO_TYPE + 1, max(RowVerdict) + 1), np.int64)
        """The number of rows of each type that got each verdict."""
        self.has_levels = self.typed_by_base = False
        self._inside = np.zeros(len(genome.joined), bool)
        for offset, start, end in zip(genome.starts[regions.record], regions.start, regions.end, strict=True):
            self._inside[offset + start : offset + end] = True
        # The system gives memory to zeros only once they are written, so what a file lacks costs nothing.
        self._states = np.zeros((NO_TYPE, len(genome.joined)), np.uint8)
        self._levels, self._coverages, self._qvs = (np.zeros(self._states.shape, np.uint16) for _ in range(3))
        self._rows_in_bin = np.zeros(len(genome.joined) // _BIN_BASES + 1, np.int64)

    def add(self, rows: RowBatch) -> None:
        fit = fit_rows(self.genome, rows)
        self.misfits.add(rows, fit)
        self._rows_in_bin += np.bincount(
            fit.site[fit.site > 0] // _BIN_BASES, minlength=len(self._rows_in_bin)
        )
        self.has_levels |= rows.level is not None

        problem = np.where(
            (fit.problem == 0) & ~self._inside[fit.site], RowVerdict.OUTSIDE_REGIONS, fit.problem
        )
        states = np.where(problem == 0, _STATE_OF_VERDICT[rows.verdict], 0)
        self.typed_by_base |= bool(np.any((states == State.CALLED) & (rows.type == NO_TYPE)))
        is_repeat = self._store(rows, fit.site, fit.type, states)
        if rows.partner is not None:
            partner = np.clip(fit.site + rows.partner, 0, len(self._inside) - 1)
            is_pair = (self.genome.joined[partner] + self.genome.joined[fit.site] == T) & self._inside[
                partner
            ]
            self._store(rows, partner, fit.type, np.where(is_pair, states, 0))

        verdict = np.where((problem == 0) | is_among(rows.verdict, SET_ASIDE), rows.verdict, problem)
        verdict[is_repeat] = RowVerdict.REPEATED
        cells = np.ravel_multi_index((fit.type, verdict), self.tally.shape)
        self.tally += np.bincount(cells, minlength=self.tally.size).reshape(self.tally.shape)

    def _store(self, rows: RowBatch, sites: Positions, types: Integers, states: NDArray[np.uint8]) -> Flags:
        is_best, is_repeat = np.zeros((2, len(sites)), bool)
        _raise_states(sites, types, states, self._states, is_best, is_repeat)
        best = np.ravel_multi_index((types[is_best], sites[is_best]), self._states.shape)
        level = None if rows.level is None else rows.level * LEVEL_STEPS + 1
        for stored, values in ((self._levels, level), (self._coverages, rows.coverage), (self._qvs, rows.qv)):
            if values is not None:
                stored.ravel()[best] = _as_uint16(values[is_best])
        return is_repeat

    def mark(self, modification: str, sites: Positions, state: State) -> None:
        """Raise these sites to a state without a row, as a motif table does."""
        states = self._states[TYPE_NUMBERS[modification]]
        states[sites] = np.maximum(states[sites], state.value)

    def drop_unsequenced(self) -> int:
        """Leave out long stretches without a row of any kind, and return how many known bases they have."""
        bins_for_rows_due = _ROWS_DUE_IN_A_GAP * len(self._rows_in_bin) / max(self._rows_in_bin.sum(), 1)
        edges = np.concatenate([[-1], np.flatnonzero(self._rows_in_bin), [len(self._rows_in_bin)]])
        dropped = 0
        for at in np.flatnonzero(np.diff(edges) > max(bins_for_rows_due, _SHORTEST_GAP_BINS)):
            gap = slice((edges[at] + 1) * _BIN_BASES, edges[at + 1] * _BIN_BASES)
            dropped += int(np.count_nonzero(self.genome.joined[gap] != UNKNOWN))
            self._inside[gap] = False
        return dropped

    def tracks(self, modifications: Iterable[str], without_a_row: State) -> dict[str, CallTrack]:
        tracks = {}
        for name in modifications:
            place, base = TYPE_NUMBERS[name], MODIFICATIONS[name].base_code
            states = self._states[place]
            is_site = (self.genome.joined == base) | (self.genome.joined == T - base)
            np.maximum(
                states, (is_site & (states == State.OUTSIDE.value)) * np.uint8(without_a_row), out=states
            )
            states *= self._inside
            tracks[name] = CallTrack(states, self._levels[place], self._coverages[place], self._qvs[place])
        return tracks


def _as_uint16(values: Numbers) -> NDArray[np.uint16]:
    """NaN becomes 0, and a larger number than fits becomes the largest that does."""
    return np.fmin(np.fmax(np.rint(values), 0), np.iinfo(np.uint16).max).astype(np.uint16)


@kernel
def _raise_states(
    sites: Positions,
    types: Integers,
    states: NDArray[np.uint8],
    stored: NDArray[np.uint8],
    is_best: Flags,
    is_repeat: Flags,
) -> None:
    """Store each row's state if it is the highest yet at its site. A row in state 0 is passed over."""
    for row in range(len(sites)):
        if states[row]:
            before = stored[types[row], sites[row]]
            is_best[row] = states[row] > before
            is_repeat[row] = states[row] == _CALLED and before == _CALLED
            stored[types[row], sites[row]] = max(states[row], before)
