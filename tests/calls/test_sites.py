import csv
import gzip
import io
import json

import pytest
from pyarrow import parquet

from scan4mc.methylome.sites import site_table
from tests.calls.reference import search
from tests.calls.synthetic import (
    at_level,
    bed_rows,
    gff_row,
    noisy_calls,
    pileup,
    pileup_row,
    sites_of,
    strand_at,
)
from tests.reference import random_dna

GENOME = "CCGG" + random_dna(30_000, seed=7) + "CCGG"
SITES = sites_of(GENOME, "CCGG:1")
PLANTED = SITES[5:205:20]


def starts(table, state):
    return [row["start"] for row in table.to_pylist() if row["state"] == state]


def test_ten_planted_unmethylated_sites_are_one_filter_away_in_a_pileup(files, cli):
    half, thin, missing = SITES[1:4]
    percents = at_level(GENOME, "CCGG:1", 90) | dict.fromkeys(PLANTED, 5) | {half: 45}
    rows = pileup(GENOME, {"4mC": percents, "6mA": at_level(GENOME, "GATC:2", 90)})
    rows = [row for row in rows if not row.startswith((f"chr\t{thin}\t", f"chr\t{missing}\t"))]
    outcome = cli("sites", *files(GENOME, [*rows, pileup_row(GENOME, thin, 0, 4)]))
    header, *table = csv.reader(io.StringIO(outcome.stdout), delimiter="\t")
    assert " ".join(header) == "chrom start end strand modification motif state fraction coverage"
    expected = {at: ["methylated", "0.9", "20"] for at in SITES}
    expected |= {at: ["unmethylated", "0.05", "20"] for at in PLANTED}
    expected |= {
        half: ["partial", "0.45", "20"],
        thin: ["not_measured", "0", "4"],
        missing: ["not_measured", "", ""],
    }
    assert table == [
        ["chr", str(at), str(at + 1), strand_at(GENOME, at), "4mC", "CCGG", *expected[at]] for at in SITES
    ]
    assert "1 partial, 10 unmethylated, 2 not_measured" in outcome.stderr


def test_in_pacbio_calls_a_site_with_no_row_is_unmethylated_and_an_untyped_one_is_methylated(read):
    unusual = {SITES[1]: {"qv": 22}, SITES[2]: {"more": ";frac=0.4"}, SITES[3]: {"coverage": 5}}
    rows = [
        gff_row(GENOME, at, "m4C" if at % 2 else "modified_base", **unusual.get(at, {}))
        for at in SITES
        if at not in PLANTED
    ]
    table = site_table(read(rows, GENOME))
    found = [starts(table, state) for state in ("unmethylated", "partial", "not_measured")]
    assert found == [PLANTED, SITES[1:3], SITES[3:4]]


def test_a_site_without_a_row_in_a_pileup_of_calls_or_in_a_motif_table_was_not_measured(read):
    cut = site_table(read([pileup_row(GENOME, at, 90) for at in SITES if at not in PLANTED], GENOME))
    assert (starts(cut, "unmethylated"), starts(cut, "not_measured")) == ([], PLANTED)
    assert starts(site_table(read("motif,position\nCCGG,1\n", GENOME)), "not_measured") == SITES


def test_weak_motifs_are_left_out_and_any_motif_can_be_asked_for(read):
    calls = read(bed_rows(GENOME, noisy_calls(GENOME, {"CCGG:1": 1, "AGCT:3": 0.3})), GENOME)
    assert len(search(calls).motifs) == 2
    assert site_table(calls)["start"].to_pylist() == SITES
    asked = site_table(calls, ["AGCT:3", "GATC:2:6mA"])
    assert starts(asked, "not_measured") == sites_of(GENOME, "GATC:2")
    assert len(asked) == len(sites_of(GENOME, "GATC:2") + sites_of(GENOME, "AGCT:3"))


def test_each_organism_has_its_own_motifs_sites_and_they_cross_a_circles_origin(read):
    other = "GC" + random_dna(20_000, seed=8) + "GC"
    rows = bed_rows(GENOME, SITES) + bed_rows(other, sites_of(other, "GCGC:2"), chrom="other")
    table = site_table(read(rows, {"chr": GENOME, "other": other}, per_record=True, circular=True))
    found = [(row["chrom"], row["motif"], row["start"]) for row in table.to_pylist()]
    around = sorted({0, len(other) - 1, *sites_of(other, "GCGC:2")})
    assert found == [("chr", "CCGG", at) for at in SITES] + [("other", "GCGC", at) for at in around]


def test_bed_and_parquet_hold_the_same_rows(files, cli, tmp_path):
    arguments = files(GENOME, bed_rows(GENOME, [at for at in SITES if at not in PLANTED]))
    outputs = [part for name in ("a.bed", "a.bed.gz", "a.parquet") for part in ("-o", tmp_path / name)]
    assert cli("sites", *arguments, *outputs, "-q") == (0, "", "")
    table = parquet.read_table(tmp_path / "a.parquet")
    assert starts(table, "unmethylated") == PLANTED
    description = json.loads(table.schema.metadata[b"scan4mc"])
    assert (description["genome"], description["motifs"][0]["motif"]) == ("genome.fa", "CCGG")
    bed = "".join(
        f"chr\t{row['start']}\t{row['end']}\t4mC\t{0 if row['start'] in PLANTED else 1000}\t{row['strand']}"
        f"\tCCGG\t{row['state']}\t.\t.\n"
        for row in table.to_pylist()
    )
    assert (
        (tmp_path / "a.bed").read_text()
        == gzip.decompress((tmp_path / "a.bed.gz").read_bytes()).decode()
        == bed
    )
    assert cli("sites", *arguments, "--format", "bed").stdout == bed


@pytest.mark.parametrize(("name", "message"), [("a.bw", "cannot be written as bw"), ("calls.txt", "suffix")])
def test_an_output_that_cannot_be_written_is_refused_first(files, cli, tmp_path, name, message):
    outcome = cli("sites", *files(GENOME, []), "-o", tmp_path / name)
    assert outcome.status and message in outcome.stderr
