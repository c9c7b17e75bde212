from xml.etree import ElementTree

import numpy as np
import pytest

from scan4mc.analysis.explain import explain
from scan4mc.choice import choose_model
from scan4mc.core.errors import InputError
from tests.reference import naive_sites, random_dna

GENOME = {"chr1": random_dna(100, 1)}
SITES = naive_sites(GENOME)


def test_an_effect_is_the_mean_fall_in_score():
    window, model = SITES[0][3], choose_model("e_coli")
    score = model.score(window)[0]
    rows = explain([window], "e_coli").to_pylist()
    assert [(row["offset"], row["base"]) for row in rows] == list(enumerate(window, -20))
    for at, row in enumerate(rows):
        mutants = [window[:at] + base + window[at + 1 :] for base in "ACGT" if base != window[at]]
        expected = score if at == 20 else score - np.mean(model.score(mutants))
        assert row["effect"] == pytest.approx(expected, abs=1e-6)


def test_a_position_on_either_strand_equals_its_window():
    assert {strand for _, _, strand, _ in SITES} == {"+", "-"}
    by_position = explain(GENOME, "e_coli", position=[f"chr1:{site[1] + 1}" for site in SITES])
    assert by_position.drop_columns("id").equals(
        explain([site[3] for site in SITES], "e_coli").drop_columns("id")
    )


def test_a_motif_may_be_long_or_at_an_end():
    table = explain({"p": "GA" + "C" * 30 + "TCC"}, motif="RA" + "N" * 30 + "T:2:6mA", position="p:2")
    effects = {row["offset"]: row["effect"] for row in table.to_pylist() if row["effect"]}
    assert effects == pytest.approx({-1: 2 / 3, 0: 1, 31: 1})


@pytest.mark.parametrize(
    ("position", "message"),
    [
        (f"chr1:{GENOME['chr1'].index('A', 30) + 1}", "the base there is A"),
        (f"chr1:{GENOME['chr1'].index('C') + 1}", "within 20 bases of an end"),
        ("chr1:0", "from 1 to 100"),
        ("chr1", "NAME:POSITION"),
        ("chr2:50", "no record named"),
        (None, "--position"),
    ],
)
def test_refused(position, message):
    with pytest.raises(InputError, match=message):
        explain(GENOME, "e_coli", position=position)


@pytest.mark.parametrize(("count", "title"), [(2, "<b>1: score"), (11, "The mean of 11 sites")])
def test_the_command_draws_a_logo(cli, tmp_path, count, title):
    pytest.importorskip("matplotlib")
    (tmp_path / "windows.fa").write_text("".join(f"><b>{at}\n{SITES[at][3]}\n" for at in range(count)))
    result = cli("explain", tmp_path / "windows.fa", "--species", "e_coli", "-o", tmp_path / "logo.svg")
    lines = result.stdout.splitlines()
    assert (lines[0], len(lines)) == ("id\toffset\tbase\teffect", 1 + 41 * count)
    assert title in "".join(ElementTree.parse(tmp_path / "logo.svg").getroot().itertext())
