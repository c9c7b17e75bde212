"""What every format in the table must do."""

import pickle
import resource
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scan4mc
from scan4mc.outputs import FORMATS, SUFFIXES, resolve_outputs
from scan4mc.scanning.sinks import Sink
from tests.outputs.readers import assert_holds
from tests.outputs.synthetic import header_of, random_sites, rows_of, write
from tests.reference import random_dna

every_format = pytest.mark.parametrize("name", FORMATS)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".BED.GZ", ".TSV.GZ", ".bigWig"])
def test_default_rows_equal_the_parquet_rows(genome, sites, calls, tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    scan4mc.scan_to(genome, path, "e_coli")
    everything = suffix.lower() in (".parquet", ".bw", ".bigwig", ".bedgraph")
    assert_holds(path, sites if everything else calls)
    indexes = {f"{path.name}.tbi"} if suffix.lower() == ".bed.gz" else set()
    assert set(contents(tmp_path)) == {path.name} | indexes


def test_a_selection_in_tiny_chunks(genome, sites, tmp_path):
    paths = [tmp_path / f"out.{name}" for name in FORMATS]
    scan4mc.scan_to(genome, paths, "e_coli", max_pvalue=0.25, chunk_size=100, threads=2)
    for path in paths:
        assert_holds(path, [site for site in sites if site[5] <= 0.25])


@pytest.mark.kernels
@every_format
@settings(max_examples=5)
@given(seed=st.integers(0, 1000), cuts=st.lists(st.integers(0, 5000), max_size=6))
def test_rows_are_the_same_however_they_are_cut(tmp_path_factory, name, seed, cuts):
    header = header_of({"b": 900_000, "tiny": 40, "empty": 0, "aé": 1_200_000, "c": 900})
    sites = random_sites(header, 0.0026, seed)
    path = write(tmp_path_factory.getbasetemp() / f"cut.{name}", header, sites, cuts)
    assert_holds(path, rows_of(header, sites))


def test_bytes_are_the_same_for_any_number_of_threads(tmp_path, monkeypatch):
    monkeypatch.setattr("scan4mc.outputs.parquet.pages.SMALL_SCAN_BASES", 0)
    records, found = {"b": random_dna(50_000), "a": random_dna(9000, 1), "c": random_dna(300, 2)}, []
    for threads in (1, 2, 5):
        paths = [tmp_path / f"out.{name}" for name in FORMATS]
        scan4mc.scan_to(records, paths, "e_coli", all_sites=True, chunk_size=10_000, threads=threads)
        found.append(contents(tmp_path))
    assert found[0] == found[1] == found[2]


def test_a_block_is_compressed_alike_on_every_thread(tmp_path):
    """Small blocks on many stacks are where a compressor that depends on addresses shows it."""
    header, threads = header_of({"a": 10**6}), 24
    sites, all_started = random_sites(header, 0.0002), threading.Barrier(threads)

    def encode_small_pieces(encoder):
        all_started.wait()
        return pickle.dumps([encoder.encode(sites[row : row + 8]) for row in range(0, 160, 8)])

    with Sink(*resolve_outputs([tmp_path / "a.bed.gz"])) as sink, ThreadPoolExecutor(threads) as pool:
        sink.start(header)
        assert len(set(pool.map(encode_small_pieces, [sink.encoder.format_encoder] * threads))) == 1


@every_format
def test_a_copy_of_the_encoder_on_another_machine_gives_the_same_bytes(tmp_path, name):
    header = header_of({"a": 2_000_000})
    sites = random_sites(header, 0.005)
    with Sink(*resolve_outputs([tmp_path / f"remote.{name}"])) as sink:
        sink.start(header)
        encoder = pickle.loads(pickle.dumps(sink.encoder))
        for part in (sites[:5000], sites[5000:]):
            sink.append(pickle.loads(pickle.dumps(encoder.encode(part))))
        sink.finish({})
    local = write(tmp_path / f"local.{name}", header, sites, [5000])
    assert (tmp_path / f"remote.{name}").read_bytes() == local.read_bytes()


@every_format
def test_tiny_chunks_give_a_compact_file(tmp_path, name):
    header = header_of({"a": 2_000_000})
    sites = random_sites(header, 0.005)
    whole, cut = write(tmp_path / f"whole.{name}", header, sites), tmp_path / f"cut.{name}"
    assert write(cut, header, sites, 25).stat().st_size < 1.15 * whole.stat().st_size


@every_format
@pytest.mark.parametrize("records", [{"b": "AT" * 50, "aé": "ACGT"}, {"a": "N" * 100}])
def test_no_rows_give_a_valid_file(tmp_path, name, records):
    scan4mc.scan_to(records, tmp_path / f"out.{name}", "e_coli")
    assert_holds(tmp_path / f"out.{name}", [])


def test_no_writer_loads_a_slow_library(genome, tmp_path):
    outputs = [f"{tmp_path}/out.{name}" for name in FORMATS]
    program = (
        f"import sys, scan4mc; scan4mc.scan_to({str(genome)!r}, {outputs}, 'e_coli'); "
        "print({'pyarrow', 'pysam', 'pybigtools', 'Bio'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@every_format
def test_an_interrupted_scan_changes_nothing(genome, tmp_path, name):
    def interrupt(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    path = tmp_path / f"out.{name}"
    scan4mc.scan_to(genome, path, "e_coli")
    before, threads = contents(tmp_path), set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        scan4mc.scan_to(genome, path, "e_coli", all_sites=True, chunk_size=500, progress=interrupt)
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
@pytest.mark.parametrize("share", [0.01, 0.5, 0.99, 1])
def test_a_full_disk_changes_nothing(genome, tmp_path, name, share):
    path = tmp_path / f"out.{name}"
    scan4mc.scan_to(genome, path, "e_coli", all_sites=True)
    before = contents(tmp_path)
    with (
        pytest.raises(scan4mc.OutputError, match=f"cannot write {path}"),
        room_for(int(len(before[path.name]) * share) - 1),
    ):
        scan4mc.scan_to(genome, path, "e_coli", all_sites=True)
    assert contents(tmp_path) == before


def test_no_output_gets_its_name_if_the_last_byte_of_another_fails(genome, tmp_path):
    scan4mc.scan_to(genome, tmp_path / "a.tsv", "e_coli")
    before = contents(tmp_path)
    with pytest.raises(scan4mc.OutputError, match=r"a\.tsv"), room_for(len(before["a.tsv"]) - 1):
        scan4mc.scan_to(genome, [tmp_path / name for name in ("a.bed", "a.tsv", "a.bed.gz")], "e_coli")
    assert contents(tmp_path) == before
