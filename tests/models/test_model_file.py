import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scan4mc import InputError, Model, ModelError, load_model
from scan4mc.models.file import read_content, write_content
from scan4mc.models.info import ModelInfo
from scan4mc.models.pvalues import PValueTable
from scan4mc.models.quantise import quantise
from tests.reference import RECORDS, naive_sites, random_network

WINDOWS = [window for *_, window in naive_sites(RECORDS)[:300]]


@pytest.fixture(scope="module")
def model():
    scorer = quantise(random_network(k=2, offsets=[18, 21]))
    background = PValueTable.from_background(np.linspace(0, 1, 200, dtype=np.float32))
    return Model(scorer, background, ModelInfo("fast", None, "nothing", "synthetic", {"auc": 0.5}))


@pytest.fixture
def path(model, tmp_path):
    model.save(tmp_path / "saved.model")
    return tmp_path / "saved.model"


def rewrite_manifest(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)


def test_a_saved_model_loads_whole_and_saves_to_the_same_bytes(model, path, tmp_path):
    loaded = load_model(path)
    assert (loaded.info, loaded.checksum) == (model.info, model.checksum)
    assert loaded.score(WINDOWS).tolist() == model.score(WINDOWS).tolist()
    loaded.save(tmp_path / "again.model")
    assert (tmp_path / "again.model").read_bytes() == path.read_bytes()


@settings(max_examples=300)
@given(data=st.data())
def test_a_cut_or_flipped_file_is_refused_or_unharmed(model, tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "mutated.model"
    model.save(path)
    content = bytearray(path.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    content[at] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content[: data.draw(st.sampled_from([at, None]))])
    try:
        assert load_model(path).checksum == model.checksum
    except ModelError as error:
        assert "mutated.model" in str(error)


def test_an_altered_manifest_fails_the_checksum(path):
    rewrite_manifest(path, lambda manifest: manifest["content"]["info"]["metrics"].update(auc=0.99))
    with pytest.raises(ModelError, match="checksum"):
        load_model(path)


def test_a_newer_format_asks_for_an_upgrade(path):
    rewrite_manifest(path, lambda manifest: manifest.update(format_version=99))
    with pytest.raises(ModelError, match="Upgrade scan4mc"):
        load_model(path)


def test_arrays_out_of_range_are_refused_despite_a_right_checksum(path):
    content = read_content(path)
    content["scorer"]["offsets"] = np.array([0, 10**6])
    write_content(path, content)
    with pytest.raises(ModelError, match="offsets point out"):
        load_model(path)


def test_a_damaged_model_leaves_no_output(cli, path, genome_file, tmp_path):
    path.write_bytes(path.read_bytes()[:500])
    outcome = cli(genome_file, "--model", path, "-o", tmp_path / "calls.bed")
    assert outcome.status == 1
    assert "damaged" in outcome.stderr
    assert not (tmp_path / "calls.bed").exists()


@pytest.mark.parametrize("windows", [["ACGT"], ["A" * 41], np.full((1, 41), 7), np.ones((1, 40), int)])
def test_score_refuses_what_is_not_a_window(model, windows):
    with pytest.raises(InputError, match="window"):
        model.score(windows)
