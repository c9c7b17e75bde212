"""Finding the genomes of a batch in folders, file lists and sample sheets."""

import codecs
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from stat import S_ISDIR

from scan4mc.batching.sample import FASTA_SUFFIXES, GENOME_SUFFIXES, Sample, genome_suffix
from scan4mc.batching.sheet import parse_sheet
from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, as_text, display_name, first_bytes, open_binary, read_errors
from scan4mc.core.streams import file_status
from scan4mc.core.values import require_path
from scan4mc.genome.genbank_records import is_genbank
from scan4mc.genome.twobit import is_twobit

MAX_SHEET_CHARACTERS = 1 << 26


def find_samples(sources: Iterable[StrPath | Sample]) -> list[Sample]:
    """In the order given, and each once. No genome need exist: a missing one fails alone, later."""
    samples = list(dict.fromkeys(sample for source in sources for sample in _samples_of(source)))
    if not samples:
        raise InputError("the batch has no genomes")
    return samples


def _samples_of(source: StrPath | Sample) -> list[Sample]:
    if isinstance(source, Sample):
        return [source]
    require_path("a batch's genome", source)
    if source != STDIO and _is_folder(source):
        if genomes := [Sample(path) for path in _genome_files(Path(source), set())]:
            return genomes
        raise InputError(
            f"holds no file that ends in {', '.join(GENOME_SUFFIXES)}, compressed or not. "
            "Give genomes with other names one by one, or in a list.",
            source,
        )
    if genome_suffix(source):
        return [Sample(Path(source))]
    with open_binary(source) as stream:
        if _is_genome(first_bytes(stream)):
            return [Sample(Path(source))]
        text = as_text(stream).read(MAX_SHEET_CHARACTERS + 1)
    if len(text) > MAX_SHEET_CHARACTERS:
        raise InputError(
            f"not a genome, and past the limit of {MAX_SHEET_CHARACTERS >> 20} MiB for a list or sheet",
            display_name(source),
        )
    return parse_sheet(text, display_name(source), Path(source).parent)


def _is_folder(path: StrPath) -> bool:
    status = file_status(path)
    return status is not None and S_ISDIR(status.st_mode)


def _is_genome(head: bytes) -> bool:
    return head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b">") or is_genbank(head) or is_twobit(head)


def _genome_files(folder: Path, visited: set[str]) -> Iterator[Path]:
    """Links are followed, each folder once. Hidden files include the ._ copies that macOS leaves."""
    if os.path.realpath(folder) in visited:
        return
    visited.add(os.path.realpath(folder))
    with read_errors(folder):
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    folders = set(filter(_is_folder, paths))
    genomes = _without_copies([path for path in paths if path not in folders and genome_suffix(path)])
    for path in paths:
        if path in folders:
            yield from _genome_files(path, visited)
        elif path in genomes:
            yield path


def _without_copies(paths: list[Path]) -> set[Path]:
    """Of k12.fna, k12.fsa and k12.gbk, which Prokka writes for one genome, only the first is kept."""
    ranks = {}
    best_rank: dict[str, int] = {}
    for path in paths:
        suffix, label = genome_suffix(path), Sample(path).label
        ranks[path] = 0 if suffix in FASTA_SUFFIXES else GENOME_SUFFIXES.index(suffix)
        best_rank[label] = min(ranks[path], best_rank.get(label, ranks[path]))
    return {path for path in paths if ranks[path] == best_rank[Sample(path).label]}
