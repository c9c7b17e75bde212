"""Each maker's way of writing the same genes gives the same genes."""

import gzip

import pytest

from scan4mc.core.errors import InputError
from scan4mc.genome.genes import is_annotation, read_annotation
from scan4mc.genome.open import open_genome
from scan4mc.genome.regions import select_regions
from tests.genome.formats import genbank_text, gff_text
from tests.reference import fasta_text, random_dna

SEQUENCE = random_dna(1000)
# One gene has two transcripts, one has no symbol, and one crosses the origin on the minus strand.
GENES = [
    ("abcA", 99, 400, "+", ((119, 200), (249, 380))),
    ("T_2", 449, 520, "-", ()),
    ("oriB", 899, 1050, "-", ((899, 1050),)),
]

NCBI = "##gff-version 3\n" + gff_text(
    "c1 region 1 1000 + ID=c1;Is_circular=true;Name=ANONYMOUS",
    "c1 CDS 120 200 + ID=cds1;Parent=rna1;Name=NP_1.1",
    "c1 gene 100 400 + ID=gene1;Name=abcA;gene=abcA;locus_tag=T_1",
    "c1 mRNA 100 400 + ID=rna1;Parent=gene1",
    "c1 mRNA 100 400 + ID=rna2;Parent=gene1",
    "c1 CDS 250 300 + ID=cds1;Parent=rna1,rna2",
    "c1 CDS 290 380 + ID=cds2;Parent=rna2",
    "c1 ncRNA_gene 450 520 - ID=gene2;locus_tag=T_2",
    "c1 tRNA 450 520 - ID=rna3;Parent=gene2;Name=tRNA-Ala",
    "c1 mobile_genetic_element 500 700 + ID=is1;Name=IS1",
    "c1 gene 900 1050 - ID=gene3;Name=ori%42",
    "c1 CDS 900 1050 - ID=cds3;Parent=gene3",
)
BAKTA = gff_text(
    "c1 CDS 120 200 + ID=T_1;Name=a product;locus_tag=T_1;gene=abcA",
    "c1 CDS 250 380 + ID=T_1;Name=a product;locus_tag=T_1;gene=abcA",
    "c1 gene 100 400 + ID=T_1_gene;locus_tag=T_1",
    "c1 tRNA 450 520 - ID=T_2;Name=tRNA-Ala;locus_tag=T_2",
    "c1 CDS 900 1050 - ID=T_3;Name=another;locus_tag=T_3;gene=oriB",
) + ("##FASTA\n" + fasta_text({"c1": SEQUENCE}))
GTF = "#!genome-build x\n" + gff_text(
    'c1 exon 100 200 + gene_id "g1"; transcript_id "t1"; gene_name "abcA";',
    'c1 CDS 120 200 + gene_id "g1"; transcript_id "t1"; gene_name "abcA";',
    'c1 exon 250 400 + transcript_id "t2"; gene_id "g1"; note "a; b";',
    'c1 CDS 250 377 + gene_id "g1"; transcript_id "t2";',
    'c1 stop_codon 378 380 + gene_id "g1"; transcript_id "t2";',
    'c1 gene 450 520 - gene_id "T_2";',
    *(
        f'c1 {kind} {span} - gene_id "g3"; gene "oriB";'
        for kind in ("gene", "CDS")
        for span in ("1 50", "900 1000")
    ),
)
GENBANK = genbank_text(
    "c1",
    SEQUENCE,
    "circular",
    [
        ("gene", "<100..>400", {"gene": "abcA"}),
        ("CDS", "join(120..200,250..300)", {"gene": "abcA", "locus_tag": "T_1"}),
        ("CDS", "join(290..380,X1.1:1..50)", {}),
        ("tRNA", "complement(450..520)", {"locus_tag": "T_2", "product": "tRNA-Ala"}),
        ("gene", "complement(join(900..1000,1..50))", {"gene": "oriB"}),
        ("CDS", "join(complement(1..50),complement(900..1000))", {"gene": "oriB"}),
    ],
)
SAME = {
    "ncbi": NCBI,
    "bakta": BAKTA,
    "gtf": GTF,
    "genbank": GENBANK,
    "genbank_without_sequence": GENBANK[: GENBANK.index("ORIGIN")] + "//\n",
    "start_after_end": NCBI.replace("1050", "50"),
    "windows": "\ufeff" + BAKTA.replace("\n", "\r\n\r\n"),
    "no_break_spaces": GTF.replace(' "', '\xa0"'),
    "spaces": NCBI.replace("\t", "  "),
}

REFUSED = {
    "line 1: a GFF3 or GTF row has nine columns": "c1\t10\t20\n",
    "line 1: positions count from 1": gff_text("c1 gene 0 20 + ID=a"),
    "'1,000'": gff_text("c1 gene 1,000 2000 + ID=a"),
    "line 1: the feature ends before it starts": gff_text("c1 gene 30 20 + ID=a"),
    "has no genes": gff_text("c1 repeat_region 1 20 + ID=a"),
    "its own ancestor": gff_text(
        "c1 mRNA 1 9 + ID=a;Parent=b", "c1 CDS 1 9 + Parent=a", "c1 mRNA 1 9 + ID=b;Parent=a"
    ),
    "gene a lies past the end of c1": "##sequence-region c1 1 50\n" + gff_text("c1 gene 60 90 + ID=a"),
    "cut short": "##sequence-region c1 1 1000\n" + BAKTA[:-100],
    "two files joined": BAKTA + BAKTA,
    "is not GFF3": ">c1\nACGT\n",
    "cannot read the location": GENBANK.replace("450..520", "450...x"),
}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "genes").write_bytes(gzip.compress(text.encode()))
        return tmp_path / "genes"

    return save


@pytest.mark.parametrize("name", SAME)
def test_same_genes(saved, name):
    annotation = read_annotation(saved(SAME[name]))
    assert [(gene.name, *gene[2:6]) for gene in annotation.genes] == GENES
    assert (annotation.lengths, annotation.circular) == ({"c1": 1000}, {"c1"})
    assert is_annotation(SAME[name].encode())


@pytest.mark.parametrize("message", REFUSED)
def test_refused(saved, message):
    with pytest.raises(InputError, match=message):
        read_annotation(saved(REFUSED[message]))


def test_a_spliced_gene_that_fills_a_linear_record_does_not_wrap(saved):
    text = genbank_text("c1", SEQUENCE, features=[("CDS", "join(1..90,900..1000)", {"gene": "a"})])
    assert read_annotation(saved(text)).genes[0][2:4] == (0, 1000)


def test_a_gene_is_found_by_any_of_its_names(saved):
    annotation = read_annotation(saved(NCBI))
    assert [annotation.find(name)[0].name for name in ("abcA", "ABCA", "T_1", "gene1")] == ["abcA"] * 4
    with pytest.raises(InputError, match="Did you mean abcA"):
        annotation.find("abcB")


@pytest.mark.parametrize("text", [NCBI, GTF, GENBANK], ids=["gff3", "gtf", "genbank"])
def test_regions_are_the_genes(saved, text):
    with open_genome({"c1": SEQUENCE}) as genome:
        regions = select_regions(genome, None, saved(text))
    assert list(zip(regions.start, regions.end, strict=True)) == [(0, 50), (99, 400), (449, 520), (899, 1000)]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ({"chrc1": SEQUENCE}, "has 'c1' where the genome has 'chrc1'. One has the prefix 'chr'"),
        ({"c1.2": SEQUENCE}, "lacks the version"),
        ({"other": SEQUENCE}, "has 'c1', and the genome has 'other'"),
        ({"c1": SEQUENCE + "A"}, "another assembly"),
    ],
)
def test_regions_of_another_genome(saved, records, message):
    with open_genome(records) as genome, pytest.raises(InputError, match=message):
        select_regions(genome, None, saved(NCBI))


@pytest.mark.parametrize(
    ("kind", "first", "strand", "second"),
    [("gene", "", "-", ""), ("CDS", ";locus_tag=a", "+", ";locus_tag=b")],
)
def test_copies_of_a_gene_that_share_an_id_stay_apart(saved, kind, first, strand, second):
    rows = [
        f"c\t.\t{kind}\t11\t90\t.\t+\t.\tID=tnpA{first}\n",
        f"c\t.\t{kind}\t701\t780\t.\t+\t.\tName=other\n",
        f"c\t.\t{kind}\t501\t580\t.\t{strand}\t.\tID=tnpA{second}\n",
    ]
    genes = read_annotation(saved("".join(rows))).genes
    assert [(gene.start, gene.end) for gene in genes] == [(10, 90), (500, 580), (700, 780)]
