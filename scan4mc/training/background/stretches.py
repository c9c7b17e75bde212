"""The DNA behind each species' background: genome blocks, joined negatives or a Markov chain."""

import numpy as np

from scan4mc.core.alphabet import UNKNOWN, WINDOW, Codes, Windows, decode_windows, encode
from scan4mc.genome.open import open_genome
from scan4mc.genome.sites import find_sites, windows_at
from scan4mc.training.background.known import Split, benchmark_species, published_windows
from scan4mc.training.background.markov import fit_chain, simulate
from scan4mc.training.datasets import data_path, load_dataset, select_files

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
    "m_musculus": "1 Mb of mouse chromosome 9",
}
JOINED = ("g_pickeringii", "g_subterraneus")


def is_simulated(species: str) -> bool:
    return benchmark_species(species) not in (*_GENOMES, *JOINED)


def describe_background(species: str) -> str:
    if is_simulated(species):
        return "simulated (order-4 Markov chain)"
    return _GENOMES.get(benchmark_species(species), "contigs joined from published negatives")


def stretches_of(species: str, part: Split) -> list[Codes]:
    if species in _GENOMES:
        files = [file for file in select_files(["genomes"]) if file.startswith(f"genomes/{species}.")]
        return [block for file in files for block in _genome_blocks(file, part)]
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


def _genome_blocks(file: str, part: Split) -> list[Codes]:
    with open_genome(data_path(file)) as genome:
        records = (genome.codes(record, 0, length) for record, length in enumerate(genome.lengths))
        return [block for codes in records for block in split_blocks(codes, part)]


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
