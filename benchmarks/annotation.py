"""The cost of `variants` against a scan, and the time and memory of `annotate` as its input grows.

    python -m benchmarks.annotation [--megabases 240]

The variants are yeast's, from the folder that SCAN4MC_DATA names. The annotated genome is synthetic.
"""

import argparse
import os
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.common import SCAN4MC, Usage, measure, print_table, synthetic_fasta

MOST_VARIANTS_OVER_SCAN = 5
MOST_MB = 800
GENE_SPACING = 20_000
EXONS = 8


def best_of_three(*arguments: object) -> Usage:
    """The first run may also compile kernels."""
    return min(measure([*SCAN4MC, *arguments, "-q"]) for _ in range(3))


def variants(data: Path, folder: Path) -> bool:
    genome = [data / "genomes/s_cerevisiae.fa.gz", "--species", "s_cerevisiae"]
    scan = best_of_three(*genome, "-o", folder / "yeast.parquet")
    rows: list[list[object]] = [["scan to Parquet", scan.cpu, 1.0, 1.0]]
    ratios = []
    for name in ("effects.tsv", "effects.vcf.gz"):
        vcf = data / "annotation/s_cerevisiae.vcf.gz"
        usage = best_of_three("variants", *genome, "--vcf", vcf, "-o", folder / name)
        ratios.append(usage.cpu / scan.cpu)
        rows.append([f"variants to {name}", usage.cpu, ratios[-1], usage.wall / scan.wall])
    print_table(["Yeast", "CPU s", "CPU over the scan", "Wall time over the scan"], rows)
    return max(ratios) <= MOST_VARIANTS_OVER_SCAN


def synthetic_gtf(path: Path, length: int) -> Path:
    """Genes on alternate strands, each with two transcripts."""
    with path.open("w") as file:
        for number, start in enumerate(range(1000, length - GENE_SPACING, GENE_SPACING)):
            for transcript in range(2):
                names = f'gene_id "g{number}"; transcript_id "g{number}.{transcript}";'
                for exon in range(start + 50 * transcript, start + 1500 * EXONS, 1500):
                    for kind, end in (("exon", exon + 300), ("CDS", exon + 150)):
                        print(
                            "chr1", ".", kind, exon, end, ".", "+-"[number % 2], 0, names, sep="\t", file=file
                        )
    return path


def annotate(length: int, folder: Path) -> bool:
    genome, genes = (
        synthetic_fasta(folder / "genome.fa", [length]),
        synthetic_gtf(folder / "genes.gtf", length),
    )
    sites, rows, usages = folder / "sites.parquet", [], []
    for bases in (length // 10, length):
        measure([*SCAN4MC, genome, "--species", "mouse", "--region", f"chr1:1-{bases}", "-o", sites, "-q"])
        usages.append(measure([*SCAN4MC, "annotate", sites, "--annotation", genes, "-q"]))
        usage = usages[-1]
        rows.append(
            [
                f"{pq.read_metadata(sites).num_rows:,}",
                usage.cpu,
                usage.cpu / usages[0].cpu,
                round(usage.peak_mb),
            ]
        )
    print_table(["Sites annotated to TSV", "CPU s", "CPU over the first", "Peak MB"], rows)
    return usages[1].peak_mb < MOST_MB and usages[1].cpu <= 10 * usages[0].cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--megabases", type=int, default=240, help="the synthetic genome's size")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = []
        if data := os.environ.get("SCAN4MC_DATA"):
            met.append(variants(Path(data), Path(folder)))
        else:
            print("SCAN4MC_DATA is not set, so the variants are left out.\n")
        met.append(annotate(args.megabases * 10**6, Path(folder)))
    raise SystemExit(None if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
