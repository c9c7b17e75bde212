import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.planted import (
    Planted,
    bedmethyl_row,
    cytosines,
    gff_row,
    motif_sites,
    plant,
    random_sequence,
    write_bed,
    write_fasta,
)
from scan4mc.core.alphabet import encode
from scan4mc.methylome.calls.motif import Motif
from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.discovery import counts, find_motifs
from tests.calls.reference import SEQUENCE, SITES

GENOME = random_sequence(300_000, gc=0.55)
LETTERS = st.text("ACGTRYSWKMBDHVNNNNNN", max_size=5)


def motifs_of(tmp_path, sites, sequence=GENOME):
    calls = read_calls({"chr": sequence}, write_bed(tmp_path / "calls.bed", sequence, sites))
    return sorted(found[:2] for found in find_motifs(calls).motifs)


@given(LETTERS, LETTERS)
def test_matching_and_counting_agree_with_a_regular_expression(left, right):
    motif, codes, sites = Motif(f"{left}C{right}", len(left) + 1), encode(SEQUENCE), np.array(SITES)
    expected = motif_sites(SEQUENCE, motif.letters, motif.position)
    assert sites[motif.matches(codes, sites)].tolist() == expected.tolist()
    bits = counts.SiteBits.of(codes, sites)
    assert bits.total(motif.pattern) == len(expected)
    assert (bits.profile(motif.pattern).sum(1) == len(expected)).all()
    assert Motif.from_pattern(motif.pattern).letters == motif.letters.strip("N")


@pytest.mark.parametrize(
    ("motifs", "false"),
    [
        ([Planted("CTNAG", 1), Planted("CCGG", 1), Planted("CCNNGG", 1), Planted("CGCGCNY", 1)], 0.1),
        ([Planted("CCGG", 1), Planted("CGGGVDND", 1)], 0.1),
        ([Planted("CCANNNNNNRTG", 2), Planted("GAANNNNNNNTGC", 13)], 1),
        ([Planted("RGCY", 3), Planted("GTCGAC", 6)], 0.1),
        ([Planted("GATC", 4, 0.3), Planted("GGATCC", 5)], 0.1),
        ([Planted("GDGCHC", 4, 0.4)], 0.5),
        ([Planted("GGATCC", 5)], 20),
    ],
    ids=["overlapping", "one letter apart", "type I", "common and rare", "nested", "partial", "noisy"],
)
def test_exactly_the_planted_motifs_are_found(tmp_path, motifs, false):
    assert motifs_of(tmp_path, plant(GENOME, motifs, false=false)[1]) == sorted(row[:2] for row in motifs)


def test_motifs_are_found_in_a_sample_of_a_large_genome(tmp_path, monkeypatch):
    monkeypatch.setattr(counts, "_MAX_CALLED", 300)
    monkeypatch.setattr(counts, "_MAX_UNMODIFIED", 40_000)
    monkeypatch.setattr(counts, "_ROUGH_SITES", 10_000)
    assert motifs_of(tmp_path, plant(GENOME, [Planted("CCWGG", 2, 0.5)])[1]) == [("CCWGG", 2)]


@pytest.mark.parametrize("count", [0, 30, 5000])
def test_shuffled_calls_have_no_motif(read, count):
    sites = np.random.default_rng(count).choice(cytosines(GENOME), count, replace=False)
    rows = ["##gff-version 3\n", *(gff_row(GENOME, at) for at in sites)]
    report = find_motifs(read(rows, {"chr": GENOME}))
    assert (report.motifs, report.calls, report.unexplained) == ([], count, count)


def test_detection_that_varies_with_the_flanks_makes_no_variant(tmp_path):
    sites = np.union1d(*(plant(GENOME, [row])[1] for row in (Planted("CCGG", 1, 0.7), Planted("RCCGG", 2))))
    assert motifs_of(tmp_path, sites) == [("CCGG", 1)]


def test_a_callers_bias_is_no_motif_and_hides_none(tmp_path):
    sites, codes = cytosines(GENOME), encode(GENOME)
    agreements = sum(
        Motif(*one).matches(codes, sites).astype(int)
        for one in (("GNC", 3), ("GC", 2), ("CG", 1), ("CNT", 1), ("CNNA", 1))
    )
    errors = sites[np.random.default_rng(0).random(len(sites)) < 0.3 / 4.0 ** (5 - agreements)]
    assert motifs_of(tmp_path, np.union1d(errors, motif_sites(GENOME, "GGATCC", 5))) == [("GGATCC", 5)]


def test_an_error_that_recurs_in_a_repeat_is_no_motif(tmp_path):
    unit = random_sequence(1000, seed=5)
    sites = [100_000 + 1000 * copy + at for copy in range(20) for at in cytosines(unit)[::100]]
    assert motifs_of(tmp_path, sites, GENOME[:100_000] + unit * 20) == []


def test_a_pileups_total_counts_covered_sites_only(read):
    sequence = GENOME[:60_000]
    true = set(motif_sites(sequence, "CCGG", 2).tolist())
    covered = [at for at in cytosines(sequence).tolist() if at % 1000 < 500]
    rows = [bedmethyl_row(sequence, at, (90 if at % 4 else 40) * (at in true)) for at in covered]
    (found,) = find_motifs(read(rows, {"chr": sequence})).motifs
    in_motif = true.intersection(covered)
    assert (found.motif, found.called, found.total) == (
        "CCGG",
        sum(at % 4 > 0 for at in in_motif),
        len(in_motif),
    )


def test_the_command_prints_a_table_that_it_can_read_again(tmp_path, cli):
    sequence = GENOME[:60_000]
    true, called = plant(sequence, [Planted("GCNGC", 2)])
    genome = write_fasta(tmp_path / "genome.fa", sequence)
    outcome = cli("motifs", genome, "--calls", write_bed(tmp_path / "calls.bed", sequence, called))
    hits = np.isin(called, true).sum()
    header = "motif\tposition\tfraction\tcalled\ttotal\n"
    assert outcome.stdout == f"{header}GCNGC\t2\t{hits / len(true):.4f}\t{hits}\t{len(true)}\n"
    assert f"No motif explains {len(called) - hits} of the {len(called)} calls" in outcome.stderr
    (tmp_path / "motifs.tsv").write_text(outcome.stdout)
    again = cli("motifs", genome, "--calls", tmp_path / "motifs.tsv", "-q")
    assert (again.stdout, again.stderr) == (f"{header}GCNGC\t2\t1.0000\t{len(true)}\t{len(true)}\n", "")
    assert cli("motifs", genome, "--calls", tmp_path / "calls.bed", "--min-called", 0.99).stdout == header
