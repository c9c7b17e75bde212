"""One way to open a genome, wherever it is."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from scan4mc.core.files import StrPath
from scan4mc.genome.fasta import FastaGenome
from scan4mc.genome.genome import Genome, MemoryGenome

GenomeSource = StrPath | Mapping[str, str]


@contextmanager
def open_genome(source: GenomeSource) -> Iterator[Genome]:
    """A FASTA file, "-" for stdin, or {name: sequence}. All of it is validated before the block starts."""
    if isinstance(source, Mapping):
        yield MemoryGenome(source)
    else:
        with closing(FastaGenome(source)) as genome:
            yield genome
