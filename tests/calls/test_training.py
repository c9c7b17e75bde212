import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score, roc_auc_score

import scan4mc
from benchmarks.planted import Planted, cytosines, motif_sites, plant, random_sequence, write_bed, write_fasta
from scan4mc.analysis import calls_evaluation
from scan4mc.analysis.calls_evaluation import evaluate_on_calls
from scan4mc.core.alphabet import decode_windows, encode
from scan4mc.core.errors import InputError
from scan4mc.genome.sites import windows_at
from scan4mc.methylome.calls.calls import State
from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.discovery import FoundMotif
from scan4mc.models.model import Model
from scan4mc.training.from_windows import train_on_windows
from scan4mc.training.own_calls import train_on_calls
from scan4mc.training.own_calls.blocks import BlockRole, deal_blocks
from scan4mc.training.own_calls.cutoff import best_f1_cutoff
from scan4mc.training.own_calls.motif_network import MAX_MOTIFS, fit_motif_network
from scan4mc.training.tally import tally

GENOME, RELATIVE = random_sequence(200_000), random_sequence(100_000, seed=9)
MOTIFS = [Planted("CCGG", 1), Planted("CCNNGG", 1), Planted("GAANNNNNNNTGC", 13)]
CALLED = plant(GENOME, MOTIFS)[1]
QUICK_METHOD = "idna4mc"


def calls_at(folder, sites, sequence=GENOME):
    return read_calls({"chr": sequence}, write_bed(folder / "calls.bed", sequence, sites))


def windows_of(sequence, sites):
    return windows_at(encode(sequence), sites)


def true_sites(sequence, motifs):
    return plant(sequence, motifs)[0]


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    return calls_at(tmp_path_factory.mktemp("calls"), CALLED)


@pytest.fixture(scope="module")
def training(calls):
    return train_on_calls(calls)


def test_a_scan_of_another_genome_calls_exactly_the_motifs(training, tmp_path):
    summary = scan4mc.scan_to({"chr": RELATIVE}, tmp_path / "calls.bed", model=training.model)
    assert (
        np.loadtxt(tmp_path / "calls.bed", int, usecols=1).tolist() == true_sites(RELATIVE, MOTIFS).tolist()
    )
    assert "the model's own" in str(summary)


@pytest.mark.parametrize("motif", [Planted("GGATCC", 5), Planted("GCY", 2)], ids=["rare", "common"])
def test_the_cutoff_fits_the_strain_and_clean_calls_leave_no_large_tie(tmp_path, motif):
    model = train_on_calls(calls_at(tmp_path, true_sites(GENOME, [motif]))).model
    sites = cytosines(RELATIVE)
    scores = model.score(windows_of(RELATIVE, sites))
    assert sites[model.is_call(scores)].tolist() == true_sites(RELATIVE, [motif]).tolist()
    top = np.sort(scores)[-len(scores) // 100 :]
    assert np.unique(top, return_counts=True)[1].max() < len(top) / 10


def test_the_same_seed_gives_the_same_model(calls, training):
    assert train_on_calls(calls).model.checksum == training.model.checksum
    assert (deal_blocks(calls, 1).parts != deal_blocks(calls, 0).parts).any()


def test_the_test_blocks_shape_nothing_but_the_figures(calls, training, monkeypatch):
    blocks = deal_blocks(calls, 0)
    in_test = blocks.calls_in(BlockRole.TEST).states
    states = calls.states.copy()
    states[in_test > State.NOT_A_SITE] = np.roll(in_test[in_test > State.NOT_A_SITE], 1000)
    scrambled = replace(calls, states=states)
    monkeypatch.setattr(
        "scan4mc.training.own_calls.train.deal_blocks", lambda *_: replace(blocks, calls=scrambled)
    )
    other = train_on_calls(scrambled)
    assert (other.model.scorer.tables == training.model.scorer.tables).all()
    assert other.model.info.cutoff == training.model.info.cutoff
    assert training.held_out.better_than_chance
    assert not other.held_out.better_than_chance


def test_evaluating_on_the_training_calls_leaves_out_the_blocks_that_were_seen(calls, training):
    again = evaluate_on_calls(training.model, calls)
    assert again.metrics == training.model.info.metrics
    assert 0.1 < again.positives / len(CALLED) < 0.2


def test_evaluation_agrees_with_scikit_learn_and_scales_a_sample(training, tmp_path, monkeypatch):
    called, sites = plant(RELATIVE, MOTIFS, false=1)[1], cytosines(RELATIVE)
    calls = calls_at(tmp_path, called, RELATIVE)
    labels, scores = np.isin(sites, called), training.model.score(windows_of(RELATIVE, sites))
    whole = evaluate_on_calls(training.model, calls)
    assert whole.auc == pytest.approx(roc_auc_score(labels, scores))
    assert whole.average_precision == pytest.approx(average_precision_score(labels, scores))
    assert whole.precision == pytest.approx(labels[training.model.is_call(scores)].mean())
    monkeypatch.setattr(
        type(training.model.scorer), "chunk_bases", 10_000 // calls_evaluation._CHUNKS_TO_SCORE
    )
    sampled = evaluate_on_calls(training.model, calls)
    assert sampled.negatives == whole.negatives
    assert 0 < abs(sampled.precision - whole.precision) < 0.05


def test_overlapping_motifs_score_as_the_better_one(calls):
    found = [FoundMotif("CCGG", 1, 0.9, 900, 1000), FoundMotif("CCNNGG", 1, 0.3, 300, 1000)]
    network = fit_motif_network(found, calls, calls)
    strong, weak = (motif_sites(RELATIVE, row.motif, 1) for row in found)
    levels = [
        logit(network.score(windows_of(RELATIVE, sites))).mean()
        for sites in (np.setdiff1d(strong, weak), np.intersect1d(strong, weak), np.setdiff1d(weak, strong))
    ]
    assert levels[1] == pytest.approx(levels[0], abs=0.7)
    assert levels[0] - levels[2] == pytest.approx(logit(0.9) - logit(0.3), abs=0.3)


def test_the_network_holds_its_full_number_of_motifs_up_to_the_windows_edges(tmp_path):
    words = ["".join(word) for word in itertools.product("ACGT", repeat=3)][:MAX_MOTIFS]
    motifs = [Planted(f"T{'N' * 19}C{word}{'N' * 16}G", 21) for word in words]
    calls = calls_at(tmp_path, true_sites(RELATIVE, motifs), RELATIVE)
    network = fit_motif_network([FoundMotif(*row, 90, 100) for row in motifs], calls, calls)
    sites = cytosines(GENOME[:30_000])
    scores, inside = (
        network.score(windows_of(GENOME, sites)),
        np.isin(sites, true_sites(GENOME[:30_000], motifs)),
    )
    assert scores[inside].min() > 0.9 > 0.5 > scores[~inside].max()


def test_the_cutoff_is_the_middle_of_the_gap():
    log_odds = np.concatenate([np.linspace(-4, -2, 5000), np.linspace(6, 7, 200)])
    labels = (log_odds > 0) ^ (np.arange(len(log_odds)) % 100 == 0)
    assert logit(best_f1_cutoff(tally(labels, expit(log_odds)))) == pytest.approx(2, abs=1e-3)


def test_scores_that_say_nothing_do_not_call_the_genome():
    scores = np.linspace(0.01, 0.99, 10_000)
    assert np.mean(scores >= best_f1_cutoff(tally(np.arange(10_000) % 200 == 0, scores))) <= 0.05


def test_too_few_or_bunched_calls_are_refused(tmp_path):
    with pytest.raises(InputError, match="too few sites: 49 usable 4mC calls"):
        train_on_calls(calls_at(tmp_path, CALLED[::20][:49]))
    with pytest.raises(InputError, match="so few blocks"):
        train_on_calls(calls_at(tmp_path, cytosines(GENOME)[:60], GENOME[:15_000]))


def test_the_command_writes_a_model_with_its_figures_and_no_local_path(tmp_path, cli, training):
    genome, bed = (
        write_fasta(tmp_path / "genome.fa", GENOME),
        write_bed(tmp_path / "calls.bed", GENOME, CALLED),
    )
    outcome = cli("train", genome, "--calls", bed, "-o", tmp_path / "strain.model")
    info = Model.load(tmp_path / "strain.model").info
    assert outcome.stdout == f"{training}\n"
    assert f"{len(CALLED):,}  used as 4mC" in outcome.stderr
    assert (info.metrics, info.cutoff) == (training.held_out.metrics, training.held_out.cutoff)
    assert info.provenance["calls"]["genome"] == "genome.fa"
    assert str(tmp_path) not in repr(info)
    assert "is an input" in cli("train", genome, "--calls", bed, "-o", bed).stderr
    assert "--calls" in cli("train", genome, "-o", tmp_path / "other.model").stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["calls.bed", "genome.fa", "strain.model"]


@pytest.mark.parametrize("method", ["fast", QUICK_METHOD])
def test_shuffled_calls_give_a_model_that_says_it_is_no_better_than_chance(tmp_path, cli, method):
    sequence = GENOME[:20_000]
    sites = np.random.default_rng(0).choice(cytosines(sequence), 150, replace=False)
    genome, bed = (
        write_fasta(tmp_path / "genome.fa", sequence),
        write_bed(tmp_path / "calls.bed", sequence, sites),
    )
    outcome = cli("train", genome, "--calls", bed, "--method", method, "-o", tmp_path / "x.model", "-q")
    info = Model.load(tmp_path / "x.model").info
    assert (outcome.status, info.method) == (0, method)
    assert all("no better than chance" in text for text in (outcome.stdout, outcome.stderr, info.measured_on))


def test_labelled_windows_train_a_model_and_copies_are_not_held_out(tmp_path, cli):
    sites = np.concatenate([motif_sites(GENOME, "CCGG", 1)[:150], cytosines(GENOME)[::97][:600]])
    windows, labels = decode_windows(windows_of(GENOME, sites)), [1] * 150 + [0] * 600
    table = tmp_path / "windows.csv"
    table.write_text(
        "window,label\n" + "".join(f"{w},{y}\n" for w, y in zip(windows, labels, strict=True)) * 3
    )
    outcome = cli("train", table, "--method", QUICK_METHOD, "-o", tmp_path / "x.model", "-q")
    info = Model.load(tmp_path / "x.model").info
    assert "30 positives, 120 negatives" in outcome.stdout
    assert info.metrics["auc"] > 0.95
    assert info.cutoff is None
    assert train_on_windows(windows[:250], labels[:250], method=QUICK_METHOD).model.info.cutoff == 0.5
    with pytest.raises(InputError, match="too few sites: 10 distinct negative"):
        train_on_windows(windows[:160], labels[:160])
