"""The track formats, as other programs and scan4mc's own call reader see them."""

import re
from contextlib import closing

import numpy as np
import pybigtools
import pyBigWig
import pytest

import scan4mc
from scan4mc.genome.regions import Regions
from scan4mc.methylome.calls.calls import State
from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.calls.settings import CallSettings
from scan4mc.outputs.base import ScanHeader, Sites
from scan4mc.outputs.big_file import MAX_LENGTH
from scan4mc.outputs.bigbed import BigBedWriter
from scan4mc.outputs.bigwig import BigWigWriter
from scan4mc.outputs.indexed_bed import IndexedBedWriter
from tests.outputs.conftest import AWKWARD_RECORDS
from tests.outputs.readers import as_bed, bed_of, read_bigwig, text_rows, tool
from tests.reference import naive_sites, random_dna


def test_tabix_finds_each_call(genome, calls, tmp_path):
    path = tmp_path / "calls.bed.gz"
    scan4mc.scan_to(genome, path, "e_coli")
    assert as_bed(tool("tabix", path, *AWKWARD_RECORDS)) == bed_of(calls)
    name, _, end, *_ = calls[3]
    assert as_bed(tool("tabix", path, f"{name}:{end}-{end}")) == bed_of([calls[3]])


def test_tabix_reads_a_file_with_no_calls(tmp_path):
    scan4mc.scan_to({"a": "AT" * 50}, tmp_path / "calls.bed.gz", "e_coli")
    assert tool("tabix", tmp_path / "calls.bed.gz", "a:1-100") == []


@pytest.mark.parametrize("name", ["calls.bed", "calls.bed.gz", "calls.gff3"])
def test_bedtools_finds_only_cytosines(genome_file, tmp_path, name):
    summary = scan4mc.scan_to(genome_file, tmp_path / name, "e_coli")
    rows = tool("bedtools", "getfasta", "-s", "-tab", "-fi", genome_file, "-bed", tmp_path / name)
    assert [base.upper() for _, base in rows] == ["C"] * summary.called != []


def test_a_stale_index_of_the_other_kind_is_removed(genome, tmp_path, monkeypatch):
    def indexes_after_a_scan():
        scan4mc.scan_to(genome, tmp_path / "calls.bed.gz", "e_coli")
        return [path.suffix for path in tmp_path.glob("calls.bed.gz.*")]

    assert indexes_after_a_scan() == [".tbi"]
    with monkeypatch.context() as patch:
        patch.setattr("scan4mc.outputs.indexed_bed.MAX_TBI_LENGTH", 1000)
        assert indexes_after_a_scan() == [".csi"]
    assert indexes_after_a_scan() == [".tbi"]


def test_a_name_that_tabix_would_hide_is_refused(tmp_path):
    with pytest.raises(scan4mc.OutputError, match="'#1' for comments"):
        scan4mc.scan_to({"#1": random_dna(100)}, tmp_path / "calls.bed.gz", "e_coli")


def write_last_site(writer_class, path, length):
    """One minus-strand site at the end of a record too long to make."""
    zero, lengths, half = np.array([0]), np.array([length]), np.float32([0.5])
    with closing(writer_class(path, ScanHeader(["long"], lengths, Regions(zero, zero, lengths)))) as writer:
        writer.write(Sites(zero, lengths - 1, np.array([True]), half, half))
        writer.finish({})


@pytest.mark.parametrize(("length", "index"), [(2**29, ".tbi"), (2**29 + 1, ".csi"), (2**33, ".csi")])
def test_a_long_record_is_indexed(tmp_path, length, index):
    write_last_site(IndexedBedWriter, tmp_path / "a.bed.gz", length)
    assert (tmp_path / f"a.bed.gz{index}").exists()
    found = tool("tabix", tmp_path / "a.bed.gz", f"long:{length}-{length}")
    assert as_bed(found) == [("long", length - 1, length, "4mC", 500, "-")]


@pytest.mark.parametrize("writer_class", [BigWigWriter, BigBedWriter])
def test_the_longest_record_of_a_big_file(tmp_path, writer_class):
    path = tmp_path / f"a{writer_class.kind.suffix}"
    write_last_site(writer_class, path, MAX_LENGTH)
    with pybigtools.open(str(path)) as file:
        assert [row[:2] for row in file.records("long")] == [(MAX_LENGTH - 1, MAX_LENGTH)]
    with pytest.raises(scan4mc.OutputError, match="4,250,000,000 bases in a record"):
        write_last_site(writer_class, path, MAX_LENGTH + 1)


def test_a_bigwig_has_zoom_levels(tmp_path):
    scan4mc.scan_to({"a": random_dna(50_000)}, tmp_path / "a.bw", "e_coli")
    with pyBigWig.open(str(tmp_path / "a.bw")) as file:
        assert file.header()["nLevels"] > 0


def test_a_bigbed_declares_six_columns(genome, tmp_path):
    scan4mc.scan_to(genome, tmp_path / "a.bb", "e_coli")
    assert np.frombuffer((tmp_path / "a.bb").read_bytes(), np.uint16, 2, offset=32).tolist() == [6, 6]


@pytest.mark.parametrize("suffix", [".bw", ".bb"])
def test_a_big_file_with_no_rows_lists_its_records(tmp_path, suffix):
    scan4mc.scan_to({"b": "AT" * 50, "ab": "ACGT"}, tmp_path / f"a{suffix}", "e_coli")
    with pybigtools.open(str(tmp_path / f"a{suffix}")) as file:
        assert list(file.chroms().items()) == [("ab", 4), ("b", 100)]
        assert list(file.records("b")) == []


def test_an_interruption_under_pybigtools_is_not_swallowed(genome, tmp_path, monkeypatch, capfd):
    def interrupt_the_second_record(writer, values, batches=iter([True, False])):  # noqa: B008
        if next(batches):
            return values.tolist()
        raise KeyboardInterrupt

    monkeypatch.setattr(BigWigWriter, "last_column", interrupt_the_second_record)
    with pytest.raises(KeyboardInterrupt):
        scan4mc.scan_to(genome, tmp_path / "a.bw", "e_coli")
    assert not list(tmp_path.iterdir())
    assert capfd.readouterr() == ("", "")


def test_a_row_that_pybigtools_rejects_is_noticed(genome, tmp_path, monkeypatch):
    monkeypatch.setattr(BigWigWriter, "last_column", lambda writer, values: ["no number"])
    with pytest.raises(scan4mc.OutputError, match="incomplete"):
        scan4mc.scan_to(genome, tmp_path / "a.bw", "e_coli")


def test_a_bigwig_of_a_circular_genome_reaches_both_ends(tmp_path):
    scan4mc.scan_to({"a": f"C{'A' * 98}G"}, tmp_path / "a.bw", "e_coli", circular=True)
    assert [row[:3] for row in read_bigwig(tmp_path / "a.bw")] == [("a", 0, 1), ("a", 99, 100)]


def test_gff3_has_escaped_names_and_each_window(genome, tmp_path):
    scan4mc.scan_to(genome, tmp_path / "a.gff3", "e_coli", all_sites=True)
    rows = text_rows(tmp_path / "a.gff3")[1:]
    assert {row[0] for row in rows} == {"chr2", "chr10", "a%3Bb%3Dc%2541%2C%22d%22%7E", "Z%C3%A9"}
    assert {(row[1], row[2], row[7]) for row in rows} == {("scan4mc", "m4C", ".")}
    contexts = [re.match("context=([ACGT]+);", row[8])[1] for row in rows]
    assert contexts == [site[3] for site in naive_sites(AWKWARD_RECORDS)]


def test_the_call_reader_takes_the_gff3(genome, calls, tmp_path):
    scan4mc.scan_to(genome, tmp_path / "a.gff3", "e_coli")
    read = read_calls(genome, tmp_path / "a.gff3", settings=CallSettings(min_qv=0))
    scores = scan4mc.load_model("e_coli").score(read.windows([State.CALLED], 10**6))
    assert scores.tolist() == [call[4] for call in calls]
