"""The scan by genes against published methylomes: python -m benchmarks.enzymes_accuracy

Every genome is predicted by a model that was fitted anew without its own strain, and then without its own
species. known_motifs.tsv holds the motifs that REBASE (Roberts, Vincze, Posfai and Macelis) or the genome's
own PacBio or Nanopore data give. It is incomplete, so each precision is a lower bound.
"""

import csv
import functools
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

import pyopal
from Bio.Seq import reverse_complement, translate

import scan4mc
from benchmarks.common import print_table
from scan4mc.core.files import open_text
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import Motif, reverse_complement_letters
from scan4mc.core.runtime import usable_cores
from scan4mc.genome.genome import Genome
from scan4mc.genome.microbes import open_microbes
from scan4mc.methylome.enzymes import Enzyme, EnzymeModel, predict_enzymes
from scan4mc.methylome.enzymes.fit import fit_on_records
from scan4mc.methylome.enzymes.known import RECOGNISING_TYPES, TYPE_I_SPECIFICITY, known_enzymes
from scan4mc.methylome.enzymes.rebase import Methylation, RebaseProtein, read_methylations, read_proteins
from scan4mc.training.datasets.download import data_folder

LEFT_OUT = ("strain", "species")
# REBASE's other names for a genome's strain or its parent, and for its species.
OTHER_NAMES = {
    "strain": {
        "Bacillus spizizenii": ("Bacillus subtilis subsp. spizizenii NCTC10400",),
        "Caulobacter crescentus": ("Caulobacter crescentus CB15",),
        "Escherichia coli": ("Escherichia coli K-12",),
        "Mycoplasma bovis": ("Mycoplasma bovis PG45",),
    },
    "species": {
        "Bacillus spizizenii": ("Bacillus subtilis",),
        "Bacillus velezensis": ("Bacillus amyloliquefaciens",),
        "Escherichia coli": ("Shigella",),
        "Halobacterium species": ("Halobacterium",),
        "Salmonella enterica": ("Salmonella",),
    },
}
# Tools that copy the best hit's motif ask for a least identity, over most of the hit.
IDENTITIES = (0.5, 0.8)
MIN_COVERED = 0.75
ALIGNER = pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1)
PACBIO_CALLS = {
    "calls/b_velezensis.fa.gz": "calls/b_velezensis.modifications.gff.gz",
    "calls/m_bovis.fa": "calls/m_bovis.modifications.gff.gz",
    "calls/t_acidophilum.fa": "calls/t_acidophilum.modifications.gff.gz",
}
SEQUENCED_PARTS = {"calls/b_velezensis.fa.gz": "calls/b_velezensis.covered.bed.gz"}

Site = tuple[str, int, str]


class Methylome(NamedTuple):
    genome: str
    organism: str
    motifs: set[Motif]
    has_pacbio_4mc: bool


class Prediction(NamedTuple):
    enzymes: list[Enzyme]
    by_alignment: dict[float, set[Motif]]
    site_rows: list[list[object]]


def read_methylomes() -> list[Methylome]:
    rows = defaultdict(list)
    with Path(__file__).with_name("known_motifs.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            rows[row["genome"], row["organism"]].append(row)
    return [
        Methylome(
            *key,
            {Motif(row["motif"], int(row["position"]), row["modification"]) for row in own},
            any(row["modification"] == "4mC" and "PacBio" in row["evidence"] for row in own),
        )
        for key, own in rows.items()
    ]


@functools.cache
def rebase() -> tuple[list[RebaseProtein], list[Methylation]]:
    folder = data_folder() / "rebase"
    return list(read_proteins(folder / "gold_proteins.fasta")), read_methylations(folder / "bairoch.txt")


def hidden_organisms(organism: str, left_out: str) -> tuple[str, ...]:
    """An organism is hidden if its name starts with one of these."""
    species = " ".join(organism.split()[:2])
    return (organism if left_out == "strain" else species, *OTHER_NAMES[left_out].get(species, ()))


@functools.lru_cache(1)
def model_without(hidden: frozenset[str]) -> EnzymeModel:
    proteins, methylations = ([entry for entry in own if entry.organism not in hidden] for own in rebase())
    return fit_on_records(proteins, methylations).model


def predict_each_way(methylome: Methylome) -> list[Prediction]:
    return [predict(methylome, left_out) for left_out in LEFT_OUT]


def predict(methylome: Methylome, left_out: str) -> Prediction:
    names = hidden_organisms(methylome.organism, left_out)
    hidden = frozenset(entry.organism for entry in chain(*rebase()) if entry.organism.startswith(names))
    model = model_without(hidden)
    with open_microbes(data_folder() / methylome.genome) as (genome, organisms):
        enzymes = predict_enzymes(genome, organisms, classifier=model, threads=1)
        genes = [longest_protein(genome, enzyme) for enzyme in enzymes]
    by_alignment, site_rows = best_alignments(genes, model), []
    if left_out == "strain" and methylome.has_pacbio_4mc:
        with tempfile.TemporaryDirectory() as folder:
            model.save(Path(folder, "enzymes.model"))
            site_rows = list(
                compare_sites(methylome, Path(folder, "enzymes.model"), by_alignment[IDENTITIES[0]])
            )
    return Prediction(enzymes, by_alignment, site_rows)


def longest_protein(genome: Genome, enzyme: Enzyme) -> str:
    """A gene finder's view of the gene: its longest open frame. TGA is read through only in Mycoplasma."""
    bases = genome.letters(genome.index_of(enzyme.chrom), enzyme.start, enzyme.end, circular=True).upper()
    bases = bases if enzyme.strand == "+" else reverse_complement(bases)
    table = 4 if "m_bovis" in genome.source or "m_mycoides" in genome.source else 11
    frames = (translate(bases[at : at + (len(bases) - at) // 3 * 3], table) for at in range(3))
    return max((piece for frame in frames for piece in frame.split("*")), key=len)


@functools.cache
def alignment_targets() -> tuple[list[str], pyopal.Database]:
    """The names and the sequences of the proteins that recognise a site."""
    proteins = [
        protein
        for protein, known in zip(rebase()[0], known_enzymes(*rebase()), strict=True)
        if known.enzyme_type in (*RECOGNISING_TYPES, TYPE_I_SPECIFICITY)
    ]
    return [protein.name for protein in proteins], pyopal.Database([protein.residues for protein in proteins])


@functools.cache
def ranked_targets(gene: str) -> list[int]:
    hits = ALIGNER.align(gene, alignment_targets()[1])
    return [hit.target_index for hit in sorted(hits, key=lambda hit: -hit.score)]


def best_alignments(genes: list[str], model: EnzymeModel) -> dict[float, set[Motif]]:
    """The motifs of each gene's best Smith-Waterman hit in the model, for each least identity."""
    names, database = alignment_targets()
    known = {enzyme.name: enzyme for enzyme in model.enzymes}
    motifs: dict[float, set[Motif]] = {identity: set() for identity in IDENTITIES}
    for gene in genes:
        best = next(target for target in ranked_targets(gene) if names[target] in known)
        [hit] = ALIGNER.align(gene, pyopal.Database([database[best]]), mode="full")
        for identity in IDENTITIES:
            if hit.identity() >= identity and hit.coverage("target") >= MIN_COVERED:
                motifs[identity].update(known[names[best]].motifs)
    return motifs


def scanned_sites(genome: str, **choice: object) -> set[Site]:
    regions = data_folder() / SEQUENCED_PARTS[genome] if genome in SEQUENCED_PARTS else None
    rows = scan4mc.scan(data_folder() / genome, regions=regions, threads=1, **choice).read_all()
    return set(zip(*(rows[column].to_pylist() for column in ("chrom", "start", "strand")), strict=True))


def pacbio_sites(path: Path) -> tuple[set[Site], set[Site]]:
    """The bases that PacBio found modified in any way, and those that it typed as 4mC."""
    with open_text(path) as lines:
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
    kinds = {(row[0].split()[0], int(row[3]) - 1, row[6]): row[2] for row in rows}
    return set(kinds), {site for site, kind in kinds.items() if kind == MODIFICATIONS["4mC"].pacbio_type}


def sites_of_4mc(genome: str, motifs: set[Motif]) -> set[Site]:
    wanted = [motif for motif in motifs if motif.modification == "4mC"]
    return scanned_sites(genome, motif=wanted) if wanted else set()


def compare_sites(methylome: Methylome, model: Path, by_alignment: set[Motif]) -> Iterator[list[object]]:
    genome = methylome.genome
    of_motifs = sites_of_4mc(genome, methylome.motifs)
    truths = {"motif sites": (of_motifs, of_motifs)}
    if genome in PACBIO_CALLS:
        truths["single calls"] = pacbio_sites(data_folder() / PACBIO_CALLS[genome])
    methods = (
        scanned_sites(genome, enzyme_model=model),
        sites_of_4mc(genome, by_alignment),
        scanned_sites(genome, species="pooled", max_pvalue=0.01),
    )
    for name, (modified, wanted) in truths.items():
        figures = (
            f"{len(calls & modified) / max(len(calls), 1):.3f} / {len(calls & wanted) / len(wanted):.3f}"
            for calls in methods
        )
        yield [" ".join(methylome.organism.split()[:3]), name, len(wanted), *figures]


def called_motifs(prediction: Prediction, above: float = 0) -> set[Motif]:
    called = [enzyme for enzyme in prediction.enzymes if enzyme.is_called and enzyme.confidence > above]
    return {motif for enzyme in called for motif in enzyme.motifs}


def site_of(motif: Motif) -> str:
    """The two strands' motifs of one site count once. A motif matches only with its position."""
    return min(motif.letters, reverse_complement_letters(motif.letters))


def motif_row(methylomes: list[Methylome], predicted: list[set[Motif]], modification: str) -> list[object]:
    counts: Counter[str] = Counter()
    for methylome, motifs in zip(methylomes, predicted, strict=True):
        for name, own in (
            ("predicted", motifs),
            ("known", methylome.motifs),
            ("both", motifs & methylome.motifs),
        ):
            counts[name] += len({site_of(motif) for motif in own if motif.modification == modification})
    return [*counts.values(), counts["both"] / max(counts["predicted"], 1), counts["both"] / counts["known"]]


def main() -> None:
    methylomes = read_methylomes()
    with ProcessPoolExecutor(usable_cores()) as pool:
        results = dict(zip(LEFT_OUT, zip(*pool.map(predict_each_way, methylomes), strict=True), strict=True))
    rows = []
    for left_out, modification in product(LEFT_OUT, MODIFICATIONS):
        own = results[left_out]
        methods = {
            "scan4mc": [called_motifs(each) for each in own],
            "scan4mc, confidence over 0.9": [called_motifs(each, 0.9) for each in own],
            **{
                f"best alignment, {least:.0%} identity": [each.by_alignment[least] for each in own]
                for least in IDENTITIES
            },
        }
        rows += [
            [left_out, modification, method, *motif_row(methylomes, predicted, modification)]
            for method, predicted in methods.items()
        ]
    print_table(
        ["Left out", "Modification", "Method", "Predicted", "Known", "Both", "Precision", "Recall"], rows
    )

    print("Precision / recall of 4mC sites, with the strain left out. `pooled` has sites but no motifs.\n")
    header = ["Genome", "PacBio truth", "Sites", "scan4mc", "Best alignment, 50% identity", "pooled"]
    print_table(header, [row for each in results["strain"] for row in each.site_rows])

    rows = []
    for methylome, *predictions in zip(methylomes, *results.values(), strict=True):
        known = {motif for motif in methylome.motifs if motif.modification == "4mC"}
        found = [
            {motif for motif in called_motifs(each) if motif.modification == "4mC"} for each in predictions
        ]
        if known or any(found):
            rows.append(
                [methylome.organism, *(" ".join(sorted(m.letters for m in own)) for own in (known, *found))]
            )
    print_table(["Genome", "Known 4mC", "Called, strain left out", "Called, species left out"], rows)


if __name__ == "__main__":
    main()
