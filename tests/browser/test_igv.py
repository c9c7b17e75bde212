"""igv.js draws the tracks at the right bases. SCAN4MC_SCREENSHOTS=docs/images saves the docs' figure."""

import io
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import scan4mc
from tests.outputs.readers import read_parquet
from tests.reference import fasta_text, random_dna

IGV = Path(__file__).with_name("node_modules") / "igv" / "dist" / "igv.min.js"
ORIGIN = "http://localhost"
BASES = 80
PLUS, MINUS = (0, 114, 178), (213, 94, 0)

pytestmark = pytest.mark.skipif(not IGV.exists(), reason="run: npm ci --prefix tests/browser")


def draw(page, folder, locus, tracks):
    """Show the files of a folder. The page's requests are answered here, and reach no socket."""

    def answer(route):
        data = (folder / route.request.url.rpartition("/")[2].partition("?")[0]).read_bytes()
        if wanted := route.request.headers.get("range"):
            first, last = wanted.removeprefix("bytes=").split("-")
            route.fulfill(status=206, body=data[int(first) : int(last or len(data)) + 1])
        else:
            route.fulfill(body=data, content_type="text/html" if data.startswith(b"<!") else None)

    (folder / "index.html").write_text("<!doctype html><meta charset=utf-8><div id=igv></div>")
    page.route("**/*", lambda route: route.abort())
    page.route(f"{ORIGIN}/*", answer)
    page.goto(f"{ORIGIN}/index.html")
    page.add_script_tag(path=IGV)
    colours = {"color": f"rgb{PLUS}", "altColor": f"rgb{MINUS}"}
    config = {
        "loadDefaultGenomes": False,
        "reference": {"id": "synthetic", "fastaURL": "genome.fa", "indexed": False},
        "locus": locus,
        "tracks": [{"name": track["url"], **colours, **track} for track in tracks],
    }
    page.evaluate(
        "async config => { window.view = await igv.createBrowser(document.querySelector('#igv'), config) }",
        config,
    )


def painted(page, name, columns):
    """For each of equal columns of a track, the height in pixels of each strand's colour."""
    viewport = page.evaluate_handle(
        "name => view.trackViews.find(each => each.track.name == name).viewports[0].viewportElement", name
    ).as_element()
    viewport.wait_for_selector("canvas")
    pixels = np.asarray(
        Image.open(
            io.BytesIO(viewport.screenshot(style=".igv-track-label {display: none !important}"))
        ).convert("RGB")
    )
    # A little left of each centre, which has an arrow in a feature.
    places = ((np.arange(columns) + 0.2) * pixels.shape[1] / columns).astype(int)
    return [(pixels[:, places] == colour).all(axis=2).sum(axis=0) for colour in (PLUS, MINUS)]


def test_each_track_is_drawn_at_its_bases(page, tmp_path):
    records = {"chr2": random_dna(300, 1), "chr10": random_dna(20_000, 2), "chr1": random_dna(300, 3)}
    (tmp_path / "genome.fa").write_text(fasta_text(records))
    features = [
        {"url": "calls.bed"},
        {"url": "calls.bed.gz", "indexURL": "calls.bed.gz.tbi"},
        {"url": "calls.bb"},
    ]
    signals = [{"url": name, "min": -1, "max": 1, "height": 100} for name in ("scores.bw", "scores.bedgraph")]
    names = ["sites.parquet", *(track["url"] for track in features + signals)]
    scan4mc.scan_to(records, [tmp_path / name for name in names], "e_coli")
    sites = [site for site in read_parquet(tmp_path / "sites.parquet") if site[0] == "chr10"]

    scores, called = np.zeros((2, 20_000)), np.zeros((2, 20_000), bool)
    for _, start, _, strand, score, pvalue in sites:
        scores[int(strand == "-"), start], called[int(strand == "-"), start] = score, pvalue <= 0.01
    first = next(at for at in range(0, 20_000, 10) if called[:, at + 15 : at + BASES - 5].any(axis=1).all())
    shown = slice(first, first + BASES)
    draw(
        page,
        tmp_path,
        f"chr10:{first + 1}-{first + BASES}",
        [*signals, *({**track, "height": 45} for track in features)],
    )

    for track in features:
        assert (np.array(painted(page, track["url"], BASES)) > 0).tolist() == called[:, shown].tolist()
    for track in signals:
        np.testing.assert_allclose(painted(page, track["url"], BASES), 50 * scores[:, shown], atol=2)
    if folder := os.environ.get("SCAN4MC_SCREENSHOTS"):
        page.locator("#igv").screenshot(path=Path(folder, "igv.png"))


def test_density_is_drawn_for_a_whole_record(page, tmp_path):
    records = {"chr1": random_dna(100_000)}
    (tmp_path / "genome.fa").write_text(fasta_text(records))
    scan4mc.scan_to(
        records,
        [tmp_path / "calls.parquet", tmp_path / "density.bw"],
        "e_coli",
        bin_size=2000,
        max_pvalue=0.01,
    )
    counts = np.bincount([site[1] // 2000 for site in read_parquet(tmp_path / "calls.parquet")], minlength=50)
    draw(page, tmp_path, "chr1", [{"url": "density.bw", "min": 0, "max": int(counts.max()), "height": 100}])
    np.testing.assert_allclose(painted(page, "density.bw", 50)[0], 100 * counts / counts.max(), atol=2)
