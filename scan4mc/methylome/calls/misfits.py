"""Checking rows against the genome, and refusing calls that were made on another."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scan4mc.core.alphabet import UNKNOWN, G, T, reverse_complement
from scan4mc.core.errors import InputError, suggest
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.genome.sites import Positions, windows_at
from scan4mc.methylome.calls.columns import Flags, Integers
from scan4mc.methylome.calls.joined_genome import JoinedGenome
from scan4mc.methylome.calls.rows import (
    NO_TYPE,
    REASONS,
    SET_ASIDE,
    TYPE_NUMBERS,
    RowBatch,
    RowVerdict,
    is_among,
)
from scan4mc.methylome.calls.type_names import TYPE_OF_BASE

MISFITS = (RowVerdict.UNKNOWN_NAME, RowVerdict.PAST_END, RowVerdict.WRONG_BASE, RowVerdict.OTHER_CONTEXT)

_BASE_OF_TYPE = np.array([*(modification.base_code for modification in MODIFICATIONS.values()), -1])
_TYPE_OF_CODE = np.array(
    [TYPE_NUMBERS[TYPE_OF_BASE[base].name] if base in TYPE_OF_BASE else NO_TYPE for base in "ACGTN"]
)

# Each is a shift, whether the strands are swapped, and the cause if the rows fit after that.
_MISTAKES = (
    (-1, False, "They fit one base to the left, so they are off by one: BED counts from 0, and GFF from 1."),
    (1, False, "They fit one base to the right, so they are off by one: BED counts from 0, and GFF from 1."),
    (0, True, "They fit on the other strand, so + and - are swapped."),
)


class RowFit(NamedTuple):
    site: Positions
    """It is 0 for a row that is not on the genome."""
    type: Integers
    """A row that named no type has that of its base."""
    problem: Integers
    """The verdict of a row that does not fit, or 0."""


def fit_rows(genome: JoinedGenome, rows: RowBatch) -> RowFit:
    known = genome.record_of_name
    # Some tools copy a record's whole header, of which the name is the first word.
    record = np.array([known.get(name.partition(" ")[0], -1) for name in rows.names])[rows.name]
    inside = (record >= 0) & (rows.position >= 0) & (rows.position < genome.lengths[record])
    site = np.where(inside, genome.starts[record] + rows.position, 0)
    code = genome.joined[site]
    base = np.where(rows.minus & (code < UNKNOWN), T - code, code)
    types = np.where(rows.type == NO_TYPE, _TYPE_OF_CODE[base], rows.type)

    problem = np.zeros(len(site), np.int64)
    # PacBio lists a signal on any letter, but a call has to be on a C or an A.
    may_be_anywhere = (rows.type == NO_TYPE) & (rows.verdict != RowVerdict.CALL)
    is_off_base = base != _BASE_OF_TYPE[types]
    problem[is_off_base] = np.where(
        may_be_anywhere[is_off_base], RowVerdict.NOT_C_OR_A, RowVerdict.WRONG_BASE
    )
    if rows.context is not None:
        compared = inside & (problem != RowVerdict.WRONG_BASE)
        problem[_has_other_context(genome, rows.context, site, rows.minus, compared)] = (
            RowVerdict.OTHER_CONTEXT
        )
    problem[~inside] = RowVerdict.PAST_END
    problem[record < 0] = RowVerdict.UNKNOWN_NAME
    return RowFit(site, types, problem)


def _has_other_context(
    genome: JoinedGenome, context: np.ndarray, site: Positions, minus: Flags, compared: Flags
) -> Flags:
    stated, actual = context[compared], windows_at(genome.joined, site[compared])
    # A window is read on the strand that has the C or A, and a row of no type can be on the other.
    is_turned = (genome.joined[site[compared]] >= G) != minus[compared]
    actual[is_turned] = reverse_complement(actual[is_turned])
    differs = np.zeros(len(site), bool)
    differs[compared] = ((stated != actual) & (stated != UNKNOWN) & (actual != UNKNOWN)).any(1)
    return differs


class MisfitCounter:
    """A row weighs as much as its reads, so that the thin rows of a deep pileup's errors count for little."""

    def __init__(self, genome: JoinedGenome) -> None:
        self._genome = genome
        self._rows = np.zeros(max(RowVerdict) + 1, np.int64)
        self._reads = np.zeros(max(RowVerdict) + 1)
        self._first: dict[RowVerdict, tuple[RowBatch, int]] = {}

    def add(self, rows: RowBatch, fit: RowFit) -> None:
        checked = ~is_among(rows.verdict, SET_ASIDE)
        self._rows += np.bincount(fit.problem[checked], minlength=len(self._rows))
        self._reads += np.bincount(fit.problem, _weights(rows), minlength=len(self._rows))
        for verdict in MISFITS:
            if self._rows[verdict] and verdict not in self._first:
                self._first[verdict] = rows, int(np.argmax(checked & (fit.problem == verdict)))

    def refuse(self, source: str, tolerated: float, other_records_excused: bool) -> None:
        excused = [RowVerdict.UNKNOWN_NAME] if other_records_excused else []
        counted = [verdict for verdict in MISFITS if verdict not in excused]
        if self._reads[counted].sum() <= tolerated * (self._reads.sum() - self._reads[excused].sum()):
            return
        verdict = max(counted, key=self._reads.__getitem__)
        rows, row = self._first[verdict]
        raise InputError(
            f"the calls do not fit {self._genome.source}: {self._rows[verdict]:,} of {self._rows.sum():,} "
            f"rows, from this one on, are {REASONS[verdict]}. {self._likely_cause(verdict)}",
            source,
            int(rows.line[row]),
        )

    def _likely_cause(self, verdict: RowVerdict) -> str:
        rows, row = self._first[verdict]
        if verdict == RowVerdict.UNKNOWN_NAME:
            name = rows.names[rows.name[row]][:200]
            return (
                f"It has no record named {name!r}. {suggest(name, self._genome.names)} Give the FASTA that "
                "the reads were mapped to, or rename its records."
            )
        for shift, swap, cause in _MISTAKES:
            moved = replace(rows, position=rows.position + shift, minus=rows.minus ^ swap)
            misfits = is_among(fit_rows(self._genome, moved).problem, MISFITS)
            if np.average(misfits, weights=_weights(rows)) <= 0.1:
                return cause
        return "They were probably made on another assembly. Give the FASTA that the reads were mapped to."


def _weights(rows: RowBatch) -> np.ndarray:
    checked = ~is_among(rows.verdict, SET_ASIDE)
    # PacBio's coverage is that of the place. Only a pileup's counts the reads that have the row's base.
    if rows.coverage is None or rows.qv is not None:
        return checked.astype(float)
    return checked * rows.coverage
