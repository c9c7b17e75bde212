"""One way to open a genome, wherever it is and whatever its format."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from scan4mc.core.files import STDIO, StrPath, display_name, open_binary
from scan4mc.genome.fasta import FastaGenome
from scan4mc.genome.genbank import GenBankGenome
from scan4mc.genome.genbank_records import is_genbank
from scan4mc.genome.genome import Genome, MemoryGenome
from scan4mc.genome.twobit import TwoBitGenome, is_twobit

GenomeSource = StrPath | Mapping[str, str]


@contextmanager
def open_genome(source: GenomeSource) -> Iterator[Genome]:
    """Open a FASTA, GenBank or 2bit file, "-" for stdin, or {name: sequence}.

    A file's format is known by its content. All of it is validated before the block starts.
    """
    if isinstance(source, Mapping):
        yield MemoryGenome(source)
    else:
        with closing(_open_file(source)) as genome:
            yield genome


def _open_file(path: StrPath) -> FastaGenome | GenBankGenome | TwoBitGenome:
    if path == STDIO or not Path(path).is_file():
        return FastaGenome(path)
    with open_binary(path) as stream:
        head = stream.peek()  # type: ignore[attr-defined]
        if is_genbank(head):
            return GenBankGenome(stream, display_name(path))
        if is_twobit(head):
            return TwoBitGenome(path, stream)
        return FastaGenome(path)
