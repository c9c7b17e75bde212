import gzip
import shutil
import subprocess

import pyarrow.parquet as pq
import pytest

from scan4mc.analysis.annotate import annotate, annotate_to
from scan4mc.annotation import site_text
from scan4mc.api import scan_to
from scan4mc.core.errors import InputError
from tests.genome.formats import genbank_text, gff_text
from tests.reference import fasta_text, naive_sites, random_dna

GENOME = {"chr1": random_dna(9000, 1)}
GFF = gff_text(
    "chr1 gene 1001 4000 + ID=a;Name=abcA",
    "chr1 CDS 1101 3900 + Parent=a",
    "chr1 tRNA 6001 7000 - ID=b;gene==trn",
)
BED = "".join(f"chr1\t{at}\t{at + 1}\t4mC\t900\t+\n" for at in (999, 1100, 6990, 8000))
TABLE = "chrom\tstart\tend\tname\tscore\tstrand\n" + BED
ADDED = [
    ("abcA", "upstream", -1),
    ("abcA", "coding", 100),
    ("=trn", "other_genic", 9),
    ("=trn", "intergenic", -1001),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annotate")
    (folder / "genes.gff").write_text(GFF)
    (folder / "with_fasta.gff").write_text(GFF + "##FASTA\n" + fasta_text(GENOME))
    (folder / "genome.gb").write_text(genbank_text("chr1", GENOME["chr1"]))
    scan_to(GENOME, [folder / name for name in ("all.parquet", "calls.bed.gz", "calls.tsv")], "e_coli")
    scan_to(GENOME, folder / "all.tsv", "e_coli", all_sites=True)
    return folder


@pytest.fixture
def saved(tmp_path):
    def save(text, name="sites"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def added(reader):
    return [(row["gene"], row["region"], row["distance"]) for row in reader.read_all().to_pylist()]


def test_the_command_adds_three_columns(cli, folder, saved):
    result = cli("annotate", saved(BED + "plasmid\t5\t6\t4mC\t1\t+\n"), "--annotation", folder / "genes.gff")
    lines = result.stdout.splitlines()
    assert lines[0] == "chrom\tstart\tend\tname\tscore\tstrand\tgene\tregion\tdistance"
    assert lines[1] == "chr1\t999\t1000\t4mC\t900\t+\tabcA\tupstream\t-1"
    assert lines[3].endswith("\t'=trn\tother_genic\t9")
    assert lines[5].endswith("+\t\tintergenic\t")
    assert "Enrichment cannot be known" in result.stderr
    assert "does not name 1 of the records ('plasmid')" in result.stderr


SAME = {
    "bed3": "".join("\t".join(line.split("\t")[:3]) + "\n" for line in BED.splitlines()),
    "track_and_comments": 'track name="a b"\n' + BED.replace("\n", "\n# note\n\n"),
    "spaces": BED.replace("\t", " "),
    "windows": "\ufeff" + TABLE.replace("\n", " \r\n"),
    "csv": "# My sites\n" + TABLE.replace("\t", ",").replace("chr1", '"chr1"'),
    "joined_by_cat": TABLE.replace("chr1\t6990", TABLE.partition("\n")[0] + "\nchr1\t6990"),
    "annotated_before": TABLE.replace("name", "gene"),
}


@pytest.mark.parametrize("block", [10, 1000])
@pytest.mark.parametrize("name", SAME)
def test_sites_as_users_save_them(folder, saved, monkeypatch, name, block):
    monkeypatch.setattr(site_text, "_BLOCK_CHARACTERS", block)
    assert added(annotate(saved(SAME[name] * 40), folder / "genes.gff")) == ADDED * 40


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BED.replace("chr1", "1"), "has '1' where .*genes.gff has 'chr1'"),
        (BED.replace("chr1", "chr1.2"), "lacks the version"),
        (BED.replace("chr1", "contig"), "has 'contig', and .*genes.gff has 'chr1'"),
        (BED.replace("8001", "8100"), "is not one base"),
        (BED.replace("8000", "8,000"), "line 4: the start, '8,000'"),
        (TABLE.replace("8000", "8e3"), "line 5: the start, '8e3'"),
        (TABLE.replace("name", "state"), "the state '4mC' is not one of"),
        ("chr1\t5\t6\t21839\t30\t+\t5\t6\t255,0,0\t30 0.00 0 30 0 0 0 0 0\n", "this is a pileup"),
        ("chr1\t5\t6\t1\nchr1\t8\t9\t-0.0007\n", "this is a bedGraph"),
        (GFF, "not a file of sites"),
    ],
)
def test_refused_sites_leave_no_output(cli, folder, saved, text, message):
    with pytest.raises(InputError, match=message):
        annotate(saved(text), folder / "genes.gff")
    assert cli("annotate", saved(text), "--annotation", folder / "genes.gff")[:2] == (1, "")


def test_a_site_past_its_record_is_another_assembly(folder, saved):
    with pytest.raises(InputError, match="outside its record"):
        annotate(saved("chr1\t9000\t9001\n"), folder / "with_fasta.gff")


def test_an_input_is_never_replaced(cli, folder, saved):
    sites = saved(TABLE, "sites.tsv")
    assert cli("annotate", sites, "--annotation", folder / "genes.gff", "-o", sites).status == 1
    assert sites.read_text() == TABLE


def test_every_format_of_a_scan_gives_the_same_counts(folder):
    starts = [int(line.split("\t")[1]) for line in (folder / "calls.tsv").read_text().splitlines()[1:]]
    calls = [sum(low <= start < high for start in starts) for low, high in ((1000, 4000), (6000, 7000))]
    before = [sum(low <= start < high for start in starts) for low, high in ((0, 1000), (7000, 8500))]
    assert min(calls + before) > 0
    for name in ("all.parquet", "calls.bed.gz", "calls.tsv", "all.tsv"):
        genes = annotate(folder / name, folder / "genes.gff", per_gene=True, upstream=1500).read_all()
        assert genes.to_pydict() == {
            "gene": ["abcA", "=trn"],
            "chrom": ["chr1", "chr1"],
            "start": [1000, 6000],
            "end": [4000, 7000],
            "strand": ["+", "-"],
            "calls": calls,
            "upstream_calls": before,
            "per_kb": [round(calls[0] / 3, 4), calls[1]],
        }


@pytest.mark.parametrize(
    ("sites", "annotation", "genome"),
    [
        ("all.parquet", "genes.gff", None),
        ("calls.tsv", "with_fasta.gff", None),
        ("calls.bed.gz", "genes.gff", "genome.gb"),
    ],
)
def test_enrichment_is_against_cytosines(folder, tmp_path, sites, annotation, genome):
    output = tmp_path / "out.parquet"
    summary = annotate_to(folder / sites, folder / annotation, output, genome=genome and folder / genome)
    cytosines = [start for _, start, _, _ in naive_sites(GENOME, circular=sites != "all.parquet")]
    coding, calls = summary.regions[0], sum(count.calls for count in summary.regions)
    assert (coding.region, coding.bases) == ("coding", sum(1100 <= start < 3900 for start in cytosines))
    assert coding.enrichment == pytest.approx(coding.calls / coding.bases / (calls / len(cytosines)))
    assert pq.read_table(output).equals(annotate(folder / sites, folder / annotation).read_all())


def test_a_partial_scan_is_compared_with_what_it_covered(folder, tmp_path):
    sites = tmp_path / "some.parquet"
    scan_to(GENOME, sites, "e_coli", max_pvalue=0.01, region="chr1:2001-5000", strand="-")
    summary = annotate_to(sites, folder / "with_fasta.gff", tmp_path / "out.tsv")
    assert summary.regions[0].bases == GENOME["chr1"][2000:3900].count("G")


def test_states_and_modifications(cli, folder, saved, tmp_path):
    rows = [(1200, "6mA", "methylated"), (1300, "4mC", "unmethylated"), (1400, "4mC", "methylated")]
    rows += [(1500, "4mC", "partial"), (1600, "4mC", "not_measured"), (900, "6mA", "unmethylated")]
    table = "chrom\tstart\tend\tmodification\tstate\tfraction\n"
    sites = saved(table + "".join(f"chr1\t{at}\t{at + 1}\t{name}\t{state}\t\n" for at, name, state in rows))
    summary = annotate_to(sites, folder / "with_fasta.gff", tmp_path / "genes.tsv.gz", per_gene=True)
    header, first, _ = gzip.decompress((tmp_path / "genes.tsv.gz").read_bytes()).decode().splitlines()
    assert header.endswith("calls\tupstream_calls\tper_kb\tunmethylated\tupstream_unmethylated")
    assert first == "abcA\tchr1\t1000\t4000\t+\t2\t0\t0.6667\t1\t1"
    adenines = sum(map(GENOME["chr1"][1100:3900].count, "AT"))
    assert summary.regions[4][:5] == ("6mA", "coding", 1, 0, adenines)
    assert annotate(sites, folder / "genes.gff").read_all()["fraction"].null_count == len(rows)


def test_the_bed_of_sites_has_states(folder, saved):
    sites = saved("chr1\t1200\t1201\t6mA\t0\t+\tGATC\tunmethylated\t.\t.\n")
    gene = annotate(sites, folder / "genes.gff", per_gene=True).read_all().to_pylist()[0]
    assert (gene["calls"], gene["unmethylated"]) == (0, 1)


def test_a_genome_of_other_records_is_refused(folder):
    with pytest.raises(InputError, match="has 'chr1' where the genome has '1'"):
        annotate(folder / "calls.tsv", folder / "genes.gff", genome={"1": GENOME["chr1"]})


def test_no_sites_is_a_table_of_zeros(folder, saved):
    assert annotate(saved(""), folder / "genes.gff", per_gene=True).read_all()["calls"].to_pylist() == [0, 0]


@pytest.mark.skipif(not shutil.which("bedtools"), reason="bedtools is not installed")
@pytest.mark.parametrize(
    ("species", "rows", "others"),
    [("e_coli", "e_coli.gff.gz", ["e_coli.gbff.gz"]), ("s_cerevisiae", "s_cerevisiae.109.gtf.gz", [])],
)
def test_counts_by_gene_equal_those_of_bedtools(data_folder, tmp_path, species, rows, others):
    calls, genes = tmp_path / "calls.bed", tmp_path / "genes.bed"
    scan_to(data_folder / "genomes" / f"{species}.fa.gz", calls, species)
    spans = {}
    with gzip.open(data_folder / "annotation" / rows, "rt") as lines:
        for cells in (line.split("\t") for line in lines if not line.startswith("#")):
            if cells[2] in ("gene", "pseudogene"):
                spans.setdefault((cells[0], cells[8].split(";")[0]), []).extend(map(int, cells[3:5]))
    genes.write_text("".join(f"{key[0]}\t{min(ends) - 1}\t{max(ends)}\n" for key, ends in spans.items()))
    counted = subprocess.check_output(["bedtools", "intersect", "-c", "-a", genes, "-b", calls], text=True)
    for name in [rows, *others]:
        table = annotate(calls, data_folder / "annotation" / name, per_gene=True).read_all().to_pylist()
        ours = ["{chrom}\t{start}\t{end}\t{calls}".format(**row) for row in table]
        assert sorted(ours) == sorted(counted.splitlines())


@pytest.mark.parametrize("name", ["out.parquet.gz", "out.bed.zst", "out.json"])
def test_a_name_that_promises_another_format_is_refused(cli, folder, saved, tmp_path, name):
    outcome = cli("annotate", saved(BED), "--annotation", folder / "genes.gff", "-o", tmp_path / name)
    assert (outcome.status, "in the format that its name says" in outcome.stderr) == (1, True)
