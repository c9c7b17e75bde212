import numpy as np
import pytest

from scan4mc.analysis.evaluation import cross_validate, evaluate
from scan4mc.analysis.labelled_sets import filter_redundant, load_all
from scan4mc.core.alphabet import FLANK, A, C, decode_windows
from scan4mc.genome.window_files import read_labelled_windows
from scan4mc.training import fitting
from tests.analysis.stand_ins import counting_model, saved, table_of
from tests.encodings.samples import labelled_windows, write_labelled

WINDOWS, LABELS = labelled_windows(200)
PLANTED_AS = (WINDOWS[:, FLANK - 6 : FLANK - 2] == A).sum(axis=1)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_labelled(tmp_path / "set.tsv", WINDOWS, LABELS)
    saved(counting_model(), tmp_path / "a.model")


def counts(row):
    return [int(row[name]) for name in ("tp", "fn", "fp", "tn")]


def expected_counts(called):
    return [np.count_nonzero((label == LABELS) & (called == call)) for label in (1, 0) for call in (1, 0)]


@pytest.mark.parametrize(
    ("arguments", "least_as"), [([], 3), (["--min-score", "0.3"], 2), (["--max-pvalue", "0.01"], 4)]
)
def test_a_model_on_labelled_windows(cli, arguments, least_as):
    outcome = cli("evaluate", "set.tsv", "--model", "a.model", *arguments)
    (row,) = table_of(outcome)
    assert counts(row) == expected_counts(least_as <= PLANTED_AS)
    assert row["trained_on"] == "NA" and "not known whether" in outcome.stderr


def test_a_stored_cutoff_is_the_default():
    found = evaluate((decode_windows(WINDOWS), LABELS), model=counting_model(cutoff=0.8))
    assert list(found.metrics[-4:]) == expected_counts(PLANTED_AS == 4)


def test_two_files_and_the_scores_file(cli, tmp_path):
    for name, label in (("pos.txt", True), ("neg.txt", False)):
        (tmp_path / name).write_text("\n".join(decode_windows(WINDOWS[label == LABELS])))
    outcome = cli(
        "evaluate", "pos.txt", "--negatives", "neg.txt", "--model", "a.model", "--scores", "out.tsv"
    )
    assert counts(table_of(outcome)[0]) == expected_counts(PLANTED_AS >= 3)
    windows, labels = read_labelled_windows("out.tsv")
    np.testing.assert_array_equal(windows[labels], WINDOWS[LABELS])
    scores = np.loadtxt("out.tsv", np.float32, skiprows=1, usecols=2)
    np.testing.assert_array_equal(scores, counting_model().score(windows))


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        ("", 220),
        ("--nonredundant", 200),
        ("--max-identity 0.9", 200),
        ("--max-identity 0.99", 220),
        ("--unlike other.tsv", 190),
        ("--unlike other.tsv --nonredundant", 170),
    ],
)
def test_redundancy_options(cli, tmp_path, arguments, left):
    near_copies = WINDOWS[:20].copy()
    near_copies[:, 0] ^= 1
    write_labelled(tmp_path / "set.tsv", np.vstack([WINDOWS, near_copies]), [*LABELS, *LABELS[:20]])
    write_labelled(tmp_path / "other.tsv", WINDOWS[-30:], LABELS[-30:])
    assert (
        sum(counts(table_of(cli("evaluate", "set.tsv", "--model", "a.model", *arguments.split()))[0])) == left
    )


def test_training_windows_are_reported_and_left_out_of_the_first_row(cli, data_folder):
    saved(counting_model(provenance={"datasets": ["chen/e_coli"]}), "a.model")
    outcome = cli("evaluate", "manavalan/e_coli", "--model", "a.model")
    unseen, whole = table_of(outcome)
    assert "108 non-sites" in outcome.stderr
    assert (unseen["windows"], sum(counts(unseen)[2:]), sum(counts(whole))) == ("unseen", 26, 268)
    assert int(whole["trained_on"]) == 268 - sum(counts(unseen))
    assert evaluate("chen/e_coli", model="a.model").unseen_metrics is None


def test_test_sites_are_not_known_training_sites(data_folder):
    model = counting_model(provenance={"known_sites": ["g_pickeringii"]})
    assert not evaluate("background/g_pickeringii", model=model).trained_on.any()
    assert evaluate("chen/g_pickeringii", model=model).trained_on.any()


def test_a_users_file_causes_no_download(tmp_path, monkeypatch):
    monkeypatch.setenv("SCAN4MC_DATA", str(tmp_path / "data"))
    monkeypatch.setattr("pooch.HTTPDownloader", None)
    assert (
        evaluate("set.tsv", model=counting_model(provenance={"datasets": ["chen/e_coli"]})).trained_on is None
    )


def test_names_expand_and_filter(data_folder):
    assert len(load_all("manavalan")) == 6
    kept = filter_redundant("manavalan/e_coli", within=False, unlike=["chen/e_coli"])
    assert kept.species == "e_coli" and 0 < np.count_nonzero(~kept.labels) <= 26


def test_no_fold_is_fitted_on_a_window_that_it_scores(monkeypatch):
    scored = []

    class Spy:
        def __init__(self, method, windows, labels, **options):
            self.seen = set(decode_windows(windows))

        def score(self, windows):
            scored.append(set(decode_windows(windows)))
            assert not self.seen & scored[-1] and len(self.seen | scored[-1]) == 200
            return counting_model().score(windows)

    monkeypatch.setattr(fitting, "fit_scorer", Spy)
    windows = np.vstack([WINDOWS, WINDOWS[:50]])
    found = cross_validate((windows, [*LABELS, *LABELS[:50]]), folds=4, repeats=2)
    assert len(scored) == 8 and scored[0] != scored[4]
    np.testing.assert_array_equal(found.scores, [counting_model().score(windows)] * 2)


def test_cross_validation_learns_signal_and_not_shuffled_labels(cli):
    rows = table_of(cli("evaluate", "set.tsv", "--method", "idna4mc", "--folds", 3, "--repeats", 2))
    assert [row["repeat"] for row in rows] == ["1", "2", "mean", "sd"]
    assert float(rows[2]["auc"]) == pytest.approx(np.mean([float(row["auc"]) for row in rows[:2]]), abs=1e-4)
    assert float(rows[2]["auc"]) > 0.9
    shuffled = np.random.default_rng(0).permutation(LABELS)
    assert cross_validate((WINDOWS, shuffled), method="idna4mc", folds=3).mean["auc"] < 0.62


def test_a_genome_with_calls(cli, tmp_path):
    codes = np.random.default_rng(0).integers(0, 4, 20_000)
    (tmp_path / "genome.fa").write_text(">chr\n" + "".join("ACGT"[code] for code in codes) + "\n")
    sites = [at for at in range(20, 19_980) if codes[at] == C and (codes[at - 6 : at - 2] == A).sum() >= 3]
    (tmp_path / "calls.bed").write_text("".join(f"chr\t{at}\t{at + 1}\t4mC\t0\t+\n" for at in sites))
    command = ["evaluate", "genome.fa", "--calls", "calls.bed", "--model", "a.model"]
    (row,), (lenient,) = table_of(cli(*command)), table_of(cli(*command, "--min-score", "0.5"))
    assert int(row["positives"]) == len(sites) and float(row["auc"]) > 0.95
    assert float(row["recall"]) < 0.2 and float(lenient["recall"]) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("set.tsv", "name a species"),
        ("manavalan/ecoli", "Did you mean manavalan/e_coli"),
        ("set.tsv --model a.model --folds 3", "--model does not go with --folds"),
        ("set.tsv --model a.model --repeats 3", "needs --folds"),
        ("set.tsv --folds 1", "at least 2 folds"),
        ("set.tsv --folds 101", "not 100"),
        ("set.tsv --model a.model --min-score 50", "from 0 to 1"),
        ("set.tsv --model a.model --max-pvalue 1e-9", "as small as"),
        ("set.tsv --model a.model --unlike set.tsv", "Left out 100 sites"),
        ("set.tsv --model a.model --scores set.tsv", "is an input"),
        ("set.tsv --model a.model --regions x.bed", "needs a genome"),
        ("genome.fa --calls x.gff --folds 3", "does not go with --calls"),
    ],
)
def test_refusals(cli, arguments, cause):
    outcome = cli("evaluate", *arguments.split())
    assert (outcome.status, outcome.stdout) == (1, "") and cause in outcome.stderr
