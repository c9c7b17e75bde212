"""One way to open a genome, wherever it is and whatever its format."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from scan4mc.core.files import StrPath, display_name, first_bytes, open_binary
from scan4mc.core.values import require_path
from scan4mc.genome.fasta import FastaGenome
from scan4mc.genome.genbank import GenBankGenome
from scan4mc.genome.genbank_records import is_genbank
from scan4mc.genome.genome import Genome, MemoryGenome
from scan4mc.genome.stamp import FileStamp
from scan4mc.genome.twobit import TwoBitGenome, is_twobit

GenomeSource = StrPath | Mapping[str, str]


@contextmanager
def open_genome(source: GenomeSource, max_bases: int | None = None, threads: int = 1) -> Iterator[Genome]:
    """Open a FASTA, GenBank or 2bit file, "-" for stdin, or {name: sequence}.

    A file's format is known by its content. All of it is validated before the block starts.
    A FASTA or GenBank file is read no further than `max_bases`, past which it raises TooLargeError.
    """
    if isinstance(source, Mapping):
        yield MemoryGenome(source)
    else:
        require_path("a genome", source)
        with closing(_open_file(source, max_bases, threads)) as genome:
            yield genome


def _open_file(
    path: StrPath, max_bases: int | None, threads: int
) -> FastaGenome | GenBankGenome | TwoBitGenome:
    stamp = FileStamp(path)
    with open_binary(path) as stream:
        head = first_bytes(stream)
        if is_genbank(head):
            return GenBankGenome(stream, display_name(path), stamp, max_bases)
        if is_twobit(head):
            return TwoBitGenome(path, stream, stamp)
        return FastaGenome(path, stream, stamp, max_bases, threads)
