"""What every member of the table must do."""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from references.encodings import reference_for
from scan4mc.core.alphabet import decode_windows
from scan4mc.core.errors import InputError, ModelError
from scan4mc.encodings import ENCODINGS, encoding_from_tree, resolve_encoding
from scan4mc.models.file import read_content, write_content
from tests.encodings.samples import labelled_windows, random_windows, window_texts

pytestmark = pytest.mark.kernels

WINDOWS, LABELS = labelled_windows(231)
FITTED = [name for name, encoding in ENCODINGS.items() if encoding.needs_labels]
every_encoding = pytest.mark.parametrize("name", ENCODINGS)


@cache
def fitted(name):
    return ENCODINGS[name].fit_encode(WINDOWS, LABELS)[0]


@cache
def fitted_reference(name):
    return reference_for(name, decode_windows(WINDOWS), LABELS)


def assert_row_equals(row, expected):
    np.testing.assert_allclose(row, np.array(list(expected.values()), float), rtol=1e-5, atol=1e-6)


@every_encoding
@settings(max_examples=4)
@given(batch=st.lists(window_texts, max_size=3))
@example(batch=["C" * 41, "T" * 20 + "C" + "T" * 20, *decode_windows(WINDOWS[:2])])
def test_equals_its_reference(name, batch):
    encoding = fitted(name)
    features = encoding.encode(batch)
    assert features.shape == (len(batch), len(set(encoding.columns)))
    assert features.dtype == np.float32 and features.flags.c_contiguous
    for window, row in zip(batch, features, strict=True):
        expected = fitted_reference(name)(window)
        assert encoding.columns == tuple(f"{name}_{label}" for label in expected)
        assert_row_equals(row, expected)


@every_encoding
def test_a_row_does_not_depend_on_its_batch(name):
    windows = random_windows(300, seed=5)
    parts = [fitted(name).encode(part) for part in np.split(windows, [1, 4, 133])]
    np.testing.assert_array_equal(np.vstack(parts), fitted(name).encode(windows))


@every_encoding
def test_fills_an_array_that_is_stored_by_columns_and_holds_stale_values(name):
    windows, encoding = WINDOWS[:70], fitted(name)
    table = np.full((len(encoding.columns), 80), np.nan, np.float32)
    encoding.fill(windows, table[:, :70].T)
    np.testing.assert_array_equal(table[:, :70].T, encoding.encode(windows))
    assert np.isnan(table[:, 70:]).all()


@every_encoding
def test_a_column_with_a_denominator_holds_only_its_fractions(name):
    known = fitted(name).denominators > 0
    values, denominators = (
        fitted(name).encode(WINDOWS)[:, known],
        np.float32(fitted(name).denominators[known]),
    )
    np.testing.assert_array_equal(values, np.rint(values * denominators) / denominators)
    assert ((values >= 0) & (values <= 1)).all()


@every_encoding
def test_survives_a_model_file(name, tmp_path):
    write_content(tmp_path / "file", fitted(name).to_tree())
    restored = encoding_from_tree(read_content(tmp_path / "file"))
    np.testing.assert_array_equal(restored.encode(WINDOWS[:9]), fitted(name).encode(WINDOWS[:9]))


@every_encoding
def test_refuses_codes_that_a_kernel_would_misread(name):
    windows = random_windows(2)
    windows[1, 0] = 4
    with pytest.raises(InputError, match="codes 0 to 3"):
        fitted(name).encode(windows)


@pytest.mark.parametrize("name", FITTED)
@pytest.mark.parametrize("size", [5, 40, 231])
def test_a_training_window_is_left_out_of_its_own_features(name, size):
    texts, labels = decode_windows(WINDOWS[:size]), list(LABELS[:size])
    _, features = ENCODINGS[name].fit_encode(texts, labels)
    for row in (0, 1, size - 1):
        reference = reference_for(name, texts[:row] + texts[row + 1 :], labels[:row] + labels[row + 1 :])
        assert_row_equals(features[row], reference(texts[row]))


@pytest.mark.parametrize("name", FITTED)
def test_fitting_needs_both_classes_and_leaves_the_table_unfitted(name):
    fitted(name)
    with pytest.raises(InputError, match="fit_encode"):
        ENCODINGS[name].encode(WINDOWS)
    with pytest.raises(InputError, match="at least 2 of each"):
        ENCODINGS[name].fit_encode(WINDOWS[:3], LABELS[:3])


@pytest.mark.parametrize("name", FITTED)
@pytest.mark.parametrize(
    "damage", [lambda a: a[:1], lambda a: a[:, :0], lambda a: a.astype(np.int8), lambda a: a.tolist()]
)
def test_damaged_arrays_are_refused(name, damage):
    tree = fitted(name).to_tree()
    for key in fitted(name).arrays:
        with pytest.raises(ModelError, match=name):
            encoding_from_tree(tree | {key: damage(tree[key])})


def test_knn_refuses_more_bits_than_a_window_has():
    tree = fitted("knn").to_tree()
    with pytest.raises(ModelError, match="not windows"):
        encoding_from_tree(tree | {"sites": ~tree["sites"]})


def test_unknown_names():
    with pytest.raises(InputError, match="Did you mean rfhc"):
        resolve_encoding("RFHCP")
    with pytest.raises(ModelError, match="unknown to this version"):
        encoding_from_tree({"name": "kmer9"})


def test_importing_needs_no_scikit_learn():
    code = "import sys, scan4mc.encodings; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_manual_lists_every_encoding_with_its_width():
    listed = {}
    manual = (Path(__file__).parents[2] / "docs" / "encodings.md").read_text("utf-8")
    for names, widths in re.findall(r"^\| (`.+`) \| ([\d, ]+) \|", manual, re.MULTILINE):
        listed |= zip(names.replace("`", "").split(", "), map(int, widths.split(", ")), strict=True)
    assert listed == {name: len(encoding.columns) for name, encoding in ENCODINGS.items()}
