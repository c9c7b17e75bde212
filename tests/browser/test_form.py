"""What the form takes, and what it says about what it cannot take."""

import csv
import gzip
import io
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

import scan4mc
from tests.browser.actions import (
    assert_fits_every_screen,
    assert_prints_whole,
    attach,
    choose,
    column,
    download,
    press,
    scan_pasted,
    scan_uploaded,
)
from tests.pages.samples import BACTERIUM, genbank_text, gff_text, plant_enzymes
from tests.pages.servers import stored_scans
from tests.reference import fasta_text, naive_sites, random_dna

WINDOWS = [window for *_, window in naive_sites({"a": random_dna(6000)})]


def windows_scoring(model, low, high):
    return [
        window for window, score in zip(WINDOWS, model.score(WINDOWS), strict=True) if low <= score < high
    ]


def downloaded_rows(page, label):
    return list(csv.DictReader(download(page, label).path().read_text().splitlines(), delimiter="\t"))


def test_the_example_gives_plots_and_downloads(form, server, tmp_path):
    press(form, "Load a synthetic example")
    expect(form.get_by_role("status")).to_contain_text("the species is now Escherichia coli")
    press(form, "Scan")
    expect(form.locator("figure")).to_have_count(3)

    example = tmp_path / "example.fa"
    example.write_bytes(server.get("/example.fa").content)
    scan4mc.scan_to(example, [tmp_path / f"e.{suffix}" for suffix in ("bed", "tsv", "parquet")], "e_coli")
    for label, suffix in (("BED", "bed"), ("TSV", "tsv")):
        saved = download(form, label)
        assert saved.suggested_filename == f"synthetic_example.4mC.{suffix}"
        assert saved.path().read_bytes() == (tmp_path / f"e.{suffix}").read_bytes()
    assert pq.read_table(download(form, "Parquet").path()).equals(pq.read_table(tmp_path / "e.parquet"))


def test_the_first_choice_scans_a_genbank_file_by_its_genes(form, monkeypatch):
    plant_enzymes(monkeypatch)
    expect(form.locator("#species option:checked")).to_contain_text("bacterium or archaeon, by its own genes")
    assert_fits_every_screen(form)
    scan_uploaded(form, "isolate.gbk", genbank_text().encode())
    sites = 2 * sum(bases.count("CCGG") for bases in BACTERIUM.values())
    expect(form.locator("#motifs tbody tr")).to_have_count(1)
    for text in ("CCGG", "M.SynI", "93%", str(sites)):
        expect(form.locator("#motifs tbody")).to_contain_text(text)
    expect(form.locator("#shown")).to_have_text(f"1\N{EN DASH}15 of {sites}")
    expect(form.locator("#genes figure")).to_have_count(2)
    assert_fits_every_screen(form)
    assert_prints_whole(form)


def test_known_motifs_with_an_annotation_file(form):
    choose(form, "motifs")
    attach(form, "Annotation", "genes.gff", gff_text().encode())
    scan_pasted(form, fasta_text({"chromosome": BACTERIUM["chromosome"]}))
    expect(form.get_by_role("alert")).to_contain_text("Type a motif")
    form.get_by_label("Known motifs").fill("GGATCC:4")
    press(form, "Scan")
    expect(form.get_by_role("alert")).to_contain_text("base 4 of GGATCC")
    form.get_by_label("Known motifs").fill("GGATCC:5 gatc:2:6mA")
    attach(
        form,
        "motif table",
        "motifs.csv",
        b"motifString,centerPos,modificationType,fraction\nCTAG,1,m4C,0.9\n",
    )
    press(form, "Scan")
    expect(column(form, 1, "#motifs")).to_have_count(3)
    assert sorted(column(form, 1, "#motifs").all_inner_texts()) == ["CTAG", "GATC", "GGATCC"]
    form.get_by_label("Record, range or gene").fill("gene1")
    press(form, "Filter")
    expect(column(form, 6)).to_have_text(["gene1coding"] * 15)


def test_every_window_gets_a_row_in_the_order_pasted(form):
    model = scan4mc.load_model("e_coli")
    (called, *_), (first, *others) = (
        windows_scoring(model, model.call_score, 2),
        windows_scoring(model, 0, 0.5),
    )
    windows = {
        "site e": first,
        "site d": called,
        "=c": others[0][:5] + "N" + others[0][6:],
        "b": others[1][:20] + "A" + others[1][21:],
        "a": others[2][:40],
    }
    choose(form)
    scan_pasted(form, fasta_text(windows))
    expect(column(form, 1, "#windows")).to_have_text(list(windows))
    expect(form.locator("#windows tbody")).to_be_in_viewport(ratio=1)
    expect(column(form, 4, "#windows")).to_have_text(["no", "yes"])
    reasons = ["holds 'N'", "has A at its centre", "has 40 bases"]
    expect(form.locator("#windows [colspan]")).to_contain_text(reasons)

    rows = downloaded_rows(form, "TSV")
    assert [row["id"] for row in rows] == ["site e", "site d", "'=c", "b", "a"]
    assert [row["window"] for row in rows] == list(windows.values())
    assert [row["call"] for row in rows] == ["0", "1", "", "", ""]
    assert [row["problem"].partition(";")[0] for row in rows] == ["", "", *reasons]
    assert_fits_every_screen(form)
    assert_prints_whole(form)


def test_the_papers_verdict_stands_beside_ours_and_can_be_chosen(form):
    model = scan4mc.load_model("e_coli", "meta-4mcpred")
    choose(form, method="meta-4mcpred")
    scan_pasted(
        form, f"{windows_scoring(model, 0.5, model.call_score)[0]}\n{windows_scoring(model, 0, 0.5)[0]}"
    )
    expect(column(form, 4, "#windows")).to_have_text(["no", "no"])
    expect(column(form, 5, "#windows")).to_have_text(["yes", "no"])
    expect(form.locator("#windows")).to_contain_text("a high score can still be no call")
    form.get_by_label("Cut-off").select_option("papers")
    form.reload()
    expect(column(form, 4, "#windows")).to_have_text(["yes", "no"])
    expect(form.locator("#windows h2")).to_have_text("2 windows, 1 called")
    assert [row["call"] for row in downloaded_rows(form, "TSV")] == ["1", "0"]


@pytest.mark.parametrize(
    "lines",
    [
        [f"{n}. {window}" for n, window in enumerate(WINDOWS[:3], 1)],
        [WINDOWS[0], WINDOWS[1][:40], WINDOWS[2]],
    ],
    ids=["numbered", "one short"],
)
def test_windows_without_headers_are_not_joined(form, lines):
    scan_pasted(form, "\n".join(lines))
    expect(form.get_by_role("alert")).to_contain_text("too short to hold a gene")
    choose(form)
    press(form, "Scan")
    expect(column(form, 1, "#windows")).to_have_text(["1", "2", "3"])
    expect(form.locator("#windows .sequence")).to_have_text([line.split()[-1] for line in lines])


@pytest.mark.parametrize(
    ("give", "text"),
    [
        (scan_pasted, "ORIGIN\n        1 ttttggatcc ttttttttgg\n       21 atcctt\n//\n"),
        (scan_pasted, ">a\nTTTTGGATCC\xa0TTTTTTTTGG\N{ZERO WIDTH SPACE}ATCCTT\xa0\n"),
        (lambda page, text: scan_uploaded(page, "bare.txt", text.encode()), "TTTTGGATCCTTTTTTTTGGATCCTT\r\n"),
    ],
    ids=["GenBank block", "odd spaces", "bare upload"],
)
def test_a_sequence_as_people_copy_it_gives_a_result(form, give, text):
    choose(form, "motifs")
    form.get_by_label("Known motifs").fill("GGATCC:5")
    give(form, text)
    expect(column(form, 2)).to_have_text(["6", "9", "20", "23"])


def tar_of(text):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        member = tarfile.TarInfo("genome.fa")
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text))
    return stream.getvalue()


def test_bad_input_gets_its_cause_and_another_try(form, server_folder):
    alert, stored = form.get_by_role("alert"), stored_scans(server_folder)
    oversized, long_name = b">a\n" + b"A" * 2_000_000, f"strain_7_{'assembly_' * 12}.fq"
    choose(form)
    press(form, "Scan")
    expect(alert).to_contain_text("Paste a sequence")
    for text, cause in [
        ("MKRISTTITTTITITTGNGAGMRVLKFGGTSVANAERFLRV", "protein"),
        ("\n" + random_dna(100).replace("T", "U"), "line 2: holds U, so it is RNA"),
        (f"{random_dna(100)}\n{random_dna(73)}\n{random_dna(120)}", "one sequence or several"),
        ("><b>x</b>\nACGT\n><b>x</b>\nACGT\n", "duplicate name '<b>x</b>'"),
    ]:
        scan_pasted(form, text)
        expect(alert).to_contain_text(cause)
    for name, content, cause in [
        ("large.fa", oversized, "limit of 2 MB"),
        ("large.fa.gz", gzip.compress(oversized), "limit of 2 MB"),
        ("paper.pdf", b"%PDF-1.7\n%\xe2\xe3\n", "a PDF"),
        ("gel.png", b"\x89PNG\r\n\x1a\n\0\0", "an image"),
        ("genomes.tar.gz", tar_of(b">a\nACGT\n"), "archive"),
        (long_name, b"@read\nACGT\n+\nIIII\n", f"{long_name}, line 1: this is FASTQ"),
    ]:
        scan_uploaded(form, name, content)
        expect(alert).to_contain_text(cause)
    expect(alert.locator("code")).to_have_text("seqtk seq -a")
    expect(alert).not_to_contain_text("`")
    expect(form.get_by_role("button", name="Scan")).to_be_focused()
    assert stored_scans(server_folder) == stored

    attach(form, "upload", "short.fa", b">short\nACGT\n")
    expect(alert).to_be_hidden()
    press(form, "Scan")
    expect(form.locator(".warning")).to_contain_text("No cytosine could be scored")


def test_choosing_a_species_never_changes_the_method(form):
    choose(form, method="meta-4mcpred")
    choose(form, "pooled")
    expect(form.get_by_label("Method")).to_have_value("meta-4mcpred")
    expect(form.locator("#method-problem")).to_contain_text("no meta-4mcpred model for Any other")
    scan_pasted(form, WINDOWS[0])
    expect(form.get_by_role("alert")).to_contain_text("Choose fast")
    choose(form)
    expect(form.locator("#method-problem")).to_be_hidden()


def test_a_page_of_another_site_cannot_start_a_scan(context, server, server_folder, tmp_path):
    # Firefox counts the refusal as an error of the page, which the `page` fixture would not allow.
    page = context.new_page()
    send = "url => fetch(url, {method: 'POST', mode: 'no-cors', body: '>a\\nACGT'}).then(() => {}, () => {})"
    url, stored = f"{server.base_url}/api/scans?species=e_coli&wait=true", stored_scans(server_folder)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, args=(0.05,), daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        page.evaluate(send, url)
        page.goto(str(server.base_url))
        other.shutdown()
    assert stored_scans(server_folder) == stored
    page.evaluate(send, url)
    assert len(stored_scans(server_folder)) == len(stored) + 1
    page.close()
