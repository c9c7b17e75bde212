"""`motifs` and `train` as ratios to a scan, at 4 and 40 Mb: python -m benchmarks.calls_speed"""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import SCAN4MC, measure, print_table
from benchmarks.planted import (
    Planted,
    bedmethyl_row,
    cytosines,
    plant,
    random_sequence,
    write_bed,
    write_fasta,
)

MOTIFS = [Planted("CCWGG", 2), Planted("GGATCC", 5), Planted("CCGG", 1), Planted("CCANNNNNNRTGA", 1)]
PILEUP_GENOME = 20_000_000


def commands_at(folder: Path, bases: int) -> list[list[object]]:
    sequence = random_sequence(bases)
    genome, model = write_fasta(folder / "genome.fa", sequence), folder / "strain.model"
    calls = write_bed(folder / "calls.bed", sequence, plant(sequence, MOTIFS)[1])
    train = measure([*SCAN4MC, "train", genome, "--calls", calls, "-o", model, "-q"])
    motifs = measure([*SCAN4MC, "motifs", genome, "--calls", calls, "-q"])
    scan = measure([*SCAN4MC, genome, "--model", model, "-o", folder / "scan.bed", "--threads", 1, "-q"])
    return [
        [
            f"{bases // 10**6} Mb",
            name,
            f"{usage.cpu:.1f}",
            f"{usage.cpu / scan.cpu:.1f}",
            round(usage.peak_mb),
        ]
        for name, usage in (("scan", scan), ("motifs", motifs), ("train", train))
    ]


def pileups(folder: Path) -> list[list[object]]:
    """One genome, with a row for a tenth of its cytosines and for all of them."""
    sequence = random_sequence(PILEUP_GENOME)
    genome, pileup = write_fasta(folder / "genome.fa", sequence), folder / "pileup.bed"
    sites = cytosines(sequence)
    percents = np.where(np.isin(sites, plant(sequence, MOTIFS)[1]), 90, 0)
    read = "import sys; from scan4mc.methylome.calls.read import read_calls; read_calls(*sys.argv[1:])"
    rows = []
    for step in (10, 1):
        with pileup.open("w") as file:
            pairs = zip(sites[::step].tolist(), percents[::step].tolist(), strict=True)
            file.writelines(bedmethyl_row(sequence, at, percent) for at, percent in pairs)
        usage = measure([SCAN4MC[0], "-c", read, genome, pileup])
        rows.append([f"{len(sites[::step]):,}", f"{usage.cpu:.1f}", round(usage.peak_mb)])
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands_at(folder, 100_000)  # Compiles the kernels.
        rows = commands_at(folder, 4_000_000) + commands_at(folder, 40_000_000)
        print_table(["Genome", "Command", "CPU seconds", "Ratio to the scan", "Peak MB"], rows)
        print_table(["bedMethyl rows", "CPU seconds to read", "Peak MB"], pileups(folder))


if __name__ == "__main__":
    main()
