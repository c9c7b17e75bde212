"""The lookup network in its trainable form.

A convolution turns each k-mer of the window into a vector of channels, and two dense layers turn all those
vectors into a logit. The first dense layer only adds up what each place contributes, and there are only 4^k
k-mers. So after training, each place's contribution is worked out for every k-mer and kept in a table: with
k = 4 and a stride of 2, a scan adds 19 table rows where this form multiplies 1,216 numbers by a matrix.

One network can learn several tasks, such as one for each species. They share the weight matrices, and each
has its own biases and output layer.

The gradients are written out, which keeps the default method trainable without a framework.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from scan4mc.core.alphabet import WINDOW, Windows
from scan4mc.core.jit import kernel
from scan4mc.models.quantise import FloatNetwork

Floats = NDArray[np.float32]
Tasks = NDArray[np.int64]

_WINDOWS_PER_BATCH = 512


class LayerSizes(NamedTuple):
    k: int
    stride: int
    """The distance between the starts of the k-mers that are read."""
    channels: int
    units: int
    """The width of the first dense layer."""
    hidden: int
    """The width of the second."""

    @property
    def offsets(self) -> NDArray[np.int64]:
        return np.arange(0, WINDOW - self.k + 1, self.stride)


class LayerWeights(NamedTuple):
    """The last four have a row for each task, so that several species can share the rest."""

    convolution: Floats
    dense: Floats
    hidden: Floats
    unit_bias: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats


class _Layers(NamedTuple):
    kmers: NDArray[np.int64]
    embedding: Floats
    channels: Floats
    units: Floats
    hidden: Floats
    logits: Floats


@dataclass(frozen=True)
class TrainableNetwork:
    shape: LayerSizes
    weights: LayerWeights

    @classmethod
    def random(cls, shape: LayerSizes, rng: np.random.Generator, tasks: int = 1) -> Self:
        inputs = len(shape.offsets) * shape.channels
        weights = (
            rng.normal(0, shape.k**-0.5, (4 * shape.k, shape.channels)),
            rng.normal(0, 0.5 * inputs**-0.5, (inputs, shape.units)),
            rng.normal(0, shape.units**-0.5, (shape.units, shape.hidden)),
            np.full((tasks, shape.units), 0.1),
            np.full((tasks, shape.hidden), 0.1),
            rng.normal(0, shape.hidden**-0.5, shape.hidden) * np.ones((tasks, 1)),
            np.zeros((tasks, 1)),
        )
        return cls(shape, LayerWeights(*(array.astype(np.float32) for array in weights)))

    def for_task(self, task: int) -> Self:
        """A copy that has this task alone."""
        shared, by_task = self.weights[:3], self.weights[3:]
        return type(self)(
            self.shape, LayerWeights(*map(np.copy, shared), *(rows[[task]] for rows in by_task))
        )

    def logits(self, windows: Windows) -> Floats:
        """The log odds that each window is a site, for the network's first task."""
        batches = np.split(windows, range(_WINDOWS_PER_BATCH, len(windows), _WINDOWS_PER_BATCH))
        return np.concatenate([self._forward(rows, np.zeros(len(rows), np.int64)).logits for rows in batches])

    def gradients(self, windows: Windows, targets: Floats, tasks: Tasks) -> LayerWeights:
        """The gradient of each weight, for the mean cross-entropy against the target probabilities."""
        weights, layers = self.weights, self._forward(windows, tasks)
        by_task = np.eye(len(weights.output), dtype=layers.logits.dtype)[tasks].T
        at_logits = (expit(layers.logits) - targets)[:, None] / len(windows)
        at_hidden = at_logits * weights.output[tasks] * (layers.hidden > 0)
        at_units = (at_hidden @ weights.hidden.T) * (layers.units > 0)
        at_channels = (at_units @ weights.dense.T).reshape(-1, self.shape.channels)
        at_centred = _sum_by_kmer(at_channels, layers.kmers, len(layers.embedding))
        at_embedding = (at_centred - at_centred.mean(0)) * (layers.embedding > 0)
        return LayerWeights(
            convolution=_one_hot_kmers(self.shape.k).T @ at_embedding,
            dense=layers.channels.T @ at_units,
            hidden=layers.units.T @ at_hidden,
            unit_bias=by_task @ at_units,
            hidden_bias=by_task @ at_hidden,
            output=by_task @ (at_logits * layers.hidden),
            output_bias=by_task @ at_logits,
        )

    def folded(self) -> FloatNetwork:
        """The first task's network, with its convolution and first dense layer worked out as tables."""
        shape, weights = self.shape, self.weights
        embedding = self._embedding()
        centred = embedding - embedding.mean(0)
        tables = centred @ weights.dense.reshape(-1, shape.channels, shape.units)
        tables[0] += weights.unit_bias[0]
        head = weights.hidden, weights.hidden_bias[0], weights.output[0], weights.output_bias.item(0)
        return FloatNetwork(shape.k, shape.offsets, tables, *head)

    def _embedding(self) -> Floats:
        return np.maximum(_one_hot_kmers(self.shape.k) @ self.weights.convolution, 0)

    def _forward(self, windows: Windows, tasks: Tasks) -> _Layers:
        weights, embedding = self.weights, self._embedding()
        kmers = _kmers(windows, self.shape.offsets, self.shape.k)
        # Centred channels train much faster.
        channels = (
            (embedding - embedding.mean(0)).take(kmers, axis=0).reshape(len(windows), len(weights.dense))
        )
        units = np.maximum(channels @ weights.dense + weights.unit_bias[tasks], 0)
        hidden = np.maximum(units @ weights.hidden + weights.hidden_bias[tasks], 0)
        logits = (hidden * weights.output[tasks]).sum(1) + weights.output_bias[tasks, 0]
        return _Layers(kmers, embedding, channels, units, hidden, logits)


@cache
def _one_hot_kmers(k: int) -> Floats:
    bases = np.indices([4] * k).reshape(k, -1).T
    return np.eye(4, dtype=np.float32)[bases].reshape(4**k, 4 * k)


@kernel
def _kmers(windows: Windows, offsets: NDArray[np.int64], k: int) -> NDArray[np.int64]:
    """The number of the k-mer at each offset, for one window after another."""
    kmers = np.empty((len(windows), len(offsets)), np.int64)
    for row in range(len(windows)):
        for column, offset in enumerate(offsets):
            kmer = 0
            for letter in range(k):
                kmer = 4 * kmer + windows[row, offset + letter]
            kmers[row, column] = kmer
    return kmers.ravel()


@kernel
def _sum_by_kmer(rows: Floats, kmers: NDArray[np.int64], count: int) -> Floats:
    sums = np.zeros((count, rows.shape[1]), rows.dtype)
    for index in range(len(rows)):
        total, row = sums[kmers[index]], rows[index]
        for column in range(len(row)):
            total[column] += row[column]
    return sums
