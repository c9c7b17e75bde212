"""Through the commands: no log, mode, index or row of a user's is lost."""

import gzip
import json
import stat

import pysam
import pytest
from xopen import xopen

from tests.reference import fasta_text, random_dna

WINDOWS = [random_dna(20, seed) + "C" + random_dna(20, seed + 9) for seed in range(6)]


@pytest.fixture
def scan(cli, tmp_path):
    (tmp_path / "genome.fa").write_text(fasta_text({"chr": random_dna(300, 0)}))
    return lambda *words: cli(tmp_path / "genome.fa", "--species=e_coli", "--all", "-q", *words)


def test_a_log_keeps_its_lines_and_gets_the_rows_and_then_the_summary(scan, tmp_path):
    (log := tmp_path / "job.log").write_text("started\n")
    with log.open("a") as appending:
        stream = f"/dev/fd/{appending.fileno()}"
        assert scan("--summary", stream, "-o", stream).status == 0
    rows, brace, summary = log.read_text().partition("{")
    assert rows == "started\n" + scan().stdout
    assert json.loads(brace + summary)["scored"] == rows.count("chr\t")


def test_a_link_to_an_indexed_file_keeps_its_mode_and_gets_a_fresh_index(scan, tmp_path):
    (tmp_path / "store").mkdir()
    (target := tmp_path / "store" / "blob").touch(0o600)
    (link := tmp_path / "calls.bed.gz").symlink_to(target)
    (tmp_path / "calls.bed.gz.csi").write_text("stale")
    assert scan("-o", link).status == 0
    with pysam.TabixFile(str(link)) as indexed:
        assert list(indexed.fetch("chr")) == scan().stdout.splitlines()
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("calls.*")] == [0o600] * 2


@pytest.mark.parametrize(
    ("name", "target", "unpack"), [("a.tsv.gz", "b", gzip.decompress), ("a.tsv", "b.gz", bytes)]
)
def test_a_links_own_suffix_picks_the_compression(scan, tmp_path, name, target, unpack):
    (tmp_path / name).symlink_to(target)
    assert scan("-o", tmp_path / name).status == 0
    assert unpack((tmp_path / target).read_bytes()).startswith(b"chrom\t")


def test_a_loop_of_links_gets_a_message(cli, scan, tmp_path):
    (loop := tmp_path / "loop.bed").symlink_to("loop.bed")
    for outcome in (
        scan("-o", loop),
        scan("--regions", loop),
        cli(loop, "--species=e_coli"),
        cli("batch", tmp_path, "--species=e_coli", "-o", loop),
    ):
        assert (outcome.status, "symbolic links" in outcome.stderr) == (1, True)


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_a_stray_quote_drops_no_window(cli, tmp_path, command):
    notes = ["ok", "ok", '"', "ok", '"', "ok"]
    rows = [
        f"{window}\t{number % 2}\t{note}\n"
        for number, (window, note) in enumerate(zip(WINDOWS, notes, strict=True))
    ]
    (tmp_path / "windows.tsv").write_text("sequence\tlabel\tnote\n" + "".join(rows))
    outcome = cli(command, tmp_path / "windows.tsv", "--species=e_coli")
    assert (outcome.status, "line 4: a quotation mark" in outcome.stderr) == (1, True)


def test_a_zstd_genome_is_read(cli, scan, tmp_path):
    with xopen(tmp_path / "genome.fa.zst", "wb", threads=0) as file:
        file.write((tmp_path / "genome.fa").read_bytes())
    assert cli(tmp_path / "genome.fa.zst", "--species=e_coli", "--all").stdout == scan().stdout
