"""Estimators, functions and tables of scores beside our own models, and the benchmark that they enter."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from scan4mc import InputError, compare, cross_validate, evaluate
from scan4mc.analysis.labelled_sets import LabelledSet, load_all, load_benchmark
from scan4mc.core.alphabet import FLANK, decode_windows
from scan4mc.encodings.transformers import WindowEncoder
from scan4mc.genome.window_files import read_labelled_windows
from scan4mc.training.background import calibration_windows
from scan4mc.training.background.window_set import WindowSet
from tests.analysis.stand_ins import counting_model, saved, table_of
from tests.encodings.samples import labelled_windows, write_labelled
from tests.training.synthetic_data import synthetic_data

WINDOWS, LABELS = labelled_windows(400)
TRAIN, TEST = (
    LabelledSet("synthetic", WINDOWS[rows], LABELS[rows])
    for rows in np.split(np.random.default_rng(0).permutation(400), 2)
)


def count_of_a(windows):
    return [window[FLANK - 6 : FLANK - 2].count("A") for window in windows]


def share_of_a(windows):
    return np.divide(count_of_a(windows), 4)


def regression():
    return make_pipeline(WindowEncoder("bpf"), LogisticRegression())


@pytest.fixture(scope="module", autouse=True)
def data_sets(tmp_path_factory):
    with synthetic_data(tmp_path_factory.mktemp("data")):
        yield


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_labelled(tmp_path / "test.tsv", TEST.windows, TEST.labels)


def write_scores(text_of_row, header="window\tscore", windows=TEST.sequences):
    rows = map(text_of_row, windows, share_of_a(windows))
    Path("scores.tsv").write_text("\n".join([header, *rows]) + "\n")


@pytest.mark.parametrize("keyword", ["model", "method"])
def test_a_function_and_a_fitted_estimator_are_measured_as_they_are(keyword):
    np.testing.assert_array_equal(evaluate(TEST, **{keyword: share_of_a}).scores, share_of_a(TEST.sequences))
    fitted = regression().fit(TRAIN.windows, TRAIN.labels)
    found = evaluate(TEST, **{keyword: fitted})
    assert found.metrics.auc == pytest.approx(
        roc_auc_score(TEST.labels, fitted.predict_proba(TEST.windows)[:, 1])
    )
    assert found.trained_on is None


@pytest.mark.parametrize(
    "estimator",
    [
        regression(),
        make_pipeline(WindowEncoder("bpf"), LinearSVC(C=0.05)),
        make_pipeline(CountVectorizer(analyzer=lambda window: list(enumerate(window))), LogisticRegression()),
    ],
)
def test_a_copy_of_an_estimator_is_fitted_on_the_training_set(estimator):
    found = evaluate(TEST, model=estimator, train=TRAIN)
    assert found.metrics.acc > 0.8 and not found.trained_on.any()
    with pytest.raises(InputError, match="is not fitted"):
        evaluate(TEST, model=estimator)


def test_overlap_with_the_training_windows_is_flagged():
    leaky = np.concatenate([TRAIN.windows, TEST.windows[:30]]), [*TRAIN.labels, *TEST.labels[:30]]
    results = [evaluate(TEST, model=regression(), train=leaky)]
    results += [
        evaluate(TEST, model=share_of_a, trained_on=seen) for seen in (leaky, decode_windows(leaky[0]))
    ]
    for found in results:
        assert np.flatnonzero(found.trained_on).tolist() == list(range(30))
        assert [(row["windows"], row["trained_on"]) for row in found.rows()] == [("unseen", 0), ("all", 30)]


def test_cross_validation_keeps_copies_of_a_window_from_an_estimator():
    """The labels are random, so only a copy among its neighbours could tell the estimator anything."""
    labels = np.random.default_rng(0).permutation(TEST.labels)
    doubled = np.tile(TEST.windows, (2, 1)), np.tile(labels, 2)
    assert cross_validate(doubled, method=KNeighborsClassifier(1), folds=np.int64(4)).mean["acc"] < 0.62
    assert cross_validate(TEST, model=regression(), folds=4.0, seed=np.uint8(1)).mean["auc"] > 0.9
    np.testing.assert_array_equal(
        cross_validate(TEST, model=share_of_a).scores[0], share_of_a(TEST.sequences)
    )


def test_methods_and_estimators_are_compared_on_equal_data():
    models = {"count": share_of_a, "file": counting_model()}
    (found,) = compare(TEST, ["fast", regression()], models=models, train=TRAIN, resamples=np.int32(10))
    assert set(found.results) == {"fast", "LogisticRegression", "count", "file"}
    for name, method in (("fast", "fast"), ("LogisticRegression", regression())):
        np.testing.assert_array_equal(
            found.results[name].scores, evaluate(TEST, method=method, train=TRAIN).scores
        )
    assert "fast, LogisticRegression: fitted on synthetic" in str(found.data)
    (folded,) = compare(TEST, regression(), folds=3, resamples=10)
    alone = cross_validate(TEST, method=regression(), folds=3)
    np.testing.assert_array_equal(folded.results["LogisticRegression"].scores, alone.scores[0])


def test_scores_need_not_be_probabilities():
    assert "run from 0 to 4" in evaluate(TEST, model=count_of_a).warnings()[-1]
    assert (
        evaluate(TEST, model=count_of_a, min_score=3).metrics
        == evaluate(TEST, model=counting_model()).metrics
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": lambda windows: 0.5}, "a score for each"),
        ({"model": lambda windows: windows}, "numbers"),
        ({"model": lambda windows: [np.nan] * len(windows)}, "not a finite number"),
        ({"model": LogisticRegression}, "is a class"),
        ({"model": LinearRegression(), "train": TRAIN}, "neither predict_proba"),
        ({"model": LogisticRegression().fit(TRAIN.windows, np.where(TRAIN.labels, "4mC", "no"))}, "classes"),
        ({"model": share_of_a, "train": TRAIN}, "--trained-on"),
        ({"model": share_of_a, "max_pvalue": 0.01}, "has p-values"),
        ({"model": share_of_a, "method": "fast"}, "not both"),
        ({"species": regression()}, "as model="),
    ],
)
def test_what_cannot_be_measured_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(TEST, **options)


@pytest.mark.parametrize(
    "layout",
    [
        {"text_of_row": "{}\t{}".format, "windows": TEST.sequences[::-1] + TRAIN.sequences},
        {
            "text_of_row": lambda window, score: f"{score};{window.lower()};x".replace(".", ","),
            "header": "Score;Sequence;id",
        },
    ],
)
def test_a_table_of_scores_is_matched_by_window(cli, layout):
    write_scores(**layout)
    (row,) = table_of(cli("evaluate", "test.tsv", "--score-table", "scores.tsv", "--min-score", 0.75))
    expected = evaluate(TEST, model=counting_model()).metrics
    assert (int(row["tp"]), int(row["fp"])) == (expected.tp, expected.fp)


def test_a_table_of_scores_is_compared_without_its_training_windows(cli):
    write_scores("{}\t{}".format)
    Path("seen.txt").write_text("\n".join(TEST.sequences[:30]))
    saved(counting_model(), "a.model")
    rows = table_of(
        cli(
            "compare",
            "test.tsv",
            "--score-table",
            "scores.tsv",
            "--model",
            "a.model",
            "--trained-on",
            "seen.txt",
        )
    )
    assert rows[0]["auc"] == rows[1]["auc"] and {row["model"] for row in rows} == {"a.model", "scores.tsv"}
    assert sum(int(rows[0][name]) for name in ("tp", "fn", "fp", "tn")) == 170


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ({"text_of_row": "{}\t{}".format, "windows": TEST.sequences[5:]}, "no score for 5 of the 200"),
        ({"text_of_row": "{}\t{}".format, "header": "window\tlabel"}, "`window` and `score`"),
        ({"text_of_row": "{}\tNA".format}, "'NA' is not a finite number"),
        ({"text_of_row": "{}A\t{}".format}, "has 42 bases"),
        ({"text_of_row": "{0}\t{1}\n{0}\t7".format}, "two scores"),
    ],
)
def test_a_bad_table_of_scores_is_refused(cli, layout, cause):
    write_scores(**layout)
    outcome = cli("evaluate", "test.tsv", "--score-table", "scores.tsv")
    assert (outcome.status, outcome.stdout) == (1, "") and cause in outcome.stderr


def test_the_parts_of_the_benchmark_share_no_window_and_can_be_written_out(cli):
    train, test = load_benchmark("E. coli")
    assert (train.labels.sum(), test.labels.sum()) == (120, 120)
    assert not WindowSet(train.windows).holds(test.windows).any()
    assert not WindowSet(train.windows, test.windows).holds(calibration_windows("e_coli")).any()
    for name, part in (("background/e_coli/train", train), ("background/e_coli/test", test)):
        assert cli("datasets", name, "-o", "part.tsv").status == 0
        assert [each.tolist() for each in read_labelled_windows("part.tsv")] == [
            part.windows.tolist(),
            part.labels.tolist(),
        ]
    assert "genomes/e_coli.fa.gz" in cli("datasets", "background/e_coli/train").stdout


def test_a_leading_part_of_a_name_never_takes_in_a_training_set():
    assert [data.name for data in load_all("background/e_coli")] == ["background/e_coli"]
    assert [data.name.count("/") for data in load_all("background")] == [1] * 12


def test_a_method_is_trained_on_a_named_set_from_the_command_line(cli):
    outcome = cli("compare", "background/e_coli", "--methods", "fast", "--train", "manavalan/e_coli")
    assert "Left out 60 sites that were trained on" in outcome.stderr
    assert float(table_of(outcome)[0]["auc"]) > 0.8


def test_the_example_enters_a_model(monkeypatch, capsys):
    script = Path(__file__).parents[2] / "examples" / "enter_a_model.py"
    monkeypatch.setattr(sys, "argv", [script.name, "e_coli"])
    runpy.run_path(str(script), run_name="__main__")
    auc_of = {line.split()[0]: float(line.split()[2]) for line in capsys.readouterr().out.splitlines()[-2:]}
    assert auc_of.keys() == {"mine", "fast"} and auc_of["mine"] > 0.95
    assert len(script.read_text().splitlines()) <= 20
