"""What a visitor does, and what a page must be like on a phone and on paper."""

import shutil
import subprocess
import unicodedata

import pytest

PHONE = {"width": 390, "height": 740}
A4, LETTER = (210, 297), (216, 279)

_OUTSIDE_THE_SCREEN = """() => [...document.querySelectorAll("main *:not(svg *, option, optgroup, textarea)")]
    .filter((each) => each.getClientRects().length)
    .filter((each) => {
        const box = each.getBoundingClientRect();
        const spills = each.matches("td, th, .tiles > div") && each.scrollWidth > each.clientWidth + 1;
        return spills || box.left < 0 || box.right > document.documentElement.clientWidth;
    })
    .map((each) => each.outerHTML.slice(0, 100))"""
# Text that is turned on its side is as wide as other text is high.
_SMALLEST_FIGURE_TEXT = """() => Math.min(99, ...[...document.querySelectorAll("svg text")]
    .filter((text) => text.textContent.length > 2 && text.getBoundingClientRect().width)
    .map((text) => Math.min(text.getBoundingClientRect().width, text.getBoundingClientRect().height)))"""
_TEXT_WITHOUT_DRAWINGS = """rows => rows.map((row) =>
    [...row.cells].map((cell) => (cell.querySelector("svg") ? "" : cell.textContent)).join(""))"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, species="e_coli", method=None):
    page.get_by_label("Species").select_option(species)
    if method:
        page.get_by_label("Method").select_option(method)


def scan_pasted(page, text):
    page.get_by_label("Paste FASTA").fill(text)
    press(page, "Scan")


def attach(page, label, name, content):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def scan_uploaded(page, name, content):
    attach(page, "upload", name, content)
    press(page, "Scan")


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("link", name=label).first.click()
    return started.value


def column(page, number, table="#sites"):
    return page.locator(f"{table} td:nth-child({number})")


def go(page, steps):
    """Press Back or Forward. Playwright's own `go_back` does not return in Firefox."""
    page.evaluate("steps => { setTimeout(() => history.go(steps)) }", steps)


def assert_fits_every_screen(page):
    """Nothing needs scrolling sideways, and the figures' text is at least 9 pixels high."""
    usual = page.viewport_size
    for size in (usual, {"width": 820, "height": 800}, PHONE):
        page.set_viewport_size(size)
        assert page.evaluate(_OUTSIDE_THE_SCREEN) == [], size
    assert page.evaluate(_SMALLEST_FIGURE_TEXT) >= 9
    page.set_viewport_size(usual)


def squeezed(text):
    """Without spaces, since a heading may wrap, and without the ligatures that Firefox prints."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def printed_sheets(page, width, height):
    """The text of each sheet of this size in millimetres."""
    if shutil.which("pdftotext") is None:
        pytest.skip("pdftotext is not on PATH")
    # Playwright gives Firefox the size in inches, and Firefox takes it for centimetres.
    scale = 2.54 if page.context.browser.browser_type.name == "firefox" else 1
    paper = {"width": f"{width * scale}mm", "height": f"{height * scale}mm"}
    text = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=page.pdf(**paper), capture_output=True
    ).stdout
    return [squeezed(sheet).translate(dict.fromkeys(map(ord, "↑↓"))) for sheet in text.decode().split("\f")]


def assert_prints_whole(page):
    """On A4 and Letter, each row is whole and on a sheet with all its headings, and each figure is whole."""
    rows = [
        [squeezed(table.locator("thead").text_content()), squeezed(row)]
        for table in page.locator("table").all()
        for row in table.locator("tbody tr").evaluate_all(_TEXT_WITHOUT_DRAWINGS)
    ]
    figures = [
        [squeezed(text) for text in figure.locator("h2, h3, .page-layout text").all_text_contents()]
        for figure in page.locator(".whole:has(figure)").all()
    ]
    assert rows
    for paper in (A4, LETTER):
        sheets = printed_sheets(page, *paper)
        for texts in rows + figures:
            assert any(all(text in sheet for text in texts) for sheet in sheets), (paper, texts)
