"""Which published windows belong to the training part, and which to the test part."""

from typing import Literal

import numpy as np

from scan4mc.core.alphabet import Windows
from scan4mc.core.errors import InputError
from scan4mc.core.species import POOLED, resolve_species
from scan4mc.training.background.window_set import WindowSet, distinct
from scan4mc.training.datasets import dataset_names, load_dataset

Split = Literal["train", "test"]


def benchmark_species(name: str) -> str:
    species = resolve_species(name)
    if species == POOLED:
        raise InputError(f"{POOLED} has no sites or background of its own. Name one of the twelve species.")
    return species


def datasets_of(species: str, part: Split) -> list[str]:
    if part not in ("train", "test"):
        raise InputError(f"a part is 'train' or 'test', not {part!r}")
    names = dataset_names(benchmark_species(species))
    tests = [name for name in names if name.startswith("manavalan/") or name.endswith("/test")]
    return tests if part == "test" else [name for name in names if name not in tests]


def published_windows(species: str, part: Split, label: bool) -> Windows:
    datasets = map(load_dataset, datasets_of(species, part))
    return np.concatenate([windows[labels == label] for windows, labels in datasets])


def known_sites(species: str, part: Split) -> Windows:
    """The distinct positives of one part. A site that is published in both parts is a test site."""
    sites = distinct(published_windows(species, part, True))
    return sites if part == "test" else WindowSet(known_sites(species, "test")).remove_from(sites)
