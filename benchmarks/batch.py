"""What each further small genome costs in a batch, against a scan of its own: python -m benchmarks.batch"""

import tempfile
from pathlib import Path

from benchmarks.common import SCAN4MC, measure, print_table, synthetic_fasta

BASES = 50_000
COUNTS = (1, 201, 1001)
OPTIONS = ("--species=e_coli", "--threads=1", "--quiet")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        genomes = [synthetic_fasta(folder / f"{seed}.fa", [BASES], seed=seed) for seed in range(max(COUNTS))]
        # The faster of two, since the first may compile.
        alone = min(
            measure([*SCAN4MC, genomes[0], "-o", folder / "alone.parquet", *OPTIONS]) for _ in range(2)
        )
        usages = [
            measure([*SCAN4MC, "batch", *genomes[:n], "-o", folder / f"of{n}", *OPTIONS]) for n in COUNTS
        ]
    rows = []
    for count, usage in zip(COUNTS[1:], usages[1:], strict=True):
        further = (usage.cpu - usages[0].cpu) / (count - 1)
        rows.append([count, usage.cpu, f"{1000 * further:.1f}", further / alone.cpu, round(usage.peak_mb)])
    header = [
        f"Genomes of {BASES:,} bases",
        "CPU s",
        "ms a further genome",
        "Ratio to its own scan",
        "Peak MB",
    ]
    print_table(header, rows)


if __name__ == "__main__":
    main()
