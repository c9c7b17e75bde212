import hashlib
import re
from pathlib import Path

import numpy as np
import pytest

from scan4mc import load_model
from scan4mc.core.species import NAMED_SPECIES, SPECIES
from scan4mc.models.shipped import shipped_models
from scan4mc.training.background import measure_on_background
from scan4mc.training.background.across_records import shares_called_when_left_out

# A rebuild may round differently, but must not fall below these.
LOWEST_AUCS = {
    "e_coli": 0.949,
    "g_subterraneus": 0.88,
    "g_pickeringii": 0.92,
    "c_elegans": 0.962,
    "d_melanogaster": 0.96,
    "a_thaliana": 0.905,
    "m_musculus": 0.69,
    "f_vesca": 0.926,
    "r_chinensis": 0.874,
    "s_cerevisiae": 0.78,
    "c_equisetifolia": 0.88,
    "tolypocladium": 0.8,
}


def fixed_windows(count):
    """From a hash, since NumPy may change its random streams."""
    windows = np.frombuffer(hashlib.shake_128(b"scan4mc").digest(41 * count), np.uint8).reshape(-1, 41) % 4
    windows[:, 20] = 1
    return windows


def test_the_changelog_has_the_checksum_of_the_scores():
    digest, windows = hashlib.sha256(), fixed_windows(2000)
    for path in shipped_models():
        model = load_model(path)
        scores = model.score(windows)
        digest.update(
            f"{path.parent.name}/{path.name}".encode() + scores.tobytes() + model.pvalue(scores).tobytes()
        )
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    assert digest.hexdigest()[:16] == re.search(r"models' scores: `(\w+)`", changelog)[1]


@pytest.mark.parametrize("species", SPECIES)
def test_the_top_percent_is_not_tied(species):
    top = np.sort(load_model(species).score(fixed_windows(100_000)))[-1000:]
    assert np.unique(top, return_counts=True)[1].max() <= 20


@pytest.mark.parametrize("species", NAMED_SPECIES)
def test_each_model_has_the_accuracy_that_it_states(species, data_folder):
    model = load_model(species)
    found, stated = (
        measure_on_background(model.score, species, call_score=model.call_score),
        model.info.metrics,
    )
    assert (found["auc"], found["sites_called"]) == pytest.approx(
        (stated["auc"], stated["recall"]), abs=0.002
    )
    assert found["auc"] >= LOWEST_AUCS[species]
    assert stated["auc_before_quantising"] - stated["auc"] <= 0.001
    assert 0.005 <= found["background_called"] <= 0.017


# The piece of fly 3R is three quarters one satellite repeat, and yeast's mitochondrion is 83% A and T.
@pytest.mark.parametrize(
    ("species", "chromosomes", "unlike_the_rest"),
    [
        ("m_musculus", 6, []),
        ("c_elegans", 6, []),
        ("a_thaliana", 20, []),
        ("d_melanogaster", 6, ["3R"]),
        ("s_cerevisiae", 17, ["Mito"]),
    ],
)
def test_pvalues_hold_on_chromosomes_that_did_not_set_them(
    species, chromosomes, unlike_the_rest, data_folder
):
    shares = shares_called_when_left_out(load_model(species).scorer, species)
    assert len(shares) == chromosomes
    assert [name for name, share in shares.items() if not 0.005 <= share <= 0.017] == unlike_the_rest
