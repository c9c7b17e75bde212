import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scan4mc.models.pvalues import PValueTable

pytestmark = pytest.mark.kernels

scores = st.lists(st.floats(0, 1, width=32) | st.sampled_from([0.0, 0.5, 0.50001, 1.0]), min_size=1).map(
    lambda values: np.array(values, np.float32)
)


@given(background=scores, queries=scores)
def test_a_pvalue_is_the_share_that_scores_at_least_as_high(background, queries):
    queries = np.concatenate([queries, background])
    expected = [np.float32((background >= min(score, background.max())).mean()) for score in queries]
    assert PValueTable.from_background(background).pvalues(queries).tolist() == expected


@given(background=scores, queries=scores, limit=st.floats(0, 1, width=32))
def test_a_pvalue_limit_and_its_score_select_the_same_sites(background, queries, limit):
    table = PValueTable.from_background(background)
    queries = np.concatenate([queries, background])
    assert ((table.pvalues(queries) <= limit) == (queries >= table.min_score(limit))).all()


def test_a_thinned_table_stays_within_a_thousandth_of_the_share():
    background = np.sort(np.random.default_rng(0).random(500_000, np.float32))
    exact = 1 - np.searchsorted(background, background) / len(background)
    assert np.abs(PValueTable.from_background(background).pvalues(background) / exact - 1).max() < 1.5e-3
