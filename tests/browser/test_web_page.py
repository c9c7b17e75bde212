import gzip
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

import scan4mc
from tests.pages.servers import hold_scans, running_server, stored_scans, wait_until
from tests.reference import fasta_text, naive_sites, random_dna

expect.set_options(timeout=60_000)


@pytest.fixture
def server(page, tmp_path):
    """The form is open. A request to any other host, or a breach of the page's policy, fails the test."""
    requested, messages = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    with running_server(tmp_path, max_mb=5) as client:
        page.goto(str(client.base_url))
        page.get_by_label("Species").select_option(label="Escherichia coli")
        yield client
    assert all(url.startswith("http://127.0.0.1:") for url in requested)
    assert not [message for message in messages if "Content Security Policy" in message]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def scan_pasted(page, text):
    page.get_by_label("Paste FASTA").fill(text)
    press(page, "Scan")


def scan_uploaded(page, name, content):
    page.get_by_label("upload").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    press(page, "Scan")


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("link", name=label).click()
    return started.value


def column(page, number):
    return page.locator(f"#sites td:nth-child({number})")


def test_a_pasted_sequence_gives_a_table_to_sort_and_page(page, server):
    sequence = random_dna(300)
    sites = naive_sites({"pasted": sequence})
    positions = [str(start + 1) for _, start, *_ in sites]
    scan_pasted(page, sequence)
    page.get_by_label("Calls only").uncheck()
    best = sorted(scan4mc.load_model("e_coli").score([window for *_, window in sites]), reverse=True)
    expect(column(page, 4)).to_have_text([f"{score:.4f}" for score in best[:15]])

    press(page, "Position")
    expect(column(page, 2)).to_have_text(positions[:15])
    expect(column(page, 7)).to_have_text([window for *_, window in sites[:15]])
    press(page, "Next")
    expect(column(page, 2)).to_have_text(positions[15:30])
    press(page, "Last")
    expect(column(page, 2).last).to_have_text(positions[-1])
    press(page, "Position")
    expect(column(page, 2)).to_have_text(positions[::-1][:15])


def test_the_example_gives_plots_and_downloads(page, server, tmp_path):
    press(page, "Load a synthetic example")
    expect(page.get_by_label("Paste FASTA")).not_to_be_empty()
    press(page, "Scan")
    expect(page.locator("figure svg")).to_have_count(3)

    (tmp_path / "example.fa").write_bytes(server.get("/example.fa").content)
    for label, suffix in (("BED", "bed"), ("TSV", "tsv")):
        scan4mc.scan_to(tmp_path / "example.fa", tmp_path / f"expected.{suffix}", "e_coli", threads=1)
        saved = download(page, label)
        assert saved.suggested_filename == f"synthetic_example.4mC.{suffix}"
        assert saved.path().read_bytes() == (tmp_path / f"expected.{suffix}").read_bytes()
    expected = scan4mc.scan(tmp_path / "example.fa", "e_coli", threads=1).read_all()
    assert pq.read_table(download(page, "Parquet").path()).equals(expected)


def test_uploading_e_coli(page, server, data_folder, tmp_path):
    genome = data_folder / "genomes" / "e_coli.fa.gz"
    summary = scan4mc.scan_to(genome, tmp_path / "expected.bed", "e_coli", threads=1)
    scan_uploaded(page, genome.name, genome.read_bytes())
    expect(page.locator("#shown")).to_contain_text(f"of {summary.called:,}")
    expect(page.locator(".tiles")).to_contain_text(f"{summary.scored:,} cytosines scored")
    assert download(page, "BED").path().read_bytes() == (tmp_path / "expected.bed").read_bytes()


def test_bad_input_gets_a_message_and_another_try(page, server, tmp_path):
    alert, oversized = page.get_by_role("alert"), b">a\n" + b"A" * 5_000_000
    press(page, "Scan")
    expect(alert).to_contain_text("Paste a sequence")
    scan_uploaded(page, "large.fa", oversized)
    expect(alert).to_contain_text("limit of 5 MB")
    scan_uploaded(page, "reads.fq", b"@read\nACGT\n+\nIIII\n")
    expect(alert).to_contain_text("reads.fq, line 1: this is FASTQ")
    scan_uploaded(page, "large.fa.gz", gzip.compress(oversized))
    expect(alert).to_contain_text("limit of 5 MB")
    scan_pasted(page, f"{random_dna(41, 1)}\n{random_dna(41, 2)}\n")
    expect(alert).to_contain_text("separate 41-base windows")
    scan_pasted(page, "><b>x</b>\nACGT\n><b>x</b>\nACGT\n")
    expect(alert).to_contain_text("duplicate name '<b>x</b>'")
    assert stored_scans(tmp_path) == []
    scan_pasted(page, ">short\nACGT\n")
    expect(page.locator(".warning")).to_contain_text("No cytosine could be scored")


def test_a_script_in_a_header_stays_text(page, server, tmp_path):
    names = ["<script>f()</script>", '="><img/src/onerror=f()>']
    records = {name: random_dna(20_000, seed) for seed, name in enumerate(names)}
    scan_uploaded(page, "<script>.fa", fasta_text(records).encode())
    press(page, "Position")
    expect(column(page, 1).first).to_have_text(names[0])
    press(page, "Position")
    expect(column(page, 1).first).to_have_text(names[1])

    def assert_names_are_text():
        expect(page.locator("#records tbody td:first-child")).to_have_text(names)
        assert set(names) <= set(page.locator("svg text").all_text_contents())
        expect(page.locator("main script, main img")).to_have_count(0)

    assert_names_are_text()
    download(page, "Report").save_as(tmp_path / "report.html")
    page.set_content((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert_names_are_text()


def test_progress_survives_a_reload_and_can_be_cancelled(page, server, tmp_path, monkeypatch):
    hold_scans(monkeypatch)
    scan_pasted(page, random_dna(100))
    expect(page.get_by_role("status")).to_have_text("Scanning: 50%")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Scanning: 50%")
    (scan,) = stored_scans(tmp_path)
    press(page, "Cancel")
    expect(page.get_by_role("status")).to_have_text("Cancelled.")
    wait_until(lambda: not stored_scans(tmp_path))
    page.goto(f"{server.base_url}/scans/{scan}")
    expect(page.get_by_role("alert")).to_contain_text("no such scan")


def test_a_page_of_another_site_cannot_start_a_scan(page, server, tmp_path):
    send = "url => fetch(url, {method: 'POST', mode: 'no-cors', body: '>a\\nACGT'}).then(() => {}, () => {})"
    url = f"{server.base_url}/api/scans?species=e_coli"
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as other:
        threading.Thread(target=other.serve_forever, args=(0.05,), daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        page.evaluate(send, url)
        page.goto(str(server.base_url))
        other.shutdown()
    assert stored_scans(tmp_path) == []
    page.evaluate(send, url)
    assert len(stored_scans(tmp_path)) == 1
