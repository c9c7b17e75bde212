import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score, roc_auc_score

import scan4mc
from scan4mc.analysis.calls_evaluation import evaluate_on_calls
from scan4mc.core.alphabet import encode
from scan4mc.core.errors import InputError
from scan4mc.genome.sites import windows_at
from scan4mc.methylome.calls.calls import State
from scan4mc.methylome.calls.read import read_calls
from scan4mc.models.model import Model
from scan4mc.training.own_calls import measure, train_on_calls
from scan4mc.training.own_calls.blocks import BlockRole, deal_blocks
from scan4mc.training.own_calls.cutoff import best_f1_cutoff
from scan4mc.training.tally import tally
from tests.calls.synthetic import at_level, bed_rows, noisy_calls, pileup, pileup_row, sites_of
from tests.reference import random_dna

GENOME, RELATIVE, SMALL = random_dna(200_000), random_dna(50_000, seed=9), random_dna(20_000, seed=2)
MOTIFS = ["CCGG:1", "CCNNGG:1", "GAANNNNNNNTGC:13"]
CALLED = noisy_calls(GENOME, {**dict.fromkeys(MOTIFS, 0.95), "AGCT:3": 0.25})
QUICK_METHOD = "idna4mc"


def true_sites(sequence, motifs):
    return sorted({at for motif in motifs for at in sites_of(sequence, motif)})


def scanned(model, **options):
    return scan4mc.scan({"chr": RELATIVE}, model=model, **options).read_all()["start"].to_pylist()


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    path = tmp_path_factory.mktemp("calls") / "calls.bed"
    path.write_text("".join(bed_rows(GENOME, CALLED)))
    return read_calls({"chr": GENOME}, path)


@pytest.fixture(scope="module")
def training(calls):
    return train_on_calls(calls)


def test_the_model_calls_its_motifs_sites_and_no_others_at_any_pvalue(training):
    assert (
        scanned(training.model) == scanned(training.model, max_pvalue=0.001) == true_sites(RELATIVE, MOTIFS)
    )
    assert "Left out as weak: AGCT:3:4mC" in str(training)


def test_a_rare_motif_among_many_false_calls_is_still_the_whole_model(read):
    model = train_on_calls(read(bed_rows(GENOME, noisy_calls(GENOME, {"GGATCC:5": 0.97}, 10)), GENOME)).model
    assert scanned(model) == sites_of(RELATIVE, "GGATCC:5")


def test_a_model_holds_any_number_of_motifs_with_a_tables_own_fractions_and_no_accuracy(read):
    motifs = {
        f"{''.join(word)}CA:4": 0.7 + at / 500 for at, word in enumerate(itertools.product("ACGT", repeat=3))
    }
    table = "".join(f"{motif.replace(':', ',')},{fraction:.3f}\n" for motif, fraction in motifs.items())
    calls = read("motif,position,fraction\n" + table, SMALL)
    training = train_on_calls(calls)
    assert {entry.motif.letters + ":4": entry.score for entry in training.model.motifs} == pytest.approx(
        motifs
    )
    assert (training.held_out, training.model.info.metrics) == (None, {})
    assert "no held-out accuracy" in str(training)
    assert "no test" in evaluate_on_calls(training.model, calls).measured_on


def test_a_pileup_of_one_motif_gives_that_motif_and_no_model_of_every_cytosine(read):
    sites = sites_of(RELATIVE, "GCGC:2")
    calls = read([pileup_row(RELATIVE, at, 90 if at % 5 < 3 else 0) for at in sites], RELATIVE)
    training = train_on_calls(calls)
    assert (scanned(training.model), training.held_out) == (sites, None)
    with pytest.raises(InputError, match="chosen motifs only"):
        train_on_calls(calls, method=QUICK_METHOD)


def test_any_modification_can_be_learned_and_a_shadow_is_not(read):
    percents = {"6mA": at_level(SMALL, "GATC:2", 95), "4mC": at_level(SMALL, "GATC:4", 70)}
    calls = read(pileup(SMALL, percents | {"5mC": at_level(SMALL, "CCGG:2", 50)}), SMALL)
    training = train_on_calls(calls, modification="all")
    assert scanned(training.model) == true_sites(RELATIVE, ["GATC:2", "CCGG:2"])
    assert training.held_out.precision == 1
    with pytest.raises(InputError, match=r"(?s)no motif of 4mC.*GATC:2:6mA"):
        train_on_calls(calls)


def test_a_mixture_is_refused_unless_regions_choose_one_organism(read):
    genome = {"chr": RELATIVE, "other": SMALL}
    rows = bed_rows(RELATIVE, sites_of(RELATIVE, "CCGG:1")) + bed_rows(
        SMALL, sites_of(SMALL, "AGCT:3"), chrom="other"
    )
    with pytest.raises(InputError, match="several organisms"):
        train_on_calls(read(rows, genome))
    assert [row.motif for row in train_on_calls(read(rows, genome, regions="other\t0\t20000\n")).motifs] == [
        "AGCT"
    ]


def test_the_same_seed_gives_the_same_model(calls, training):
    assert train_on_calls(calls, seed=np.int64(0)).model.checksum == training.model.checksum
    assert (deal_blocks(calls, ["4mC"], 1).roles != deal_blocks(calls, ["4mC"], 0).roles).any()


def test_the_test_blocks_shape_nothing_but_the_figures(calls, training, monkeypatch):
    blocks, track = deal_blocks(calls, ["4mC"], 0), calls.tracks["4mC"]
    in_test = blocks.calls_in(BlockRole.TEST).tracks["4mC"].states > State.OUTSIDE
    states = track.states.copy()
    states[in_test] = np.roll(states[in_test], 1000)
    scrambled = replace(calls, tracks={"4mC": replace(track, states=states)})
    monkeypatch.setattr(
        "scan4mc.training.own_calls.train.deal_blocks", lambda *_: replace(blocks, calls=scrambled)
    )
    other = train_on_calls(scrambled)
    assert other.model.motifs == training.model.motifs
    assert (training.no_better_than_chance, other.no_better_than_chance) == (False, True)


def test_evaluation_leaves_out_the_blocks_that_were_seen_and_gives_each_motifs_recall(calls, training):
    again = evaluate_on_calls(training.model, calls)
    assert again.metrics == training.model.info.metrics
    assert 0.1 < again.positives / len(CALLED) < 0.2
    recalls = {f"{row.motif}:{row.position}": row.recall for row in again.by_motif}
    assert recalls == {**dict.fromkeys(MOTIFS, 1), "AGCT:3": pytest.approx(0, abs=0.1)}


def test_evaluation_agrees_with_scikit_learn_and_scales_a_sample(read, monkeypatch):
    model, called = scan4mc.load_model("e_coli"), noisy_calls(RELATIVE, {"AGC:3": 0.9})
    calls = read(bed_rows(RELATIVE, called), RELATIVE)
    sites = np.array([at for at in sites_of(RELATIVE, "C:1") if 20 <= at < len(RELATIVE) - 20])
    labels, scores = np.isin(sites, called), model.score(windows_at(encode(RELATIVE), sites))
    whole = evaluate_on_calls(model, calls)
    assert whole.auc == pytest.approx(roc_auc_score(labels, scores))
    assert whole.average_precision == pytest.approx(average_precision_score(labels, scores))
    assert whole.precision == pytest.approx(labels[model.is_call(scores)].mean())
    in_motif = labels & np.isin(sites, sites_of(RELATIVE, "AGC:3"))
    assert whole.by_motif[0].recall == pytest.approx(model.is_call(scores)[in_motif].mean())
    monkeypatch.setattr(measure, "sample_size", lambda _: 10_000)
    sampled = evaluate_on_calls(model, calls)
    assert sampled.negatives == pytest.approx(whole.negatives, rel=0.001)
    assert 0 < abs(sampled.precision - whole.precision) < 0.05


def test_a_fitted_models_pvalues_are_against_unmethylated_bases(read):
    sequence = SMALL[:2000]
    sites = [at for at in sites_of(sequence, "GC:2") if 20 <= at < len(sequence) - 20]
    model = train_on_calls(read(bed_rows(sequence, sites), sequence), method=QUICK_METHOD).model
    # A quarter of all cytosines are sites, so against all of them hardly any could reach 0.01.
    assert np.mean(model.pvalue(model.score(windows_at(encode(sequence), np.array(sites)))) <= 0.01) > 0.8


def test_the_cutoff_is_the_middle_of_the_gap():
    log_odds = np.concatenate([np.linspace(-4, -2, 5000), np.linspace(6, 7, 200)])
    labels = (log_odds > 0) ^ (np.arange(len(log_odds)) % 100 == 0)
    assert logit(best_f1_cutoff(tally(labels, expit(log_odds)))) == pytest.approx(2, abs=1e-3)


def test_scores_that_say_nothing_do_not_call_the_genome():
    scores = np.linspace(0.01, 0.99, 10_000)
    assert np.mean(scores >= best_f1_cutoff(tally(np.arange(10_000) % 200 == 0, scores))) <= 0.05


def test_too_few_or_bunched_calls_are_refused(read):
    with pytest.raises(InputError, match="too few sites: 49 usable 4mC calls"):
        train_on_calls(read(bed_rows(GENOME, CALLED[::20][:49]), GENOME))
    with pytest.raises(InputError, match="so few blocks"):
        train_on_calls(read(bed_rows(SMALL, sites_of(SMALL, "C:1")[:60]), SMALL, regions="chr\t0\t20000\n"))


def test_the_commands_write_and_measure_a_model_that_names_no_local_path(tmp_path, cli, files, training):
    arguments, model = files(GENOME, bed_rows(GENOME, CALLED)), tmp_path / "strain.model"
    outcome = cli("train", *arguments, "-o", model)
    info = Model.load(model).info
    assert outcome.stdout == f"{training}\n"
    assert f"{len(CALLED):,}  used as 4mC" in outcome.stderr
    assert info.metrics == training.held_out.metrics
    assert info.provenance["calls"]["genome"] == "genome.fa"
    assert str(tmp_path) not in repr(info)
    assert "is an input" in cli("train", *arguments, "-o", arguments[2]).stderr
    assert "--calls" in cli("train", arguments[0], "--per-record", "-o", tmp_path / "other.model").stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["calls.txt", "genome.fa", "strain.model"]

    header, row = cli("evaluate", *arguments, "--model", model).stdout.splitlines()
    assert header.startswith("auc\taverage_precision\trecall\tprecision") and header.endswith(
        "recall_by_motif"
    )
    assert "CCGG:1:4mC=1.000" in row


@pytest.mark.parametrize("method", ["fast", QUICK_METHOD])
def test_shuffled_calls_give_a_model_that_says_it_is_no_better_than_chance(tmp_path, cli, files, method):
    arguments = files(SMALL, bed_rows(SMALL, random.Random(0).sample(sites_of(SMALL, "C:1"), 150)))
    outcome = cli("train", *arguments, "--method", method, "-o", tmp_path / "x.model", "-q")
    info = Model.load(tmp_path / "x.model").info
    assert (outcome.status, info.method) == (0, method)
    assert all("no better than chance" in text for text in (outcome.stdout, outcome.stderr, info.measured_on))
