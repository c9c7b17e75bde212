"""Teaching the small network that scans to give the mean logit of several larger ones."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from scan4mc.core.alphabet import Windows
from scan4mc.models.lookup_kernel import HIDDEN_UNITS, UNITS
from scan4mc.models.quantise import FloatNetwork
from scan4mc.training.fast.descent import Batch, Schedule, descend
from scan4mc.training.fast.network import Shape, TrainableNetwork

STUDENT = Shape(k=4, stride=2, channels=64, units=UNITS, hidden=HIDDEN_UNITS)

_BATCH = 512
_EPOCHS = 6


def distil(teachers: Sequence[TrainableNetwork], windows: Windows, rng: np.random.Generator) -> FloatNetwork:
    targets = expit(np.mean([teacher.logits(windows) for teacher in teachers], axis=0))

    def draw(count: int) -> Batch:
        rows = rng.integers(len(windows), size=count)
        return Batch(windows[rows], targets[rows], np.zeros(count, np.int64))

    schedule = Schedule(_EPOCHS * len(windows) // _BATCH, _BATCH, rate=0.01, decay=0.01)
    return descend(TrainableNetwork.random(STUDENT, rng), draw, schedule).folded()
