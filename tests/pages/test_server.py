import csv
import gzip
import io
import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pyarrow.parquet as pq
import pytest

import scan4mc
from scan4mc.methods import METHODS
from scan4mc.training.first_use import cache_path
from scan4mc.web import table, upload, work
from scan4mc.web.example import example_fasta
from tests.pages.servers import hold_scans, running_server, stored_scans, wait_until
from tests.reference import RECORDS, fasta_text, naive_sites

# It has no site, so it costs no plots.
TINY = b">a\nACGT\n"


@pytest.fixture
def client(tmp_path):
    with running_server(tmp_path, max_mb=0.2, max_queue=2, keep_scans=2, allow_host=["Lab.test"]) as client:
        yield client


def post(client, body, headers=None, **query):
    params = {name: value for name, value in {"species": "E. coli", **query}.items() if value is not None}
    return client.post("/api/scans", params=params, content=body, headers=headers)


def status(client, scan):
    return client.get(f"/api/scans/{scan['id']}").json()


def sites(client, scan, **query):
    return client.get(f"/api/scans/{scan['id']}/sites", params={"limit": 10_000, **query}).json()


def test_downloads_and_table_equal_the_librarys_scan(client, tmp_path):
    genome = tmp_path / "example.fa.gz"
    genome.write_bytes(gzip.compress(client.get("/example.fa").content))
    outputs = [tmp_path / f"expected.{suffix}" for suffix in ("bed", "tsv", "parquet")]
    summary = scan4mc.scan_to(genome, outputs, "e_coli", circular=True, threads=1)

    response = post(client, genome.read_bytes(), name="../../example.fa.gz", circular=True, wait=True)
    scan = response.json()
    assert (response.status_code, scan["summary"]["called"]) == (200, summary.called)
    assert str(tmp_path) not in response.text
    files = {suffix: client.get(url) for suffix, url in scan["files"].items()}
    assert files["bed"].headers["content-disposition"] == 'attachment; filename="example.4mC.bed"'
    assert [files["bed"].content, files["tsv"].content] == [path.read_bytes() for path in outputs[:2]]
    assert pq.ParquetFile(io.BytesIO(files["parquet"].content)).read().equals(pq.read_table(outputs[2]))
    assert "Predicted 4mC in example.fa.gz" in files["html"].text
    assert not list(tmp_path.glob("scan4mc-serve-*/*/example.fa.gz"))

    numbers = {"start": int, "end": int, "score": float, "pvalue": float}
    calls = [
        {name: numbers.get(name, str)(cell) for name, cell in row.items()} | {"call": True}
        for row in csv.DictReader(io.StringIO(files["tsv"].text), delimiter="\t")
    ]
    assert len(calls) > 10
    assert sites(client, scan)["sites"] == calls
    assert sites(client, scan, descending=True)["sites"] == calls[::-1]
    for key in ("strand", "score", "pvalue", "context"):
        expected = sorted(calls, key=lambda call: call[key], reverse=True)[3:8]
        page = sites(client, scan, sort=key, descending=True, offset=3, limit=5)
        assert page == {"total": len(calls), "sites": expected}
    assert sites(client, scan, offset=10**6)["sites"] == []


def test_a_short_sequence_lists_every_site_and_can_be_filtered(client):
    scan = post(client, fasta_text(RECORDS), wait=True).json()
    listed = sites(client, scan, calls_only=False)["sites"]
    assert [(s["chrom"], s["start"], s["strand"], s["context"]) for s in listed] == naive_sites(RECORDS)

    def found(where):
        return [
            (site["chrom"], site["start"])
            for site in sites(client, scan, calls_only=False, where=where)["sites"]
        ]

    assert found("exactly41") == found("exactly41:21") == found("exactly41 21..21") == [("exactly41", 20)]
    assert found("short") == found("exactly41:22-99") == found("9" * 21) == []
    assert found("1 - 30") == [(name, start) for name, start, *_ in naive_sites(RECORDS) if start < 30]
    for where, message in [
        ("chr2:1-5", "Did you mean chr1"),
        ("chr1:9-5", "first position"),
        ("lacZ", "GenBank"),
    ]:
        assert message in sites(client, scan, where=where)["detail"]


def test_a_long_table_keeps_the_best_calls_and_says_so(client, monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 5)
    monkeypatch.setattr(table, "MAX_SITES_LISTED_WHOLE", 5)
    scan = post(client, example_fasta(), wait=True).json()
    rows = csv.DictReader(io.StringIO(client.get(scan["files"]["tsv"]).text), delimiter="\t")
    best = sorted(float(row["score"]) for row in rows)[-5:]
    assert [site["score"] for site in sites(client, scan, sort="score", calls_only=False)["sites"]] == best
    assert "the 5 highest-scoring calls" in client.get(f"/scans/{scan['id']}").text


@pytest.mark.parametrize(
    ("body", "query", "code", "message"),
    [
        (
            b">a\nACGT\nMKLE\n",
            {"name": "my protein.fa"},
            422,
            "my_protein.fa, line 3: 'L' is not a nucleotide",
        ),
        (b"", {"name": ".."}, 422, "sequence.fa: is empty"),
        (gzip.compress(TINY)[:-9], {}, 422, "sequence.fa: the compressed file is truncated"),
        (TINY, {"species": "e_col"}, 400, "unknown species 'e_col'"),
        (TINY, {"method": "idna4mc"}, 400, "this server has no idna4mc model"),
        (TINY, {"motif": "GATC:2"}, 400, "base 2 of GATC"),
        (TINY, {"species": None, "method": "fast"}, 400, "a method is for a species' model"),
        (TINY, {"species": None, "motif": " "}, 400, "write the motif"),
        (TINY, {"headers": {"content-type": "multipart/form-data"}}, 415, "Send the FASTA itself"),
        (b">a\n" + b"A" * 200_000, {}, 413, "The FASTA is larger than this server's limit of 0.2 MB"),
        ([b">a\n", b"A" * 200_000], {}, 413, "The FASTA is larger"),
        (gzip.compress(b">a\n" + b"A" * 200_000), {}, 422, "The FASTA is larger"),
    ],
    ids=[
        "protein",
        "empty",
        "cut",
        "species",
        "method",
        "motif",
        "no-species",
        "blank-motif",
        "form",
        "large",
        "large-chunked",
        "large-unpacked",
    ],
)
def test_a_refusal_names_the_cause_and_leaves_nothing(client, tmp_path, body, query, code, message):
    response = post(client, body, wait=True, **query)
    assert response.status_code == code
    assert response.json()["detail"].startswith(message)
    assert stored_scans(tmp_path) == []


def test_outputs_cannot_fill_the_disk(client, tmp_path, monkeypatch):
    monkeypatch.setattr(work, "_DISK_PER_INPUT_LIMIT", 0.1)
    assert "more calls than the server can store" in post(client, example_fasta(), wait=True).text
    assert stored_scans(tmp_path) == []


def test_a_fault_of_the_server_is_logged_and_not_shown(client, tmp_path, monkeypatch, caplog):
    def fail(*_, **__):
        raise scan4mc.OutputError(f"cannot write {tmp_path}")

    with monkeypatch.context() as patch:
        patch.setattr(work, "scan_to", fail)
        assert post(client, TINY, wait=True).json() == {
            "detail": "The scan failed on the server, whose log has the cause."
        }
    assert f"cannot write {tmp_path}" in caplog.text
    assert post(client, TINY, wait=True).json()["state"] == "done"


def test_a_model_trained_on_the_command_line_is_offered(client):
    def methods():
        return {entry["species"]: entry["methods"] for entry in client.get("/api/models").json()}["e_coli"]

    assert methods()[0] == "fast"
    assert "idna4mc" not in methods()
    path = cache_path(METHODS["idna4mc"], "e_coli")
    path.parent.mkdir()
    scan4mc.load_model("pooled").save(path)
    assert "idna4mc" in methods()
    assert post(client, TINY, method="idna4mc", wait=True).json()["summary"]["model"]["species"] == "pooled"


def test_the_queue_is_bounded_and_scans_can_be_cancelled(client, tmp_path, monkeypatch):
    release = hold_scans(monkeypatch)
    first, second = post(client, TINY).json(), post(client, TINY).json()
    wait_until(lambda: status(client, first)["progress"] == 0.5)
    assert (status(client, second)["state"], status(client, second)["ahead"]) == ("queued", 1)
    assert post(client, TINY).status_code == 503
    assert client.get(f"/api/scans/{first['id']}/files/bed").status_code == 409

    for cancelled in (second, first):
        assert client.delete(f"/api/scans/{cancelled['id']}").status_code == 204
    wait_until(lambda: not stored_scans(tmp_path))
    release.set()
    assert post(client, TINY, wait=True).json()["state"] == "done"


def test_a_request_that_is_sent_twice_starts_one_scan(client, tmp_path):
    first, again, other = (
        post(client, TINY, {"Idempotency-Key": key * 16}, wait=True).json() for key in "aab"
    )
    assert first == again
    assert stored_scans(tmp_path) == sorted([first["id"], other["id"]])


@pytest.mark.parametrize(
    ("files", "code", "message"),
    [
        ({"genome": TINY}, 415, "Send the FASTA itself"),
        ([("sequence", TINY), ("sequence", TINY)], 415, "Send the FASTA itself"),
        ({"sequence": TINY, "annotation": ("genes.gff", TINY)}, 422, "genes.gff: is not GFF3"),
        ({"sequence": TINY, "motifs": TINY}, 400, "give motifs, or a species"),
    ],
)
def test_a_bad_form_names_the_cause_and_leaves_nothing(client, tmp_path, files, code, message):
    response = client.post("/api/scans?species=e_coli&wait=true", files=files)
    assert (response.status_code, response.json()["detail"][: len(message)]) == (code, message)
    assert stored_scans(tmp_path) == []


def test_a_name_too_long_for_a_file_keeps_both_of_its_ends(client):
    name = post(client, TINY, name=f"start{'é' * 300}end.fa", wait=True).json()["summary"]["genome"]
    assert re.fullmatch("starté+___é+end.fa", name)


def test_an_upload_that_stalls_or_breaks_gives_up_its_place(client, tmp_path, monkeypatch):
    start = b"POST /api/scans?species=e_coli HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n>a\n"
    address = client.base_url.host, client.base_url.port
    with socket.create_connection(address) as broken:
        broken.sendall(start)
        wait_until(lambda: stored_scans(tmp_path))
    wait_until(lambda: not stored_scans(tmp_path))
    monkeypatch.setattr(upload, "PACE_SECONDS", 0.05)
    with socket.create_connection(address) as stalled:
        stalled.sendall(start)
        assert stalled.recv(100).startswith(b"HTTP/1.1 408")
    assert stored_scans(tmp_path) == []


def test_only_the_newest_results_are_kept(client, tmp_path):
    names = [post(client, TINY, wait=True).json()["id"] for _ in range(3)]
    post(client, b"bad", wait=True)
    wait_until(lambda: stored_scans(tmp_path) == sorted(names[1:]))
    assert [client.get(f"/api/scans/{name}").status_code for name in names] == [404, 200, 200]
    assert "keeps only the 2 newest" in status(client, {"id": names[0]})["detail"]


def test_results_expire(tmp_path):
    with running_server(tmp_path, keep_minutes=0.002) as client:
        scan = post(client, TINY, wait=True).json()
        wait_until(lambda: not stored_scans(tmp_path))
        assert "expired" in status(client, scan)["detail"]


def test_shutdown_stops_the_scans_and_deletes_everything(tmp_path, monkeypatch):
    hold_scans(monkeypatch)
    with running_server(tmp_path) as client:
        running, _ = post(client, TINY).json(), post(client, TINY)
        wait_until(lambda: status(client, running)["progress"])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"host": "localhost:1234", "origin": "http://localhost:1234"}, 202),
        ({"host": "[::1]:1234"}, 202),
        ({"host": "lab.test", "origin": "https://lab.test", "sec-fetch-site": "same-origin"}, 202),
        ({"origin": "http://other.test"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "localhost:1234", "origin": "http://localhost:4321"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 403),
        ({"host": "rebound.test", "origin": "http://rebound.test", "sec-fetch-site": "same-origin"}, 403),
        ({"host": "localhost.other.test"}, 403),
        ({"host": "["}, 403),
    ],
)
def test_only_its_own_pages_may_use_it(client, tmp_path, headers, code):
    assert post(client, TINY, headers).status_code == code
    assert len(stored_scans(tmp_path)) == (code == 202)


def test_other_sites_may_link_to_it_but_not_load_it(client):
    def get(destination):
        return client.get("/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": destination})

    assert [get(kind).status_code for kind in ("document", "iframe", "script")] == [200, 403, 403]
    assert "default-src 'none'; script-src 'self';" in client.get("/").headers["content-security-policy"]
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404
    assert "/api/scans/{scan}/sites" in client.get("/openapi.json").json()["paths"]


def test_a_port_in_use_gets_a_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", "--port", taken.getsockname()[1])
    assert outcome.status == 1
    assert "Try another --port" in outcome.stderr


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_the_command_listens_on_loopback_and_cleans_up_when_stopped(tmp_path, stop):
    command = [sys.executable, "-m", "scan4mc", "serve", "--port", "0"]
    with subprocess.Popen(
        command,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                assert post(client, TINY, wait=True).status_code == 200
            assert stored_scans(tmp_path)
        finally:
            process.send_signal(stop)
        assert process.stderr.read() == ""
    assert list(tmp_path.iterdir()) == []
