"""`motifs` and `train` on planted and on real calls: python -m benchmarks.calls_accuracy"""

import csv
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

import scan4mc
from benchmarks.common import print_table
from benchmarks.planted import Planted, cytosines, motif_sites, plant, write_bed
from scan4mc.genome.open import open_genome
from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.discovery import find_motifs
from scan4mc.training.datasets import data_path
from scan4mc.training.datasets.download import data_folder
from scan4mc.training.own_calls import train_on_calls

TRAINING_SHARE = 0.8
SHUFFLES = 5


def first_record(path: Path) -> tuple[str, str]:
    with open_genome(path) as genome:
        return genome.names[0], genome.letters(0, 0, genome.lengths.item(0)).upper()


def planted_cases() -> Iterator[tuple[str, str, list[Planted], float]]:
    """A name, a genome, its motifs, and the false calls for each true site."""
    for strain in ("hp006", "hp025"):
        with data_path(f"calls/h_pylori_{strain}.motifs.tsv").open() as table:
            rows = [row for row in csv.reader(table, delimiter="\t") if row[2:3] == ["m4C"]]
        sequence = first_record(data_path(f"calls/h_pylori_{strain}.fa"))[1]
        strong = [Planted(row[0], int(row[1])) for row in rows if float(row[3]) >= 0.8]
        yield f"H. pylori {strain}, motifs detected at 80% or more", sequence, strong, 0.1
        if len(strong) < len(rows):
            every = [Planted(row[0], int(row[1])) for row in rows]
            yield f"H. pylori {strain}, all 4mC motifs", sequence, every, 0.1
    sequence = first_record(data_path("genomes/e_coli.fa.gz"))[1]
    yield "E. coli, GGATCC", sequence, [Planted("GGATCC", 5)], 0.1
    yield "E. coli, CCANNNNNNRTGA, 5 false calls a site", sequence, [Planted("CCANNNNNNRTGA", 1)], 5
    yield "E. coli, RGCY", sequence, [Planted("RGCY", 3)], 0.1


def planted_row(
    folder: Path, name: str, sequence: str, motifs: Sequence[Planted], false: float
) -> list[object]:
    genome, split = {"chr": sequence}, int(TRAINING_SHARE * len(sequence))
    true, called = plant(sequence, motifs, dropped=0.1, false=false)
    calls = write_bed(folder / "calls.bed", sequence, called)
    found = find_motifs(read_calls(genome, calls)).motifs
    exact = {row[:2] for row in found} == {row[:2] for row in motifs}

    regions = folder / "training.bed"
    regions.write_text(f"chr\t0\t{split}\n")
    model = train_on_calls(read_calls(genome, calls, regions=regions)).model
    rest, bed = f"chr:{split + 1}-{len(sequence)}", folder / "predicted.bed"
    table = scan4mc.scan(genome, model=model, region=rest).read_all()
    is_true = np.isin(table["start"], true)
    scan4mc.scan_to(genome, bed, model=model, region=rest)
    hits = np.isin(np.loadtxt(bed, np.int64, usecols=1), true)
    share = f"{len(true) / len(cytosines(sequence)):.2%}"
    precision = average_precision_score(is_true, table["score"])
    return [name, share, "yes" if exact else found, precision, hits.mean(), hits.sum() / is_true.sum()]


def real_calls(folder: Path) -> None:
    suffixes = ("fa.gz", "modifications.gff.gz", "covered.bed.gz")
    genome, gff, covered = (data_folder() / "calls" / f"b_velezensis.{suffix}" for suffix in suffixes)
    if not gff.exists():
        print(f"B. velezensis is left out: {gff} is missing, and has no download.")
        return
    name, sequence = first_record(genome)
    calls = read_calls(genome, gff, regions=covered)
    report = find_motifs(calls)
    print_table(["B. velezensis motif", "Position", "Fraction", "Called", "Total"], report.motifs)

    spans = np.loadtxt(covered, np.int64, usecols=(1, 2))
    positions = np.concatenate([np.arange(start, end) for start, end in spans])
    regions = folder / "training.bed"
    rows = []
    for fold, held_out in enumerate(np.array_split(positions, round(1 / (1 - TRAINING_SHARE))), 1):
        pieces = [(start, min(end, held_out[0])) for start, end in spans]
        pieces += [(max(start, held_out[-1] + 1), end) for start, end in spans]
        regions.write_text("".join(f"{name}\t{start}\t{end}\n" for start, end in pieces if start < end))
        model = train_on_calls(read_calls(genome, gff, regions=regions)).model
        span = f"{name}:{held_out[0] + 1}-{held_out[-1] + 1}"
        table = scan4mc.scan(genome, model=model, region=span).read_all()
        inside = np.isin(table["start"], held_out)
        starts, scores = table["start"].to_numpy()[inside], table["score"].to_numpy()[inside]
        in_motif = np.isin(starts, motif_sites(sequence, "GGATCC", 5))
        lowest = scores[in_motif].min()
        top = np.sort(scores)[-len(scores) // 100 :]
        largest_tie = np.unique(top, return_counts=True)[1].max()
        worst = f"{np.mean(scores >= lowest):.3%}"
        rows.append(
            [fold, in_motif.sum(), worst, np.sum(scores[~in_motif] >= lowest), f"{largest_tie} of {len(top)}"]
        )
    print_table(
        ["Fifth held out", "GGATCC sites", "Worst rank", "Others as high", "Largest tie in top 1%"], rows
    )

    sites = np.intersect1d(cytosines(sequence), positions, assume_unique=True)
    found = []
    for seed in range(SHUFFLES):
        moved = np.random.default_rng(seed).choice(sites, report.calls, replace=False)
        shuffled = write_bed(folder / "shuffled.bed", sequence, np.sort(moved), name)
        found += find_motifs(read_calls(genome, shuffled, regions=covered)).motifs
    print(f"Motifs found in {SHUFFLES} shuffles of the calls: {len(found)}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        header = [
            "Planted on",
            "Cytosines",
            "Exact motifs",
            "Average precision",
            "BED precision",
            "BED recall",
        ]
        print_table(header, [planted_row(Path(folder), *case) for case in planted_cases()])
        real_calls(Path(folder))


if __name__ == "__main__":
    main()
