import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from scan4mc import InputError, Model, evaluate, train_on_windows
from scan4mc.core.alphabet import C, encode
from scan4mc.training.background import calibration_windows, load_named_set
from scan4mc.training.background.genome_like import genome_background
from scan4mc.training.background.stretches import windows_in
from scan4mc.training.background.window_set import WindowSet
from tests.encodings.samples import random_windows, write_labelled
from tests.training.synthetic_data import planted_sites, random_dna, synthetic_data

GENOME = random_dna(60_000, 0)
AT_RICH_GENOME = random_dna(60_000, 1, gc=0.3)


def unlike_a_genome(count):
    """Sites, and non-sites that a model tells from any ordinary DNA, as it does the published ones."""
    others = random_windows(count, 1)
    others[:, 10:12] = C
    return np.concatenate([planted_sites(count, 0), others]), np.arange(2 * count) < count


def share_called(model, genome):
    return model.is_call(model.score(windows_in([encode(genome)]))).mean()


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_labelled(tmp_path / "set.tsv", *unlike_a_genome(150))
    (tmp_path / "genome.fa").write_text(f">chr\n{AT_RICH_GENOME}\n")


@pytest.fixture
def data_sets(tmp_path_factory):
    with synthetic_data(tmp_path_factory.mktemp("data")):
        yield


def test_with_no_genome_the_background_is_simulated_and_says_so(cli):
    outcome = cli("train", "set.tsv", "-o", "a.model", "--threads", 1)
    model = Model.load("a.model")
    assert "simulated" in model.info.background and model.info.background in outcome.stdout
    assert "--background" in outcome.stderr
    assert model.info.cutoff is None and model.info.metrics["auc"] > 0.95
    assert 0.001 < share_called(model, GENOME) < 0.02


def test_a_genome_gives_the_pvalues(cli):
    assert cli("train", "set.tsv", "-o", "a.model", "--background", "genome.fa").status == 0
    model = Model.load("a.model")
    assert model.info.background.endswith("cytosines: genome.fa")
    assert share_called(model, random_dna(60_000, 2, gc=0.3)) == pytest.approx(0.01, abs=0.003)


def test_the_sample_of_a_genome_has_every_site_once_and_no_training_window():
    records = {"gaps": "N" * 1200 + GENOME[:1777] + "N" * 600, "tiny": "ACGT", "b": GENOME[2000:5000]}
    every = windows_in([encode(sequence) for sequence in records.values()])
    sample = genome_background(records, WindowSet(every[:100]), np.random.default_rng(0)).windows
    assert sorted(map(bytes, sample)) == sorted(map(bytes, every[100:]))


def test_a_named_set_is_calibrated_on_its_species_and_is_remembered(cli, data_sets):
    for name in ("background/m_musculus/train", "4mcpred-el/m_musculus/test"):
        assert cli("train", name, "-o", "a.model").status == 0
        model = Model.load("a.model")
        assert "mouse chromosomes" in model.info.background and model.info.species == "m_musculus"
        assert model.is_call(model.score(calibration_windows("mouse"))).mean() == pytest.approx(
            0.01, abs=0.001
        )
        found = evaluate("background/m_musculus", model=model)
        expected = WindowSet(load_named_set(name).windows).holds(found.data.windows)
        assert found.trained_on.sum() == expected.sum() == (60 if name.endswith("test") else 0)


def test_numpy_options_and_copies_of_windows():
    windows, labels = unlike_a_genome(100)
    training = train_on_windows(
        np.tile(windows, (2, 1)), np.tile(labels, 2), seed=np.int64(3), exact=np.False_
    )
    training.model.save("a.model")
    assert Model.load("a.model").info.provenance["seed"] == 3
    assert (training.held_out.positives, training.held_out.negatives) == (20, 20)


def test_an_estimator_is_not_a_method_to_train():
    with pytest.raises(InputError, match=r"LogisticRegression.*evaluate"):
        train_on_windows(*unlike_a_genome(100), method=LogisticRegression())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("set.tsv -o a.model --background short.fa", "p-values need 1,000"),
        ("set.tsv -o a.model --background absent.fa", "absent.fa"),
        ("set.tsv -o genome.fa --background genome.fa", "is an input"),
        ("genome.fa -o a.model --calls set.tsv --background genome.fa", "does not go with --calls"),
        ("set.tsv -o a.model --method 4mcpred-ifl", "--exact"),
        ("genome.fa -o a.model", "give its calls with --calls"),
        ("few.tsv -o a.model", "too few sites: 20 distinct positive"),
        ("background/ecoli/train -o a.model", "Did you mean background/e_coli/train"),
    ],
)
def test_refusals_leave_no_model(cli, tmp_path, arguments, cause):
    (tmp_path / "short.fa").write_text(f">chr\n{GENOME[:500]}\n")
    write_labelled(tmp_path / "few.tsv", *unlike_a_genome(20))
    outcome = cli("train", *arguments.split())
    assert outcome.status == 1 and cause in outcome.stderr
    assert not (tmp_path / "a.model").exists()


def test_a_model_of_the_published_windows_calls_little_of_the_genome(cli, data_folder):
    windows, genome = data_folder / "chen/e_coli.fa", data_folder / "genomes/e_coli.fa.gz"
    for options, lowest, highest in (([], 0.002, 0.04), (["--background", genome], 0.005, 0.02)):
        assert cli("train", windows, "-o", "a.model", *options).status == 0
        calls = cli(genome, "--model", "a.model", "--region", "NC_000913.3:1000001-1400000").stdout
        assert lowest < calls.count("\n") / 200_000 < highest
