"""The benchmark's two parts as data sets, with names like those of the published ones.

`background/e_coli/train` holds the training sites and a sample of the training background.
`background/e_coli/test`, or `background/e_coli` for short, holds the test sites and test background.
Some of the training background is in neither, and gives the p-values of a model that is trained here.
"""

from collections.abc import Iterable

import numpy as np

from scan4mc.core.alphabet import Windows
from scan4mc.core.errors import InputError, suggest
from scan4mc.core.species import NAMED_SPECIES
from scan4mc.training.background.known import Split, benchmark_species, known_sites
from scan4mc.training.background.sampling import background_windows
from scan4mc.training.background.stretches import genome_files
from scan4mc.training.background.window_set import is_in_share
from scan4mc.training.datasets import Labelled, dataset_names, load_dataset

BACKGROUND = "background"
TEST_WINDOWS = 30_000
CALIBRATION_PERCENT = 30

_TRAINING_WINDOWS = 300_000


def benchmark_name(species: str, part: Split) -> str:
    name = f"{BACKGROUND}/{benchmark_species(species)}"
    return name if part == "test" else f"{name}/{part}"


def set_names() -> list[str]:
    """Every name of a labelled set: the published sets, then the benchmark's."""
    endings = ("", "/train", "/test")
    return dataset_names() + [f"{BACKGROUND}/{name}{end}" for name in NAMED_SPECIES for end in endings]


def species_of_set(name: str) -> str:
    return name.split("/")[1]


def public_sources(names: Iterable[str]) -> list[str]:
    """Replace each name of the benchmark by the published sets and the genomes that it is made from."""
    sources = []
    for name in names:
        prefix = f"{name.rstrip('/')}/"
        matches = [
            each for each in set_names() if each.startswith(BACKGROUND) and f"{each}/".startswith(prefix)
        ]
        for species in dict.fromkeys(map(species_of_set, matches)):
            sources += dataset_names(species) + genome_files(species)
        if not matches:
            sources.append(name)
    return sources


def load_named_set(name: str) -> Labelled:
    """The windows of a published set, or of a part of the benchmark."""
    if name not in set_names():
        raise InputError(f"unknown data set {name!r}. {suggest(name, set_names())}")
    if name in dataset_names():
        return load_dataset(name)
    species = species_of_set(name)
    if name == benchmark_name(species, "train"):
        return sites_against(known_sites(species, "train"), _training_background(species, calibration=False))
    return sites_against(known_sites(species, "test"), background_windows(species, "test", TEST_WINDOWS))


def calibration_windows(species: str) -> Windows:
    """Up to about 90,000 windows of the training background that neither of the two data sets holds."""
    return _training_background(species, calibration=True)


def sites_against(sites: Windows, others: Windows) -> Labelled:
    return Labelled(np.concatenate([sites, others]), np.repeat([True, False], [len(sites), len(others)]))


def _training_background(species: str, *, calibration: bool) -> Windows:
    windows = background_windows(species, "train", _TRAINING_WINDOWS)
    return windows[is_in_share(windows, CALIBRATION_PERCENT) == calibration]
