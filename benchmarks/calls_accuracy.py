"""`motifs` and `train` on synthetic calls of known motifs: python -m benchmarks.calls_accuracy"""

import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import scan4mc
from benchmarks.common import print_table
from benchmarks.planted import as_bases, first_record, motif_sites, plant, write_bed
from scan4mc.core.motifs import Motif
from scan4mc.methylome.calls.motif_table import read_motif_table
from scan4mc.training.datasets import data_path

TRAINING_SHARE = 0.8
RANDOM_METHYLOMES, MOTIFS_IN_EACH, BASES_IN_EACH = 30, 8, 1_000_000

# These are common motifs of bacterial methyltransferases. A plus joins the two strands of one enzyme.
COMMON_MOTIFS = """
    GATC:2:6mA CATG:2:6mA GANTC:2:6mA GTAC:3:6mA TCGA:4:6mA TGCA:4:6mA GTNNAC:5:6mA GAGG:2:6mA GAATTC:3:6mA
    RAATTY:3:6mA CTGCAG:5:6mA ATTAAT:5:6mA TCNNGA:6:6mA CAGAG:4:6mA GRNGAAGY:6:6mA GCATC:3:6mA+GATGC:2:6mA
    GAAGA:5:6mA+TCTTC:2 AACNNNNNNGTGC:2:6mA+GCACNNNNNNGTT:3:6mA CAYNNNNNRTTC:2:6mA+GAAYNNNNNRTG:3:6mA
    CCGG:1 CTAG:1 CGCG:1 GGATCC:5 CCNNGG:1 CTNAG:1 ACNGT:2 CAGCTG:4 CCSGG:2 GDGCHC:4 RGATCY:5 CCCGGG:2
    CCWGG:2:5mC GCGC:2:5mC GGCC:3:5mC GCNGC:2:5mC AGCT:3:5mC CCTC:1:5mC RCCGGY:3:5mC
"""


def planted_cases() -> Iterator[tuple[str, str, list[Motif], float]]:
    """A name, a genome, its motifs, and the false calls for each true site."""
    for strain in ("hp006", "hp025"):
        table = read_motif_table(data_path(f"calls/h_pylori_{strain}.motifs.tsv"))
        motifs = [row.motif for row in table.motifs if row.is_called]
        yield (
            f"H. pylori {strain}, its own",
            first_record(data_path(f"calls/h_pylori_{strain}.fa")),
            motifs,
            0.1,
        )
    e_coli = first_record(data_path("genomes/e_coli.fa.gz"))
    yield "E. coli, GGATCC", e_coli, [Motif("GGATCC", 5)], 0.1
    yield "E. coli, CCANNNNNNRTGA, 5 false calls a site", e_coli, [Motif("CCANNNNNNRTGA", 1)], 5
    yield "E. coli, RGCY", e_coli, [Motif("RGCY", 3)], 0.1


def called_motifs(sequence: str, calls: Path) -> set[Motif]:
    report = scan4mc.find_motifs(
        scan4mc.read_calls({"chr": sequence}, calls), modification="all", enzymes=False
    )
    return {row.as_motif for row in report.motifs if row.is_called}


def planted_row(
    folder: Path, name: str, sequence: str, motifs: Sequence[Motif], false: float
) -> list[object]:
    genome, bases, split = {"chr": sequence}, as_bases(sequence), int(TRAINING_SHARE * len(sequence))
    calls = write_bed(folder / "calls.bed", bases, plant(bases, motifs, false=false))
    found = called_motifs(sequence, calls)

    regions = folder / "training.bed"
    regions.write_text(f"chr\t0\t{split}\n")
    model = scan4mc.train_on_calls(
        scan4mc.read_calls(genome, calls, regions=regions), modification="all"
    ).model
    predicted = scan4mc.scan(genome, model=model, region=f"chr:{split + 1}-").read_all()["start"].to_numpy()
    true = motif_sites(bases, motifs)
    accuracy = np.isin(predicted, true).mean(), np.isin(true[true >= split], predicted).mean()
    return [name, len(motifs), len(found & set(motifs)), len(found - set(motifs)), *accuracy]


def random_methylomes(folder: Path) -> None:
    """Motifs that overlap or differ by a letter are the hard part, and random sets of them have many."""
    sequence = first_record(data_path("genomes/e_coli.fa.gz"))[:BASES_IN_EACH]
    bases, rows = as_bases(sequence), []
    for seed in range(RANDOM_METHYLOMES):
        enzymes = random.Random(seed).sample(COMMON_MOTIFS.split(), MOTIFS_IN_EACH)
        motifs = {Motif.parse(text) for enzyme in enzymes for text in enzyme.split("+")}
        found = called_motifs(sequence, write_bed(folder / "calls.bed", bases, plant(bases, sorted(motifs))))
        rows.append([len(motifs), len(found & motifs), len(found - motifs)])
        if found != motifs:
            print(f"Set {seed}: missed", *sorted(motifs - found), "and added", *sorted(found - motifs))
    print_table(["Random sets", "Motifs", "Found exactly", "Others called"], [[len(rows), *np.sum(rows, 0)]])


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        header = ["Planted on", "Motifs", "Found exactly", "Others called", "Precision", "Recall"]
        print_table(header, [planted_row(Path(name), *case) for case in planted_cases()])
        random_methylomes(Path(name))


if __name__ == "__main__":
    main()
