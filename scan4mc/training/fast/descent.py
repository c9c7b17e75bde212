"""Fitting a network by AdamW, with a rate that rises briefly and then falls to zero."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from scan4mc.core.alphabet import Windows
from scan4mc.core.jit import kernel
from scan4mc.training.fast.network import Floats, Tasks, TrainableNetwork

_WARM_UP = 0.05
_MOMENTUM, _SQUARES = np.float32(0.9), np.float32(0.99)
# Also keeps the moments of a dead unit away from denormal numbers, which are slow.
_TINY = np.float32(1e-12)


class Batch(NamedTuple):
    windows: Windows
    targets: Floats
    tasks: Tasks


class Schedule(NamedTuple):
    steps: int
    batch: int
    rate: float
    decay: float = 0.0
    """Of the dense layer's weights, which are nearly all of the network."""


def descend(network: TrainableNetwork, draw: Callable[[int], Batch], schedule: Schedule) -> TrainableNetwork:
    """Changes the network in place. `draw` gives a batch of a given size."""
    moments = [np.zeros((2, array.size), np.float32) for array in network.weights]
    for step in range(1, schedule.steps + 1):
        done = step / schedule.steps
        rate = schedule.rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        unbiased = np.float32(rate * (1 - _SQUARES**step) ** 0.5 / (1 - _MOMENTUM**step))
        gradients = network.gradients(*draw(schedule.batch))
        for array, gradient, (mean, square) in zip(network.weights, gradients, moments, strict=True):
            kept = np.float32(1 - rate * schedule.decay * (array is network.weights.dense))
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
