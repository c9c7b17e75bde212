"""The cost of a scan by genes, against one with --species: python -m benchmarks.enzymes_cost

The metagenome is synthetic: real microbes' genomes, cut into contigs of random lengths, up to 100 Mb.
"""

import tempfile
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.common import SCAN4MC, Usage, measure, print_table
from scan4mc.genome.open import open_genome
from scan4mc.training.datasets.download import data_folder

METAGENOME_BASES = 100_000_000
MEAN_CONTIG_BASES = 10_000
REPEATS = 3


def write_metagenome(fasta: Path, bins: Path) -> int:
    """Each copy of a genome is a bin. It returns the number of contigs."""
    random = np.random.default_rng(0)
    contigs = bases = 0
    with fasta.open("w") as sequences, bins.open("w") as table:
        for number, path in enumerate(cycle(sorted((data_folder() / "microbes").iterdir()))):
            with open_genome(path) as genome:
                letters = "".join(
                    genome.letters(at, 0, length) for at, length in enumerate(genome.lengths.tolist())
                )
            letters, start = letters[: METAGENOME_BASES - bases], 0
            while start < len(letters):
                end = start + 500 + int(random.exponential(MEAN_CONTIG_BASES - 500))
                sequences.write(f">contig{contigs}\n{letters[start:end]}\n")
                table.write(f"contig{contigs}\tbin{number}\n")
                contigs, start = contigs + 1, end
            bases += len(letters)
            if bases == METAGENOME_BASES:
                break
    return contigs


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def scan(genome: Path, *options: object, repeats: int = 1) -> Usage:
            command = [*SCAN4MC, genome, "-q", "-o", folder / "calls.bed", *options]
            return min(measure(command) for _ in range(repeats))

        e_coli, metagenome = data_folder() / "genomes" / "e_coli.fa.gz", folder / "metagenome.fa"
        contigs = write_metagenome(metagenome, folder / "bins.tsv")
        # The best of several runs also leaves out the one that compiles the kernels.
        baseline = scan(e_coli, "--species", "e_coli", repeats=REPEATS)
        usages = {
            "E. coli, --species e_coli": baseline,
            "E. coli, by genes": scan(e_coli, repeats=REPEATS),
            "E. coli, by genes, --modification all": scan(e_coli, "--modification", "all", repeats=REPEATS),
            f"100 Mb in {contigs:,} contigs, --bins": scan(metagenome, "--bins", folder / "bins.tsv"),
            f"100 Mb in {contigs:,} contigs, --per-record": scan(metagenome, "--per-record"),
        }
    print_table(
        ["Scan", "CPU, s", "Wall, s", "CPU over the first", "Peak memory, MB"],
        [
            [name, use.cpu, use.wall, use.cpu / baseline.cpu, round(use.peak_mb)]
            for name, use in usages.items()
        ],
    )


if __name__ == "__main__":
    main()
