"""Each compiled step against a slow reference, and against arrays that must not reach a kernel."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from scan4mc.core.errors import ModelError
from scan4mc.models.pipeline import Pipeline
from scan4mc.models.steps.combine import Median, WeightedMean
from scan4mc.models.steps.forest import LEAF, MAX_LEAVES, Forest
from scan4mc.models.steps.rbf import RbfMachine
from scan4mc.models.steps.step import BLOCK
from tests.encodings.samples import random_windows

seeds = st.integers(0, 2**32 - 1)


def run(step, features):
    table, out = np.zeros((features.shape[1], BLOCK), np.float32), np.zeros((1, BLOCK), np.float32)
    table[:, : len(features)] = features.T
    step.run(random_windows(len(features)), table, np.arange(len(table), dtype=np.int32), out)
    return out[0, : len(features)]


def random_tree(leaves, tests, rng):
    nodes, pending = [], [leaves]
    while pending:
        size = pending.pop()
        nodes.append(LEAF if size == 1 else rng.integers(tests))
        if size > 1:
            left = rng.choice([1, size - 1, rng.integers(1, size)], p=[0.2, 0.2, 0.6])
            pending += [size - left, left]
    return nodes


def random_forest(leaf_counts, rng, tests=200, logistic=False):
    nodes = np.array([node for count in leaf_counts for node in random_tree(count, tests, rng)], np.int32)
    columns, thresholds = rng.integers(20, size=tests, dtype=np.int32), rng.integers(4, size=tests)
    leaves = rng.normal(size=sum(leaf_counts)).astype(np.float32)
    return Forest(20, columns, thresholds.astype(np.float32), nodes, leaves, 0.3, -0.1, logistic)


def walk_forest(forest, features):
    """Every node in turn, with the windows that reach it."""
    sums, leaves, pending = np.zeros(len(features)), iter(forest.leaves), []
    for test in forest.nodes:
        here = pending.pop() if pending else np.arange(len(features))
        if test == LEAF:
            sums[here] += next(leaves)
        else:
            right = features[here, forest.columns[test]] > forest.thresholds[test]
            pending += [here[right], here[~right]]
    raw = forest.bias + forest.scale * sums
    return expit(raw) if forest.logistic else raw


@pytest.mark.kernels
@given(st.lists(st.integers(1, 300), min_size=1, max_size=4), st.integers(1, BLOCK), st.booleans(), seeds)
def test_a_forest_equals_walking_its_trees(leaf_counts, windows, logistic, seed):
    rng = np.random.default_rng(seed)
    forest = random_forest(leaf_counts, rng, logistic=logistic)
    features = rng.integers(5, size=(windows, 20)).astype(np.float32)
    np.testing.assert_allclose(run(forest, features), walk_forest(forest, features), atol=1e-6)


@pytest.mark.kernels
def test_the_largest_tree_works_and_a_larger_one_is_refused():
    rng = np.random.default_rng(0)
    forest, features = random_forest([MAX_LEAVES], rng), rng.integers(5, size=(BLOCK, 20)).astype(np.float32)
    np.testing.assert_allclose(run(forest, features), walk_forest(forest, features), atol=1e-6)
    nodes = np.append(np.int32([0, LEAF]), forest.nodes)
    with pytest.raises(ModelError, match="more than 65536 leaves"):
        Forest.from_tree(forest.to_tree() | {"nodes": nodes, "leaves": np.zeros(MAX_LEAVES + 1, np.float32)})


@pytest.mark.kernels
@given(st.lists(st.integers(LEAF, 2), max_size=12))
def test_any_list_of_nodes_is_a_forest_or_is_refused(nodes):
    open_branches = 0
    for node in nodes:
        open_branches = max(open_branches, 1) + (-1 if node == LEAF else 1)
    leaves = np.arange(nodes.count(LEAF), dtype=np.float32)
    arguments = 3, np.arange(3, dtype=np.int32), np.zeros(3, np.float32), np.int32(nodes), leaves, 1, 0, False
    if open_branches or not nodes:
        with pytest.raises(ModelError, match="incomplete tree"):
            Forest(*arguments)
    else:
        forest, features = Forest(*arguments), np.float32(np.indices((2, 2, 2)).reshape(3, -1).T)
        assert np.array_equal(run(forest, features), walk_forest(forest, features))


@pytest.mark.kernels
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-7), (np.float32, 2e-5)])
@given(st.integers(1, 40), st.integers(1, 11), st.integers(1, 100), seeds)
def test_an_rbf_machine_equals_its_formula(dtype, tolerance, columns, centres, windows, seed):
    rng = np.random.default_rng(seed)
    means, widths = rng.normal(size=(2, columns)).astype(dtype) / dtype(columns**0.5)
    points, weights = rng.normal(size=(centres, columns)) / columns**0.5, 3 * rng.normal(size=centres)
    machine = RbfMachine(means, widths, points.astype(dtype), weights.astype(dtype), 0.5)
    features = (rng.normal(size=(windows, columns)) * rng.choice([1, 50], (windows, 1))).astype(np.float32)
    distances = ((((features - means) * widths)[:, None] - points) ** 2).sum(axis=2)
    scores = run(machine, features)
    np.testing.assert_allclose(scores, expit(0.5 + np.exp(-distances) @ weights), atol=tolerance)
    assert np.array_equal(run(machine, features[::-1])[::-1], scores)


def test_a_vote_follows_the_majority_and_a_blend_its_weights():
    probabilities = np.float32([[0.51, 0.52, 0.53, 0], [0.49, 0.48, 0.47, 1], [0.45, 0.1, 0.9, 0.6]])
    assert (run(Median(4), probabilities) > 0.5).tolist() == [True, False, True]
    weights = np.array([0.1, 0.2, 0.3, 0.4])
    np.testing.assert_allclose(run(WeightedMean(weights), probabilities), probabilities @ weights, rtol=1e-6)


def first(tree, kind):
    return next(step for step in tree["steps"] if step["kind"] == kind)


def with_last(value):
    return lambda array: np.append(array[:-1], array.dtype.type(value))


def with_layer(number, **changes):
    def change(layers):
        layers[number] |= {key: alter(layers[number][key]) for key, alter in changes.items()}
        return layers

    return change


@pytest.mark.parametrize(
    ("method", "kind", "key", "damage"),
    [
        ("idna-ms", "forest", "rows", with_last(164)),
        ("idna-ms", "forest", "rows", with_last(-1)),
        ("idna-ms", "forest", "rows", lambda rows: rows[:-1]),
        ("idna-ms", "forest", "columns", with_last(164)),
        ("idna-ms", "forest", "columns", with_last(-1)),
        ("idna-ms", "forest", "nodes", lambda nodes: np.where(nodes == 0, 10**6, nodes)),
        ("idna-ms", "forest", "nodes", lambda nodes: np.where(nodes == 0, -2, nodes)),
        ("idna-ms", "forest", "nodes", lambda nodes: np.append(nodes, np.int32(0))),
        ("idna-ms", "forest", "nodes", lambda nodes: nodes.astype(np.int64)),
        ("idna-ms", "forest", "leaves", lambda leaves: leaves[:-1]),
        ("idna-ms", "forest", "thresholds", lambda thresholds: thresholds[:-1]),
        ("idna-ms", "forest", "scale", lambda _: float("nan")),
        ("idna-ms", "forest", "kind", lambda _: "jungle"),
        ("idna-ms", "encoded", "encoding", lambda _: {"name": "kmer1"}),
        ("idna-ms", "encoded", "encoding", lambda _: {"name": "unheard-of"}),
        ("idna4mc", "rbf", "centres", lambda centres: centres[:, :-1]),
        ("idna4mc", "rbf", "weights", lambda weights: weights[:-1]),
        ("idna4mc", "rbf", "widths", lambda widths: widths.astype(np.float32)),
        ("idna4mc", "rbf", "means", with_last(np.inf)),
        ("4mccnn", "network", "positions", lambda _: 40),
        ("4mccnn", "network", "positions", lambda _: 10**9),
        ("4mccnn", "network", "layers", lambda layers: layers[:-1]),
        ("4mccnn", "network", "layers", with_layer(0, bias=lambda bias: bias[:-1])),
        ("4mccnn", "network", "layers", with_layer(1, weights=lambda weights: weights[:, :-1])),
        ("4mccnn", "network", "layers", with_layer(2, weights=lambda weights: np.tile(weights, 2))),
        ("4mcdeep-cbi", "network", "layers", with_layer(2, width=lambda _: 0)),
        ("4mcdeep-cbi", "network", "layers", with_layer(4, weights=lambda weights: weights[..., :-1])),
        ("4mcdeep-cbi", "network", "layers", with_layer(4, bias=lambda bias: np.pad(bias, ((0, 0), (0, 1))))),
    ],
)
def test_a_damaged_step_is_refused_before_any_kernel_runs(fitted, method, kind, key, damage):
    tree = copy.deepcopy(fitted(method).to_tree())
    step = first(tree, kind)
    step[key] = damage(step[key])
    with pytest.raises(ModelError):
        Pipeline.from_tree(tree)
