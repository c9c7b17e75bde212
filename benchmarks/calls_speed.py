"""The commands that read calls, on a synthetic pileup, against gzip: python -m benchmarks.calls_speed"""

import tempfile
from pathlib import Path

from benchmarks.common import SCAN4MC, measure, print_table
from benchmarks.planted import as_bases, first_record, plant, write_pileup
from scan4mc.core.motifs import Motif
from scan4mc.training.datasets import data_path

# These are the motifs of E. coli K-12, and two of 4mC, which it does not have.
MOTIFS = "GATC:2:6mA AACNNNNNNGTGC:2:6mA GCACNNNNNNGTT:3:6mA CCWGG:2:5mC CCGG:1:4mC GGATCC:5:4mC"


def write_inputs(folder: Path, sequence: str) -> tuple[Path, Path, int]:
    genome, pileup, bases = folder / "genome.fa", folder / "pileup.bed", as_bases(sequence)
    genome.write_text(f">chr\n{sequence}\n")
    calls = plant(bases, [Motif.parse(text) for text in MOTIFS.split()], dropped=0.02, false=0.05)
    return genome, pileup, write_pileup(pileup, bases, calls)


def timings(folder: Path, sequence: str) -> list[list[object]]:
    genome, pileup, rows = write_inputs(folder, sequence)
    inputs = [genome, "--calls", pileup, "-q"]
    commands = {
        "gzip -1": ["gzip", "-1", "-c", pileup],
        "motifs": [*SCAN4MC, "motifs", *inputs, "--modification", "all", "-o", folder / "motifs.tsv"],
        "motifs --no-enzymes": [*SCAN4MC, "motifs", *inputs, "--no-enzymes"],
        "sites": [*SCAN4MC, "sites", *inputs, "--modification", "all"],
        "train": [*SCAN4MC, "train", *inputs, "-o", folder / "strain.model"],
    }
    usages = {name: measure(command) for name, command in commands.items()}
    return [
        [
            f"{rows:,}",
            name,
            f"{usage.cpu:.1f}",
            f"{usage.cpu / usages['gzip -1'].cpu:.2f}",
            round(usage.peak_mb),
        ]
        for name, usage in usages.items()
    ]


def main() -> None:
    sequence = first_record(data_path("genomes/e_coli.fa.gz"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timings(folder, sequence[:100_000])  # This compiles the kernels.
        rows = timings(folder, sequence[: len(sequence) // 10]) + timings(folder, sequence)
        print_table(["Rows", "Command", "CPU seconds", "Ratio to gzip -1", "Peak MB"], rows)
        print((folder / "motifs.tsv").read_text())


if __name__ == "__main__":
    main()
