from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from scan4mc.analysis import comparison, feature_study
from scan4mc.analysis.comparison import compare, transfer_matrix
from scan4mc.analysis.comparison_page import write_comparison_page
from scan4mc.analysis.evaluation import cross_validate
from scan4mc.analysis.feature_study import LEARNED, FeatureStudy
from scan4mc.analysis.labelled_sets import LabelledSet
from scan4mc.core.errors import InputError
from tests.analysis.stand_ins import counting_model, saved, table_of
from tests.encodings.samples import labelled_windows, write_labelled

WINDOWS, LABELS = labelled_windows(200)
SET = LabelledSet("synthetic", WINDOWS, LABELS)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_labelled(tmp_path / "set.tsv", WINDOWS, LABELS)
    saved(counting_model(), "good.model")
    saved(counting_model((3, 4, 5, 6)), "blind.model")


def test_table_and_page(cli, tmp_path):
    saved(counting_model(), "=<b>twin.model")
    models = [word for name in ("blind", "good", "=<b>twin") for word in ("--model", f"{name}.model")]
    outcome = cli("compare", "set.tsv", *models, "-o", "page.html", "-o", "table.tsv")
    good, twin, blind = table_of(outcome)
    assert [row["model"] for row in (good, twin, blind)] == ["good.model", "'=<b>twin.model", "blind.model"]
    assert (good["delong_p"], twin["delong_p"], twin["mcnemar_p"]) == ("NA", "1", "1")
    assert max(float(blind["delong_p"]), float(blind["mcnemar_p"])) < 1e-6
    assert float(blind["auc_low"]) < float(blind["auc"]) < float(blind["auc_high"]) < float(good["auc_low"])
    assert (tmp_path / "table.tsv").read_text() == outcome.stdout
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.count("<figure") == 2 and f"{float(good['auc']):.3f}" in page
    assert "<b>twin" not in page and "do not tell it from\n=&lt;b&gt;twin.model (" in page


def test_figures_are_saved_without_a_page(cli, tmp_path):
    assert cli("compare", "set.tsv", "--model", "good.model", "--figures", "figures").status == 0
    assert [path.suffix for path in (tmp_path / "figures").iterdir()] == [".svg"] * 2


def test_methods_are_cross_validated_in_the_same_folds_as_alone():
    (found,) = compare(SET, "iDNA4mC", folds=3, resamples=20)
    alone = cross_validate(SET, method="idna4mc", folds=3)
    np.testing.assert_array_equal(found.results["idna4mc"].scores, alone.scores[0])


def test_windows_that_one_model_saw_are_left_out_for_all(data_folder):
    models = {"saw": counting_model(provenance={"datasets": ["chen/e_coli"]}), "private": counting_model()}
    (found,) = compare("manavalan/e_coli", models=models, resamples=20)
    assert [row["fp"] + row["tn"] for row in found.rows()] == [26, 26]
    assert "108 non-sites that were trained on" in str(found.data)
    assert (
        len(compare("manavalan/e_coli", models=models, keep_trained=True, resamples=20)[0].data.labels) == 268
    )
    with pytest.raises(InputError, match="leaves nothing to test on"):
        compare("chen/e_coli", models=models)


def test_transfer_matrix(monkeypatch, tmp_path):
    models = {"e_coli": counting_model(), "f_vesca": counting_model((3, 4, 5, 6))}
    monkeypatch.setattr(comparison, "choose_model", lambda species, method, progress: models[species])
    mirrored = LabelledSet("mirrored", WINDOWS[:, ::-1].copy(), LABELS, "f_vesca")
    transfer = transfer_matrix([replace(SET, species="e_coli"), mirrored])
    good = {species: [metrics.auc > 0.9 for metrics in row] for species, row in transfer.metrics.items()}
    assert good == {"e_coli": [True, False], "f_vesca": [False, True]}
    write_comparison_page([], "page.html", transfers=[transfer])
    assert f"{transfer.metrics['e_coli'][1].auc:.3f}" in (tmp_path / "page.html").read_text("utf-8")


def test_grid_and_tsne(tmp_path, monkeypatch):
    monkeypatch.setattr(feature_study, "TSNE", partial(feature_study.TSNE, method="exact"))
    study = FeatureStudy(replace(SET, windows=WINDOWS[:81], labels=LABELS[:81]))
    assert len(study.data.labels) == 80 and len(study.probabilities) == 56
    accuracy = np.array([[metrics.acc for metrics in row.values()] for row in study.grid.values()])
    assert accuracy.shape == (14, 6)
    # The signal is at fixed positions, which one-hot bases (F6) show and base counts (F1) blur.
    assert accuracy[5].mean() > 0.8 > accuracy[0].mean()
    points, labels = study.embeddings[LEARNED], study.data.labels
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1]
    assert np.mean(labels[nearest] == labels) > 0.7
    write_comparison_page([], "page.html", grids=[study], tsne=[study])
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.count('<td style="background') == 84 and LEARNED in page


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("set.tsv", "--species"),
        ("set.tsv --methods fsat", "Did you mean fast"),
        ("set.tsv --model good.model -o out.pdf", ".html or .tsv"),
        ("set.tsv --model good.model -o set.tsv", "is an input"),
        ("set.tsv --model good.model -o absent/out.html", "cannot write absent/out.html"),
        ("set.tsv --model good.model --grid", "Add -o"),
        ("set.tsv --model good.model --transfer -o out.html", "two or more species"),
        ("set.tsv --model good.model --folds 3 -o out.tsv", "neither --model"),
        ("set.tsv --model good.model --train set.tsv", "none is given"),
        ("set.tsv --methods fast --train set.tsv --max-pvalue 0.01", "has p-values"),
        ("set.tsv --model good.model --figures set.tsv", "takes a folder"),
        ("set.tsv set.tsv --negatives set.tsv", "one file of sites"),
    ],
)
def test_refusals_leave_no_file(cli, tmp_path, arguments, cause):
    before = set(tmp_path.iterdir())
    outcome = cli("compare", *arguments.split())
    assert (outcome.status, outcome.stdout) == (1, "") and cause in outcome.stderr
    assert set(tmp_path.iterdir()) == before
