"""Putting rows on the genome, and refusing those that were made for another."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, UNKNOWN, WINDOW, C, G, encode, reverse_complement
from scan4mc.core.errors import InputError, suggest
from scan4mc.genome.genome import Genome
from scan4mc.genome.regions import Regions
from scan4mc.genome.sites import Positions, find_sites
from scan4mc.methylome.calls.calls import CHUNK_BASES, State, site_chunks
from scan4mc.methylome.calls.motif import Motif
from scan4mc.methylome.calls.rows import REASONS, Row, Verdict

Flags = NDArray[np.bool_]

_STATE_OF_VERDICT = np.zeros(max(Verdict) + 1, np.uint8)
_STATE_OF_VERDICT[Verdict.CALL] = State.CALLED
_STATE_OF_VERDICT[Verdict.LOW_COVERAGE] = State.LOW_COVERAGE
_STATE_OF_VERDICT[[Verdict.UNMODIFIED, Verdict.UNMODIFIED_IN_MOTIF, Verdict.UNDETECTED]] = State.UNMODIFIED
_STATE_OF_VERDICT[
    [Verdict.UNIDENTIFIED, Verdict.LOW_QV, Verdict.LOW_IDENTIFICATION_QV, Verdict.LOW_FRACTION]
] = State.UNCERTAIN

# These rows may lie on any base. So may a thin one in a pileup, where a few reads have a C by mistake.
_NOT_CHECKED = [Verdict.OTHER_TYPE, Verdict.UNIDENTIFIED, Verdict.UNDETECTED, Verdict.LOW_COVERAGE]
_MISFITS = [Verdict.UNKNOWN_NAME, Verdict.PAST_END, Verdict.NOT_C, Verdict.OTHER_CONTEXT]
_ROWS_TO_DIAGNOSE = 2000
# A shift, whether the strands are swapped, and the cause if the rows fit after that.
_MISTAKES = (
    (-1, False, "They fit one base to the left, so they are off by one: BED counts from 0, and GFF from 1."),
    (1, False, "They fit one base to the right, so they are off by one: BED counts from 0, and GFF from 1."),
    (0, True, "They fit on the other strand, so + and - are swapped."),
)

_BIN_BASES = 1000
_SHORTEST_GAP_BINS = 20
# A stretch where this many rows were due and none came is no accident of sampling.
_ROWS_DUE_IN_A_GAP = 50


class Placement:
    def __init__(self, genome: Genome, regions: Regions) -> None:
        self._genome = genome
        ends = np.cumsum(genome.lengths + WINDOW)
        self._starts = ends - genome.lengths
        self.codes = np.full(ends[-1] + WINDOW, UNKNOWN, np.uint8)
        self.states = np.zeros(len(self.codes), np.uint8)
        self.tally = np.zeros(max(Verdict) + 1, np.int64)
        self._load(regions)
        self._rows_in_bin = np.zeros(len(self.codes) // _BIN_BASES + 1, np.int64)
        self._checked_rows = 0
        self._first_misfits: dict[Verdict, Row] = {}
        self._sample: list[Row] = []

    def _load(self, regions: Regions) -> None:
        for record, (offset, length) in enumerate(zip(self._starts, self._genome.lengths, strict=True)):
            for start in range(0, length, CHUNK_BASES):
                end = min(start + CHUNK_BASES, length)
                self.codes[offset + start : offset + end] = self._genome.codes(record, start, end)
        for offset, start, end in zip(self._starts[regions.record], regions.start, regions.end, strict=True):
            self.states[offset + start : offset + end] = State.NOT_A_SITE
        for start in range(0, len(self.codes), CHUNK_BASES):
            sites = start + find_sites(self.codes[start : start + CHUNK_BASES + 2 * FLANK])
            self.states[sites[self.states[sites] != State.OUTSIDE]] = State.UNLISTED

    def add_rows(self, rows: Sequence[Row]) -> None:
        given, index, misfit, partners = self._fit(rows)
        checked = ~np.isin(given, _NOT_CHECKED)
        on_record = ~np.isin(misfit, (Verdict.UNKNOWN_NAME, Verdict.PAST_END))
        np.add.at(self._rows_in_bin, index[on_record] // _BIN_BASES, 1)

        before = self.states[index]
        verdicts = np.select(
            [~checked, misfit > 0, before == State.OUTSIDE, before == State.NOT_A_SITE],
            [given, misfit, Verdict.OUTSIDE_REGIONS, Verdict.NO_WINDOW],
            given,
        )
        calls = np.flatnonzero(verdicts == Verdict.CALL)
        first = calls[np.unique(index[calls], return_index=True)[1]]
        verdicts[calls] = Verdict.REPEATED
        verdicts[first[before[first] != State.CALLED]] = Verdict.CALL
        self.tally += np.bincount(verdicts, minlength=len(self.tally))

        fits = misfit == 0
        self._raise_states(index[fits], _STATE_OF_VERDICT[given[fits]])
        paired = fits & (partners != 0)
        paired[paired] = self.codes[index[paired] + partners[paired]] == G
        self._raise_states(index[paired] + partners[paired], _STATE_OF_VERDICT[given[paired]])

        self._checked_rows += int(checked.sum())
        self._sample += [rows[at] for at in np.flatnonzero(checked)[: _ROWS_TO_DIAGNOSE - len(self._sample)]]
        for verdict in _MISFITS:
            if self.tally[verdict] and verdict not in self._first_misfits:
                self._first_misfits[verdict] = rows[int(np.argmax(verdicts == verdict))]

    def add_motif(self, verdict: Verdict, motif: Motif | None) -> None:
        self.tally[verdict] += 1
        if motif is not None:
            for sites in site_chunks(self.states, [State.UNLISTED, State.UNCERTAIN]):
                self.states[sites[motif.matches(self.codes, sites)]] = _STATE_OF_VERDICT[verdict]

    def _raise_states(self, index: Positions, states: NDArray[np.uint8]) -> None:
        is_site = self.states[index] > State.NOT_A_SITE
        np.maximum.at(self.states, index[is_site], states[is_site])

    def _fit(self, rows: Sequence[Row], shift: int = 0, swap: bool = False) -> tuple[NDArray[np.int64], ...]:
        """Each row's verdict, its index, why it does not fit (or 0), and its partner's distance."""
        _, names, positions, strands, verdicts, contexts, partners = zip(*rows, strict=True)
        record_of_name = self._genome.record_of_name
        record = np.array([record_of_name.get(name, -1) for name in names])
        position, minus = np.array(positions) + shift, np.array(strands) ^ swap
        inside = (record >= 0) & (position < self._genome.lengths[record])
        index = np.where(inside, self._starts[record] + position, 0)
        on_c = self.codes[index] == np.where(minus, G, C)
        misfit = np.select(
            [record < 0, ~inside, ~on_c, self._other_context(contexts, index, minus, on_c)], _MISFITS, 0
        )
        return np.frombuffer(bytes(verdicts), np.uint8).astype(np.int64), index, misfit, np.array(partners)

    def _other_context(self, contexts: Sequence[str], index: Positions, minus: Flags, on_c: Flags) -> Flags:
        differs = np.zeros(len(index), bool)
        if any(contexts):
            rows = np.flatnonzero(on_c & (np.array([len(context) for context in contexts]) == WINDOW))
            stated = encode("".join(contexts[row] for row in rows.tolist())).reshape(-1, WINDOW)
            stated[minus[rows]] = reverse_complement(stated[minus[rows]])
            actual = self.codes[index[rows, None] + np.arange(-FLANK, FLANK + 1)]
            differs[rows] = ((stated != actual) & (stated != UNKNOWN) & (actual != UNKNOWN)).any(1)
        return differs

    def refuse_misfits(self, source: str, tolerated: float, regions_given: bool) -> None:
        """With regions, other records' rows are merely outside them, as long as some call is inside."""
        excused = [Verdict.UNKNOWN_NAME] if regions_given and self.tally[Verdict.CALL] else []
        counts = Counter(
            {verdict: int(self.tally[verdict]) for verdict in _MISFITS if verdict not in excused}
        )
        checked = self._checked_rows - self.tally[excused].sum()
        if counts.total() <= tolerated * checked:
            return
        verdict, count = counts.most_common(1)[0]
        line, name, *_ = self._first_misfits[verdict]
        raise InputError(
            f"the calls do not fit {self._genome.source}: {count:,} of {checked:,} 4mC rows, from this "
            f"one on, are {REASONS[verdict]}. {self._likely_cause(verdict, name)}",
            source,
            line,
        )

    def _likely_cause(self, verdict: Verdict, name: str) -> str:
        if verdict == Verdict.UNKNOWN_NAME:
            return (
                f"It has no record named {name[:200]!r}. {suggest(name[:200], self._genome.names)} Give the "
                "FASTA that the reads were mapped to, or rename its records."
            )
        for shift, swap, cause in _MISTAKES:
            if np.mean(self._fit(self._sample, shift, swap)[2] == 0) >= 0.9:
                return cause
        return "They were probably made on another assembly. Give the FASTA that the reads were mapped to."

    def drop_unsequenced(self) -> int:
        """Leave out long stretches without a row of any kind, and return how many known bases they have."""
        shortest = _ROWS_DUE_IN_A_GAP * len(self._rows_in_bin) / max(self._rows_in_bin.sum(), 1)
        dropped = 0
        for first, last in _runs_of_zeros(self._rows_in_bin, max(shortest, _SHORTEST_GAP_BINS)):
            gap = slice(first * _BIN_BASES, last * _BIN_BASES)
            dropped += int(np.count_nonzero(self.codes[gap] != UNKNOWN))
            self.states[gap] = State.OUTSIDE
        return dropped

    def take_unlisted_as_unmodified(self) -> None:
        for sites in site_chunks(self.states, [State.UNLISTED]):
            self.states[sites] = State.UNMODIFIED


def _runs_of_zeros(counts: NDArray[np.int64], shortest: float) -> Iterator[tuple[int, int]]:
    edges = np.concatenate([[-1], np.flatnonzero(counts), [len(counts)]])
    for at in np.flatnonzero(np.diff(edges) > shortest):
        yield edges[at] + 1, edges[at + 1]
