import pytest
from Bio.Seq import reverse_complement

from scan4mc.methylome.enzymes import batches
from tests.methylome.enzymes.synthetic import (
    CODONS,
    PROTEINS,
    coding,
    contig,
    methylase,
    mutated,
    random_protein,
    spacer,
    specificity_subunit,
)

PROTEIN = PROTEINS["M.SynI"]
GENE = coding(PROTEIN)
TYPE_I_M = coding(PROTEINS["M.SynVI"])
# A synthetic pocket for the methyl donor, with enough of the class's hallmarks to be recognised by them.
CORE = "HPAVFPEELARRLIKLFSFEGDIVLDPFMGSGTTAIAAKKLGRNFIGIEI"
STRANGER = methylase(99, "IDLIVTSPPYW")[:250] + CORE


def called(rows):
    return [f"{row.motif}:{row.position}:{row.modification}" for row in rows if row.status == "called"]


def statuses(rows):
    return [row.status for row in rows]


def test_a_gene_is_placed_exactly_on_either_strand(find):
    bases = contig(GENE) + spacer(7, 100)
    [plus], [minus] = find(bases), find(reverse_complement(bases).lower())
    assert plus[:7] == ("chr", 600, 600 + len(GENE), "+", "4mC", "GGATCC", 5)
    assert minus[:7] == ("chr", 700, 700 + len(GENE), "-", "4mC", "GGATCC", 5)
    assert (plus.status, plus.nearest, plus.organism) == ("called", "M.SynI", "Synthetica exempli X1")


def test_confidence_falls_with_distance(find):
    rows = [find(contig(coding(mutated(PROTEIN, share)[:250] + CORE)))[0] for share in (0.05, 1)]
    assert [row.motif for row in rows] == ["GGATCC"] * 2 and rows[0].confidence > rows[1].confidence


def test_each_modification_and_each_strand_has_its_row(find):
    bases = contig(*(coding(PROTEINS[name]) for name in ("M.SynII", "M.SynIII", "M.SynIV")))
    assert called(find(bases)) == ["GATC:2:6mA", "CCWGG:2:5mC", "CATCC:2:6mA", "GGATG:3:6mA"]
    assert called(find(bases, modification="5mC")) == ["CCWGG:2:5mC"]


def test_dna_without_enzymes_has_no_rows(find):
    assert (
        find({"other": contig(coding("M" + random_protein(50, 400))), "tiny": "AC", "gap": "N" * 500}) == []
    )


@pytest.mark.parametrize(
    "gene",
    [
        pytest.param(GENE[:480] + "TAG" + GENE[483:], id="stop"),
        pytest.param(GENE[:480] + "TGA" + GENE[483:], id="one TGA is not code 4"),
        pytest.param(GENE[:480] + GENE[481:], id="frameshift"),
        pytest.param(GENE[:480] + "TAA" + spacer(5, 1200) + GENE[480:], id="insertion"),
        pytest.param(GENE[:600] + "TAA", id="deletion"),
        pytest.param(coding(PROTEIN.replace("SPPY", "AAAY")), id="catalytic site"),
    ],
)
def test_a_broken_gene_is_listed_once_and_not_called(find, gene):
    [row] = find(contig(gene))
    assert (row.status, row.confidence, row.nearest, row.start) == ("broken", None, "M.SynI", 600)
    assert row.note


@pytest.mark.parametrize("inserted", ["C", "CC"])
def test_a_frameshift_breaks_a_gene_even_if_the_shifted_frames_have_no_stop(find, inserted):
    # With the codons that are richest in C and G, the other frames stay open, as they do in Halobacterium.
    codons = [
        max(CODONS[residue], key=lambda codon: [*map("ATGC".index, codon[::-1])]) for residue in PROTEIN
    ]
    gene = "".join(codons) + "TAA"
    assert called(find(contig(gene))) == ["GGATCC:5:4mC"]
    assert statuses(find(contig(gene[:540] + inserted + gene[540:]))) == ["broken"]


def test_an_open_frame_before_a_broken_gene_does_not_make_up_for_its_length(find):
    upstream = coding("M" + random_protein("upstream", 60))[:-3]
    assert statuses(find(contig(upstream + GENE[:630] + "TAA" + GENE[633:]))) == ["broken"]


def test_a_gene_that_lost_only_its_tail_is_called(find):
    assert called(find(contig(GENE[:840] + "TAA" + GENE[843:]))) == ["GGATCC:5:4mC"]


def test_two_copies_side_by_side_are_not_pieces_of_one(find):
    assert called(find(contig(GENE, GENE, apart=60))) == ["GGATCC:5:4mC"] * 2


@pytest.mark.parametrize(
    "bases", [contig(GENE)[:1201], contig(GENE)[1001:], contig(GENE)[:1201] + "N" * 100 + GENE[800:]]
)
def test_a_gene_that_runs_off_its_contig_is_not_broken(find, bases):
    rows = find(bases)
    assert set(called(rows)) == {"GGATCC:5:4mC"} and "broken" not in statuses(rows)
    assert all(0 <= row.start < row.end <= len(bases) and "end of its record" in row.note for row in rows)


def test_a_gene_across_the_origin_of_a_circle_is_one_whole_gene(find):
    bases = contig(GENE)
    [row] = find(bases[1000:] + bases[:1000], circular=True)
    assert (row.start, row.end - row.start, row.status, row.note) == (
        len(bases) - 400,
        len(GENE),
        "called",
        "",
    )


def test_tga_is_tryptophan_in_a_mycoplasma(find):
    [row] = find(contig(coding(PROTEIN, "TGA")))
    assert PROTEIN.count("W") > 5 and (row.status, row.end - row.start) == ("called", len(GENE))


def test_a_short_contig_takes_the_genetic_code_of_its_own_organism(find):
    middle = PROTEIN.index("W", 120)
    one_tga = contig(
        coding(PROTEIN[:middle].replace("W", "F") + "W" + PROTEIN[middle + 1 :].replace("W", "F"), "TGA")
    )
    genome = {"short": one_tga, "long": contig(coding("M" + random_protein(70, 900), "TGA"))}
    assert statuses(find(genome)) == ["called"]
    assert statuses(find(genome, per_record=True)) == ["broken"]


def test_rows_do_not_depend_on_batches_or_threads(find, monkeypatch):
    genome = {"a": contig(*[GENE] * 6, apart=333), "b": reverse_complement(contig(GENE)), "c": contig(GENE)}
    whole = find(genome, threads=1)
    monkeypatch.setattr(batches, "BATCH_BASES", 700)
    monkeypatch.setattr(batches, "MARGIN", 1500)
    assert len(whole) == 8 and find(genome, threads=3) == whole


def test_bins_name_the_rows_and_leave_other_records_out(find, tmp_path):
    (tmp_path / "bins.tsv").write_text("a\tone\nc\ttwo\n")
    rows = find(dict.fromkeys("abc", contig(GENE)), bins=tmp_path / "bins.tsv")
    assert [(row.chrom, row.bin) for row in rows] == [("a", "one"), ("c", "two")]


def test_a_type_i_site_is_joined_from_the_domains_of_two_subunits(find):
    rows = find(contig(TYPE_I_M, coding(specificity_subunit("AAC", "GAGA")), apart=60))
    assert [(row.type, row.status) for row in rows] == [
        ("I-M", "subunit"),
        ("I-S", "called"),
        ("I-S", "called"),
    ]
    assert called(rows) == ["AACNNNNNTCTC:2:6mA", "GAGANNNNNGTT:2:6mA"]


def test_type_i_subunits_need_each_other_in_one_organism(find):
    genome = {"m": contig(TYPE_I_M), "s": contig(coding(PROTEINS["S.SynVI"]))}
    assert called(find(genome)) == ["AACNNNNNNGTGC:2:6mA", "GCACNNNNNNGTT:3:6mA"]
    assert statuses(find(genome, per_record=True)) == ["unknown", "subunit", "subunit"]
    broken_m = TYPE_I_M[:750] + "TAA" + TYPE_I_M[753:]
    assert not called(find(contig(broken_m, coding(PROTEINS["S.SynVI"]), apart=60)))


def test_a_type_iii_enzyme_with_another_recognition_domain_is_less_sure(find):
    protein = PROTEINS["M.SynV"]
    swapped = protein[:250] + random_protein(60, 200) + protein[450:]
    [same], [other] = find(contig(coding(protein))), find(contig(coding(swapped)))
    assert same.status == "called" and (other.confidence or 0) < same.confidence - 0.05


def test_an_enzyme_with_no_relative_is_listed_with_its_likely_modification(find):
    [row] = find(contig(coding(STRANGER)))
    assert (row.status, row.modification, row.motif, row.position) == ("unknown", "4mC", None, None)


def test_the_restriction_enzyme_beside_it_gives_its_motif(find):
    cutter = coding(mutated(PROTEINS["SynVIII"], 0.1))
    [row] = find(contig(coding(STRANGER), cutter, apart=60))
    assert called([row]) == ["CTNAG:1:4mC"] and "SynVIII" in row.note
    assert not called(find(contig(coding(STRANGER), cutter, apart=6000)))


def test_a_record_that_is_only_the_gene_is_judged_as_any_other(find):
    [whole], [stopped] = find(GENE), find(GENE[:480] + "TAA" + GENE[483:-3])
    assert (whole.start, whole.end, whole.status, whole.note) == (0, len(GENE), "called", "")
    assert stopped.status == "broken"
