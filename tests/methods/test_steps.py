"""Each compiled step against a slow reference, and against arrays that must not reach a kernel."""

import copy

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.special import expit

from scan4mc.core.errors import ModelError
from scan4mc.models.pipeline import Pipeline
from scan4mc.models.steps.combine import Median, WeightedMean
from scan4mc.models.steps.forest import Forest
from scan4mc.models.steps.forest_kernel import LEAF, MAX_LEAVES
from scan4mc.models.steps.rbf import RbfMachine
from scan4mc.models.steps.step import BLOCK, Placed
from tests.encodings.samples import random_windows

seeds = st.integers(0, 2**32 - 1)


def run_together(steps, features):
    """A row of values for each of these steps of one kind, all of which read every feature."""
    count, inputs = features.shape
    table, rows = np.zeros((inputs + len(steps), BLOCK), np.float32), np.arange(inputs, dtype=np.int32)
    table[:inputs, :count] = features.T
    placed = [Placed(step, rows, output) for output, step in enumerate(steps, inputs)]
    type(steps[0]).plan(placed)(random_windows(count), table)
    return table[inputs:, :count]


def run(step, features):
    return run_together([step], features)[0]


def random_tree(leaves, tests, rng):
    """Two splits in five put a single leaf on one side, which makes some branches deep."""
    nodes, pending = [], [leaves]
    draws = iter(rng.random((leaves, 3)).tolist())
    while pending:
        size = pending.pop()
        if size == 1:
            nodes.append(LEAF)
            continue
        test, shape, share = next(draws)
        left = 1 if shape < 0.2 else size - 1 if shape < 0.4 else 1 + int(share * (size - 1))
        nodes.append(int(test * tests))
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
@settings(max_examples=12)
@given(
    st.lists(st.lists(st.integers(1, 300), min_size=1, max_size=5), min_size=1, max_size=2),
    st.integers(1, BLOCK),
    seeds,
)
@example([[256, 1, 2, 255, 17], [257], [1]], BLOCK, 0)
def test_forests_that_share_tests_equal_walking_their_trees(leaf_counts, windows, seed):
    rng = np.random.default_rng(seed)
    forests = [random_forest(counts, rng, logistic=number == 1) for number, counts in enumerate(leaf_counts)]
    features = rng.integers(5, size=(windows, 20)).astype(np.float32)
    expected = [walk_forest(forest, features) for forest in forests]
    np.testing.assert_allclose(run_together(forests, features), expected, atol=1e-6)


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
        ("idna4mc", "rbf", "widths", lambda widths: widths.astype(np.float64)),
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
    tree = copy.deepcopy(fitted(method).scorer.to_tree())
    step = first(tree, kind)
    step[key] = damage(step[key])
    with pytest.raises(ModelError):
        Pipeline.from_tree(tree)
