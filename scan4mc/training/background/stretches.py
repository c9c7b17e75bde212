"""The DNA behind each species' background, in a training part and a test part.

Where a genome is at hand, every fifth block of 10 kb is for testing. Mouse is divided by whole chromosomes
instead, because its composition changes over megabases and neighbouring blocks would look alike. Two
bacteria have no genome here, but their published negatives overlap and can be joined into contigs. The
background of the other species is simulated.
"""

from collections.abc import Collection, Iterator

import numpy as np

from scan4mc.core.alphabet import UNKNOWN, WINDOW, Codes, Windows, decode_windows, encode
from scan4mc.genome.open import open_genome
from scan4mc.genome.sites import find_sites, windows_at
from scan4mc.training.background.known import Split, benchmark_species, published_windows
from scan4mc.training.background.markov import fit_chain, simulate
from scan4mc.training.datasets import data_path, load_dataset, select_files

MOUSE = "m_musculus"
MOUSE_CHROMOSOMES = {"train": ("chr3", "chr4", "chr9", "chr13"), "test": ("chr5", "chr8")}
MOUSE_PRETRAINING_CHROMOSOME = "chr9"
"""The only mouse DNA that `pooled` and the other species' networks learn from."""

_BLOCK_BASES = 10_000
_TEST_BLOCKS = slice(4, None, 5)
_MIN_OVERLAP = 12
_MIN_CONTIG = 80
_SIMULATED_BLOCKS = 200

_GENOMES = {
    "e_coli": "the E. coli K-12 genome",
    "s_cerevisiae": "the yeast genome",
    "c_elegans": "1 Mb of the worm genome",
    "d_melanogaster": "4 Mb of the fly genome",
    "a_thaliana": "4 Mb of the Arabidopsis genome",
    MOUSE: "5.5 Mb of four mouse chromosomes",
}
JOINED = ("g_pickeringii", "g_subterraneus")


def is_simulated(species: str) -> bool:
    return benchmark_species(species) not in (*_GENOMES, *JOINED)


def describe_background(species: str) -> str:
    if is_simulated(species):
        return "simulated (order-4 Markov chain)"
    return _GENOMES.get(benchmark_species(species), "contigs joined from published negatives")


def stretches_of(species: str, part: Split) -> list[Codes]:
    if species == MOUSE:
        return mouse_stretches(MOUSE_CHROMOSOMES[part])
    if species in _GENOMES:
        return [block for _, codes in genome_records(species) for block in split_blocks(codes, part)]
    if species in JOINED:
        windows, labels = load_dataset(f"li/{species}/{part}")
        return join_overlapping(windows[~labels])
    chain = fit_chain(published_windows(species, part, False))
    rng = np.random.default_rng(list(f"{species} {part}".encode()))
    return np.split(simulate(chain, _SIMULATED_BLOCKS * _BLOCK_BASES, rng), _SIMULATED_BLOCKS)


def windows_in(stretches: list[Codes]) -> Windows:
    """The window of every site, on both strands, that lies wholly within one stretch."""
    gap = np.array([UNKNOWN], np.uint8)
    codes = np.concatenate([piece for stretch in stretches for piece in (stretch, gap)])
    return windows_at(codes, find_sites(codes))


def split_blocks(codes: Codes, part: Split) -> list[Codes]:
    """One part of a record's 10 kb blocks: blocks 4, 9, 14, ... are the test part."""
    blocks = np.split(codes, range(_BLOCK_BASES, len(codes), _BLOCK_BASES))
    if part == "test":
        return blocks[_TEST_BLOCKS]
    del blocks[_TEST_BLOCKS]
    return blocks


def genome_files(species: str) -> list[str]:
    return [file for file in select_files(["genomes"]) if file.startswith(f"genomes/{species}.")]


def genome_records(species: str) -> Iterator[tuple[str, Codes]]:
    """The name and the bases of each record in a species' public genome files."""
    for file in genome_files(species):
        with open_genome(data_path(file)) as genome:
            for record, name in enumerate(genome.names):
                yield name, genome.codes(record, 0, genome.lengths[record])


def mouse_stretches(chromosomes: Collection[str]) -> list[Codes]:
    """The pieces of these chromosomes. Their records have names such as chr4_106826601_107495588."""
    return [codes for name, codes in genome_records(MOUSE) if name.split("_")[0] in chromosomes]


def join_overlapping(windows: Windows) -> list[Codes]:
    """Contigs of 80 bases or more, from windows in genome order that overlap by 12 or more."""
    contigs = [""]
    for window in decode_windows(windows):
        overlaps = (n for n in range(WINDOW, _MIN_OVERLAP - 1, -1) if contigs[-1].endswith(window[:n]))
        if overlap := next(overlaps, 0):
            contigs[-1] += window[overlap:]
        else:
            contigs.append(window)
    return [encode(contig) for contig in contigs if len(contig) >= _MIN_CONTIG]
