"""What a batch does with the files that its output folder already holds."""

import json
import shutil
import stat

import pytest

from scan4mc import OutputError
from scan4mc.batching.batch import scan_batch
from scan4mc.batching.sample import Sample
from tests.batching.conftest import leftovers, read_summary, write_genome


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def visible(folder):
    return sorted(path.name for path in folder.glob("[!.]*"))


def set_aside(folder):
    return {path.name: path.read_bytes() for path in folder.glob(".scan4mc/set-aside-*/*")}


@pytest.mark.parametrize("name", ["c.gff", "summary.tsv", "c.bed.gz.csi"])
def test_a_file_that_no_batch_wrote_stops_the_batch_before_it_starts(cli, genomes, name):
    (genomes / name).write_text("the user's own")
    before = contents(genomes)
    outcome = cli("batch", genomes, "-o", genomes, "--format=gff", "--format=bed.gz", "--species=e_coli")
    assert (outcome.status, f"holds {name}, which no batch wrote" in outcome.stderr) == (1, True)
    assert contents(genomes) == before


def test_a_receipt_claims_its_own_files_and_not_their_namesakes(genomes, out):
    scan_batch(genomes, out, "e_coli")
    (out / "a.gff").write_text("the user's own")
    before = contents(out)
    with pytest.raises(OutputError, match=r"a\.gff"):
        scan_batch(genomes, out, "mouse", formats="gff")
    assert contents(out) == before


def test_an_earlier_output_that_is_now_an_input_stays(genomes, out):
    scan_batch(genomes / "a.fa", out, "e_coli", formats="bed", all_sites=True)
    with pytest.raises(OutputError, match="is an input"):
        scan_batch(genomes / "a.fa", out, "mouse", regions=out / "a.bed")


def test_a_receipt_cannot_claim_a_file_outside_the_folder(genomes, out):
    scan_batch(genomes / "a.fa", out, "e_coli")
    receipt = json.loads((out / ".scan4mc/a.json").read_text())
    receipt["outputs"]["../genomes/c.fna"] = {}
    (out / ".scan4mc/a.json").write_text(json.dumps(receipt))
    assert not scan_batch(genomes / "a.fa", out, "mouse").failed
    assert (genomes / "c.fna").exists()


def test_files_that_were_edited_are_kept(cli, genomes, out):
    scan_batch(genomes, out, "e_coli", formats="gff")
    for name in ("a.gff", "summary.tsv"):
        (out / name).write_text("edited")
    outcome = cli("batch", genomes, "-o", out, "--format=gff", "--species=mouse", "-q")
    assert set_aside(out) == {"a.gff": b"edited", "summary.tsv": b"edited"}
    assert (outcome.status, outcome.stderr.count("is kept in")) == (0, 2)


def test_a_new_genome_does_not_get_the_name_of_one_that_is_gone(tmp_path, out):
    scan_batch(write_genome(tmp_path / "x" / "g.fa", 0), out, "e_coli")
    first = (out / "g.parquet").read_bytes()
    shutil.rmtree(tmp_path / "x")
    second = scan_batch(write_genome(tmp_path / "y" / "g.fa", 1), out, "e_coli")
    assert (second.samples[0].outputs, (out / "g.parquet").read_bytes()) == (("y_g.parquet",), first)


def test_a_genome_that_has_moved_keeps_its_name_against_a_newcomer_in_its_old_place(tmp_path, out):
    scan_batch(write_genome(tmp_path / "x" / "g.fa", 0), out, "e_coli")
    moved = (tmp_path / "x").rename(tmp_path / "y")
    scan_batch(moved, out, "e_coli")
    both = scan_batch([moved, write_genome(tmp_path / "x" / "g.fa", 1)], out, "e_coli").samples
    assert [(row.status, *row.outputs) for row in both] == [
        ("skipped", "g.parquet"),
        ("scanned", "x_g.parquet"),
    ]


@pytest.mark.parametrize(("name", "second_file"), [(None, "g.fa"), ("strain", "other.fa")])
def test_a_genome_that_takes_over_a_name_says_so_and_keeps_the_result(tmp_path, out, name, second_file):
    (output,) = scan_batch(Sample(write_genome(tmp_path / "g.fa", 0), name), out, "e_coli").samples[0].outputs
    first = (out / output).read_bytes()
    batch = scan_batch(Sample(write_genome(tmp_path / second_file, 1), name), out, "mouse")
    assert "a different genome" in batch.warnings[0]
    assert "a different genome" in read_summary(out)[0]["note"]
    assert set_aside(out) == {output: first}


def test_a_rerun_with_another_model_leaves_nothing_of_the_first(genomes, out):
    scan_batch(genomes, out, motif="CC:1", formats="parquet")
    assert not scan_batch(genomes, out, "mouse").warnings
    assert visible(out) == ["a.parquet", "b.parquet", "c.parquet", "summary.tsv"]
    assert not leftovers(out)


def test_a_result_that_is_not_written_anew_is_kept(genomes, out):
    scan_batch(genomes / "a.fa", out, "e_coli", formats=["parquet", "bed.gz"])
    first = {path.name: path.read_bytes() for path in out.glob("a.bed.gz*")}
    batch = scan_batch(genomes / "a.fa", out, "e_coli", formats=["parquet", "bedgraph"], bin_size=100)
    assert (visible(out), set_aside(out)) == (["a.bedgraph", "a.parquet", "summary.tsv"], first)
    assert "in another format" in batch.warnings[0]


def test_formats_of_one_model_add_up_and_go_together(genomes, out):
    for suffix in ("bed", "tsv"):
        scan_batch(genomes / "a.fa", out, "e_coli", formats=suffix)
    assert scan_batch(genomes / "a.fa", out, "e_coli", formats=["bed", "tsv"]).samples[0].status == "skipped"
    scan_batch(genomes / "a.fa", out, "mouse")
    assert visible(out) == ["a.parquet", "summary.tsv"]


def test_a_genome_that_now_fails_shows_no_earlier_result(genomes, out):
    scan_batch(genomes, out, "e_coli")
    (genomes / "a.fa").unlink()
    samples = [
        Sample(genomes / "a.fa"),
        Sample(genomes / "b.fasta", species="yeti"),
        Sample(genomes / "c.fna"),
    ]
    assert len(scan_batch(samples, out, "mouse").failed) == 2
    assert (visible(out), sorted(set_aside(out))) == (
        ["c.parquet", "summary.tsv"],
        ["a.parquet", "b.parquet"],
    )


def test_a_genome_that_is_out_of_reach_keeps_the_result_of_the_same_model(genomes, out):
    scan_batch(genomes / "a.fa", out, "e_coli")
    (genomes / "a.fa").unlink()
    assert scan_batch(genomes / "a.fa", out, "e_coli").failed
    assert visible(out) == ["a.parquet", "summary.tsv"]


def test_an_interrupted_rerun_leaves_no_mix_of_two_models(genomes, out, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    scan_batch(genomes, out, "e_coli")
    monkeypatch.setattr("scan4mc.batching.runners.scan_genome", interrupt)
    with pytest.raises(KeyboardInterrupt):
        scan_batch(genomes, out, "mouse")
    assert (visible(out), len(set_aside(out))) == ([], 4)


def test_other_genomes_results_stay_and_are_pointed_out(genomes, out):
    scan_batch(genomes, out, "e_coli")
    assert not scan_batch(genomes / "a.fa", out, "e_coli").warnings
    assert "also holds b.parquet, c.parquet" in scan_batch(genomes / "a.fa", out, "mouse").warnings[0]
    assert len(visible(out)) == 4


def test_a_rerun_keeps_modes(genomes, out):
    scan_batch(genomes / "a.fa", out, "e_coli", formats="bed.gz")
    for path in out.glob("[!.]*"):
        path.chmod(0o600)
    scan_batch(genomes / "a.fa", out, "mouse", formats="bed.gz")
    assert [stat.S_IMODE(path.stat().st_mode) for path in out.glob("[!.]*")] == [0o600] * 3


def test_a_summary_with_no_receipt_is_known_by_its_header(genomes, out):
    scan_batch(genomes, out, "e_coli")
    (out / ".scan4mc/summary.json").unlink()
    assert [sample.status for sample in scan_batch(genomes, out, "e_coli").samples] == ["skipped"] * 3
