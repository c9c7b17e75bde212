import gzip
from dataclasses import replace

import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scan4mc.analysis import variants as module
from scan4mc.analysis.variants import variants, variants_to
from scan4mc.api import scan
from scan4mc.choice import choose_model
from scan4mc.core.errors import InputError
from scan4mc.models.model import Model
from tests.reference import fasta_text, random_dna

pytestmark = pytest.mark.kernels

HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
GENOME = {"chr1": "TTTTGATCTTTTGTTCTTTTRTTTNNTTAAGCTTACGGATTACA"}
MOTIF = {"motif": "GATC:4"}


def vcf_text(*rows):
    """A row is "chrom pos ref alt"."""
    return HEADER + "".join("{}\t{}\t.\t{}\t{}\t.\t.\t.\n".format(*row.split()) for row in rows)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")

    def save(text, name="in.vcf"):
        (folder / name).write_bytes(text.encode(errors="surrogateescape"))
        return folder / name

    return save


def choice_named(name):
    if name == "motifs":
        return {"motif": ["GC:2", "GCW:2:5mC", "AT:1:6mA", "CN:1", "A" + "N" * 26 + "C:28:5mC"]}
    model = choose_model("e_coli")
    modifications = ["6mA" if name == "adenines" else "4mC"]
    return {
        "model": Model(
            model.scorer, model.background, replace(model.info, cutoff=0.2, modifications=modifications)
        )
    }


def shared_start(one, other):
    return max(size for size in range(len(one) + 1) if other.startswith(one[:size]))


def rescan(sequence, start, ref, alt, circular, choice):
    """Scan the whole sequence with and without the allele, and compare the sites."""
    mutated = sequence[:start] + alt + sequence[start + len(ref) :]
    shared = shared_start(ref, alt)
    first = start + shared
    tail = shared_start(ref[shared:][::-1], alt[shared:][::-1])
    versions = []
    for text, allele in ((sequence, ref), (mutated, alt)):
        sites = {}
        for row in scan({"c": text}, circular=circular, threads=1, **choice).read_all().to_pylist():
            at = row["start"]
            if len(ref) != len(alt) and at >= first:
                at = at - len(text) if at >= start + len(allele) - tail else (allele, at)
            sites[at, text[row["start"]], row.get("modification")] = row["score"]
        versions.append(sites)
    cutoff = choice["model"].call_score if "model" in choice else 1

    def losses(one, other):
        calls = sum(score >= cutoff > other.get(site, 0) for site, score in one.items())
        return calls, max([0, *(score - other.get(site, 0) for site, score in one.items())])

    (lost, best_loss), (gained, best_gain) = losses(*versions), losses(*versions[::-1])
    return gained, lost, pytest.approx(best_gain, abs=1e-6), pytest.approx(best_loss, abs=1e-6)


@pytest.mark.parametrize("name", ["cytosines", "adenines", "motifs"])
@given(
    data=st.data(),
    length=st.sampled_from([5, 30, 42, 47, 70, 200]),
    seed=st.integers(0, 99),
    circular=st.booleans(),
)
def test_alleles_equal_a_rescan(saved, name, data, length, seed, circular):
    sequence, choice = random_dna(length, seed), choice_named(name)
    sequence = sequence[:130] + "N" + sequence[130:] if length > 130 else sequence
    rows, expected = [], []
    for start in data.draw(st.lists(st.integers(0, length - 1), min_size=1, max_size=2)):
        ref = sequence[start : start + data.draw(st.sampled_from([1, 1, 2, 4, 9]))]
        alts = data.draw(st.lists(st.text("ACGT", min_size=1, max_size=4), min_size=1, max_size=2))
        rows.append(f"c {start + 1} {ref} {','.join(alts)}")
        expected += [rescan(sequence, start, ref, alt, circular, choice) for alt in alts]
    table = variants({"c": sequence}, saved(vcf_text(*rows)), circular=circular, **choice).read_all()
    assert [tuple(row.values())[5:] for row in table.to_pylist()] == expected


def test_the_table_and_what_is_skipped(cli, saved):
    text = vcf_text(
        "chr1 6 a g,<DEL>,*", "chr1 14 T A", "chr1 21 G C", "chr1 3 N T[chr2:5[", "chrX 1 T .", "chr1 2 T N"
    )
    result = cli(
        "variants", saved(fasta_text(GENOME), "genome.fa"), "--vcf", saved(text), "--motif", "GATC:4"
    )
    assert result.stdout.splitlines() == [
        "chrom\tpos\tid\tref\talt\tgained\tlost\tbest_gain\tbest_loss",
        "chr1\t6\t.\ta\tg\t0\t2\t0\t1",
        "chr1\t14\t.\tT\tA\t2\t0\t1\t0",
        "chr1\t21\t.\tG\tC\t0\t0\t0\t0",
    ]
    assert (
        "Skipped 5 alleles: 1 symbolic, 1 spanning deletion, 1 breakend, 1 missing, 1 not acgt"
        in result.stderr
    )


def test_each_bin_has_its_own_motifs(saved):
    genome = dict.fromkeys("abc", GENOME["chr1"])
    motifs = saved(
        "bin\tmotif\tmod_position\tmod_type\tn_mod\tn_nomod\nA\tGATC\t3\t21839\t99\t1\n", "motifs.tsv"
    )
    vcf, bins = saved(vcf_text("b 6 A G", "a 6 A G", "c 6 A G")), saved("a\tA\nb\tB\n", "bins.tsv")
    table = variants(genome, vcf, motifs=motifs, bins=bins).read_all()
    assert table.select(["chrom", "lost"]).to_pydict() == {"chrom": ["b", "a"], "lost": [0, 2]}


def test_blocks_and_threads_change_nothing(saved, monkeypatch):
    genome = {name: random_dna(5000, name) for name in "ab"}
    places = [(name, at) for at in range(4990, 0, -97) for name in "ab"] + [("a", 2500)]
    vcf = saved(vcf_text(*(f"{name} {at} {genome[name][at - 1]} C,GA" for name, at in places)))
    whole = variants(genome, vcf, "e_coli", max_pvalue=0.1, threads=1).read_all()
    monkeypatch.setattr(module, "_MOST_BLOCK_CHARACTERS", 70)
    assert variants(genome, vcf, "e_coli", max_pvalue=0.1, threads=3).read_all().equals(whole)
    assert sum(whole["gained"].to_pylist()) > 20


@pytest.mark.parametrize("name", ["out.vcf", "out.vcf.gz"])
def test_the_input_comes_back_with_info_fields(saved, tmp_path, name):
    text = (
        '##fileformat=VCFv4.2\n##INFO=<ID=X,Number=1,Type=String,Description="x">\n'
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="x">\n'
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tone\tsample two\n"
        "chr1\t6\tv1\tA\t<DEL>,G\t12.3456789\t.\tX=caf\udce9\tGT\t0/1\t2/2\n"
        "chr1\t7\tv2\tT\t*\t.\t.\t.\tGT\t0/1\t0/0\n"
        "chr1\t14\tv3\tT\tA\t.\t.\t.\tGT\t0/1\t0/0\n"
    )
    variants_to(GENOME, saved(text), tmp_path / "first.vcf", motif="GTTC:4")
    variants_to(GENOME, tmp_path / "first.vcf", tmp_path / name, **MOTIF)
    with pysam.VariantFile(tmp_path / name) as file:
        assert list(file.header.samples) == ["one", "sample two"]
        assert [record.info.get("LOST") for record in file] == [(None, 2), None, (0,)]
    with (gzip.open if name.endswith(".gz") else open)(tmp_path / name, "rb") as file:
        assert file.read().splitlines()[-3:] == [
            b"chr1\t6\tv1\tA\t<DEL>,G\t12.3456789\t.\t"
            b"X=caf\xe9;GAINED=.,0;LOST=.,2;BEST_GAIN=.,0;BEST_LOSS=.,1\tGT\t0/1\t2/2",
            b"chr1\t7\tv2\tT\t*\t.\t.\t.\tGT\t0/1\t0/0",
            b"chr1\t14\tv3\tT\tA\t.\t.\tGAINED=2;LOST=0;BEST_GAIN=1;BEST_LOSS=0\tGT\t0/1\t0/0",
        ]
    if name.endswith(".gz"):
        pysam.tabix_index(str(tmp_path / name), preset="vcf")


REFUSED = {
    "line 3: REF is G at chr1:4, where the genome has T.*counts from 0": vcf_text("chr1 4 G C", "chr1 7 C A"),
    "line 4: .*swapped": vcf_text("chr1 1 T C", "chr1 5 C G"),
    "minus strand": vcf_text("chr1 5 C T", "chr1 6 T G"),
    "masked with N": vcf_text("chr1 25 A C"),
    "Most likely the VCF was made on another assembly": vcf_text("chr1 2 TGG T"),
    "outside chr1": vcf_text("chr1 44 AC A"),
    "has '1' where the genome has 'chr1'": vcf_text("1 1 T C"),
    "line 3: POS is '1,000'": vcf_text("chr1 1,000 T C"),
    "REF is '-'": vcf_text("chr1 1 - C"),
    "line 4: a VCF row has eight columns": vcf_text("chr1 1 T C") + "chr1\t2\t.\tT",
    "is not VCF": "chr1\t0\t1\n",
    "gives chr1 50 bases": "##contig=<ID=chr1,length=50>\n" + HEADER,
    "already has an INFO field LOST": "##INFO=<ID=LOST,Number=0,Type=Flag>\n" + HEADER,
}


@pytest.mark.parametrize("message", REFUSED)
def test_refused(saved, tmp_path, message):
    with pytest.raises(InputError, match=message):
        variants_to(GENOME, saved(REFUSED[message]), tmp_path / "out.vcf", **MOTIF)
    assert not list(tmp_path.iterdir())
