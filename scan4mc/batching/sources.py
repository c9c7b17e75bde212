"""Finding the genomes of a batch in folders, file lists and sample sheets."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from scan4mc.batching.sample import FASTA_SUFFIXES, Sample, has_fasta_suffix
from scan4mc.batching.sheet import parse_sheet
from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, StrPath, display_name, open_text, read_errors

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
    if source != STDIO and Path(source).is_dir():
        if genomes := [Sample(path) for path in _fasta_files(Path(source), set())]:
            return genomes
        raise InputError(
            f"holds no file that ends in {', '.join(FASTA_SUFFIXES)}, compressed or not. "
            "Give genomes with other names one by one, or in a list.",
            source,
        )
    if has_fasta_suffix(source):
        return [Sample(Path(source))]
    with open_text(source) as stream:
        text = stream.read(1 << 12)
        if text.lstrip().startswith(">"):
            return [Sample(Path(source))]
        text += stream.read(MAX_SHEET_CHARACTERS)
    if len(text) > MAX_SHEET_CHARACTERS:
        raise InputError(
            f"not FASTA, and past the limit of {MAX_SHEET_CHARACTERS >> 20} MiB for a list or sheet",
            display_name(source),
        )
    return parse_sheet(text, display_name(source), Path(source).parent)


def _fasta_files(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Links are followed, each folder once. Hidden files include the ._ copies that macOS leaves."""
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    with read_errors(folder):
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from _fasta_files(Path(entry), visited)
        elif has_fasta_suffix(entry):
            yield Path(entry)
