import gzip
from pathlib import Path

import pytest

from scan4mc import InputError
from scan4mc.batching.sample import Sample
from scan4mc.batching.sources import find_samples
from tests.batching.conftest import write_genome

SHEET = "sample,genome,species,model\none,genomes/a.fa,E. coli,\n#2,genomes/b.fasta,,own.model\n"


def test_a_folder_gives_its_fasta_files_at_any_depth(genomes):
    (genomes / "deep").mkdir()
    (genomes / "deep" / "d.v2.FNA.gz").write_bytes(gzip.compress(b">a\nACGT\n"))
    (genomes / "deep" / "loop").symlink_to(genomes)
    for name in ("a.fa.fai", "._a.fa", "README.txt"):
        (genomes / name).write_text("no genome")
    assert [sample.label for sample in find_samples([genomes, genomes / "a.fa"])] == ["a", "b", "c", "d.v2"]


def test_a_genome_that_an_annotator_saved_in_several_formats_is_taken_once(tmp_path):
    for name in ("k12.fna", "k12.fsa", "k12.gbk", "k12.gff", "k12.ffn", "p1.gbff.gz", "p1.gbf", "mm10.2bit"):
        (tmp_path / name).touch()
    assert [sample.genome.name for sample in find_samples([tmp_path])] == [
        "k12.fna",
        "mm10.2bit",
        "p1.gbff.gz",
    ]


def test_a_sheet_may_describe_its_samples(tmp_path):
    header = "genome,strain,Sequencing method,note: organism,modification,Topology,calls"
    (tmp_path / "sheet.csv").write_text(
        f"{header}\na.fa,K-12,SMRT,E. coli,,Circular,a.gff\nb.fa,,,,,no\nc.fa"
    )
    assert find_samples([tmp_path / "sheet.csv"]) == [
        Sample(tmp_path / "a.fa", circular=True, calls=tmp_path / "a.gff"),
        Sample(tmp_path / "b.fa", circular=False),
        Sample(tmp_path / "c.fa"),
    ]


def test_a_fasta_file_is_known_by_its_content_too(tmp_path):
    assert find_samples([write_genome(tmp_path / "contigs.txt", 0)]) == [Sample(tmp_path / "contigs.txt")]


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        "\ufeff" + SHEET.replace("\n", "\r\n"),
        SHEET.replace("\n", "\r"),
        SHEET.replace(",", "\t"),
        "sep=;\n" + SHEET.replace(",", ";") + ";;;\n",
        "Genomes of May,,,\n\n" + SHEET.replace("sample,genome,species", "Sample ID, Genome ,SPECIES"),
        SHEET.replace("\n", ",,\n") + "# checked twice\n" + SHEET,
        'notes,model,genome,species,name\n"a, b\nc",,"genomes/a.fa",E. coli,one\n'
        ",own.model,genomes/b.fasta,,#2",
    ],
)
def test_a_sheet_as_spreadsheets_save_it(genomes, tmp_path, text):
    (tmp_path / "sheet.csv").write_bytes(text.encode())
    assert find_samples([tmp_path / "sheet.csv"]) == [
        Sample(genomes / "a.fa", "one", "E. coli"),
        Sample(genomes / "b.fasta", "#2", model=tmp_path / "own.model"),
    ]


def test_a_list_keeps_commas_and_missing_files(genomes, tmp_path):
    (tmp_path / "list.txt").write_text(f'# mine\ngenomes/a.fa\n\n"{genomes}/x, y.fa"\n')
    assert find_samples([tmp_path / "list.txt"]) == [Sample(genomes / "a.fa"), Sample(genomes / "x, y.fa")]


def test_paths_start_at_the_sheet_or_else_at_the_working_folder(genomes, tmp_path, monkeypatch):
    monkeypatch.chdir(genomes)
    (tmp_path / "list.txt").write_text("a.fa\nb.fasta\n")
    assert find_samples([tmp_path / "list.txt"])[1].genome == Path("b.fasta")
    write_genome(tmp_path / "a.fa", 9)
    assert find_samples([tmp_path / "list.txt"])[1].genome == tmp_path / "b.fasta"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "names no genome"),
        (b"genome,species\n", "names no genome"),
        (b"genomes/a.fa,e_coli\n", "needs a header row"),
        (b"genome,Genome\na,b\n", "line 1: two columns"),
        (b"genome,species\na.fa,e_coli\n,mouse\n", "line 3: this row names no genome"),
        (b"genome,species\na,b.fa,e_coli\n", "line 2: this row has more cells"),
        (b'genome,note\na.fa,"old\nb.fa,new\n', "line 2: a quotation mark"),
        (b"genome,organism\na.fa,mouse\n", "'organism' would be ignored.*`species`"),
        (b"genome,Speceis\na.fa,mouse\n", "'Speceis' would be ignored.*`species`"),
        (b"genome,Max P-value\na.fa,0.1\n", "Give --max-pvalue for the whole batch"),
        (b"genome,motif\na.fa,GATC:4\n", "Give --motif for"),
        (b"genome,circular\na.fa,partly\n", "line 2: `circular` is yes or no"),
        (SHEET.encode("utf-16"), "Save it as CSV"),
        (b"PK\3\4\0\0", "Save it as CSV"),
    ],
)
def test_a_bad_sheet_is_refused(genomes, tmp_path, content, message):
    (tmp_path / "sheet.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        find_samples([tmp_path / "sheet.csv"])
