"""Values that can be worked out on paper, and the dimensions that the papers give."""

from math import log

import pytest

from scan4mc.encodings import ENCODINGS

MIXED = "AATAC" + "G" * 15 + "C" + "T" * 20
ALTERNATING = "CA" * 20 + "C"
# In the six standardised properties, AC less CA.
AC_LESS_CA = (2.878, 1.866, 2.2, 0.987, 1.912, 2.298)
THETA = sum(difference**2 for difference in AC_LESS_CA) / 6


def named(encoding, window):
    values = encoding.encode(window)[0].tolist()
    return {
        column.removeprefix(f"{encoding.name}_"): v
        for column, v in zip(encoding.columns, values, strict=True)
    }


@pytest.mark.parametrize(
    ("names", "dimensions"),
    [
        ("kmer1 kmer2 kmer3 kmer4 kmer5", [4, 16, 64, 256, 1024]),
        ("bpf dpe lpdf rfhc dpcp tpcp", [164, 160, 40, 164, 240, 704]),
        ("rckmer1 rckmer2 rckmer3 rckmer4 rckmer5", [2, 10, 32, 136, 512]),
        ("enac ksnc gapped eiip dac dcc mmi pstnp", [148, 64, 8880, 41, 18, 90, 30, 39]),
        ("pcp psednc-ifl knn pseeiip mmi-ifl", [400, 22, 191, 64, 34]),
    ],
)
def test_dimensions(names, dimensions):
    assert [len(ENCODINGS[name].columns) for name in names.split()] == dimensions


@pytest.mark.parametrize(
    ("name", "window", "expected"),
    [
        ("kmer1", MIXED, {"A": 3 / 41, "C": 2 / 41, "G": 15 / 41, "T": 21 / 41}),
        ("kmer5", MIXED, {"AATAC": 1 / 37, "GGGGG": 11 / 37, "TTTTT": 16 / 37, "CATAA": 0}),
        ("rckmer2", MIXED, {"AA": 20 / 40, "CC": 14 / 40, "CG": 1 / 40}),
        ("bpf", MIXED, {"3_T": 1, "3_A": 0, "21_C": 1}),
        # AA, AT and AC are 0000, 0001 and 0010 in Manavalan et al. 2019.
        ("dpe", MIXED, {"1_bit3": 0, "1_bit4": 0, "2_bit3": 0, "2_bit4": 1, "4_bit3": 1, "4_bit4": 0}),
        ("dbe", MIXED, {"2_bit3": 1, "2_bit4": 1, "4_bit3": 0, "4_bit4": 1}),
        ("lpdf", MIXED, {"1": 1, "2": 1 / 2, "7": 2 / 7, "40": 19 / 40}),
        ("rfhc", MIXED, {"4_purine": 1, "4_weak": 1, "4_density": 3 / 4, "5_weak": 0, "5_amino": 1}),
        ("dpcp", ALTERNATING, {"AC_roll": 0.5 * (2.01 - 0.61) / (6.02 - 0.61), "AA_roll": 0}),
        ("tpcp", ALTERNATING, {"CAC_gc_content": 20 / 39 * 2 / 3}),
        ("enac", MIXED, {"1_A": 0.6, "1_G": 0, "37_T": 1}),
        ("ksnc", ALTERNATING, {"CA": 0.5, "CnC": 20 / 39, "CnA": 0, "AnnnA": 18 / 37}),
        ("gapped", MIXED, {"AAnACG": 1 / 36, "GnnnTTT": 3 / 35}),
        ("eiip", MIXED, {"1_potential": 0.126, "6_potential": 0.0806}),
        ("pseeiip", ALTERNATING, {"ACA_potential": 19 / 39 * 0.386}),
        ("dac", ALTERNATING, {"roll_roll_lag1": -(1.1**2), "roll_roll_lag2": 1.1**2}),
        ("dcc", ALTERNATING, {"roll_twist_lag2": 1.1 * 1.439}),
        ("psednc", ALTERNATING, {"CA": 0.5 / (1 + 0.1 * THETA), "theta_lag2": 0}),
        ("mmi", ALTERNATING, {"AC": log(41 * 41 / (20 * 21)), "GT": 0}),
    ],
)
def test_worked_example(name, window, expected):
    found = named(ENCODINGS[name], window)
    assert {column: found[column] for column in expected} == pytest.approx(expected, abs=1e-6)


def test_pstnp():
    training = [MIXED, ALTERNATING, ALTERNATING, ALTERNATING]
    single, double = (ENCODINGS[name].fit_encode(training, [1, 1, 0, 0])[0] for name in ("pstnp", "pstnp-ds"))
    assert named(single, MIXED)["1"] == 0.5
    assert named(single, ALTERNATING)["1"] == -0.5
    assert named(single, "TTA" + MIXED[3:])["1"] == 0
    assert named(double, "TTA" + MIXED[3:])["1"] == 0.5


def test_knn_shares_out_tied_places():
    knn, _ = ENCODINGS["knn"].fit_encode([MIXED] * 8 + [ALTERNATING] * 8, [1] * 10 + [0] * 6)
    found = named(knn, MIXED)
    assert (found["10"], found["16"], found["200"]) == pytest.approx((8.5 / 10, 10 / 16, 10 / 16))
