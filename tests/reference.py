"""Slow, obvious versions of what the scanner does, and synthetic inputs for it."""

import random

import numpy as np

from scan4mc.models.quantise import FloatNetwork


def random_dna(length, seed=0):
    return "".join(random.Random(seed).choices("ACGT", k=length))


def reverse_complement(sequence):
    return sequence[::-1].translate(str.maketrans("ACGTacgt", "TGCAtgca"))


def fasta_text(records, width=60):
    return "".join(
        f">{name}\n" + "".join(sequence[at : at + width] + "\n" for at in range(0, len(sequence), width))
        for name, sequence in records.items()
    )


def naive_sites(records, circular=False):
    """(chrom, start, strand, window) of every site."""
    sites = []
    for name, sequence in records.items():
        sequence = sequence.upper()
        for position, base in enumerate(sequence):
            if base not in "CG" or not (circular or 20 <= position < len(sequence) - 20):
                continue
            if circular:
                window = "".join(sequence[at % len(sequence)] for at in range(position - 20, position + 21))
            else:
                window = sequence[position - 20 : position + 21]
            if not window.strip("ACGT"):
                strand, window = ("+", window) if base == "C" else ("-", reverse_complement(window))
                sites.append((name, position, strand, window))
    return sites


def random_network(seed=0, k=4, offsets=range(0, 38, 2)):
    generator = np.random.default_rng(seed)
    return FloatNetwork(
        k=k,
        offsets=np.array(offsets),
        tables=generator.normal(0, 1.3 / len(offsets) ** 0.5, (len(offsets), 4**k, 32)),
        hidden_weights=generator.normal(0, 0.2, (32, 16)),
        hidden_bias=generator.normal(0, 0.2, 16),
        output_weights=generator.normal(0, 0.5, 16),
        output_bias=-1.0,
    )


RECORDS = {
    "chr1": random_dna(3000, 1) + "N" * 30 + random_dna(400, 2).lower() + "R" + random_dna(2000, 3),
    "plasmid|p1": random_dna(700, 4),
    "short": random_dna(30, 5),
    "exactly41": random_dna(20, 6) + "C" + random_dna(20, 7),
}
