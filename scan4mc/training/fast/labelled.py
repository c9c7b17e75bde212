"""A lookup network from labelled windows alone, with no pre-training.

Four small teachers are fitted and then distilled. The number of steps grows with the number of windows, up
to a limit.
"""

from collections.abc import Sequence

import numpy as np

from scan4mc.core.alphabet import Windows
from scan4mc.core.runtime import progress_bar
from scan4mc.encodings.labels import Labels
from scan4mc.models.lookup import LookupNetwork
from scan4mc.models.quantise import FloatNetwork, quantise
from scan4mc.training.fast.descent import Schedule, descend
from scan4mc.training.fast.distil import distil
from scan4mc.training.fast.examples import Examples, Sampler
from scan4mc.training.fast.network import LayerSizes, TrainableNetwork

_TEACHER = LayerSizes(k=4, stride=1, channels=24, units=48, hidden=16)
_TEACHERS = 4
_BATCH = 256
_EPOCHS = 20
_STEPS = (60, 8000)
_UNLABELLED_PER_STEP = 120


def fit_lookup(windows: Windows, is_site: Labels, *, seed: int = 0, progress: bool = False) -> LookupNetwork:
    examples = Examples(windows[is_site], windows[~is_site])
    return quantise(fit_one_task([examples], np.random.default_rng(seed), progress))


def fit_one_task(species: Sequence[Examples], rng: np.random.Generator, progress: bool) -> FloatNetwork:
    rarer = sum(min(map(len, examples)) for examples in species)
    steps = int(np.clip(_EPOCHS * 2 * rarer // _BATCH, *_STEPS))
    # Few steps need a stronger decay to shrink the weights as far.
    schedule = Schedule(steps, _BATCH, rate=0.005, decay=max(0.3, 1000 / steps))
    sampler, teachers = Sampler(species, 0.04, rng), []
    with progress_bar(_TEACHERS + 1, "Training fast", show=progress, unit="network") as bar:
        for _ in range(_TEACHERS):
            teachers.append(descend(TrainableNetwork.random(_TEACHER, rng), sampler.as_one_task, schedule))
            bar.update()
        student = distil(teachers, sampler.unlabelled(_UNLABELLED_PER_STEP * steps), rng)
        bar.update()
    return student
