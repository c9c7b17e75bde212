"""Labelled windows to measure on: a public data set, genome background, or the user's own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from scan4mc.analysis.redundancy import MAX_IDENTITY, Mask, redundant_with, redundant_within
from scan4mc.core.alphabet import Windows, as_windows
from scan4mc.core.errors import InputError, suggest
from scan4mc.core.files import STDIO, StrPath, display_name
from scan4mc.core.species import NAMED_SPECIES, resolve_species
from scan4mc.encodings.labels import Labels, as_labels
from scan4mc.genome.window_files import read_labelled_windows, read_windows
from scan4mc.training.background import TEST_WINDOWS, background_windows, is_simulated, known_sites
from scan4mc.training.datasets import dataset_names, load_dataset

BACKGROUND = "background"


@dataclass(frozen=True, eq=False)
class LabelledSet:
    name: str
    windows: Windows
    labels: Labels
    species: str | None = None
    notes: tuple[str, ...] = ()
    """What a reader of its figures should know, such as what was filtered out."""

    def __post_init__(self) -> None:
        try:
            as_labels(self.labels, len(self.windows))
        except InputError as error:
            raise InputError(" ".join([f"{error}.", *self.notes]), self.name) from error

    def __str__(self) -> str:
        return "\n  ".join([f"{self.name}: {self.describe()}.", *self.notes])

    @property
    def is_public(self) -> bool:
        return self.name in _set_names()

    @property
    def has_published_negatives(self) -> bool:
        return self.name in dataset_names()

    def describe(self, mask: Mask | None = None) -> str:
        """The number in each class, of all the windows or of the marked ones."""
        labels = self.labels if mask is None else self.labels[mask]
        counts = {"site": int(labels.sum()), "non-site": int((~labels).sum())}
        parts = [f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
        return " and ".join(parts) or "no windows"

    def without(self, mask: Mask, reason: str) -> Self:
        note = f"Left out {self.describe(mask)} {reason}."
        return replace(
            self, windows=self.windows[~mask], labels=self.labels[~mask], notes=(*self.notes, note)
        )

    def balanced_sample(self, limit: int, seed: int = 0) -> Self:
        """At most this many distinct windows, with as many sites as non-sites."""
        distinct = np.random.default_rng(seed).permutation(
            np.unique(self.windows, axis=0, return_index=True)[1]
        )
        classes = [distinct[self.labels[distinct] == label] for label in (True, False)]
        each = min(limit // 2, *map(len, classes))
        rows = np.sort(np.concatenate([members[:each] for members in classes]))
        return replace(self, windows=self.windows[rows], labels=self.labels[rows])


Data = LabelledSet | StrPath | tuple[Iterable[str] | Windows, ArrayLike]
"""A set, its name, a file, or (windows, labels)."""


def _set_names() -> list[str]:
    return dataset_names() + [f"{BACKGROUND}/{species}" for species in NAMED_SPECIES]


def is_named_set(source: StrPath) -> bool:
    """A file of that name wins. A name that is neither, but is meant as a set, is refused here."""
    if not isinstance(source, str) or source == STDIO or Path(source).is_file():
        return False
    if source not in _set_names() and not Path(source).suffix and not Path(source).exists():
        raise InputError(f"{source!r} is neither a file nor a data set. {suggest(source, _set_names())}")
    return source in _set_names()


def _sites_and_others(sites: Windows, others: Windows) -> tuple[Windows, Labels]:
    return np.concatenate([sites, others]), np.repeat([True, False], [len(sites), len(others)])


def _named_set(name: str) -> LabelledSet:
    collection, species = name.split("/")[:2]
    if collection != BACKGROUND:
        return LabelledSet(name, *load_dataset(name), species)
    both = _sites_and_others(known_sites(species, "test"), background_windows(species, "test", TEST_WINDOWS))
    notes = ("The background is simulated.",) if is_simulated(species) else ()
    return LabelledSet(name, *both, species, notes)


def load_labelled(
    data: Data,
    *,
    negatives: StrPath | None = None,
    column: str | None = None,
    label_column: str | None = None,
    species: str | None = None,
) -> LabelledSet:
    """With a file of `negatives`, `data` is a file of sites, and neither needs labels."""
    if isinstance(data, LabelledSet):
        found = data
    elif isinstance(data, tuple):
        windows = as_windows(data[0])
        found = LabelledSet("windows", windows, as_labels(data[1], len(windows)))
    elif negatives is not None:
        both = _sites_and_others(read_windows(data, column)[1], read_windows(negatives, column)[1])
        found = LabelledSet(display_name(data), *both)
    elif is_named_set(data):
        found = _named_set(str(data))
    else:
        found = LabelledSet(display_name(data), *read_labelled_windows(data, column, label_column))
    return found if species is None else replace(found, species=resolve_species(species))


def load_all(datasets: Data | list[Data], **options: Any) -> list[LabelledSet]:
    """One set or a list. A leading part of a name, such as `manavalan`, stands for every set under it."""
    sources: list[Data] = []
    for source in datasets if isinstance(datasets, list) else [datasets]:
        prefix = f"{source.rstrip('/')}/" if isinstance(source, str) and not Path(source).is_file() else None
        sources += [name for name in _set_names() if prefix and name.startswith(prefix)] or [source]
    if len(sources) > 1 and options.get("negatives") is not None:
        raise InputError("a file of negatives goes with one file of sites")
    return [load_labelled(source, **options) for source in sources]


def filter_redundant(
    data: Data,
    max_identity: float = MAX_IDENTITY,
    *,
    within: bool = True,
    unlike: Sequence[StrPath] = (),
    seed: int = 0,
    progress: bool = False,
) -> LabelledSet:
    """The set without near copies of the sets or files in `unlike`, nor, if `within`, of its own windows."""
    kept = load_labelled(data)
    reason = f"with over {100 * max_identity:g}% identity to"
    for source in unlike:
        others = _named_set(str(source)).windows if is_named_set(source) else read_windows(source)[1]
        similar = redundant_with(kept.windows, others, max_identity, progress=progress)
        kept = kept.without(similar, f"{reason} a window of {display_name(source)}")
    if within:
        similar = redundant_within(
            kept.windows, max_identity, prefer=kept.labels, seed=seed, progress=progress
        )
        kept = kept.without(similar, f"{reason} a window that is kept")
    return kept
