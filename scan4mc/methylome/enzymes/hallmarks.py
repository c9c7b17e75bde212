"""Recognising a methyltransferase that has no close relative, by the seeds that the whole class keeps.

The pocket for the methyl donor and the catalytic loop are alike in enzymes that share nothing else. Their
seeds, such as those of DPFAGSG, turn up in many unrelated families, far more often than their residues'
frequencies explain. Such a seed is a hallmark, and its weight is the logarithm of that excess. A protein's
score is the sum of the weights of its seeds.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scan4mc.methylome.enzymes.seeds import (
    ALPHABET_SIZE,
    NO_SEED,
    SEED_COUNT,
    SEED_WEIGHT,
    SeedIndex,
    all_seeds,
    letters_of,
)

_SAME_FAMILY = 0.35
_MIN_FOUNDERS = 100
_MIN_FAMILIES = 4
_MIN_LOG_EXCESS = 2.5


def fit_hallmarks(methylases: Sequence[str]) -> NDArray[np.uint8] | None:
    """The weight of every possible seed, which is 0 for most. It is None if there are too few families."""
    founders = _one_of_each_family(methylases)
    if len(founders) < _MIN_FOUNDERS:
        return None
    seeds = np.concatenate([np.unique(all_seeds(protein)) for protein in founders])
    seeds, families = np.unique(seeds[seeds != NO_SEED], return_counts=True)
    seeds, families = seeds[families >= _MIN_FAMILIES], families[families >= _MIN_FAMILIES]

    letters = letters_of("".join(founders))
    frequencies = np.bincount(letters, minlength=ALPHABET_SIZE) / len(letters)
    seed_letters = seeds[:, None] // ALPHABET_SIZE ** np.arange(SEED_WEIGHT) % ALPHABET_SIZE
    expected = len(letters) * frequencies[seed_letters].prod(axis=1)
    # Some seeds reach a few families by luck, so the first two do not count.
    log_excess = np.log((families - 2) / expected)
    weights = np.zeros(SEED_COUNT, np.uint8)
    weights[seeds] = np.where(log_excess >= _MIN_LOG_EXCESS, np.round(log_excess), 0)
    return weights


def _one_of_each_family(proteins: Sequence[str]) -> list[str]:
    """Counting close relatives once keeps the seeds of any one protein out of the hallmarks."""
    index = SeedIndex.build(proteins)
    covered = np.zeros(len(proteins), bool)
    founders = []
    for number, protein in enumerate(proteins):
        if not covered[number]:
            founders.append(protein)
            covered |= index.similarity(index.search(protein)) >= _SAME_FAMILY
    return founders
