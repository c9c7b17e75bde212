"""`motifs` on real calls, beside their makers' own tables: python -m benchmarks.calls_methylomes"""

from collections.abc import Iterator
from pathlib import Path

import scan4mc
from benchmarks.common import print_table
from scan4mc.methylome.calls.motif_table import read_motif_table
from scan4mc.training.datasets.download import data_folder

# Each has a genome, its calls, and their maker's table if there is one.
SAMPLES = {
    "T. acidophilum": ("t_acidophilum.fa", "t_acidophilum.modifications.gff.gz", "t_acidophilum.motifs.csv"),
    "M. bovis": ("m_bovis.fa", "m_bovis.modifications.gff.gz", "m_bovis.motifs.csv"),
    "Zymo S. aureus": ("zymo_saureus.fa", "zymo_saureus.modifications.gff.gz", None),
    "Zymo B. subtilis": ("zymo_bsubtilis.fa", "zymo_bsubtilis.modifications.gff.gz", None),
    "Geobacillus": ("geobacillus.fa", "geobacillus.pileup.bed.gz", "geobacillus.bin-motifs.tsv"),
    "B. velezensis": ("b_velezensis.fa.gz", "b_velezensis.modifications.gff.gz", None),
}


def compared(genome: Path, calls: Path, table: Path | None) -> Iterator[list[object]]:
    theirs = {row.motif: row.fraction for row in read_motif_table(table).motifs} if table else {}
    for row in scan4mc.find_motifs(scan4mc.read_calls(genome, calls), modification="all").motifs:
        yield [
            row.as_motif,
            row.status,
            row.fraction,
            row.total,
            theirs.pop(row.as_motif, ""),
            row.enzyme or "",
        ]
    for motif, fraction in theirs.items():
        yield [motif, "not reported", "", "", fraction, ""]


def main() -> None:
    for sample, names in SAMPLES.items():
        genome, calls, table = (name and data_folder() / "calls" / name for name in names)
        if not calls.exists():
            print(f"{sample} is left out: {calls} is missing.\n")
            continue
        header = [sample, "Status", "Fraction", "Sites", "The maker's fraction", "Enzyme"]
        print_table(header, compared(genome, calls, table))


if __name__ == "__main__":
    main()
