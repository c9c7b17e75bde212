"""The pages that commands write, on a desktop, on a phone and on paper."""

import json
from xml.etree import ElementTree

import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

import scan4mc
from scan4mc.analysis.comparison import compare
from scan4mc.analysis.comparison_page import write_comparison_page
from scan4mc.core.motifs import Motif
from scan4mc.reports.batch import MOTIF_COLUMNS, MotifCell, SampleLine, write_batch_page
from tests.analysis.stand_ins import counting_model
from tests.browser.actions import (
    assert_fits_every_screen,
    assert_prints_whole,
    column,
    download,
    printed_sheets,
)
from tests.encodings.samples import labelled_windows
from tests.pages.samples import BACTERIUM, ESCAPED, gff_text, write_site_tables
from tests.reference import random_dna

LONG_NAME = "NODE_1_length_4000_cov_31.415926_of_a_strain_with_a_very_long_name_indeed"
# The share of a figure's width that its plus-strand bars cover, and that of its height which they reach.
_BARS = """figure => {
    const whole = figure.querySelector(".page-layout").getBoundingClientRect();
    const path = figure.querySelector(".page-layout path[clip-path][style*='0072b2']");
    const bars = path.getBoundingClientRect();
    return [bars.width / whole.width, bars.height / whole.height];
}"""


@pytest.fixture
def show(page, tmp_path):
    def scan_and_show(records, edit=None, genome=None, **options):
        sites = tmp_path / "sites.parquet"
        summary = scan4mc.scan_to(records, sites, "e_coli", threads=1, **options)
        if edit:
            table = pq.read_table(sites)
            metadata = json.loads(pq.read_metadata(sites).metadata[b"scan4mc"]) | edit
            pq.write_table(table.replace_schema_metadata({"scan4mc": json.dumps(metadata)}), sites)
        scan4mc.write_report(sites, tmp_path / "report.html", genome)
        page.goto((tmp_path / "report.html").as_uri())
        return summary

    return scan_and_show


def figure_texts(page):
    return [" ".join(svg.locator("text").all_text_contents()) for svg in page.locator(".page-layout").all()]


def test_a_plasmid_gets_an_axis_of_its_own_and_long_names_and_numbers_fit(page, show):
    records = {"chromosome": random_dna(500_000), LONG_NAME: BACTERIUM["plasmid"]}
    records |= {f"contig{number}": "ACGT" for number in range(20)}
    show(records, edit={"genome": f"{LONG_NAME}.fa", "bases": 32_728_222_451})
    plasmid = page.locator("figure").nth(1)
    expect(plasmid.locator(".page-layout")).to_contain_text("NODE_1_length_4000")
    width, height = plasmid.evaluate(_BARS)
    assert width > 0.8
    assert height > 0.1
    assert_fits_every_screen(page)
    assert_prints_whole(page)

    sheets = printed_sheets(page, 210, 110)
    assert sum("Sharecalled" in sheet for sheet in sheets) > 1
    assert sum("All32,728,222,451" in sheet for sheet in sheets) == 1


def test_a_selection_is_marked_in_each_figure(page, show):
    summary = show(BACTERIUM, genome=BACTERIUM, max_pvalue=0.003)
    (rows,) = summary.outputs.values()
    texts = figure_texts(page)
    assert len(texts) == 4
    assert [text for text in texts if "p ≤ 0.003" not in text] == []
    expect(page.locator("main")).to_contain_text(
        f"The {summary.called - rows} weaker calls are not in this file"
    )
    expect(page.locator("main")).not_to_contain_text("not have been scored")
    assert_fits_every_screen(page)


def test_each_of_several_regions_fills_its_own_axis(page, show):
    show(BACTERIUM, region=["chromosome:1001-3000", "chromosome:50001-58000"])
    first, second, _ = figure_texts(page)
    assert "chromosome:1,001-3,000" in first
    assert "chromosome:50,001-58,000" in second
    assert all(page.locator("figure").nth(number).evaluate(_BARS)[0] > 0.8 for number in (0, 1))
    expect(column(page, 2, "#records")).to_have_text(["10,000"])


def test_the_comparison_shows_every_column_name_and_test(page, tmp_path):
    name = "_<img src=x>$a$.model"
    models = {name: counting_model(), **{f"{LONG_NAME}{n}": counting_model((n, n + 1)) for n in range(3, 7)}}
    comparisons = compare(labelled_windows(200), models=models, resamples=50)
    write_comparison_page(comparisons, tmp_path / "page.html", figures=tmp_path / "figures")
    page.goto((tmp_path / "page.html").as_uri())
    assert sorted(column(page, 1, ".metrics").all_inner_texts()) == sorted(models)
    assert page.locator("img").count() == 0
    curves, logo = figure_texts(page)
    assert name in curves
    assert "The grey C is not to scale" in logo

    # Ten pairs are folded on the screen, and printed all the same.
    expect(page.locator(".tests")).to_be_hidden()
    assert_prints_whole(page)
    page.get_by_text("Tests for each pair").click()
    expect(page.locator(".tests tbody tr").last).to_be_visible()
    assert not {"0", "0.000"} & set(column(page, 4, ".tests").all_inner_texts())
    assert_fits_every_screen(page)

    saved = download(page, "Save as SVG: ROC").path()
    assert saved.read_bytes() == (tmp_path / "figures" / "set-1-curves.svg").read_bytes()
    marks = ElementTree.parse(saved).findall(".//{*}use")
    assert sum("stroke: #ffffff" in mark.get("style") for mark in marks) == 2 * len(models)


def test_a_labs_calls_show_levels_and_unmethylated_sites(page, cli, tmp_path):
    (sites,) = write_site_tables(cli, tmp_path, ["parquet"])
    (tmp_path / "genes.gff").write_text(gff_text())
    options = ["--genome", tmp_path / "genome.fa", "--annotation", tmp_path / "genes.gff"]
    assert cli("report", sites, "-o", tmp_path / "report.html", *options).status == 0
    page.goto((tmp_path / "report.html").as_uri())
    expect(column(page, 1, "#motifs")).to_contain_text(["CCGG 4mC"])
    expect(page.locator("#motifs svg")).to_have_count(1)
    expect(column(page, 3, "#motifs")).to_have_text(["90%"])
    expect(column(page, 2, "#unmethylated")).to_have_text([f"{start + 1:,}" for start in ESCAPED])
    expect(column(page, 6, "#unmethylated").first).to_have_text("gene0, coding")
    expect(page.locator("figure")).to_have_count(3)
    assert_fits_every_screen(page)
    assert_prints_whole(page)


def test_a_batch_shows_its_samples_by_motifs(page, tmp_path):
    shared, gapped = Motif("GATC", 2, "6mA"), Motif("GCACNNNNNNGTT", 3, "6mA")
    rare = {Motif(f"C{random_dna(6, seed)}", 1): MotifCell(seed) for seed in range(MOTIF_COLUMNS)}
    samples = [
        SampleLine(
            LONG_NAME, "done", 4_641_652, 38_240, motifs={gapped: MotifCell(595), shared: MotifCell(38_240)}
        ),
        SampleLine(
            "<b>", "done", 100, 20, motifs={**rare, shared: MotifCell(20, 0.95), gapped: MotifCell(1)}
        ),
        SampleLine("reads", "failed", None, None, "this is FASTQ. Convert it with `seqtk seq -a`"),
    ]
    write_batch_page(tmp_path / "batch.html", samples)
    page.goto((tmp_path / "batch.html").as_uri())
    expect(column(page, 2, ".heat:first-of-type")).to_have_text(["38,240", "2095% measured as modified"])
    expect(column(page, 4, ".heat:first-of-type").first).to_have_text("\N{EN DASH}")
    expect(column(page, 1, "#rarer")).to_have_text(["<b>", "<b>"])
    expect(page.locator("#samples code")).to_have_text("seqtk seq -a")
    assert_fits_every_screen(page)
    assert_prints_whole(page)
