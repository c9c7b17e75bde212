"""Calls that are ordinary for a lab, and that a search of one clean modification gets wrong."""

import random

import pytest

from tests.calls.reference import motifs_of, search
from tests.calls.synthetic import at_level, bed_rows, gff_row, noisy_calls, pileup, sites_of, some
from tests.reference import random_dna

SMALL, GENOME = random_dna(40_000, seed=3), random_dna(150_000, seed=4)
DAM = "GATC:2:6mA"


def test_a_motif_that_is_modified_in_half_of_the_reads_is_reported_with_its_level(read):
    percents = at_level(SMALL, "CCGG:1", 50, spread=20) | at_level(SMALL, "CCGA:1", 95)
    full, half = sorted(search(read(pileup(SMALL, {"4mC": percents}), SMALL)).motifs)
    assert (full.motif, full.level, full.status) == ("CCGA", 0.95, "called")
    assert (half.motif, half.position, half.fraction, half.status) == ("CCGG", 1, 1, "called")
    assert half.level == pytest.approx(0.5, abs=0.03)


def test_a_motif_whose_level_is_at_the_cutoff_is_not_weak(read):
    percents = at_level(SMALL, "GCGC:2", 67, share=0.85, spread=15) | at_level(SMALL, "CCGA:1", 95)
    assert motifs_of(read(pileup(SMALL, {"4mC": percents}), SMALL)) == ["CCGA:1", "GCGC:2"]


def test_sparse_signals_are_weak_beside_a_strong_motif_and_called_in_a_shallow_run(read):
    sparse = {"GCGC:2": 0.2, "ACNGT:2": 0.3}
    deep = read(bed_rows(GENOME, noisy_calls(GENOME, {"GGATCC:5": 0.95, **sparse})), GENOME)
    assert (motifs_of(deep), motifs_of(deep, "weak")) == (["GGATCC:5"], sorted(sparse))
    shallow = read(bed_rows(GENOME, noisy_calls(GENOME, {"CCWGG:2": 0.25, **sparse})), GENOME)
    assert motifs_of(shallow) == sorted(["CCWGG:2", *sparse])


@pytest.mark.parametrize(("real", "confused"), [("5mC", "4mC"), ("4mC", "5mC")])
def test_of_two_modifications_on_one_base_the_one_with_more_reads_is_real(read, real, confused):
    wrong = at_level(SMALL, "CCWGG:2", 25) | at_level(SMALL, "CCWGG:2", 70, share=0.35)
    percents = {real: {at: 95 - percent for at, percent in wrong.items()}}
    percents[confused] = wrong | at_level(SMALL, "CCSGG:2", 90)
    report = search(read(pileup(SMALL, percents), SMALL))
    assert {str(row.as_motif) for row in report.motifs} == {f"CCWGG:2:{real}", f"CCSGG:2:{confused}"}


@pytest.mark.parametrize(("percent", "share"), [(45, 1), (80, 0.6), (75, 1)])
def test_the_shadow_of_a_neighbouring_6ma_in_a_pileup_is_no_motif(read, percent, share):
    shadow = at_level(SMALL, "GATC:4", percent, share) | at_level(SMALL, "CCGG:1", 90)
    report = search(read(pileup(SMALL, {"6mA": at_level(SMALL, DAM, 95), "4mC": shadow}), SMALL), "4mC")
    assert [row.motif for row in report.motifs] == ["CCGG"]
    assert f"GATC:4:4mC is a shadow of {DAM}" in str(report)
    assert f"which --modification all lists: {DAM}" in str(report)


def test_a_shadow_in_kinetics_is_known_by_its_qv_and_real_neighbours_are_kept(read):
    qvs = {"CATG:2:m6A": 250, "CATG:1:modified_base": 45, "GATC:2:m6A": 250, "GGATCC:5:m4C": 120}
    qvs |= {"GAAGA:5:m6A": 250, "TCTTC:2:m4C": 120}
    rows = [
        gff_row(GENOME, at, one.split(":")[2], qv) for one, qv in qvs.items() for at in sites_of(GENOME, one)
    ]
    found = sorted(str(row.as_motif) for row in search(read(rows, GENOME)).motifs)
    assert found == ["CATG:2:6mA", "GAAGA:5:6mA", DAM, "GGATCC:5:4mC", "TCTTC:2:4mC"]


def test_a_bipartite_motif_brings_a_partner_that_has_too_few_calls_to_be_found_alone(read):
    pair = ["AACNNNNNNGTGC:2:6mA", "GCACNNNNNNGTT:3:6mA"]
    sites = (
        sites_of(GENOME, pair[0]) + some(sites_of(GENOME, pair[1]), 0.6) + some(sites_of(GENOME, "A:1"), 0.04)
    )
    assert motifs_of(read(bed_rows(GENOME, sites, "6mA"), GENOME)) == pair


def test_the_other_strand_tells_a_motif_from_its_near_misses(read):
    pair = ["ACTNNNNNNTC:1:6mA", "GANNNNNNAGT:2:6mA"]
    sites = [at for one in pair for at in sites_of(GENOME, one)] + some(
        sites_of(GENOME, "GANNNNNNAGV:2"), 0.8
    )
    calls = read(bed_rows(GENOME, sites, "6mA"), GENOME)
    assert (motifs_of(calls), motifs_of(calls, "weak")) == (pair, ["GANNNNNNAGV:2:6mA"])


def biased_dna(length, weights, seed):
    return "".join(random.Random(seed).choices("ACGT", weights, k=length))


ORGANISMS = {
    "one": (biased_dna(60_000, (7, 3, 3, 7), 1), ["CCGG:1", "TCTTC:2"]),
    "two": (biased_dna(180_000, (3, 6, 6, 3), 2), ["GCGC:2"]),
}


def mixture(contig_bases):
    """The contigs of both organisms, their calls, and a bins table."""
    genome, rows, bins = {}, [], ""
    for name, (sequence, motifs) in ORGANISMS.items():
        for start in range(0, len(sequence), contig_bases):
            chrom, contig = f"{name}_{start}", sequence[start : start + contig_bases]
            genome[chrom], bins = contig, f"{bins}{chrom}\t{name}\n"
            rows += bed_rows(contig, noisy_calls(contig, dict.fromkeys(motifs, 0.95)), chrom=chrom)
    return genome, rows, bins


def test_organisms_are_searched_by_bin_or_by_record(read):
    expected = [(name, motif) for name, (_, motifs) in ORGANISMS.items() for motif in motifs]
    genome, rows, bins = mixture(20_000)
    by_bin = search(read(rows, genome, bins=bins))
    genome, rows, _ = mixture(10**6)
    by_record = search(read(rows, genome, per_record=True))
    for report, suffix in ((by_bin, ""), (by_record, "_0")):
        found = sorted((row.bin, f"{row.motif}:{row.position}") for row in report.motifs)
        assert found == [(name + suffix, motif) for name, motif in expected]
        assert "disagree" not in str(report)


@pytest.mark.parametrize("contig_bases", [10**6, 3000])
def test_a_mixture_without_bins_is_noticed_and_gives_no_false_motif(read, contig_bases):
    genome, rows, _ = mixture(contig_bases)
    report = search(read(rows, genome))
    assert sorted(f"{row.motif}:{row.position}" for row in report.motifs) == ["CCGG:1", "GCGC:2", "TCTTC:2"]
    assert min(row.fraction for row in report.motifs) > 0.9
    assert report.is_mixed
    assert "records disagree" in str(report) and "--bins or --per-record" in str(report)


def test_the_contigs_of_one_organism_do_not_disagree(read):
    contigs = {f"contig{start}": GENOME[start : start + 1500] for start in range(0, len(GENOME), 1500)}
    chance = random.Random(0)
    rows = [
        row
        for chrom, contig in contigs.items()
        for row in bed_rows(contig, sites_of(contig, "CCGG:1"), chrom=chrom)
        if chance.random() < 0.4
    ]
    report = search(read(rows, contigs))
    assert ([row.motif for row in report.motifs], "disagree" in str(report)) == (["CCGG"], False)
