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


class RowVerdict(IntEnum):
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


USABLE = (
    RowVerdict.CALL,
    RowVerdict.UNTYPED,
    RowVerdict.PARTIAL,
    RowVerdict.UNMODIFIED,
    RowVerdict.UNDETECTED,
)

# These rows are not used wherever they lie, so they need not fit the genome. A pileup has thin rows on any
# base, wherever a few reads have a C or an A by mistake.
SET_ASIDE = (
    RowVerdict.LOW_COVERAGE,
    RowVerdict.READ_ERRORS,
    RowVerdict.OTHER_TYPE,
    RowVerdict.MERGED_TYPES,
    RowVerdict.UNKNOWN_TYPE,
)

REASONS = {
    RowVerdict.CALL: "used as {modification}",
    RowVerdict.UNTYPED: "of no identified type, used for the motif that they lie on",
    RowVerdict.PARTIAL: "used as partly modified, under --min-fraction",
    RowVerdict.UNMODIFIED: "used as unmodified",
    RowVerdict.UNDETECTED: "motif sites that were not detected",
    RowVerdict.LOW_COVERAGE: "under --min-coverage",
    RowVerdict.LOW_QV: "under --min-qv",
    RowVerdict.LOW_IDENTIFICATION_QV: "under --min-identification-qv",
    RowVerdict.READ_ERRORS: "at a place where most reads have another base",
    RowVerdict.OTHER_TYPE: "of another modification, such as 5hmC",
    RowVerdict.MERGED_TYPES: "of a code such as C, which merges 4mC with 5mC (from modkit --combine-mods)",
    RowVerdict.UNKNOWN_TYPE: "of a type that is not a known name of a modification",
    RowVerdict.UNKNOWN_NAME: "on a record that the genome does not have",
    RowVerdict.PAST_END: "past the end of their record",
    RowVerdict.WRONG_BASE: "not on a C (or on an A, for 6mA)",
    RowVerdict.OTHER_CONTEXT: "in another context than the genome has",
    RowVerdict.NOT_C_OR_A: "of no identified type, on a G or T",
    RowVerdict.OUTSIDE_REGIONS: "outside the regions",
    RowVerdict.REPEATED: "repeats of another call",
}

TYPE_NUMBERS = {name: number for number, name in enumerate(MODIFICATIONS)}
NO_TYPE = len(TYPE_NUMBERS)
"""The type of a row that names no modification. Its base then decides."""

_VERDICT_OF_UNUSUAL = {
    Unusual.UNTYPED: RowVerdict.UNTYPED,
    Unusual.MERGED: RowVerdict.MERGED_TYPES,
    Unusual.OTHER: RowVerdict.OTHER_TYPE,
    Unusual.NOT_UNDERSTOOD: RowVerdict.UNKNOWN_TYPE,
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
            pairs.append((TYPE_NUMBERS[meaning.name], RowVerdict.CALL))
        else:
            pairs.append((NO_TYPE, RowVerdict.CALL if meaning is None else _VERDICT_OF_UNUSUAL[meaning]))
    types, verdicts = np.array(pairs, np.int64).T
    return types[word], verdicts[word]


def judge_levels(verdict: Integers, level: Numbers, coverage: Numbers | None, settings: CallSettings) -> None:
    """Turn each CALL that has too few reads, or too few modified ones, into its proper verdict."""
    is_judged = verdict == RowVerdict.CALL
    verdict[is_judged & (level < settings.min_fraction)] = RowVerdict.PARTIAL
    verdict[is_judged & (level <= settings.max_unmodified_fraction)] = RowVerdict.UNMODIFIED
    if coverage is not None:
        verdict[is_judged & (coverage < max(settings.min_coverage, 1))] = RowVerdict.LOW_COVERAGE


def is_among(verdict: Integers, chosen: Sequence[RowVerdict]) -> Flags:
    table = np.zeros(max(RowVerdict) + 1, bool)
    table[list(chosen)] = True
    return table[verdict]
