"""igv.js and @gmod/bbi 5, which JBrowse 2 uses, find the right rows and summaries in a bigWig or bigBed."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.browser.test_igv import IGV, draw
from tests.outputs.readers import bed_of
from tests.outputs.synthetic import crowded_file, crowded_scan, header_of, rows_of, write
from tests.reference import fasta_text

HERE = Path(__file__).parent
SAMPLE = ["c0", "c10", "c255", "c39999", "c65536", "c69999", "no_rows"]

pytestmark = pytest.mark.skipif(
    not (IGV.exists() and (HERE / "node_modules/@gmod/bbi").exists() and shutil.which("node")),
    reason="run: npm ci --prefix tests/browser",
)


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    """The folder of the files, and each scan's header and sites by the stem of its files."""
    header, sites = crowded_scan()
    folder, few_records = tmp_path_factory.mktemp("tracks"), header_of({"Long": 600_000, "no_rows": 500})
    for suffix in ("bw", "bb"):
        (folder / f"crowded.{suffix}").symlink_to(crowded_file(tmp_path_factory, suffix))
        write(folder / f"none.{suffix}", few_records, sites[:0])
    return folder, {"crowded": (header, sites), "none": (few_records, sites[:0])}


def read_with_bbi(request, path, queries):
    """For each query, (start, end, value), where a bigBed's value is its other fields."""
    command = ["node", HERE / "read_with_bbi.cjs", path, json.dumps(queries)]
    found = json.loads(subprocess.check_output(command))
    return [[(row["start"], row["end"], row.get("rest", row.get("score"))) for row in rows] for rows in found]


def read_with_igv(request, path, queries):
    page = request.getfixturevalue("page")
    (path.parent / "genome.fa").write_text(fasta_text({query[0]: "A" * 100 for query in queries}))
    draw(page, path.parent, queries[0][0], [{"url": path.name}])
    found = page.evaluate(
        """async queries => {
            const source = view.trackViews.find(each => each.track.url).track.featureSource, found = []
            for (const [chr, start, end, bpPerPixel] of queries) {
                const rows = await source.getFeatures({chr, start, end, bpPerPixel, windowFunction: "mean"})
                found.push(rows.map(row => [
                    row.start, row.end, row.value ?? [row.name, row.score, row.strand].join("\\t")
                ]))
            }
            return found
        }""",
        queries,
    )
    assert not page.locator(".igv-ui-alert-dialog-container:visible").count()
    return [list(map(tuple, rows)) for rows in found]


each_reader = pytest.mark.parametrize("read", [read_with_bbi, read_with_igv])


def sites_of(header, sites, name):
    return sites[slice(*np.searchsorted(sites.record, header.names.index(name) + np.arange(2)))]


def signed(sites):
    return np.where(sites.minus, -sites.score, sites.score)


@each_reader
@pytest.mark.parametrize("suffix", ["bw", "bb"])
@pytest.mark.parametrize(("stem", "names"), [("crowded", [*SAMPLE, "Long"]), ("none", ["Long", "no_rows"])])
def test_each_record_gives_its_rows(request, scans, read, suffix, stem, names):
    folder, (header, sites) = scans[0], scans[1][stem]
    found = read(request, folder / f"{stem}.{suffix}", [(name, 0, 100_000, 1) for name in names])
    for name, rows in zip(names, found, strict=True):
        own = sites_of(header, sites, name)
        own = own[: np.searchsorted(own.start, 100_000)]
        fields = ["\t".join(map(str, row[3:])) for row in bed_of(rows_of(header, own))]
        values = signed(own).tolist() if suffix == "bw" else fields
        assert rows == [(at, at + 1, value) for at, value in zip(own.start.tolist(), values, strict=True)]


@each_reader
def test_a_wide_view_gets_the_means_of_its_rows(request, scans, read):
    folder, (header, sites) = scans[0], scans[1]["crowded"]
    queries = [("Long", 0, 600_000, scale) for scale in (300, 2500, 20_000, 150_000)]
    *found, nothing = read(request, folder / "crowded.bw", [*queries, ("no_rows", 0, 500, 300)])
    own = sites_of(header, sites, "Long")
    assert nothing == []
    assert len({len(summaries) for summaries in found}) == len(queries)
    for summaries in found:
        starts, ends, means = np.array(summaries).T
        firsts, stops = np.searchsorted(own.start, starts), np.searchsorted(own.start, ends)
        assert len(summaries) < len(own) / 5
        assert [*firsts, len(own)] == [0, *stops]
        assert means == pytest.approx(np.add.reduceat(signed(own), firsts) / (stops - firsts), abs=1e-5)
