"""Distillation: a small network, the student, learns to give the mean logit of larger models, its teachers.

A few thousand labelled sites would not train the student well. But the teachers can score any window, so
the student gets millions of synthetic examples, and ends up nearly as accurate as they are together.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from scipy.special import expit

from scan4mc.core.alphabet import Windows
from scan4mc.models.lookup_kernel import HIDDEN_UNITS, UNITS
from scan4mc.models.quantise import FloatNetwork
from scan4mc.training.fast.descent import Schedule, TrainingBatch, descend
from scan4mc.training.fast.network import Floats, LayerSizes, TrainableNetwork

STUDENT = LayerSizes(k=4, stride=2, channels=64, units=UNITS, hidden=HIDDEN_UNITS)

_BATCH = 512
_EPOCHS = 6


class Teacher(Protocol):
    def logits(self, windows: Windows) -> Floats: ...


def distil(
    teachers: Sequence[Teacher],
    windows: Windows,
    rng: np.random.Generator,
    shares: Sequence[float] | None = None,
) -> FloatNetwork:
    """The teachers count equally, unless `shares` gives their weights."""
    logits = [teacher.logits(windows) for teacher in teachers]
    targets = expit(np.average(logits, axis=0, weights=shares)).astype(np.float32)

    def draw(count: int) -> TrainingBatch:
        rows = rng.integers(len(windows), size=count)
        return TrainingBatch(windows[rows], targets[rows], np.zeros(count, np.int64))

    schedule = Schedule(_EPOCHS * len(windows) // _BATCH, _BATCH, rate=0.01, decay=0.01)
    return descend(TrainableNetwork.random(STUDENT, rng), draw, schedule).folded()
