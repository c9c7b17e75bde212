"""Each encoding in plain Python, written from its definition: text in, {column: value} out."""

import csv
from functools import cache, partial
from importlib.resources import files
from itertools import product


@cache
def words(k):
    return ["".join(letters) for letters in product("ACGT", repeat=k)]


def split(window, k):
    return [window[i : i + k] for i in range(len(window) - k + 1)]


@cache
def table(name):
    """{property: {word: value}}"""
    lines = (files("scan4mc.encodings") / "tables" / f"{name}.tsv").read_text().splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t"))
    return {key: {row["kmer"]: float(row[key]) for row in rows} for key in rows[0] if key != "kmer"}


@cache
def scaled(name):
    def scale(values):
        low, high = min(values.values()), max(values.values())
        return {word: (value - low) / (high - low) for word, value in values.items()}

    return {key: scale(values) for key, values in table(name).items()}


def kmer(window, k):
    found = split(window, k)
    return {word: found.count(word) / len(found) for word in words(k)}


def bpf(window):
    return {f"{i}_{base}": base == found for i, found in enumerate(window, 1) for base in "ACGT"}


def dinucleotide_bits(window, order):
    return {
        f"{i}_bit{number}": int(bit)
        for i, (first, second) in enumerate(split(window, 2), 1)
        for number, bit in enumerate(f"{4 * order.index(first) + order.index(second):04b}", 1)
    }


def density(window, k):
    found = split(window, k)
    return {str(i): found[:i].count(word) / i for i, word in enumerate(found, 1)}


def chemistry(window, with_density):
    features = {}
    for i, base in enumerate(window, 1):
        features |= {f"{i}_purine": base in "AG", f"{i}_weak": base in "AT", f"{i}_amino": base in "AC"}
        if with_density:
            features[f"{i}_density"] = window[:i].count(base) / i
    return features


def weighted(window, k, name):
    frequencies = kmer(window, k)
    return {
        f"{word}_{key}": frequencies[word] * values[word]
        for key, values in scaled(name).items()
        for word in words(k)
    }


REFERENCES = {
    **{f"kmer{k}": partial(kmer, k=k) for k in range(1, 6)},
    "bpf": bpf,
    "dpe": partial(dinucleotide_bits, order="ATCG"),
    "lpdf": partial(density, k=2),
    "rfhc": partial(chemistry, with_density=True),
    "dpcp": partial(weighted, k=2, name="dinucleotide_properties"),
    "tpcp": partial(weighted, k=3, name="trinucleotide_properties"),
}
