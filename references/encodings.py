"""Each encoding in plain Python, written from its definition: text in, {column: value} out."""

import csv
import math
import statistics
from functools import cache, partial
from importlib.resources import files
from itertools import combinations_with_replacement, product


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


@cache
def standardised(name, keys=None):
    def z_scores(values):
        mean, deviation = statistics.mean(values.values()), statistics.stdev(values.values())
        return {word: round((value - mean) / deviation, 2) for word, value in values.items()}

    return {key: z_scores(table(name)[key]) for key in keys or table(name)}


def reverse_complement(word):
    return "".join({"A": "T", "C": "G", "G": "C", "T": "A"}[base] for base in reversed(word))


def rckmer(window, k):
    features = {}
    for word, frequency in kmer(window, k).items():
        pool = min(word, reverse_complement(word))
        features[pool] = features.get(pool, 0) + frequency
    return features


def gapped(window, shapes):
    features = {}
    for x, gap, y in shapes:
        found = [stretch[:x] + stretch[x + gap :] for stretch in split(window, x + gap + y)]
        for left, right in product(words(x), words(y)):
            features[left + "n" * gap + right] = found.count(left + right) / len(found)
    return features


def enac(window):
    return {
        f"{i}_{base}": part.count(base) / 5 for i, part in enumerate(split(window, 5), 1) for base in "ACGT"
    }


POTENTIAL = {"A": 0.1260, "C": 0.1340, "G": 0.0806, "T": 0.1335}


def eiip(window):
    return {f"{i}_potential": POTENTIAL[base] for i, base in enumerate(window, 1)}


def pseeiip(window):
    return {f"{word}_potential": f * sum(POTENTIAL[b] for b in word) for word, f in kmer(window, 3).items()}


def covariance(window, properties, lags, auto, cross):
    pairs = [(u, u) for u in properties if auto]
    pairs += [(u, v) for u in properties for v in properties if cross and u != v]
    found = split(window, 2)
    mean = {u: sum(properties[u][word] for word in found) / 40 for u in properties}
    return {
        f"{u}_{v}_lag{lag}": sum(
            (properties[u][found[i]] - mean[u]) * (properties[v][found[i + lag]] - mean[v])
            for i in range(40 - lag)
        )
        / (40 - lag)
        for u, v in pairs
        for lag in range(1, lags + 1)
    }


def pseudo(window, k, word_length, properties, series=False, lags=3, weight=0.05, divisor=None):
    found = split(window, word_length)
    thetas = {}
    for lag in range(1, lags + 1):
        pairs = list(zip(found, found[lag:], strict=False))
        if series:
            for key, p in properties.items():
                thetas[f"{key}_lag{lag}"] = sum(p[x] * p[y] for x, y in pairs) / len(pairs)
        else:
            squares = sum((p[x] - p[y]) ** 2 for x, y in pairs for p in properties.values())
            thetas[f"theta_lag{lag}"] = squares / (divisor or len(properties)) / len(pairs)
    z = 1 + weight * sum(thetas.values())
    frequencies = {word: f / z for word, f in kmer(window, k).items()}
    return frequencies | {key: weight * theta / z for key, theta in thetas.items()}


def mmi(window, pseudocount, with_bases):
    unordered = {k: [sorted(word) for word in split(window, k)] for k in (1, 2, 3)}

    def q(group):
        found = unordered[len(group)]
        return (found.count(sorted(group)) + pseudocount) / (len(found) + pseudocount)

    def pair(a, b):
        return q(a + b) * math.log(q(a + b) / (q(a) * q(b))) if q(a + b) else 0

    def h(part, whole):
        return q(part) / q(whole) * math.log(q(part) / q(whole)) if q(part) and q(whole) else 0

    features = {base: q(base) for base in "ACGT" if with_bases}
    for a, b in combinations_with_replacement("ACGT", 2):
        features[a + b] = pair(a, b)
    for a, b, c in combinations_with_replacement("ACGT", 3):
        features[a + b + c] = pair(a, b) + h(a + c, c) - h(a + b + c, b + c)
    return features


def fit_pstnp(sites, others, letters):
    def triples(window):
        return split(window.translate(str.maketrans("ACGT", letters)), 3)

    def shares(group):
        columns = zip(*map(triples, group), strict=True)
        return [{word: column.count(word) / len(group) for word in set(column)} for column in columns]

    positive, negative = shares(sites), shares(others)
    return lambda window: {
        str(i + 1): positive[i].get(word, 0) - negative[i].get(word, 0)
        for i, word in enumerate(triples(window))
    }


def fit_knn(sites, others):
    def knn(window):
        def distance(known):
            return sum(a != b for a, b in zip(window, known, strict=True))

        neighbours = sorted([(distance(w), 1) for w in sites] + [(distance(w), 0) for w in others])
        tied = {}
        for apart, label in neighbours:
            tied.setdefault(apart, []).append(label)
        # Each neighbour counts as the mean label of those as far away as it is.
        worth = [sum(tied[apart]) / len(tied[apart]) for apart, _ in neighbours[:200]]
        return {str(k): sum(worth[:k]) / len(worth[:k]) for k in range(10, 201)}

    return knn


HELIX = table("dinucleotide_six_standardised")
BENDING = standardised("trinucleotide_properties", ("dnase_i", "bendability_dnase"))
PYFEAT = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (2, 3), (3, 1), (3, 2)]

FITTED_REFERENCES = {
    "pstnp": partial(fit_pstnp, letters="ACGT"),
    "pstnp-ds": partial(fit_pstnp, letters="ACCA"),
    "knn": fit_knn,
}

REFERENCES = {
    **{f"kmer{k}": partial(kmer, k=k) for k in range(1, 6)},
    "bpf": bpf,
    "dpe": partial(dinucleotide_bits, order="ATCG"),
    "lpdf": partial(density, k=2),
    "rfhc": partial(chemistry, with_density=True),
    "dpcp": partial(weighted, k=2, name="dinucleotide_properties"),
    "tpcp": partial(weighted, k=3, name="trinucleotide_properties"),
    **{f"rckmer{k}": partial(rckmer, k=k) for k in range(1, 6)},
    "ksnc": partial(gapped, shapes=[(1, gap, 1) for gap in range(4)]),
    "gapped": partial(gapped, shapes=[(x, gap, y) for gap in (1, 2, 3) for x, y in PYFEAT]),
    "enac": enac,
    "dbe": partial(dinucleotide_bits, order="ACGT"),
    "ncp": partial(chemistry, with_density=False),
    "anf": partial(density, k=1),
    "eiip": eiip,
    "pseeiip": pseeiip,
    "dac": partial(covariance, properties=HELIX, lags=3, auto=True, cross=False),
    "dcc": partial(covariance, properties=HELIX, lags=3, auto=False, cross=True),
    "pcp": partial(
        covariance, properties=standardised("dinucleotide_pcp10_ifl"), lags=4, auto=True, cross=True
    ),
    "psednc": partial(pseudo, k=2, word_length=2, properties=HELIX),
    "psednc-ifl": partial(
        pseudo,
        k=2,
        word_length=2,
        properties=standardised("dinucleotide_psednc3_ifl"),
        lags=6,
        weight=0.9,
        divisor=16,
    ),
    "psetnc": partial(pseudo, k=3, word_length=2, properties=HELIX),
    "pseknc4": partial(pseudo, k=4, word_length=2, properties=HELIX),
    "pcpsetnc": partial(pseudo, k=3, word_length=3, properties=BENDING),
    "scpsednc": partial(pseudo, k=2, word_length=2, properties=HELIX, series=True),
    "scpsetnc": partial(pseudo, k=3, word_length=3, properties=BENDING, series=True),
    "mmi": partial(mmi, pseudocount=0, with_bases=False),
    "mmi-ifl": partial(mmi, pseudocount=0.001, with_bases=True),
}


def reference_for(name, windows, labels):
    """The function from a window to its features, fitted to these windows if it needs labels."""
    if name in REFERENCES:
        return REFERENCES[name]
    groups = ([w for w, label in zip(windows, labels, strict=True) if label == wanted] for wanted in (1, 0))
    return FITTED_REFERENCES[name](*groups)
