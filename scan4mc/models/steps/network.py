"""A neural network of convolutions, pooling and bidirectional LSTMs.

A few windows at a time go through all the layers, so that their values stay in cache. Every layer with
weights comes down to `affine`: a convolution applies it at each position, a dense layer is a convolution as
wide as its input, and an LSTM applies it to each position together with its previous output.
"""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Windows
from scan4mc.core.checks import Tree, checked_array, require
from scan4mc.core.jit import inline, kernel
from scan4mc.encodings import Features
from scan4mc.models.steps.arithmetic import TILE, affine, logistic
from scan4mc.models.steps.step import RowIndices, SoloStep, Table, checked_count

_MAX_VALUES = 1 << 20
_ACTIVATIONS = ("relu", "tanh", "logistic")
_RELU, _TANH, _LOGISTIC = range(3)

Singles = NDArray[np.float32]
Signal = NDArray[np.float32]
"""The values between two layers, as positions x channels x TILE windows."""
Shape = tuple[int, int]
Operation = Callable[[Signal], Signal]


class NeuralNetwork(SoloStep):
    """Its inputs are standardised, padded with zeros to positions x channels, and put through `layers`."""

    kind = "network"
    stored = ("means", "scales", "positions", "channels", "layers")

    def __init__(
        self, means: Singles, scales: Singles, positions: int, channels: int, layers: list[Tree]
    ) -> None:
        self.means = checked_array("a network's means", means, np.float32, (None,))
        self.scales = checked_array("a network's scales", scales, np.float32, means.shape)
        self.positions = checked_count("a network's number of positions", positions)
        self.channels = checked_count("a network's number of channels", channels)
        self.inputs, self.layers = len(means), layers
        require(self.inputs <= positions * channels, "a network has more inputs than it reads")
        self._operations: list[Operation] = []
        shape = positions, channels
        for layer in layers:
            require(0 < shape[0] * shape[1] <= _MAX_VALUES, "a network's layer is empty or too large")
            require(layer["kind"] in _LAYERS, f"a network's layer, {layer['kind']!r}, is unknown")
            operation, shape = _LAYERS[layer["kind"]](layer, *shape)
            self._operations.append(operation)
        require(shape == (1, 1), "a network does not end in one unit")

    def run(self, windows: Windows, table: Table, rows: RowIndices, out: Table) -> None:
        out[0, : len(windows)] = self.predict(table[rows, : len(windows)].T)

    def predict(self, features: Features) -> Singles:
        standardised = (features - self.means) * self.scales
        scores = np.empty(len(features), np.float32)
        first_signal = np.zeros((self.positions, self.channels, TILE), np.float32)
        for first in range(0, len(features), TILE):
            tile = standardised[first : first + TILE]
            first_signal.reshape(-1, TILE)[: self.inputs, : len(tile)] = tile.T
            signal = first_signal
            for operation in self._operations:
                signal = operation(signal)
            scores[first : first + TILE] = signal[0, 0, : len(tile)]
        return scores


def _checked_convolution(layer: Tree, positions: int, channels: int) -> tuple[Operation, Shape]:
    weights = checked_array("a convolution's weights", layer["weights"], np.float32, (None, None))
    bias = checked_array("a convolution's bias", layer["bias"], np.float32, weights.shape[:1])
    width, rest = divmod(weights.shape[1], channels)
    require(0 < width <= positions and not rest, "a convolution does not fit its input")
    require(layer["activation"] in _ACTIVATIONS, f"the activation {layer['activation']!r} is unknown")
    operation = functools.partial(_convolve, weights, bias, _ACTIVATIONS.index(layer["activation"]))
    return operation, (positions - width + 1, len(weights))


def _checked_pooling(layer: Tree, positions: int, channels: int) -> tuple[Operation, Shape]:
    width = checked_count("a pooling layer's width", layer["width"])
    groups = positions // width

    def pool(signal: Signal) -> Signal:
        return signal[: groups * width].reshape(groups, width, channels, TILE).max(axis=1)

    return pool, (groups, channels)


def _checked_bilstm(layer: Tree, positions: int, channels: int) -> tuple[Operation, Shape]:
    bias = checked_array("an LSTM's bias", layer["bias"], np.float32, (2, None))
    units, rest = divmod(bias.shape[1], 4)
    require(not rest, "an LSTM's bias does not have four gates")
    weights = checked_array(
        "an LSTM's weights", layer["weights"], np.float32, (2, 4 * units, channels + units)
    )
    return functools.partial(_bilstm, weights, bias), (positions, 2 * units)


_LAYERS = {"conv": _checked_convolution, "pool": _checked_pooling, "bilstm": _checked_bilstm}


@inline
def _tanh(values: Singles) -> None:
    for index in range(len(values)):
        values[index] += values[index]
    logistic(values)
    for index in range(len(values)):
        values[index] += values[index] - np.float32(1)


@kernel
def _convolve(weights: Singles, bias: Singles, activation: int, signal: Signal) -> Signal:
    out = np.empty((len(signal) - weights.shape[1] // signal.shape[1] + 1, len(weights), TILE), np.float32)
    for position in range(len(out)):
        affine(weights, bias, signal[position:].reshape(-1, TILE), out[position])
    values = out.reshape(-1)
    if activation == _RELU:
        for index in range(len(values)):
            values[index] = max(values[index], np.float32(0))
    elif activation == _TANH:
        _tanh(values)
    else:
        logistic(values)
    return out


@kernel
def _bilstm(weights: Singles, bias: Singles, signal: Signal) -> Signal:
    """Each direction's rows are the input, forget and output gates, then the new cell values."""
    positions, channels, units = len(signal), signal.shape[1], weights.shape[1] // 4
    size = units * TILE
    out = np.empty((positions, 2, size), np.float32)
    inputs, gates = np.empty((channels + units, TILE), np.float32), np.empty((4 * units, TILE), np.float32)
    current, hidden = inputs[:channels].reshape(-1), inputs[channels:].reshape(-1)
    flat, cell = gates.reshape(-1), np.empty(size, np.float32)
    keep_new, keep_old, show, new = (
        flat[:size],
        flat[size : 2 * size],
        flat[2 * size : 3 * size],
        flat[3 * size :],
    )
    for direction in range(2):
        for index in range(size):
            hidden[index] = cell[index] = 0
        for step in range(positions):
            position = positions - 1 - step if direction else step
            source, target = signal[position].reshape(-1), out[position, direction]
            for index in range(len(current)):
                current[index] = source[index]
            affine(weights[direction], bias[direction], inputs, gates)
            logistic(flat[: 3 * size])
            _tanh(new)
            for index in range(size):
                cell[index] = target[index] = keep_old[index] * cell[index] + keep_new[index] * new[index]
            _tanh(target)
            for index in range(size):
                hidden[index] = target[index] = show[index] * target[index]
    return out.reshape(positions, 2 * units, TILE)
