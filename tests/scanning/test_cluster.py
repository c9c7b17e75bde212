"""One genome on a Dask cluster."""

import pytest

import scan4mc
from tests.reference import RECORDS, random_dna

distributed = pytest.importorskip("distributed")

NAMES = ["sites.parquet", "calls.bed.gz", "calls.bed.gz.tbi", "scores.bw", "calls.tsv"]
GENOME = {**RECORDS, "long": random_dna(30_000, 8)}


@pytest.fixture(scope="module")
def client():
    options = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        cluster.get_client() as client,
    ):
        yield client


def written(folder, **options):
    folder.mkdir()
    outputs = [folder / name for name in NAMES if not name.endswith(".tbi")]
    scan4mc.scan_to(GENOME, outputs, chunk_size=200, **options)
    return [(folder / name).read_bytes() for name in NAMES]


@pytest.mark.parametrize("choice", [{"species": "e_coli"}, {"motif": ["CCGG:1", "GATC:2:6mA"]}])
def test_a_cluster_writes_the_same_bytes(client, tmp_path, choice):
    address = client.scheduler.address
    assert written(tmp_path / "there", scheduler=address, **choice) == written(tmp_path / "here", **choice)


def test_a_slow_method_streams_the_same_rows(client):
    options = {"method": "meta-4mcpred", "region": "chr1:1-600"}
    there = scan4mc.scan(GENOME, "e_coli", scheduler=client, **options).read_all()
    assert there.equals(scan4mc.scan(GENOME, "e_coli", **options).read_all())


def test_the_chunks_of_lost_workers_are_redone(client, tmp_path):
    cluster, doomed = client.cluster, list(client.nthreads())

    def lose_every_worker(done, total):
        if doomed and done > 5000:
            # Removal, unlike retirement, gives a worker no time to hand on what it holds.
            while doomed:
                client.sync(cluster.scheduler.remove_worker, doomed.pop(), stimulus_id="lost")
            cluster.scale(len(cluster.worker_spec) + 1)

    there = written(tmp_path / "there", species="e_coli", scheduler=client, progress=lose_every_worker)
    assert not doomed
    assert there == written(tmp_path / "here", species="e_coli")
