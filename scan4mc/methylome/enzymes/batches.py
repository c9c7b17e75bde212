"""Cutting a genome into batches of about equal size, whether it is one chromosome or a million contigs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scan4mc.core.alphabet import Codes, encode, reverse_complement
from scan4mc.genome.genome import Genome
from scan4mc.methylome.enzymes.seeds import Integers

BATCH_BASES = 1_000_000
# Longer than any gene that is looked for, together with its neighbours.
MARGIN = 30_000

# In every frame this holds a codon of unknown bases only, which no reading frame crosses.
_SEPARATOR = "NNNNN"


class Segment(NamedTuple):
    """A stretch of a record. On a circle it may start before 0 and end past the record's length."""

    record: int
    start: int
    end: int
    owned: range
    """The genes that start here are this segment's to report. The rest of it is only there to be seen."""


@dataclass(frozen=True)
class Batch:
    segments: list[Segment]
    codes: Codes
    """The segments, with unknown bases before, between and after them."""
    offsets: Integers
    """Where each segment starts in `codes`."""

    @cached_property
    def strands(self) -> tuple[Codes, Codes]:
        """The plus and the minus strand, each from its own 5' end."""
        return self.codes, reverse_complement(self.codes)

    def segment_at(self, positions: Integers) -> Integers:
        return np.searchsorted(self.offsets, positions, "right") - 1


def read_batches(genome: Genome, records: Integers) -> Iterator[Batch]:
    segments, bases = [], 0
    for record in records.tolist():
        length = genome.lengths.item(record)
        overhang = min(MARGIN, length) if genome.circular[record] else 0
        for first in range(0, length, BATCH_BASES):
            owned = range(first, min(first + BATCH_BASES, length))
            start, end = max(first - MARGIN, -overhang), min(owned.stop + MARGIN, length + overhang)
            segments.append(Segment(record, start, end, owned))
            bases += end - start
            if bases >= BATCH_BASES:
                yield _read_batch(genome, segments)
                segments, bases = [], 0
    if segments:
        yield _read_batch(genome, segments)


def _read_batch(genome: Genome, segments: list[Segment]) -> Batch:
    texts = [
        genome.letters(record, start, end, genome.circular[record]) for record, start, end, _ in segments
    ]
    spans = np.array([len(text) + len(_SEPARATOR) for text in texts])
    codes = encode(_SEPARATOR.join(["", *texts, ""]))
    return Batch(segments, codes, np.cumsum(spans) - spans + len(_SEPARATOR))
