"""What every reader of calls yields, whatever the format: batches of rows, each with a verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.modifications import MODIFICATIONS, Modification
from scan4mc.methylome.calls.columns import Flags, Integers, Numbers
from scan4mc.methylome.calls.settings import CallSettings
from scan4mc.methylome.calls.type_names import Unusual


class Verdict(IntEnum):
    """What became of a row. The readers give the first group, and the genome decides the second."""

    CALL = auto()
    UNTYPED = auto()
    PARTIAL = auto()
    UNMODIFIED = auto()
    UNDETECTED = auto()
    LOW_COVERAGE = auto()
    LOW_QV = auto()
    LOW_IDENTIFICATION_QV = auto()
    READ_ERRORS = auto()
    OTHER_TYPE = auto()
    MERGED_TYPES = auto()
    UNKNOWN_TYPE = auto()

    UNKNOWN_NAME = auto()
    PAST_END = auto()
    WRONG_BASE = auto()
    OTHER_CONTEXT = auto()
    NOT_C_OR_A = auto()
    OUTSIDE_REGIONS = auto()
    REPEATED = auto()


USABLE = (Verdict.CALL, Verdict.UNTYPED, Verdict.PARTIAL, Verdict.UNMODIFIED, Verdict.UNDETECTED)

REASONS = {
    Verdict.CALL: "used as {modification}",
    Verdict.UNTYPED: "of no identified type, used for the motif that they lie on",
    Verdict.PARTIAL: "used as partly modified, under --min-fraction",
    Verdict.UNMODIFIED: "used as unmodified",
    Verdict.UNDETECTED: "motif sites that were not detected",
    Verdict.LOW_COVERAGE: "under --min-coverage",
    Verdict.LOW_QV: "under --min-qv",
    Verdict.LOW_IDENTIFICATION_QV: "under --min-identification-qv",
    Verdict.READ_ERRORS: "at a place where most reads have another base",
    Verdict.OTHER_TYPE: "of another modification, such as 5hmC",
    Verdict.MERGED_TYPES: "of a code such as C, which merges 4mC with 5mC (from modkit --combine-mods)",
    Verdict.UNKNOWN_TYPE: "of a type that is not a known name of a modification",
    Verdict.UNKNOWN_NAME: "on a record that the genome does not have",
    Verdict.PAST_END: "past the end of their record",
    Verdict.WRONG_BASE: "not on a C (or on an A, for 6mA)",
    Verdict.OTHER_CONTEXT: "in another context than the genome has",
    Verdict.NOT_C_OR_A: "of no identified type, on a G or T",
    Verdict.OUTSIDE_REGIONS: "outside the regions",
    Verdict.REPEATED: "repeats of another call",
}

NO_TYPE = len(MODIFICATIONS)
"""A row's type is the place of its modification in MODIFICATIONS, or this. Its base then decides."""

_VERDICT_OF_UNUSUAL = {
    Unusual.UNTYPED: Verdict.UNTYPED,
    Unusual.MERGED: Verdict.MERGED_TYPES,
    Unusual.OTHER: Verdict.OTHER_TYPE,
    Unusual.NOT_UNDERSTOOD: Verdict.UNKNOWN_TYPE,
}


@dataclass(frozen=True, eq=False)
class RowBatch:
    """Each array has an element for each row. A figure that a row does not give is NaN."""

    line: Integers
    names: Sequence[str]
    name: NDArray[np.int32]
    """An index into `names`."""
    position: Integers
    """Counted from 0."""
    minus: Flags
    type: Integers
    verdict: Integers
    level: Numbers | None = None
    """The share of reads that are modified."""
    coverage: Numbers | None = None
    qv: Numbers | None = None
    partner: Integers | None = None
    """Where strands were combined, the distance to the same base on the minus strand, and otherwise 0."""
    context: NDArray[np.uint8] | None = None
    """The codes of the window that a row states, read on its own strand, or unknown bases."""


def types_and_verdicts(
    meanings: Iterable[Modification | Unusual | None], word: NDArray[np.int32]
) -> tuple[Integers, Integers]:
    """Each row's type, and CALL unless the type rules that out. None is a call that names no type."""
    pairs = []
    for meaning in meanings:
        if isinstance(meaning, Modification):
            pairs.append((list(MODIFICATIONS).index(meaning.name), Verdict.CALL))
        else:
            pairs.append((NO_TYPE, Verdict.CALL if meaning is None else _VERDICT_OF_UNUSUAL[meaning]))
    types, verdicts = np.array(pairs, np.int64).T
    return types[word], verdicts[word]


def judge_levels(verdict: Integers, level: Numbers, coverage: Numbers | None, settings: CallSettings) -> None:
    """Turn each CALL that has too few reads, or too few modified ones, into its proper verdict."""
    is_judged = verdict == Verdict.CALL
    verdict[is_judged & (level < settings.min_fraction)] = Verdict.PARTIAL
    verdict[is_judged & (level <= settings.max_unmodified_fraction)] = Verdict.UNMODIFIED
    if coverage is not None:
        verdict[is_judged & (coverage < max(settings.min_coverage, 1))] = Verdict.LOW_COVERAGE


def is_among(verdict: Integers, chosen: Sequence[Verdict]) -> Flags:
    table = np.zeros(max(Verdict) + 1, bool)
    table[list(chosen)] = True
    return table[verdict]
