"""How a name picks its format, and what streams and links get."""

import gzip
import os
import pty
from concurrent.futures import ThreadPoolExecutor

import pytest

import scan4mc
from scan4mc.outputs import FORMATS
from tests.outputs.readers import as_bed, assert_holds, bed_of, tool

STREAMABLE = [name for name, known in FORMATS.items() if known.streamable]


@pytest.mark.parametrize("name", STREAMABLE)
def test_a_fifo_takes_any_format_that_can_be_streamed(cli, genome, sites, tmp_path, name):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        received = pool.submit(pipe.read_bytes)
        assert cli(genome, "--species=e_coli", "--all", "-o", pipe, "--format", name).status == 0
    assert pipe.is_fifo()
    assert list(tmp_path.iterdir()) == [pipe]
    (tmp_path / f"copy.{name}").write_bytes(received.result())
    assert_holds(tmp_path / f"copy.{name}", sites)


@pytest.mark.parametrize("stdout", [[], ["-o-"], ["-o/dev/stdout"]])
def test_format_is_for_the_names_that_have_no_suffix(cli, genome, tmp_path, stdout):
    scan4mc.scan_to(genome, [tmp_path / "a.tsv", tmp_path / "a.bed"], "e_coli")
    files = [f"-o{tmp_path}/b.bed"] if stdout else []
    outcome = cli(genome, "--species=e_coli", "--format=TSV", *stdout, *files)
    assert outcome.stdout == (tmp_path / "a.tsv").read_text()
    assert not files or (tmp_path / "b.bed").read_text() == (tmp_path / "a.bed").read_text()
    assert cli(genome, "--species=e_coli", *stdout).stdout == (tmp_path / "a.bed").read_text()


def test_rows_follow_what_a_log_already_holds(genome, tmp_path):
    scan4mc.scan_to(genome, tmp_path / "a.bed", "e_coli")
    (tmp_path / "job.log").write_text("earlier\n")
    with (tmp_path / "job.log").open("ab") as log:
        scan4mc.scan_to(genome, f"/dev/fd/{log.fileno()}", "e_coli")
    assert (tmp_path / "job.log").read_text() == "earlier\n" + (tmp_path / "a.bed").read_text()


@pytest.mark.parametrize(("path", "name"), [("out", "bw"), ("out.dat", "parquet"), ("out.gz", "bed.gz")])
def test_a_file_with_no_known_suffix_takes_any_format(genome, sites, tmp_path, path, name):
    scan4mc.scan_to(genome, tmp_path / path, "e_coli", format=name, all_sites=True)
    assert_holds(tmp_path / path, sites, name)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "out"], "or give --format"),
        (["-o", "a.bed", "--format=tsv"], "contradicts the suffix of a.bed"),
        (["-o", "a.bed.gz", "--format=bed"], "contradicts the suffix of a.bed.gz"),
        (["-o", "a.gff3.gz", "--format=gff3"], "contradicts the suffix of a.gff3.gz"),
        (["--format=bigwig"], "cannot be streamed"),
        (["--format=bb", "-o", "/dev/stdout"], "cannot be streamed"),
        (["-o", "-", "-o", "/dev/stdout"], "twice"),
        (["--format=xlsx"], "bedgraph"),
    ],
)
def test_a_mistake_is_refused_before_the_genome_is_read(cli, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    outcome = cli("absent.fa", "--species=e_coli", *words)
    assert outcome.status != 0
    assert message in outcome.stderr
    assert (outcome.stdout, list(tmp_path.iterdir())) == ("", [])


def test_a_terminal_gets_no_binary_format(genome):
    ends = pty.openpty()
    with pytest.raises(scan4mc.OutputError, match="is a terminal"):
        scan4mc.scan_to(genome, f"/dev/fd/{ends[1]}", "e_coli", format="parquet")
    for end in ends:
        os.close(end)


@pytest.mark.parametrize("name", STREAMABLE)
def test_a_stream_gets_nothing_from_a_faulty_genome(cli, genome_file, name):
    genome_file.write_text(genome_file.read_text() + "ACGT>glued\n")
    outcome = cli(genome_file, "--species=e_coli", "--format", name)
    assert (outcome.status, outcome.stdout) == (1, "")


def test_a_link_picks_the_compression_by_its_own_suffix(genome, tmp_path):
    (tmp_path / "packed.tsv.gz").symlink_to("one")
    (tmp_path / "plain.tsv").symlink_to("two.gz")
    scan4mc.scan_to(genome, [tmp_path / "packed.tsv.gz", tmp_path / "plain.tsv"], "e_coli")
    assert gzip.decompress((tmp_path / "one").read_bytes()) == (tmp_path / "two.gz").read_bytes()


def test_no_stale_index_stays_beside_a_link_or_its_target(genome, calls, tmp_path):
    target, link = tmp_path / "target.bed.gz", tmp_path / "link.bed.gz"
    scan4mc.scan_to(genome, [target, link], "e_coli", all_sites=True)
    link.unlink()
    link.symlink_to(target)
    scan4mc.scan_to(genome, link, "e_coli")
    assert link.is_symlink()
    for path in (link, target):
        assert as_bed(tool("tabix", path, "chr10")) == bed_of([call for call in calls if call[0] == "chr10"])
