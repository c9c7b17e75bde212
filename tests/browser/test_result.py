"""The page of one finished scan: its table, its address, and how it looks on a phone and on paper."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import scan4mc
from tests.browser.actions import (
    PHONE,
    assert_fits_every_screen,
    assert_prints_whole,
    column,
    download,
    go,
    press,
)
from tests.pages.samples import BACTERIUM, GENES, gff_text
from tests.reference import fasta_text, naive_sites, random_dna

SCRIPTS = ["<script>f()</script>", '="><img/src/onerror=f()>']
RECORDS = {**BACTERIUM, **{name: random_dna(3000, seed) for seed, name in enumerate(SCRIPTS)}}
SITES = naive_sites(RECORDS)


@pytest.fixture(scope="module")
def address(server):
    files = {"sequence": ("<script>.fa", fasta_text(RECORDS)), "annotation": ("genes.gff", gff_text())}
    scan = server.post("/api/scans?species=e_coli&wait=true", files=files).json()
    return f"{server.base_url}/scans/{scan['id']}"


@pytest.fixture(scope="module")
def scores():
    return scan4mc.load_model("e_coli").score([window for *_, window in SITES])


@pytest.fixture(scope="module")
def calls(scores):
    return [
        site
        for site, is_call in zip(SITES, scan4mc.load_model("e_coli").is_call(scores), strict=True)
        if is_call
    ]


@pytest.fixture
def result(page, address):
    page.goto(address)
    expect(column(page, 1)).to_have_count(15)
    return page


def positions(sites):
    return [f"{start + 1:,}" for _, start, *_ in sites]


def look_for(page, text):
    page.get_by_label("Record, range or gene").fill(text)
    press(page, "Filter")


def test_the_table_sorts_and_pages(result, scores):
    expect(column(result, 4)).to_have_text([f"{score:.4f}" for score in sorted(scores, reverse=True)[:15]])
    result.get_by_label("Calls only").uncheck()
    press(result, "Position")
    expect(column(result, 2)).to_have_text(positions(SITES[:15]))
    expect(column(result, 8)).to_have_text([window for *_, window in SITES[:15]])
    press(result, "Next")
    expect(column(result, 2)).to_have_text(positions(SITES[15:30]))
    press(result, "Last")
    expect(column(result, 2).last).to_have_text(positions(SITES)[-1])
    expect(result.get_by_role("button", name="Last")).to_be_focused()
    press(result, "Position")
    expect(column(result, 2)).to_have_text(positions(SITES[::-1][:15]))


def test_a_filter_by_gene_range_or_record_is_kept_in_the_address(result, calls):
    def calls_in(record, start=0, end=10**9):
        return positions([site for site in calls if site[0] == record and start <= site[1] < end][:15])

    press(result, "Position")
    look_for(result, "GENE3")
    expect(column(result, 2)).to_have_text(calls_in("chromosome", *GENES["gene3"][:2]))
    look_for(result, "chromosome:30,001-32,000")
    expect(column(result, 2)).to_have_text(calls_in("chromosome", 30_000, 32_000))
    look_for(result, "plasmid")
    result.reload()
    expect(column(result, 2)).to_have_text(calls_in("plasmid"))
    go(result, -2)
    expect(column(result, 2)).to_have_text(calls_in("chromosome", *GENES["gene3"][:2]))
    expect(result.get_by_label("Record, range or gene")).to_have_value("GENE3")
    look_for(result, "gene33")
    expect(result.get_by_role("alert")).to_contain_text("genes.gff: has no gene named 'gene33'. Did you mean")
    expect(column(result, 2)).to_have_count(0)


def test_the_box_agrees_with_the_rows_after_back_and_forward(form, address, scores):
    form.goto(address)
    form.get_by_label("Calls only").uncheck()
    go(form, -1)
    expect(form.get_by_label("Paste FASTA")).to_be_visible()
    go(form, 1)
    expect(form.locator("#shown")).to_contain_text(f"of {len(SITES):,}")
    expect(form.get_by_label("Calls only")).not_to_be_checked()
    form.get_by_label("Calls only").check()
    form.get_by_label("Cut-off").select_option("papers")
    expect(form.locator("#shown")).to_contain_text(f"of {(scores >= 0.5).sum():,}")


def test_it_fits_a_phone_and_paper(result):
    assert_fits_every_screen(result)
    assert_prints_whole(result)
    result.set_viewport_size(PHONE)
    result.locator("#sites tbody tr").first.scroll_into_view_if_needed()
    for score_and_verdict in (4, 6):
        expect(column(result, score_and_verdict).first).to_be_in_viewport(ratio=0.95)


def test_a_figure_can_be_saved(result):
    saved = download(result, "Save as SVG: Scores")
    assert saved.suggested_filename == "scores.svg"
    assert "Sites by score" in ElementTree.parse(saved.path()).getroot().itertext()


def test_a_script_in_a_header_stays_text(result, tmp_path):
    def assert_names_are_text():
        expect(column(result, 1, "#records")).to_have_text([*RECORDS, "All"])
        assert set(SCRIPTS) <= set(result.locator("svg text").all_text_contents())
        expect(result.locator("main script, main img")).to_have_count(0)

    look_for(result, SCRIPTS[1])
    expect(column(result, 1).first).to_have_text(SCRIPTS[1])
    assert_names_are_text()
    download(result, "Report").save_as(tmp_path / "report.html")
    result.goto((tmp_path / "report.html").as_uri())
    assert_names_are_text()
