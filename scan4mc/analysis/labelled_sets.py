"""Labelled windows to measure on: a public data set, genome background, or the user's own."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from scan4mc.analysis.redundancy import MAX_IDENTITY, Mask, redundant_with, redundant_within
from scan4mc.core.alphabet import Windows, as_windows, decode_windows
from scan4mc.core.errors import InputError, suggest
from scan4mc.core.files import STDIO, StrPath, display_name
from scan4mc.core.species import NAMED_SPECIES, resolve_species
from scan4mc.encodings.labels import Labels, as_labels
from scan4mc.genome.window_files import read_labelled_windows, read_windows
from scan4mc.training.background import is_simulated
from scan4mc.training.background.named_sets import (
    BACKGROUND,
    benchmark_name,
    load_named_set,
    set_names,
    sites_against,
    species_of_set,
)
from scan4mc.training.datasets import dataset_names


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
    def sequences(self) -> list[str]:
        """The windows as text."""
        return decode_windows(self.windows)

    @property
    def is_public(self) -> bool:
        return self.name in set_names()

    @property
    def has_published_negatives(self) -> bool:
        return self.name in dataset_names()

    def describe(self, mask: Mask | None = None) -> str:
        """The number in each class, of all the windows or of the marked ones."""
        labels = self.labels if mask is None else self.labels[mask]
        counts = {"site": int(labels.sum()), "non-site": int((~labels).sum())}
        parts = [
            f"1 {noun}" if count == 1 else f"{count:,} {noun}s" for noun, count in counts.items() if count
        ]
        return " and ".join(parts) or "no windows"

    def with_note(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def without(self, mask: Mask, reason: str) -> Self:
        note = f"Left out {self.describe(mask)} {reason}."
        return replace(self.with_note(note), windows=self.windows[~mask], labels=self.labels[~mask])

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


class Benchmark(NamedTuple):
    train: LabelledSet
    test: LabelledSet


def load_benchmark(species: str) -> Benchmark:
    """The training and the test windows of a species in the genome-background benchmark. They share none."""
    return Benchmark(
        _named_set(benchmark_name(species, "train")), _named_set(benchmark_name(species, "test"))
    )


def is_named_set(source: StrPath) -> bool:
    """A file of that name wins. A name that is neither, but is meant as a set, is refused here."""
    if not isinstance(source, str) or source == STDIO or Path(source).is_file():
        return False
    if source not in set_names() and not Path(source).suffix and not Path(source).exists():
        raise InputError(f"{source!r} is neither a file nor a data set. {suggest(source, set_names())}")
    return source in set_names()


def _named_set(name: str) -> LabelledSet:
    species = species_of_set(name)
    notes = ("The background is simulated.",) if name.startswith(BACKGROUND) and is_simulated(species) else ()
    return LabelledSet(name, *load_named_set(name), species, notes)


def load_windows(source: StrPath) -> Windows:
    """The windows of a named set, or of a file, which needs no labels."""
    return load_named_set(str(source)).windows if is_named_set(source) else read_windows(source)[1]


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
    elif isinstance(data, Benchmark):
        raise InputError("a benchmark has two sets. Pass its .test or its .train.")
    elif isinstance(data, tuple):
        windows = as_windows(data[0])
        found = LabelledSet("windows", windows, as_labels(data[1], len(windows)))
    elif not isinstance(data, str | os.PathLike):
        raise InputError(
            f"labelled windows are a set's name, a file or (windows, labels), not a {type(data).__name__}"
        )
    elif negatives is not None:
        both = sites_against(read_windows(data, column)[1], read_windows(negatives, column)[1])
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
        sources += _sets_under(source) or [source]
    if len(sources) > 1 and options.get("negatives") is not None:
        raise InputError("a file of negatives goes with one file of sites")
    return [load_labelled(source, **options) for source in sources]


def _sets_under(source: Data) -> list[str]:
    """The sets whose names start so. Of the benchmark, a leading part names only the test parts."""
    if not isinstance(source, str) or Path(source).is_file():
        return []
    names = [*dataset_names(), *(benchmark_name(species, "test") for species in NAMED_SPECIES)]
    return [name for name in names if name.startswith(f"{source.rstrip('/')}/")]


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
        similar = redundant_with(kept.windows, load_windows(source), max_identity, progress=progress)
        kept = kept.without(similar, f"{reason} a window of {display_name(source)}")
    if within:
        similar = redundant_within(
            kept.windows, max_identity, prefer=kept.labels, seed=seed, progress=progress
        )
        kept = kept.without(similar, f"{reason} a window that is kept")
    return kept
