"""What every format in the table must do."""

import resource
import threading
from contextlib import contextmanager

import pytest

import scan4mc
from scan4mc.outputs import FORMATS, SUFFIXES, format_of
from scan4mc.outputs.base import Writer
from scan4mc.outputs.big_file import BigFileWriter
from tests.outputs.readers import READERS, read_parquet
from tests.reference import random_dna

every_format = pytest.mark.parametrize("name", FORMATS)


def output(folder, name):
    return folder / f"out{FORMATS[name].suffixes[0]}"


def assert_holds(path, sites):
    name = next(name for name, known in FORMATS.items() if known == format_of(path))
    read, expected = READERS[name]
    assert read(path) == expected(sites)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("suffix", [*SUFFIXES, *map(str.upper, SUFFIXES)])
def test_default_rows_equal_the_parquet_rows(genome, sites, calls, tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    scan4mc.scan_to(genome, path, "e_coli")
    everything = suffix.lower() in (".parquet", ".bw", ".bigwig", ".bedgraph")
    assert_holds(path, sites if everything else calls)
    assert set(contents(tmp_path)) == {path.name} | (
        {f"{path.name}.tbi"} if suffix.lower() == ".bed.gz" else set()
    )


@every_format
def test_a_selection_in_tiny_batches(genome, sites, tmp_path, monkeypatch, name):
    monkeypatch.setattr(Writer, "batch_rows", 7)
    monkeypatch.setattr("scan4mc.outputs.big_file._ROWS_PER_READ", 11)
    scan4mc.scan_to(genome, output(tmp_path, name), "e_coli", max_pvalue=0.25, chunk_size=100, threads=2)
    assert_holds(output(tmp_path, name), [site for site in sites if site[5] <= 0.25])


@every_format
def test_no_rows_give_a_valid_file(tmp_path, name):
    scan4mc.scan_to({"b": "AT" * 50, "aé": "ACGT"}, output(tmp_path, name), "e_coli")
    assert_holds(output(tmp_path, name), [])


@pytest.fixture(scope="module")
def contigs():
    sequence = random_dna(70_100)
    return {f"c{number}": f"{sequence[number : number + 20]}C{'A' * 20}" for number in range(70_000)}


def test_70_000_contigs_are_written(contigs, tmp_path):
    paths = [output(tmp_path, name) for name in FORMATS if name not in ("bw", "bb")]
    scan4mc.scan_to(contigs, paths, "e_coli", all_sites=True)
    sites = read_parquet(output(tmp_path, "parquet"))
    assert [site[0] for site in sites] == list(contigs)
    for path in paths[1:]:
        assert_holds(path, sites)


@pytest.mark.parametrize("name", ["bw", "bb"])
def test_70_000_contigs_are_refused_before_scanning(contigs, tmp_path, name):
    with pytest.raises(scan4mc.OutputError, match=r"65,535 records, and this scan has 70,000.*\.bed\.gz"):
        scan4mc.scan_to(contigs, output(tmp_path, name), "e_coli", progress=lambda *_: pytest.fail("scanned"))
    assert not contents(tmp_path)
    paths = [output(tmp_path, name), output(tmp_path, "parquet")]
    scan4mc.scan_to(contigs, paths, "e_coli", region=["c9", "c69999"], all_sites=True)
    assert_holds(paths[0], read_parquet(paths[1]))


@every_format
def test_an_interrupted_scan_changes_nothing(genome, tmp_path, monkeypatch, name):
    def interrupt(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Writer, "batch_rows", 7)
    scan4mc.scan_to(genome, output(tmp_path, name), "e_coli")
    before, threads = contents(tmp_path), set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        scan4mc.scan_to(
            genome, output(tmp_path, name), "e_coli", all_sites=True, chunk_size=500, progress=interrupt
        )
    assert contents(tmp_path) == before
    assert set(threading.enumerate()) <= threads


@contextmanager
def room_for(size):
    """As a full disk, but for each file by itself."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@every_format
@pytest.mark.parametrize("share", [0.01, 0.5, 1])
def test_a_full_disk_changes_nothing(genome, tmp_path, name, share):
    path = output(tmp_path, name)
    scan4mc.scan_to(genome, path, "e_coli", all_sites=True)
    before = contents(tmp_path)
    with (
        pytest.raises(scan4mc.OutputError, match=f"cannot write {path}"),
        room_for(int(len(before[path.name]) * share) - 1),
    ):
        scan4mc.scan_to(genome, path, "e_coli", all_sites=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["bw", "bb"])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.99, 1])
def test_a_disk_that_fills_under_pybigtools(tmp_path, monkeypatch, name, share):
    records, path, convert = {"a": random_dna(60_000)}, output(tmp_path, name), BigFileWriter._convert
    scan4mc.scan_to(records, path, "e_coli", all_sites=True)
    before = contents(tmp_path)

    def convert_without_room(writer, draft):
        with room_for(int(len(before[path.name]) * share) - 1):
            convert(writer, draft)

    monkeypatch.setattr(BigFileWriter, "_convert", convert_without_room)
    with pytest.raises(scan4mc.OutputError, match="Is its disk full"):
        scan4mc.scan_to(records, path, "e_coli", all_sites=True)
    assert contents(tmp_path) == before
