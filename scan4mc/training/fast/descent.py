"""Fitting a network by AdamW.

Each step moves a weight against the running mean of its gradient, divided by the running size of that
gradient, so that all weights learn at a like pace. The rate rises over the first steps, then falls to zero.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from scan4mc.core.alphabet import Windows
from scan4mc.core.jit import kernel
from scan4mc.training.fast.network import Floats, Tasks, TrainableNetwork

_WARM_UP = 0.05
_MOMENTUM, _SQUARES = np.float32(0.9), np.float32(0.99)
# Added to each gradient, this keeps the running means of an unused unit from becoming denormal and slow.
_TINY = np.float32(1e-12)


class TrainingBatch(NamedTuple):
    windows: Windows
    targets: Floats
    """For each window, the probability that the network should give."""
    tasks: Tasks


class Schedule(NamedTuple):
    steps: int
    batch: int
    rate: float
    decay: float = 0.0
    """How fast the dense layer's weights shrink toward zero. They are nearly all of the network."""


def descend(
    network: TrainableNetwork, draw: Callable[[int], TrainingBatch], schedule: Schedule
) -> TrainableNetwork:
    """Fit the network in place. `draw` gives a batch of a given size."""
    moments = [np.zeros((2, array.size), np.float32) for array in network.weights]
    for step in range(1, schedule.steps + 1):
        done = step / schedule.steps
        rate = schedule.rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        unbiased = np.float32(rate * (1 - _SQUARES**step) ** 0.5 / (1 - _MOMENTUM**step))
        gradients = network.gradients(*draw(schedule.batch))
        for array, gradient, (mean, square) in zip(network.weights, gradients, moments, strict=True):
            decay = schedule.decay if array is network.weights.dense else 0
            kept = np.float32(1 - rate * decay)
            _update(array.reshape(-1), gradient.ravel(), mean, square, unbiased, kept)
    return network


@kernel
def _update(
    weights: Floats, gradient: Floats, mean: Floats, square: Floats, rate: np.float32, kept: np.float32
) -> None:
    for index in range(len(weights)):
        slope = gradient[index] + _TINY
        mean[index] = slope + _MOMENTUM * (mean[index] - slope)
        square[index] = slope * slope + _SQUARES * (square[index] - slope * slope)
        weights[index] = kept * weights[index] - rate * mean[index] / (
            np.sqrt(square[index]) + np.float32(1e-8)
        )
