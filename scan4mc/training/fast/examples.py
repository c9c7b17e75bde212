"""Batches of labelled windows, varied so that a network cannot learn a few thousand sites by heart.

Each time that a window is drawn, a few of its bases are changed at random, and its two ends are replaced by
those of another window of the same class. The middle, which holds most of the signal, stays:

    drawn      GGTCAGTTACGAAAATTCAGCTGACCATGGATTACAGGCAT
    another    ttgacgcatgcctaaaggcgctatccggaatcgtaacgtta
    result     ttgacgTTACGAAAATTCAGCTGACCATGGATTtaacgtta
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, WINDOW, C, Windows
from scan4mc.training.fast.descent import TrainingBatch

_COLUMNS = np.arange(WINDOW)
# Most of the signal lies within 8 bases of the C.
_OUTER_BASES = FLANK - 8


class Examples(NamedTuple):
    sites: Windows
    background: Windows


class _Groups:
    """The windows of one class, in a group for each species."""

    def __init__(self, groups: Sequence[Windows]) -> None:
        self.sizes = np.array([len(windows) for windows in groups])
        self._starts = self.sizes.cumsum() - self.sizes
        self._windows = np.concatenate(groups)

    def draw(self, groups: NDArray[np.int64], rng: np.random.Generator) -> Windows:
        return self._windows[self._starts[groups] + rng.integers(self.sizes[groups])]


class Sampler:
    """Draws as many sites as background windows from each species, so that the species tells nothing."""

    def __init__(self, species: Sequence[Examples], mutation_rate: float, rng: np.random.Generator) -> None:
        self._classes = [_Groups(groups) for groups in zip(*species, strict=True)]
        self._mutation_rate, self._rng = mutation_rate, rng
        # The square root keeps the three large sets from drowning the others.
        weights = np.sqrt(self._classes[0].sizes)
        self._shares = weights / weights.sum()

    def by_species(self, count: int) -> TrainingBatch:
        """Each species is a task. A window's outer flanks come from another of its species and class."""
        rng, half = self._rng, count // 2
        species = rng.choice(len(self._shares), half, p=self._shares)
        windows, donors = (
            np.concatenate([groups.draw(species, rng) for groups in self._classes]) for _ in range(2)
        )
        left, right = rng.integers(-2, _OUTER_BASES + 1, (2, 2 * half, 1))
        varied = mutated(_spliced(windows, donors, left, WINDOW - right), self._mutation_rate, rng)
        return TrainingBatch(varied, np.repeat(np.array([1, 0], np.float32), half), np.tile(species, 2))

    def as_one_task(self, count: int) -> TrainingBatch:
        batch = self.by_species(count)
        return batch._replace(tasks=np.zeros_like(batch.tasks))

    def unlabelled(self, count: int) -> Windows:
        """Synthetic windows for a teacher to label: near the background, near the sites, and between."""
        rng, (sites, background) = self._rng, self._classes
        species = rng.choice(len(self._shares), count // 5, p=self._shares)

        def crossed(inner: _Groups, outer: _Groups) -> Windows:
            start, end = np.sort(rng.integers(WINDOW + 1, size=(2, len(species), 1)), axis=0)
            return _spliced(inner.draw(species, rng), outer.draw(species, rng), start, end)

        return np.concatenate(
            [
                mutated(background.draw(species, rng), 0.05, rng),
                mutated(crossed(background, background), 0.05, rng),
                mutated(crossed(sites, background), 0.05, rng),
                mutated(crossed(sites, sites), 0.05, rng),
                mutated(sites.draw(species, rng), 0.15, rng),
            ]
        )


def mutated(windows: Windows, rate: float, rng: np.random.Generator) -> Windows:
    """A copy in which this share of the bases, but never the centre, is drawn again."""
    copy, count = windows.copy(), round(rate * windows.size)
    copy.flat[rng.integers(windows.size, size=count)] = rng.integers(4, size=count)
    copy[:, FLANK] = C
    return copy


def _spliced(inner: Windows, outer: Windows, start: NDArray[np.int64], end: NDArray[np.int64]) -> Windows:
    return np.where((start <= _COLUMNS) & (end > _COLUMNS), inner, outer)
