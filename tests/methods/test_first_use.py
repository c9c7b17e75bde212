"""Training on first use, with synthetic windows in place of the published sets."""

import dataclasses
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import requests

import scan4mc
from scan4mc.core.errors import OutputError
from scan4mc.methods import METHODS
from scan4mc.methods.parts import Fit, Svm
from scan4mc.training.datasets import Labelled
from scan4mc.training.first_use import cache_path, cached_model
from scan4mc.training.fitting import published
from tests.encodings.samples import labelled_windows, random_windows


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SCAN4MC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def loaded_sets(monkeypatch):
    """The name of each set that training has read."""
    names = []

    def load(name):
        names.append(name)
        time.sleep(0.01)
        return Labelled(*labelled_windows(40, seed=len(names)))

    def measure(score, *_):
        figures = dict.fromkeys(("auc", "sites_called", "background_called", "background_over_half"), 0.5)
        return figures | {"sites": 1, "background": 1}

    monkeypatch.setattr(published, "load_dataset", load)
    monkeypatch.setattr(published, "background_windows", lambda *_: random_windows(200, seed=99))
    monkeypatch.setattr(published, "measure_on_background", measure)
    return names


def test_a_model_is_trained_once(loaded_sets):
    first, second = (scan4mc.load_model("E. coli", "iDNA4mC") for _ in range(2))
    assert loaded_sets == first.info.provenance["datasets"] == ["chen/e_coli"]
    assert first.checksum == second.checksum


def test_jobs_that_start_together_share_one_training(loaded_sets, cache):
    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(cached_model, ["idna4mc"] * 4, ["e_coli"] * 4))
    assert len(loaded_sets) == len({model.checksum for model in models}) == 1
    assert [path.suffix for path in cache.iterdir() if path.suffix != ".lock"] == [".model"]


def test_a_damaged_model_is_trained_again(loaded_sets):
    cached_model("idna4mc", "e_coli")
    path = cache_path(METHODS["idna4mc"], "e_coli")
    path.write_bytes(path.read_bytes()[:500])
    assert cached_model("idna4mc", "e_coli").checksum == scan4mc.load_model(path).checksum
    assert len(loaded_sets) == 2


def test_a_changed_recipe_is_not_served_stale(loaded_sets, monkeypatch):
    before = cached_model("idna4mc", "e_coli")
    changed = dataclasses.replace(METHODS["idna4mc"], recipe=Fit(Svm(cost=(2,)), ("rfhc",)))
    monkeypatch.setitem(METHODS, "idna4mc", changed)
    assert cached_model("idna4mc", "e_coli").checksum != before.checksum


def test_nor_is_a_model_that_other_code_trained(monkeypatch):
    before = cache_path(METHODS["idna4mc"], "e_coli")
    monkeypatch.setattr("scan4mc.training.first_use._training_code", lambda: b"edited")
    assert cache_path(METHODS["idna4mc"], "e_coli") != before


def test_a_method_uses_its_own_set_and_pooled_uses_all(loaded_sets):
    assert METHODS["i4mc-mouse"].training_sets("m_musculus") == ["i4mc-mouse/m_musculus/train"]
    assert cached_model("idna4mc", "pooled").info.provenance["datasets"] == loaded_sets
    assert len({name.split("/")[1] for name in loaded_sets}) == 12


def test_an_unusable_cache_is_reported_before_training(loaded_sets, cache):
    cache.write_text("a file, where the folder should be")
    with pytest.raises(OutputError, match="Set SCAN4MC_CACHE"):
        cached_model("idna4mc", "e_coli")
    assert not loaded_sets


def test_without_data_or_network_the_message_says_what_to_fetch(cli, tmp_path, monkeypatch):
    def offline(*_, **__):
        raise requests.ConnectionError

    monkeypatch.setenv("SCAN4MC_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(requests, "get", offline)
    (tmp_path / "windows.txt").write_text("A" * 20 + "C" + "A" * 20 + "\n")
    outcome = cli("predict", tmp_path / "windows.txt", "--species", "e_coli", "--method", "idna4mc")
    assert outcome.status == 1
    assert "e_coli.fa" in outcome.stderr and "scan4mc datasets --download" in outcome.stderr


def test_a_model_from_the_published_set_finds_known_sites(data_folder):
    model = cached_model("idna4mc", "e_coli")
    assert model.info.metrics["auc"] > 0.8
    assert np.isclose(model.info.metrics["background_called"], 0.01, atol=0.004)
