"""What every member of the table must do."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from scan4mc.encodings import ENCODINGS
from tests.encodings.references import REFERENCES

flanks = st.text("ACGT", min_size=20, max_size=20)
windows = st.builds("{}C{}".format, flanks, flanks)


@pytest.mark.parametrize("name", ENCODINGS)
@given(batch=st.lists(windows, max_size=3))
@example(batch=["C" * 41, "T" * 20 + "C" + "T" * 20])
def test_equals_its_reference(name, batch):
    encoding = ENCODINGS[name]
    features = encoding.encode(batch)
    assert features.shape == (len(batch), len(encoding.columns))
    assert features.dtype == np.float32 and features.flags.c_contiguous
    for window, row in zip(batch, features, strict=True):
        expected = REFERENCES[name](window)
        assert encoding.columns == tuple(f"{name}_{label}" for label in expected)
        np.testing.assert_allclose(row, np.array(list(expected.values()), float), rtol=1e-5, atol=1e-6)
