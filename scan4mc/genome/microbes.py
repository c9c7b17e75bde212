"""The limit on what is taken for one microbe, whose enzymes act on all of its records."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from scan4mc.core.errors import InputError, TooLargeError
from scan4mc.core.files import StrPath
from scan4mc.core.species import NAMED_SPECIES, POOLED
from scan4mc.genome.genome import Genome
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.genome.organisms import Organisms, group_records

# The largest known bacterial genomes have about 16 Mb.
MAX_MICROBE_BASES = 20_000_000

_TOO_LARGE = (
    f"has more than {MAX_MICROBE_BASES:,} bases, which is the limit for one bacterium or archaeon. "
    "For a metagenome, keep its organisms apart with --bins or --per-record. For a eukaryote, scan with "
    f"--species: {', '.join(NAMED_SPECIES)}, or {POOLED} for any other."
)


@contextmanager
def open_microbes(
    source: GenomeSource, bins: StrPath | None = None, per_record: bool = False, threads: int = 1
) -> Iterator[tuple[Genome, Organisms]]:
    """Open a genome and group its records. A file of one organism is read no further than the limit."""
    is_grouped = bins is not None or per_record
    with ExitStack() as stack:
        try:
            genome = stack.enter_context(
                open_genome(source, None if is_grouped else MAX_MICROBE_BASES, threads)
            )
        except TooLargeError as error:
            raise InputError(_TOO_LARGE, error.source) from None
        organisms = group_records(genome, bins, per_record)
        binned = organisms.of_record >= 0
        bases = np.bincount(organisms.of_record[binned], genome.lengths[binned])
        if bases.max() > MAX_MICROBE_BASES:
            name = organisms.names[int(bases.argmax())]
            raise InputError(_TOO_LARGE if name is None else f"{name} {_TOO_LARGE}", genome.source)
        yield genome, organisms
