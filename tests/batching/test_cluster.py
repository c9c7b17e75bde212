"""A real Dask cluster on loopback, with workers in processes of their own."""

import itertools
import os
import signal
import socket
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from scan4mc.batching.batch import scan_batch
from scan4mc.scanning.sinks import Sink
from tests.batching.conftest import leftovers, read_summary, write_genome

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


def die_while_writing(genome_number, folder, evidence):
    """Run on a worker: SIGKILL strikes once that genome's draft is on disk."""
    finish, count = Sink.finish, itertools.count(1)

    def finish_and_die(sink, summary):
        finish(sink, summary)
        if next(count) == genome_number:
            evidence.write_text("\n".join(map(str, folder.glob(f".scan4mc/*/*/*/{Path(sink.name).name}"))))
            os.kill(os.getpid(), signal.SIGKILL)

    Sink.finish = finish_and_die


def test_200_genomes_give_the_same_rows_when_a_worker_is_killed(client, tmp_path, out):
    for seed in range(200):
        write_genome(tmp_path / "genomes" / f"g{seed}.fa", seed)
    local = scan_batch(tmp_path / "genomes", tmp_path / "local", "e_coli")

    victim = next(iter(client.nthreads()))
    client.run(die_while_writing, 10, out, tmp_path / "evidence", workers=[victim])
    remote = scan_batch(tmp_path / "genomes", out, "e_coli", scheduler=client)

    assert (tmp_path / "evidence").read_text().endswith(".parquet")
    assert victim not in client.nthreads()
    assert remote.samples == local.samples
    assert [sample.status for sample in remote.samples] == ["scanned"] * 200
    for sample in remote.samples:
        (name,) = sample.outputs
        assert pq.read_table(out / name).equals(pq.read_table(tmp_path / "local" / name))
    assert not leftovers(out)


def test_the_command_with_relative_paths_and_a_bad_genome(cli, client, genomes, out, monkeypatch):
    monkeypatch.chdir(out.parent)
    (genomes / "b.fasta").write_text("")
    Path("some.bed").write_text("chr\t0\t300\n")
    words = ["batch", "genomes", "--species=e_coli", "--regions=some.bed", "-o", "out"]
    for status in ("scanned", "skipped"):
        assert cli(*words, "--scheduler", client.scheduler.address).status == 1
        assert [row["status"] for row in read_summary(out)] == [status, "failed", status]


def test_workers_find_a_table_of_motifs_by_its_relative_path(client, genomes, out, monkeypatch):
    monkeypatch.chdir(out.parent)
    Path("known.tsv").write_text("motif\tposition\tmodification\nCC\t1\t4mC\n")
    remote = scan_batch("genomes", "out", motifs="known.tsv", scheduler=client)
    assert len(remote.survey) == 3
    assert remote.survey == scan_batch("genomes", "local", motifs="known.tsv").survey


def test_with_no_workers_it_says_so_and_touches_nothing(cli, genomes, out, monkeypatch):
    def interrupt(*_, **__):
        seen.append(sorted(out.rglob("*")))
        raise KeyboardInterrupt

    scan_batch(genomes, out, "e_coli")
    seen = [sorted(out.rglob("*"))]
    # These are the two places where a batch can wait.
    monkeypatch.setattr(distributed.Client, "wait_for_workers", interrupt)
    monkeypatch.setattr(distributed, "as_completed", interrupt)
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty:
        outcome = cli(
            "batch", genomes, "--species=mouse", "-o", out, "-q", "--scheduler", empty.scheduler_address
        )
    assert "waiting" in outcome.stderr
    assert seen[0] == seen[1]


def test_an_address_with_no_scheduler(cli, genomes, out):
    with socket.socket() as unanswered, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        outcome = cli("batch", genomes, "--species=e_coli", "-o", out, "--scheduler", address)
    assert outcome.status == 1
    assert f"cannot reach a Dask scheduler at {address}" in outcome.stderr
    assert not out.exists()
