"""Options as programs pass them."""

import json

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import scan4mc
from scan4mc import InputError
from tests.reference import RECORDS, naive_sites


def test_numpy_values_and_whole_floats_mean_what_plain_ones_do(tmp_path):
    plain = {"chunk_size": 10_000, "threads": 2, "circular": True, "min_score": 0.5, "region": ["chr1"]}
    loose = {
        "chunk_size": 1e4,
        "threads": np.int64(2),
        "circular": np.True_,
        "min_score": np.float32(0.5),
        "region": np.array(["chr1"]),
        "all_sites": np.False_,
    }
    summaries = [
        scan4mc.scan_to(RECORDS, tmp_path / "a.parquet", "e_coli", **each) for each in (plain, loose)
    ]
    assert json.loads(summaries[0].to_json()) == json.loads(summaries[1].to_json())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"region": []}, "empty list"),
        ({"region": 5}, "must be text"),
        ({"circular": "no"}, "True or False"),
        ({"threads": True}, "whole number"),
        ({"chunk_size": 2.5}, "whole number"),
        ({"chunk_size": float("inf")}, "whole number"),
        ({"max_pvalue": "0.01"}, "between 0 and 1"),
        ({"max_p": 0.01}, "max_pvalue"),
        ({"model": LogisticRegression()}, "cannot be a LogisticRegression"),
        ({"method": LogisticRegression()}, "cannot be a LogisticRegression"),
    ],
)
def test_an_option_that_could_be_misread_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        scan4mc.scan(RECORDS, "e_coli", **options)


@pytest.mark.parametrize("score", [float("nan"), -1, 1.5, float("inf"), "high"])
def test_what_is_no_score_gets_no_pvalue(score):
    model = scan4mc.load_model("e_coli")
    for function in (model.pvalue, model.is_call):
        with pytest.raises(InputError, match="from 0 to 1"):
            function([0.5, score])


def test_pvalues_keep_the_shape_of_the_scores():
    model = scan4mc.load_model("e_coli")
    flat = model.pvalue([-0.0, 0.2, 0.9, 1])
    assert flat[0] == 1
    assert np.array_equal(model.pvalue([[0, 0.2], [0.9, 1]]), flat.reshape(2, 2))


def test_predict_gives_the_papers_verdict_and_takes_a_cutoff():
    windows = [window for *_, window in naive_sites(RECORDS)]
    table = scan4mc.predict(windows, "e_coli")
    scores, pvalues = table["score"].to_numpy(), table["pvalue"].to_numpy()
    assert table.column_names == ["id", "score", "pvalue", "call", "paper_call"]
    assert np.array_equal(table["paper_call"], scores >= 0.5)
    assert np.array_equal(scan4mc.predict(windows, "e_coli", min_score=0.25)["call"], scores >= 0.25)
    assert np.array_equal(scan4mc.predict(windows, "e_coli", max_pvalue=0.25)["call"], pvalues <= 0.25)


@pytest.mark.parametrize(("species", "points_to_genes"), [("e_coli", True), ("pooled", True), ("fly", False)])
def test_the_summary_says_what_a_shipped_models_calls_are(species, points_to_genes):
    text = str(scan4mc.scan_to(RECORDS, [], species))
    assert "top 1% of cytosines by likeness to SMRT-reported sites" in text
    assert ("its own genes" in text) == points_to_genes
