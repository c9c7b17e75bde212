"""The rebuild of the shipped models, from files to files, on a tiny synthetic corpus."""

import numpy as np
import pytest

from scan4mc import Model, load_model
from scan4mc.core.species import NAMED_SPECIES
from scan4mc.training import rebuild
from scan4mc.training.background import TEST_WINDOWS, background_windows, known_sites, rank_metrics
from scan4mc.training.background.stretches import MOUSE, mouse_stretches, windows_in
from scan4mc.training.background.window_set import WindowSet
from scan4mc.training.fast import labelled, mouse, recipe, shipped, word_teachers
from scan4mc.training.fast.corpus import Corpus
from scan4mc.training.fast.descent import Schedule
from tests.encodings.samples import random_windows
from tests.training.synthetic_data import planted_sites, synthetic_data


@pytest.fixture(scope="module", autouse=True)
def small_recipe(tmp_path_factory):
    with synthetic_data(tmp_path_factory.mktemp("data")), pytest.MonkeyPatch.context() as patch:
        patch.setattr(recipe, "_TEACHERS", [(3, 0.02)])
        patch.setattr(recipe, "_PRETRAINING", Schedule(100, 64, 0.004))
        patch.setattr(recipe, "_UNLABELLED", 4000)
        patch.setattr(labelled, "_TEACHERS", 1)
        patch.setattr(labelled, "_STEPS", (40, 40))
        patch.setattr(shipped, "_POOLED_CALIBRATION", 300)
        patch.setattr(mouse, "_SCHEDULE", Schedule(30, 64, 0.005))
        patch.setattr(mouse, "_UNLABELLED", 4000)
        patch.setattr(word_teachers, "_TREES", 20)
        yield


def rebuilt(folder, *species):
    rebuild.main(["--method", "fast", "-o", str(folder), *(f"--species={name}" for name in species)])
    return {path.stem: Model.load(path) for path in (folder / "fast").iterdir()}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return rebuilt(tmp_path_factory.mktemp("weights"), "e_coli", "f_vesca", MOUSE, "pooled")


@pytest.mark.parametrize("species", ["e_coli", "f_vesca", MOUSE, "pooled"])
def test_a_rebuilt_model_finds_the_planted_pattern_and_says_so(models, species):
    model = models[species]
    sites, background = model.score(planted_sites(500, 1)), model.score(random_windows(5000, 2))
    auc = rank_metrics(sites, background)["auc"]
    assert auc > 0.9 and model.info.metrics["auc"] == pytest.approx(auc, abs=0.04)
    assert 0.002 < model.is_call(background).mean() < 0.03
    assert model.info.species == species
    assert ("simulated" in model.info.measured_on) == (species in ("f_vesca", "pooled"))


def test_a_model_is_the_same_when_it_is_rebuilt_alone(models, tmp_path):
    shipped_before = load_model("f_vesca").checksum
    assert rebuilt(tmp_path, "f_vesca")["f_vesca"].checksum == models["f_vesca"].checksum != shipped_before


def test_meta_4mcpred_is_rebuilt_from_its_published_set(tmp_path):
    rebuild.main(["--method", "meta-4mcpred", "--species", "e_coli", "--species", MOUSE, "-o", str(tmp_path)])
    (path,) = (tmp_path / "meta-4mcpred").iterdir()
    info = Model.load(path).info
    assert (path.name, info.provenance["datasets"]) == ("e_coli.model", ["chen/e_coli"])
    assert info.metrics["auc"] > 0.9


def test_validating_writes_nothing(tmp_path, capsys):
    rebuild.main(["--validate", "--species", MOUSE, "-o", str(tmp_path)])
    assert capsys.readouterr().out.startswith(f"{MOUSE} {{'auc': 0.9")
    assert not list(tmp_path.iterdir())


def test_no_network_can_see_a_test_window():
    tested = WindowSet(
        *(known_sites(name, "test") for name in NAMED_SPECIES),
        *(background_windows(name, "test", TEST_WINDOWS) for name in NAMED_SPECIES),
    )
    for corpus in (Corpus.load(), mouse.mouse_corpus()):
        for name, (sites, background) in corpus.training.items():
            calibration = corpus.held_back[name].background
            assert min(len(sites), len(background), len(calibration)) > 50
            assert not tested.holds(np.concatenate([sites, background, calibration])).any()
            assert not WindowSet(background).holds(calibration).any()


def test_mouse_is_tested_and_validated_on_whole_chromosomes():
    def share_on(windows, *chromosomes):
        return WindowSet(windows_in(mouse_stretches(chromosomes))).holds(windows).mean()

    assert share_on(background_windows(MOUSE, "test", TEST_WINDOWS), "chr5", "chr8") == 1
    corpus = mouse.mouse_corpus(validate=True)
    assert share_on(corpus.held_back[MOUSE].background, "chr3") == 1
    assert share_on(corpus.training[MOUSE].background, "chr4", "chr9", "chr13") == 1
