import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scan4mc.core.alphabet import WINDOW, encode
from scan4mc.core.motifs import Motif
from scan4mc.genome.sites import windows_at
from scan4mc.methylome.calls.calls import CallTrack, State
from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.discovery import counts
from scan4mc.methylome.discovery.patterns import motif_of, pattern_of
from tests.calls.reference import SEQUENCE, motifs_of, search
from tests.calls.synthetic import bed_rows, gff_row, noisy_calls, pileup_row, sites_of, some
from tests.reference import random_dna

GENOME = random_dna(300_000)
CYTOSINES = sites_of(GENOME, "C:1")
LETTERS = st.text("ACGTRYSWKMBDHVNNNNNN", max_size=5)
WITH_A_GAP = "N" * WINDOW + SEQUENCE[:1000] + "N" + SEQUENCE[1000:] + "N" * WINDOW


@pytest.mark.kernels
@given(LETTERS, st.sampled_from(["4mC", "6mA"]), LETTERS)
def test_counting_agrees_with_a_regular_expression(left, modification, right):
    base, codes = modification[-1], encode(WITH_A_GAP)
    motif = Motif(f"{left}{base}{right}", len(left) + 1, modification)
    # The search does not look at the bases under an N.
    trimmed = motif_of(pattern_of(motif), modification)
    assert trimmed.letters == motif.letters.strip("N")
    expected = np.array([at for at in sites_of(WITH_A_GAP, str(trimmed)) if abs(at - 1041) > 10], np.int64)
    sites = np.array([at for at in sites_of(WITH_A_GAP, f"{base}:1") if abs(at - 1041) > 10])
    bits, windows = counts.SiteBits.of(codes, sites), windows_at(codes, expected)
    assert bits.total(pattern_of(motif)) == len(expected)
    assert (bits.profile(pattern_of(motif)) == (windows[:, :, None] == np.arange(4)).sum(0)).all()


@pytest.mark.kernels
@given(st.lists(st.sampled_from(State), max_size=200), st.sets(st.sampled_from(State)), st.integers(1, 50))
def test_a_sample_of_sites_is_evenly_spread(states, wanted, limit):
    track = CallTrack(np.array(states, np.uint8), None, None, None)
    expected = [site for site, state in enumerate(states) if state in wanted]
    kept = min(limit, len(expected))
    assert track.sites(wanted).tolist() == expected
    assert track.sites(wanted, limit).tolist() == [
        expected[rank * len(expected) // kept] for rank in range(kept)
    ]


@pytest.mark.parametrize(
    ("shares", "false"),
    [
        (dict.fromkeys(["CTNAG:1", "CCGG:1", "CCNNGG:1", "CGCGCNY:1"], 0.9), 0.1),
        (dict.fromkeys(["CCGG:1", "CGGGVDND:1"], 0.9), 0.1),
        (dict.fromkeys(["CCANNNNNNRTG:2", "GAANNNNNNNTGC:13"], 0.9), 1),
        (dict.fromkeys(["RGCY:3", "GTCGAC:6"], 0.9), 0.1),
        (dict.fromkeys(["GCTC:2", "CCTG:2"], 0.95), 0.1),
        ({"GDGCHC:4": 0.36}, 0.5),
        ({"GGATCC:5": 0.9}, 20),
    ],
    ids=[
        "overlapping",
        "one letter apart",
        "type I",
        "common and rare",
        "two letters apart",
        "sparse",
        "noisy",
    ],
)
def test_exactly_the_planted_motifs_are_found(read, shares, false):
    assert motifs_of(read(bed_rows(GENOME, noisy_calls(GENOME, shares, false)), GENOME)) == sorted(shares)


def test_a_strong_motif_is_found_inside_a_weak_one(read):
    calls = read(bed_rows(GENOME, noisy_calls(GENOME, {"GATC:4": 0.27, "GGATCC:5": 0.9})), GENOME)
    assert (motifs_of(calls), motifs_of(calls, "weak")) == (["GGATCC:5"], ["GATC:4"])


def test_motifs_are_found_in_a_sample_of_a_large_genome(read, monkeypatch):
    monkeypatch.setattr(counts, "_MAX_SITES", 1 << 15)
    monkeypatch.setattr(counts, "_ROUGH_SITES", 10_000)
    assert motifs_of(read(bed_rows(GENOME, noisy_calls(GENOME, {"CCWGG:2": 0.45})), GENOME)) == ["CCWGG:2"]


@pytest.mark.parametrize("count", [1, 30, 5000])
def test_shuffled_calls_have_no_motif(read, count):
    report = search(read(bed_rows(GENOME, random.Random(count).sample(CYTOSINES, count)), GENOME))
    assert (report.motifs, report.calls, report.unexplained) == ([], count, count)


def test_detection_that_varies_with_the_flanks_makes_no_variant(read):
    calls = read(bed_rows(GENOME, noisy_calls(GENOME, {"CCGG:1": 0.63, "RCCGG:2": 0.9})), GENOME)
    assert [row.motif for row in search(calls).motifs] == ["CCGG"]


def test_a_callers_bias_is_no_motif_and_hides_none(read):
    agreements = Counter(
        at for one in ("GNC:3", "GC:2", "CG:1", "CNT:1", "CNNA:1") for at in sites_of(GENOME, one)
    )
    chance = random.Random(0)
    errors = [at for at in CYTOSINES if chance.random() < 0.3 / 4 ** (5 - agreements[at])]
    calls = read(bed_rows(GENOME, errors + sites_of(GENOME, "GGATCC:5")), GENOME)
    assert [row.motif for row in search(calls).motifs] == ["GGATCC"]


def test_an_error_that_recurs_in_a_repeat_is_no_motif(read):
    unit = random_dna(1000, seed=5)
    sequence = GENOME[:100_000] + unit * 20
    sites = [100_000 + 1000 * copy + at for copy in range(20) for at in sites_of(unit, "C:1")[15::100]]
    assert search(read(bed_rows(sequence, sites), sequence)).motifs == []


def test_a_pileups_total_counts_covered_sites_only(read):
    sequence = GENOME[:60_000]
    true = set(sites_of(sequence, "CCGG:2"))
    covered = [at for at in sites_of(sequence, "C:1") if at % 1000 < 500]
    rows = [pileup_row(sequence, at, (90 if at % 4 else 40) if at in true else 0) for at in covered]
    (found,) = search(read(rows, sequence)).motifs
    in_motif = true.intersection(covered)
    assert found[:2] == ("CCGG", 2)
    assert (found.called, found.total, found.level) == (
        sum(at % 4 > 0 for at in in_motif),
        len(in_motif),
        0.9,
    )


@pytest.mark.parametrize(
    ("measured", "modified", "share", "expected"),
    [
        (["GCGC:2"], "GCGC:2", 0.57, "GCGC:2"),
        (["GCGC:2"], "GCGC:2", 1, "GCGC:2"),
        (["GCGC:2", "CCWGG:1"], "GCGC:2", 0.95, "GCGC:2"),
        (["CG:1"], "CCGG:2", 0.95, "CCGG:2"),
        (["CG:1"], "GGC:3", 0.95, "GGCG:3"),
    ],
)
def test_a_motif_is_no_wider_than_what_a_pileup_measured(read, measured, modified, share, expected):
    sequence = GENOME[:60_000]
    true = set(some(sites_of(sequence, modified), share))
    rows = [
        pileup_row(sequence, at, 90 if at in true else 0)
        for one in measured
        for at in sites_of(sequence, one)
    ]
    assert motifs_of(read(rows, sequence)) == [expected]


def test_untyped_rows_count_for_the_motif_that_they_lie_on(read):
    sequence = GENOME[:100_000]
    sites, typed = sites_of(sequence, "CGCG:1"), set(sites_of(sequence, "RCGCG:2"))
    rows = [gff_row(sequence, at, "m4C" if at in typed else "modified_base") for at in sites]
    rows += [
        gff_row(sequence, at, "m5C" if at % 2 else "modified_base") for at in sites_of(sequence, "CCWGG:2")
    ]
    rows = search(read(rows, sequence)).motifs
    assert [(str(row.as_motif), row.fraction) for row in rows] == [("CGCG:1:4mC", 1), ("CCWGG:2:5mC", 1)]


def test_a_motif_with_no_typed_call_is_typed_by_its_base_with_a_note(read):
    sequence = GENOME[:20_000]
    rows = [gff_row(sequence, at, "m6A") for at in sites_of(sequence, "GATC:2")]
    rows += [gff_row(sequence, at, "modified_base") for at in sites_of(sequence, "CCGG:1")]
    assert "no call there has a type: CCGG:1:4mC." in str(search(read(rows, sequence)))


@pytest.mark.parametrize(
    ("genome", "calls", "motifs"),
    [
        ("t_acidophilum.fa", "t_acidophilum.modifications.gff.gz", "CATG CGCG GANTC GATC GTNAC"),
        ("geobacillus.fa", "geobacillus.pileup.bed.gz", "ACCCA CCAAAT GATC GRNGAAGY"),
    ],
)
def test_real_calls_give_their_makers_motifs(data_folder, genome, calls, motifs):
    report = search(read_calls(data_folder / "calls" / genome, data_folder / "calls" / calls))
    called = [row for row in report.motifs if row.is_called]
    assert sorted(row.motif for row in called) == motifs.split()
    assert min(row.fraction for row in called) >= 0.85
