"""Fitting a declared network with JAX, and converting it to the step that scans.

A network is too costly to fit once for each fold. So a sixth of the windows is held out instead: the epoch
that does best on them is kept, and a later stage is fitted on their probabilities alone.
"""

import functools
import math
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from scan4mc.core.checks import Tree
from scan4mc.encodings import Features
from scan4mc.methods.parts import BiLstm, Conv, Dense, Dropout, Layer, MaxPool, NetworkRecipe
from scan4mc.models.steps.network import NeuralNetwork
from scan4mc.training.fitting.nodes import Node
from scan4mc.training.fitting.task import FitTask, Indices, as_column

_HELD_OUT_EVERY = 6
_PATIENCE = 6

Weights = list[dict[str, Any]]
"""A dict for each layer, and a last one for the output unit."""


class FittedNetwork(NamedTuple):
    learner: NetworkRecipe
    weights: Weights
    means: NDArray[np.float32]
    scales: NDArray[np.float32]

    def signals(self, features: Features) -> Features:
        """The standardised features as positions x channels, padded if the layers need more positions."""
        signals = ((features - self.means) * self.scales).reshape(len(features), -1, self.learner.channels)
        return np.pad(
            signals, ((0, 0), (0, _positions(self.learner, len(self.means)) - signals.shape[1]), (0, 0))
        )

    def compile(self) -> NeuralNetwork:
        pairs = zip(self.learner.layers, self.weights, strict=False)
        layers = [_stored(layer, weights) for layer, weights in pairs if not isinstance(layer, Dropout)]
        layers.append({"kind": "conv", "activation": "logistic", **self.weights[-1]})
        positions = _positions(self.learner, len(self.means))
        return NeuralNetwork(self.means, self.scales, positions, self.learner.channels, layers)


def fit_network(learner: NetworkRecipe, task: FitTask) -> Node:
    train, test = _split(task)
    features = task.features_fitted_on(train)
    spreads = features[train].std(axis=0)
    scales = np.reciprocal(np.where(spreads > 1e-9, spreads, np.float32(np.inf)))
    rng = np.random.default_rng(task.seed)
    weights, dropouts = _initial(learner, _positions(learner, len(scales)), rng)
    best = FittedNetwork(learner, weights, features[train].mean(axis=0), scales)
    signals, targets = best.signals(features), task.labels.astype(np.float32)
    state = jax.jit(_optimiser(learner).init)(weights)
    held_out, best_loss, best_epoch = np.full(len(targets), np.nan), np.inf, 0
    steps = math.ceil(len(train) / learner.batch)
    for epoch in range(learner.epochs):
        # Every batch is full, so that one compiled step serves all.
        for rows in np.resize(rng.permutation(train), (steps, learner.batch)):
            masks = [_dropout_mask(rate, (learner.batch, *shape), rng) for rate, shape in dropouts]
            weights, state = _step(learner, weights, state, signals[rows], targets[rows], masks)
        fitted = best._replace(weights=jax.tree.map(np.array, weights))
        scores = fitted.compile().predict(features[test])
        loss = -np.log(np.where(task.labels[test], scores, 1 - scores) + 1e-7).mean()
        if loss < best_loss:
            best, best_loss, best_epoch, held_out[test] = fitted, loss, epoch, scores
        elif epoch - best_epoch >= _PATIENCE:
            break
    return Node(lambda: as_column(held_out), task.columns, best.compile, best)


def _split(task: FitTask) -> tuple[Indices, Indices]:
    """The training and held-out rows. All networks of a stage share them, so that their values line up."""
    usable = np.isfinite(task.features).all(axis=1)
    classes = (np.flatnonzero(usable & (task.labels == label)) for label in (True, False))
    test = np.concatenate([rows[::_HELD_OUT_EVERY] for rows in classes])
    return np.setdiff1d(np.flatnonzero(usable), test), test


def _positions(learner: NetworkRecipe, columns: int) -> int:
    needed = 1
    for layer in reversed(learner.layers):
        if isinstance(layer, Conv):
            needed += layer.width - 1
        elif isinstance(layer, MaxPool):
            needed *= layer.width
    return max(needed, columns // learner.channels)


def _initial(
    learner: NetworkRecipe, positions: int, rng: np.random.Generator
) -> tuple[Weights, list[tuple[float, tuple[int, int]]]]:
    """Glorot weights, and the rate and shape of each dropout."""

    def affine(*shape: int) -> dict[str, Any]:
        limit = np.sqrt(6 / sum(shape[-2:]))
        weights = rng.uniform(-limit, limit, shape).astype(np.float32)
        return {"weights": weights, "bias": np.zeros(shape[:-1], np.float32)}

    layers, dropouts, channels = [], [], learner.channels
    for layer in learner.layers:
        own = {}
        match layer:
            case Conv(filters, width):
                own, positions, channels = affine(filters, width * channels), positions - width + 1, filters
            case MaxPool(width):
                positions //= width
            case BiLstm(units):
                own, channels = affine(2, 4 * units, channels + units), 2 * units
                own["bias"][:, units : 2 * units] = 1  # The forget gates start open.
            case Dense(units):
                own, positions, channels = affine(units, positions * channels), 1, units
            case Dropout(rate):
                dropouts.append((rate, (positions, channels)))
        layers.append(own)
    return [*layers, affine(1, positions * channels)], dropouts


def _dropout_mask(rate: float, shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[np.float32]:
    return np.divide(rng.random(shape, np.float32) >= rate, 1 - rate, dtype=np.float32)


def logits(learner: NetworkRecipe, weights: Weights, signals: Any, masks: list[Any] | None = None) -> Any:
    """The network's output before the sigmoid. Without masks, dropout does nothing."""
    values, remaining = jnp.asarray(signals), iter(masks or ())
    for layer, own in zip(learner.layers, weights, strict=False):
        count, positions, channels = values.shape
        match layer:
            case Conv(width=width):
                shifted = [values[:, shift : positions - width + 1 + shift] for shift in range(width)]
                values = jax.nn.relu(_affine(own, jnp.concatenate(shifted, axis=2)))
            case MaxPool(width):
                values = (
                    values[:, : positions // width * width].reshape(count, -1, width, channels).max(axis=2)
                )
            case BiLstm(units):
                values = _bilstm(own, values, units)
            case Dense(activation=activation):
                values = getattr(jax.nn, activation)(_affine(own, values.reshape(count, 1, -1)))
            case Dropout():
                values = values * next(remaining, 1)
    return _affine(weights[-1], values.reshape(len(values), -1))[:, 0]


def _affine(own: dict[str, Any], values: Any) -> Any:
    return values @ own["weights"].T + own["bias"]


def _bilstm(own: dict[str, Any], values: Any, units: int) -> Any:
    def advance(state: tuple[Any, Any], inputs: Any) -> tuple[tuple[Any, Any], Any]:
        hidden, cell = state
        gates = own["weights"] @ jnp.concatenate([inputs, hidden], axis=1) + own["bias"][..., None]
        keep_new, keep_old, show, new = jnp.split(gates, 4, axis=1)
        cell = jax.nn.sigmoid(keep_old) * cell + jax.nn.sigmoid(keep_new) * jnp.tanh(new)
        hidden = jax.nn.sigmoid(show) * jnp.tanh(cell)
        return (hidden, cell), hidden

    # The scan runs over positions x directions x channels x windows.
    steps = values.transpose(1, 2, 0)
    start = jnp.zeros((2, units, len(values)))
    _, hidden = jax.lax.scan(advance, (start, start), jnp.stack([steps, steps[::-1]], axis=1))
    return jnp.concatenate([hidden[:, 0], hidden[::-1, 1]], axis=1).transpose(2, 0, 1)


@functools.cache
def _optimiser(learner: NetworkRecipe) -> Any:
    return optax.adamw(learner.learning_rate, weight_decay=learner.weight_decay)


@functools.partial(jax.jit, static_argnums=0)
def _step(
    learner: NetworkRecipe, weights: Weights, state: Any, signals: Any, targets: Any, masks: Any
) -> Any:
    def loss(trial: Weights) -> Any:
        return optax.sigmoid_binary_cross_entropy(logits(learner, trial, signals, masks), targets).mean()

    updates, state = _optimiser(learner).update(jax.grad(loss)(weights), state, weights)
    return optax.apply_updates(weights, updates), state


def _stored(layer: Layer, weights: dict[str, Any]) -> Tree:
    if isinstance(layer, MaxPool):
        return {"kind": "pool", "width": layer.width}
    if isinstance(layer, BiLstm):
        return {"kind": "bilstm", **weights}
    # A dense layer is a convolution as wide as its input.
    return {"kind": "conv", "activation": layer.activation if isinstance(layer, Dense) else "relu", **weights}
