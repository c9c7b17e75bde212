import dataclasses
import json
import re
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pyarrow.parquet as pq
import pytest
from markupsafe import Markup

import scan4mc
from scan4mc.genome.open import open_genome
from scan4mc.models.pvalues import PValueTable
from scan4mc.reports.methylome import levels
from scan4mc.reports.scan import contexts, findings, scan_file, tracks
from tests.pages.samples import BACTERIUM, CCGG_SITES, GENES, genbank_text, plant_enzymes, write_site_tables
from tests.reference import RECORDS, fasta_text, naive_sites, random_dna, reverse_complement


@pytest.fixture(scope="module")
def model():
    """Its background is RECORDS, so that calls are 1% of those sites whatever the weights."""
    shipped = scan4mc.load_model("e_coli")
    scores = shipped.score([window for *_, window in naive_sites(RECORDS)])
    return dataclasses.replace(shipped, background=PValueTable.from_background(scores))


@pytest.fixture
def scanned(tmp_path, model):
    def scan(records=RECORDS, model=model, **options):
        scan4mc.scan_to(records, tmp_path / "sites.parquet", model=model, threads=1, **options)
        return tmp_path / "sites.parquet"

    return scan


def report_of(sites, genome=None):
    scan4mc.write_report(sites, sites.with_suffix(".html"), genome)
    return sites.with_suffix(".html").read_text(encoding="utf-8")


def words(html):
    return Markup(html).striptags()


def table_rows(html, name="records"):
    table = re.search(f'<table id="{name}".*?</table>', html, re.DOTALL)[0]
    return [
        [words(cell) for cell in re.findall("<td.*?</td>", row, re.DOTALL)] for row in table.split("<tr")[2:]
    ]


def findings_of(sites, records):
    with scan_file.open_scan(sites) as scan, open_genome(records) as genome:
        found = findings.Findings(scan, contexts.Contexts(scan, genome))
        for rows in scan.batches():
            found.add(rows)
    return found


@pytest.mark.parametrize(("batch_rows", "circular"), [(37, False), (500, True), (1 << 18, False)])
def test_findings_equal_a_naive_count(scanned, model, monkeypatch, batch_rows, circular):
    monkeypatch.setattr(scan_file, "BATCH_ROWS", batch_rows)
    monkeypatch.setattr(contexts, "_CHUNK_BASES", 333)
    monkeypatch.setattr(tracks, "_TRACK_BINS", 20)
    monkeypatch.setattr(findings, "SHOWN_RECORDS", 3)
    records = {f"c{n}": random_dna(45 + 30 * (n % 7), n) for n in range(20)} | RECORDS
    records["late"] = "N" * 1234 + random_dna(900, 99)
    half_called = dataclasses.replace(model.info, cutoff=float(np.median(model.background.scores)))
    model = dataclasses.replace(model, info=half_called)
    found = findings_of(scanned(records, model, circular=circular), records)

    sites = naive_sites(records, circular)
    scores = model.score([window for *_, window in sites])
    kinds = [(1 + (site[2] == "-")) * call for site, call in zip(sites, model.is_call(scores), strict=True)]
    assert found.totals.tolist() == [kinds.count(kind) for kind in range(3)]
    assert [track.name for track in found.tracks] == ["chr1", "plasmid|p1", "late"]
    for track in found.tracks:
        expected = np.zeros((6, 3))
        for (name, start, *_), kind in zip(sites, kinds, strict=True):
            expected[start // 1000, kind] += name == track.name
        assert track.binned(1000, 6).tolist() == expected.tolist()
    called = [site[3] for site, kind in zip(sites, kinds, strict=True) if kind]
    columns = map(Counter, zip(*called, strict=True))
    assert found.base_counts.tolist() == [[column[base] for base in "ACGT"] for column in columns]


def test_a_genome_that_is_the_background_lies_on_its_curve(scanned):
    found = findings_of(scanned(), RECORDS)
    held = found.score_counts > 0
    at_least = np.cumsum(found.score_counts[::-1])[::-1] / found.scan.row_count
    np.testing.assert_allclose(found.score_pvalues[held], at_least[held], rtol=1e-6)


def test_the_command_writes_one_self_contained_page(cli, scanned, model, genome_file, tmp_path):
    sites = scanned(genome_file)
    options = ["--genome", genome_file, "--figures", tmp_path / "svg"]
    assert cli("report", sites, "-o", tmp_path / "r.html", *options).status == 0
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    rows = pq.read_table(sites).to_pylist()
    calls = Counter((row["chrom"], row["strand"]) for row in rows if row["pvalue"] <= np.float32(0.01))
    assert [row[:2] + row[3:5] for row in table_rows(html)[:2]] == [
        [name, f"{len(RECORDS[name]):,}", str(calls[name, "+"]), str(calls[name, "-"])]
        for name in ("chr1", "plasmid|p1")
    ]
    assert table_rows(html)[2][:3] == ["short", "30", "0"]
    assert sorted(path.stem for path in (tmp_path / "svg").iterdir()) == [
        "density-1",
        "density-2",
        "logo",
        "scores",
    ]
    assert html.count("<figure") == 4
    assert all(
        ElementTree.parse(path).getroot().tag.endswith("}svg") for path in (tmp_path / "svg").iterdir()
    )
    assert model.checksum in html
    assert "not a measured modification" in html
    assert 'class="warning"' not in html
    assert str(tmp_path) not in html
    assert all(link.startswith(("#", "data:")) for link in re.findall(r'(?:src="|href="|url\()(.+)', html))


@pytest.mark.parametrize(
    ("options", "phrases"),
    [
        (
            {"max_pvalue": 0.002},
            ["holds only the {rows} sites with p ≤ 0.002", "only {rows} of the {calls} calls", "--genome"],
        ),
        ({"max_pvalue": 0.1}, ["with every call among them", "--max-pvalue 0.1"]),
        ({"max_pvalue": 0}, ["holds only the 0", "no calls to show"]),
        ({"region": "chr1:1001-2900", "strand": "-"}, ["Only chosen regions", "Only the minus strand"]),
        ({"region": "short"}, ["No cytosine could be scored"]),
        ({"prefilter": 0.5}, ["A prefilter dropped"]),
    ],
)
def test_a_partial_scan_says_so(scanned, options, phrases):
    calls = pq.read_metadata(scanned(max_pvalue=0.01)).num_rows
    sites = scanned(**options)
    text, rows = words(report_of(sites)), pq.read_metadata(sites).num_rows
    assert [phrase for phrase in phrases if phrase.format(rows=rows, calls=calls) not in text] == []


def test_many_contigs_are_pooled_and_still_add_up(scanned, monkeypatch):
    monkeypatch.setattr(findings, "SHOWN_RECORDS", 2)
    records = {f"contig{n}": random_dna(60, n) for n in range(1500)} | {"last": random_dna(2000)}
    *lines, total = table_rows(report_of(scanned(records), records))
    assert [line[0] for line in lines[1:]] == ["last", "1,499 other records"]
    numbers = np.array([[int(cell.replace(",", "")) for cell in line[1:6]] for line in [*lines, total]])
    assert numbers[:-1].sum(axis=0).tolist() == numbers[-1].tolist()
    assert numbers[-1, :2].tolist() == [92_000, len(naive_sites(records))]


def test_a_model_of_the_users_is_not_described_as_a_shipped_one(scanned, model):
    info = dataclasses.replace(model.info, species=None, training_data="<b>mine</b>", cutoff=0.0, metrics={})
    info = dataclasses.replace(info, measured_on="one block, with 30 positives; no better than chance")
    text = words(
        report_of(scanned(model=dataclasses.replace(model, info=info)), RECORDS).partition("</h1>")[2]
    )
    assert text.startswith("This model is no better than chance.")
    assert "trained on <b>mine</b>" in text
    for phrase in ("SMRT", "1% of ordinary", "not known sites", "no evidence of a methyltransferase"):
        assert phrase not in text


@pytest.mark.parametrize("is_listed", [True, False], ids=["listed", "as released"])
def test_many_regions_are_put_end_to_end(scanned, monkeypatch, is_listed):
    monkeypatch.setattr(scan_file, "BATCH_ROWS", 333)
    records, starts = {"a": "GC" * 20_000}, range(100, 39_000, 3010)
    sites = scanned(records, region=[f"a:{start + 1}-{start + 100}" for start in starts])
    if not is_listed:
        pq.write_table(described(pq.read_table(sites), scanned_regions=None), sites)
    found = findings_of(sites, records)
    assert found.regions["a"].tolist() == [[start, start + 100] for start in starts]
    assert found.tracks[0].binned(50, 2 * len(starts)).sum(axis=1).tolist() == [50] * 2 * len(starts)


def test_no_density_is_guessed_for_regions_that_a_file_does_not_tell(scanned):
    sites = scanned(region="chr1:1-3000", max_pvalue=0.1)
    pq.write_table(described(pq.read_table(sites), scanned_regions=None), sites)
    assert "does not tell which bases were scanned" in report_of(sites)


def test_a_scan_by_genes_names_each_motif_and_relates_it_to_genes(cli, tmp_path, monkeypatch):
    plant_enzymes(monkeypatch)
    genome, sites = tmp_path / "genome.gbk", tmp_path / "sites.parquet"
    genome.write_text(genbank_text())
    scan4mc.scan_to(genome, sites, modification="all")
    options = ["--genome", genome, "--annotation", genome, "--figures", tmp_path]
    assert cli("report", sites, "-o", tmp_path / "r.html", *options).status == 0
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    counts = {
        motif: 2 * sum(bases.count(motif) for bases in BACTERIUM.values()) for motif in ("CCGG", "GATC")
    }
    assert [[row[0], row[2], *row[4:]] for row in table_rows(html, "motifs")] == [
        ["CCGG", "Like M.SynIchromosome:1001-1900(+)", "93%predicted", str(counts["CCGG"])],
        ["GATC", "Like M.SynIIchromosome:6001-6900(+)", "80%predicted", str(counts["GATC"])],
    ]
    assert "No 5mC enzyme was recognised" in html
    assert "no evidence of" not in html

    in_genes = [("chromosome", at) for start, end, _ in GENES.values() for at in range(start, end)]
    calls = {
        (row["chrom"], row["start"]) for row in pq.read_table(sites).to_pylist() if row["motif"] == "CCGG"
    }
    coding_calls, coding_bases = (
        len(calls & set(in_genes)),
        sum(BACTERIUM[name][at] in "CG" for name, at in in_genes),
    )
    all_bases = sum(bases.count("C") + bases.count("G") for bases in BACTERIUM.values())
    enrichment = coding_calls / coding_bases / (len(calls) / all_bases)
    assert table_rows(html, "regions")[0] == [
        "Coding, 4mC",
        str(coding_calls),
        f"{coding_bases:,}",
        f"{enrichment:.2f}",
    ]
    assert {"logo-CCGG-1-4mC", "logo-GATC-2-6mA", "enrichment", "gene-starts"} < {
        path.stem for path in tmp_path.iterdir()
    }


def test_each_format_of_a_labs_sites_gives_the_same_counts(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(levels, "SHOWN_UNMETHYLATED", 2)
    sites = len(CCGG_SITES)
    expected = [str(sites), "90%", f"{sites - 3}{1 - 3 / sites:.1%}", "00.0%", f"3{3 / sites:.1%}", "0"]
    for table in write_site_tables(cli, tmp_path, ["parquet", "tsv", "bed"]):
        html = report_of(table)
        assert [row[1:] for row in table_rows(html, "motifs")] == [expected]
        assert html.count("<td>chromosome</td>") == 2
        assert "The table of sites has them all" in html


@pytest.mark.parametrize(
    ("cells", "message"),
    [("methylated\t90\t20", "from 0 to 1, unlike 90"), ("yes\t0.9\t20", "the state 'yes' is not one of")],
)
def test_an_edited_table_of_sites_is_refused(tmp_path, cells, message):
    header = "chrom start end strand modification motif state fraction coverage".replace(" ", "\t")
    (tmp_path / "sites.tsv").write_text(f"{header}\na\t0\t1\t+\t4mC\tCCGG\t{cells}\n")
    with pytest.raises(scan4mc.InputError, match=message):
        report_of(tmp_path / "sites.tsv")


def test_a_base_may_have_two_modifications_and_a_scan_no_site(tmp_path):
    sites, records = tmp_path / "sites.parquet", {"primer": "CCGGA", "none": "TTTT"}
    scan4mc.scan_to(records, sites, motif=["CCGG:1", "CCGG:1:5mC"])
    assert [row[-1] for row in table_rows(report_of(sites, records))] == ["4", "0", "4"]
    scan4mc.scan_to(records, sites, motif="GGATCC:5")
    assert table_rows(report_of(sites, records), "motifs")[0][-2:] == ["Given", "0"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"chr1": RECORDS["chr1"] + "A"}, "has 5,432 bases, not 5,431"),
        ({"chr1": reverse_complement(RECORDS["chr1"])}, "no site at chr1:"),
        ({"exactly41": RECORDS["exactly41"].replace("C", "T")}, r"no site at exactly41:21 \(\+ strand\)"),
        ({"extra": "ACGT"}, "bases in all"),
        ({"short": None}, "no record named 'short'"),
    ],
)
def test_another_genome_is_refused(scanned, tmp_path, changes, message):
    other = tmp_path / "other.fa"
    other.write_text(fasta_text({name: bases for name, bases in (RECORDS | changes).items() if bases}))
    with pytest.raises(scan4mc.InputError, match=f"other.fa: not the genome.*{message}"):
        report_of(scanned(), other)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["other.fa", "sites.parquet"]


def described(table, **changes):
    metadata = json.loads(table.schema.metadata[b"scan4mc"]) | changes
    return table.replace_schema_metadata({"scan4mc": json.dumps(metadata)})


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda table: table.replace_schema_metadata(), "another program wrote it"),
        (lambda table: table.replace_schema_metadata({"scan4mc": "{"}), "description of the scan is damaged"),
        (lambda table: described(table, format_version=2), "format version 2.*Upgrade"),
        (lambda table: table.slice(10), "filtered, sorted or edited"),
        (lambda table: table.sort_by("score"), "filtered, sorted or edited"),
        (lambda table: table.sort_by("start"), "filtered, sorted or edited"),
        (lambda table: table.drop_columns("pvalue"), "filtered, sorted or edited"),
    ],
)
def test_a_file_that_no_scan_wrote_is_refused(scanned, edit, message):
    sites = scanned()
    pq.write_table(edit(pq.read_table(sites)), sites)
    with pytest.raises(scan4mc.InputError, match=message):
        report_of(sites)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a Parquet file"),
        (lambda data: b"chr1\t20\t21\t4mC\t900\t+\n", "not a Parquet file"),
        (lambda data: data[:-100], "only part of one"),
        (lambda data: data[:4] + bytes(500) + data[504:], "rows are damaged"),
    ],
)
def test_a_damaged_file_is_refused(scanned, damage, message):
    sites = scanned()
    sites.write_bytes(damage(sites.read_bytes()))
    with pytest.raises(scan4mc.InputError, match=message):
        report_of(sites)


def test_a_slip_in_the_output_name_replaces_nothing(cli, scanned, genome_file):
    sites = scanned()
    before = sites.read_bytes(), genome_file.read_bytes()
    assert "is an input" in cli("report", sites, "-o", sites).stderr
    assert "takes a folder" in cli("report", sites, "--figures", genome_file).stderr
    assert "name a page to write" in cli("report", sites).stderr
    assert "ends in .html" in cli("report", sites, "-o", genome_file).stderr
    assert (sites.read_bytes(), genome_file.read_bytes()) == before
