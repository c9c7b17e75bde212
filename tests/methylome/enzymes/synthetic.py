"""Synthetic enzymes in REBASE's formats, and synthetic genomes that encode them."""

import random
from collections import defaultdict
from typing import NamedTuple

from Bio.Data.CodonTable import standard_dna_table

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
CODONS = defaultdict(list)
for _codon, _residue in standard_dna_table.forward_table.items():
    CODONS[_residue].append(_codon)

# It has a stop in the gene's frame, and then a ribosome binding site.
LEADER = "TAAAGGAGGCAACCC"


def random_protein(seed, length):
    """It has no proline, so it has no catalytic site by chance."""
    return "".join(random.Random(seed).choices(RESIDUES.replace("P", ""), k=length))


def methylase(seed, site, length=320):
    protein = "M" + random_protein(seed, length - 1)
    return protein[:60] + site + protein[60 + len(site) :]


def specificity_subunit(first, second):
    scaffold = [random_protein(f"scaffold {part}", length) for part, length in enumerate((15, 60, 44))]
    domains = [random_protein(domain, 140) for domain in (first, second)]
    return "M" + scaffold[0] + domains[0] + scaffold[1] + domains[1] + scaffold[2]


def mutated(protein, share, seed=0):
    """A relative. The start and the catalytic site are kept."""
    draw = random.Random(seed)
    return "".join(
        draw.choice("ADEGKLNQST") if at and not 55 <= at < 75 and draw.random() < share else residue
        for at, residue in enumerate(protein)
    )


class Entry(NamedTuple):
    description: str
    site: str
    marks: str
    protein: str


TYPE_II, TYPE_III = "Type II methyltransferase", "Type III methyltransferase"
SUBUNIT = "Type I specificity subunit"
ENTRIES = {
    "M.SynI": Entry(TYPE_II, "GGATCC", "5(Nm4C)", methylase(1, "IVTSPPYW")),
    "M.SynII": Entry(TYPE_II, "GATC", "2(m6A)", methylase(2, "VYLDPPYN")),
    "M.SynIII": Entry(TYPE_II, "CCWGG", "2(m5C)", methylase(3, "GGFPCQPFS")),
    "M.SynIV": Entry(TYPE_II, "GGATG", "3(m6A),-2(m6A)", methylase(4, "VYLDPPYN")),
    "M.SynV": Entry(TYPE_III, "CAGAG", "4(m6A)", methylase(5, "IYIDPPYN", 640)),
    "M.SynVI": Entry(
        "Type I methyltransferase", "AACNNNNNNGTGC", "2(m6A),-3(m6A)", methylase(6, "ILANPPFS", 500)
    ),
    "S.SynVI": Entry(SUBUNIT, "AACNNNNNNGTGC", "", specificity_subunit("AAC", "GCAC")),
    "S.SynVII": Entry(SUBUNIT, "GAGNNNNNNTCTC", "", specificity_subunit("GAG", "GAGA")),
    "SynVIII": Entry("Type II restriction enzyme", "CTNAG", "", "M" + random_protein(8, 250)),
}
PROTEINS = {name: entry.protein for name, entry in ENTRIES.items()}
ORGANISM = "Synthetica exempli X1"


def gold_text(entries=ENTRIES):
    return "".join(
        f">{name} EnzType:{entry.description}; RecSeq:{entry.site}; Org#: 1; OrgName: {ORGANISM}; GI:1\n"
        f"{entry.protein}\n"
        for name, entry in entries.items()
    )


def protein_seqs_text(entries=ENTRIES):
    records = [
        f">REBASE:{name}\tEnzType:{entry.description}\tRecSeq:{entry.site}\tGenBank:X1\n"
        + " ".join(entry.protein[at : at + 10] for at in range(0, len(entry.protein), 10))
        + "<>\n\n"
        for name, entry in entries.items()
    ]
    return "REBASE version 000      protein_seqs.000\n\n" + "".join(records)


def bairoch_text(entries=ENTRIES):
    marks = {name: (entry.site, entry.marks) for name, entry in entries.items()}
    marks["M.SynVII"] = ("GAGNNNNNNTCTC", "2(m6A),-2(m6A)")
    return "CC   A synthetic file\n\n" + "".join(
        f"ID   {name}\nOS   {ORGANISM}\nRS   {site}, ?;\n" + (f"MS   {own};\n" if own else "") + "//\n\n"
        for name, (site, own) in marks.items()
    )


def coding(protein, tryptophan="TGG"):
    """The gene from its start codon to its stop."""
    draw = random.Random(protein)
    return (
        "".join(tryptophan if residue == "W" else draw.choice(CODONS[residue]) for residue in protein) + "TAA"
    )


def spacer(seed, length=600):
    return "".join(random.Random(seed).choices("ACGT", weights=(3, 2, 2, 3), k=length))


def contig(*genes, apart=600):
    """The genes on the plus strand. The first starts at `apart`."""
    parts = [spacer(number, apart - len(LEADER)) + LEADER + gene for number, gene in enumerate(genes)]
    return "".join(parts) + spacer("end", apart)
