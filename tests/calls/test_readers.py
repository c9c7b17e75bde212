import bz2
import gzip
import lzma

import pytest

from scan4mc.core.errors import InputError
from scan4mc.methylome.calls import columns
from scan4mc.methylome.calls.calls import State
from scan4mc.methylome.calls.formats import BED, BEDMETHYL, GFF, MICROBEMOD_SITES
from scan4mc.methylome.calls.read import read_calls
from tests.calls.reference import ADENINES, CLEAN, SEQUENCE, SITES, positions, search, stated_calls
from tests.calls.synthetic import bed_row, bed_rows, gff_row, pileup_row, sites_of, strand_at
from tests.reference import random_dna

AN_A = ADENINES[50]
SOME = SITES[::20]
CYTOSINES = sites_of(SEQUENCE, "C:1")


def test_gff_uses_confident_calls_and_keeps_doubtful_bases_out_of_the_negatives(read):
    call, weak, untyped, thin, undetected, other = SITES[:6]
    calls = read(
        [
            gff_row(SEQUENCE, call, qv=30),
            gff_row(SEQUENCE, call),
            gff_row(SEQUENCE, call, "modified_base", strand="+-"[SEQUENCE[call] == "C"]),
            gff_row(SEQUENCE, weak, qv=29),
            gff_row(SEQUENCE, untyped, "modified_base"),
            gff_row(SEQUENCE, thin, coverage=9),
            gff_row(SEQUENCE, undetected, "."),
            gff_row(SEQUENCE, other, "m5C"),
            gff_row(SEQUENCE, AN_A, "m6A"),
            gff_row(SEQUENCE, CYTOSINES[0]),
            "chr\tprokka\tgene\t5\t900\t.\t.\t.\tID=a\n",
            "##FASTA\n>chr\nACGT\n",
        ]
    )
    assert [positions(calls, modification=name) for name in ("4mC", "5mC", "6mA")] == [
        [CYTOSINES[0], call],
        [other],
        [AN_A],
    ]
    assert (positions(calls, State.UNCERTAIN), positions(calls, State.UNTYPED)) == ([weak], [untyped])
    assert set(CYTOSINES) - set(positions(calls, State.UNMODIFIED)) == {
        CYTOSINES[0],
        call,
        weak,
        untyped,
        thin,
    }
    assert calls.report.rows == {
        "used as 4mC": 2,
        "used as 5mC": 1,
        "used as 6mA": 1,
        "of no identified type, used for the motif that they lie on": 1,
        "motif sites that were not detected": 1,
        "under --min-coverage": 1,
        "under --min-qv": 1,
        "of a type that is not a known name of a modification": 1,
        "of no identified type, on a G or T": 1,
        "repeats of another call": 1,
    }


def test_a_gff_with_no_typed_row_is_typed_by_its_bases_with_a_note(read):
    calls = read(gff_row(SEQUENCE, at, "modified_base") for at in (SITES[0], AN_A))
    assert (positions(calls), positions(calls, modification="6mA")) == (SITES[:1], [AN_A])
    assert "typed by their bases" in str(calls.report)


def test_the_sequence_ontologys_terms_are_types(read):
    rows = zip((*SITES[:2], AN_A), ("4_methylcytosine", "5_methylcytosine", "N6_methyladenine"), strict=True)
    calls = read(gff_row(SEQUENCE, *row) for row in rows)
    assert [positions(calls, modification=name) for name in calls.tracks] == [SITES[:1], SITES[1:2], [AN_A]]


def test_gff_cutoffs_can_be_changed(read):
    rows = [gff_row(SEQUENCE, at, qv=25, more=f";identificationQv={at}") for at in SITES[:9]]
    assert positions(read(rows, min_qv=20, min_identification_qv=SITES[4])) == SITES[4:9]


def test_the_score_of_a_scans_own_gff_is_not_a_qv(read):
    assert positions(read(gff_row(SEQUENCE, SITES[0], qv=0.9).replace("kinModCall", "scan4mc"))) == SITES[:1]


@pytest.mark.parametrize("chrom", ["ref000001", "chr a description", "%63hr"])
def test_gff_names_may_be_old_ids_whole_headers_or_escaped(read, chrom):
    rows = ["##sequence-header ref000001 chr a description\n", gff_row(SEQUENCE, SITES[3], chrom=chrom)]
    assert positions(read(rows)) == [SITES[3]]


def test_bedmethyl_has_measured_negatives_and_no_row_means_no_coverage(read):
    calls = read(
        [
            pileup_row(SEQUENCE, SITES[0], 66, 10),
            pileup_row(SEQUENCE, SITES[1], 90, code="21839,CCGG,0"),
            pileup_row(SEQUENCE, SITES[2], 65),
            pileup_row(SEQUENCE, SITES[3], 0.9),
            pileup_row(SEQUENCE, SITES[4], 0),
            pileup_row(SEQUENCE, SITES[4], 100, code="m"),
            pileup_row(SEQUENCE, SITES[4], 100, code="h"),
            pileup_row(SEQUENCE, SITES[5], 100, 9),
            pileup_row(SEQUENCE, SITES[6], 0, 0).replace("0.00", "nan"),
            pileup_row(SEQUENCE, AN_A, 100),
            pileup_row(SEQUENCE, AN_A, 100, code="a"),
        ]
    )
    states = (State.CALLED, State.PARTIAL, State.UNMODIFIED, State.LOW_COVERAGE)
    assert [positions(calls, state) for state in states] == [SITES[:2], SITES[2:3], SITES[3:5], SITES[5:7]]
    assert (positions(calls, modification="5mC"), positions(calls, modification="6mA")) == (
        SITES[4:5],
        [AN_A],
    )
    assert calls.report.rows["not on a C (or on an A, for 6mA)"] == 1


def test_a_pileup_of_calls_alone_takes_background_negatives(read):
    calls = read(pileup_row(SEQUENCE, at, 100) for at in SOME)
    assert calls.count([State.UNMODIFIED]) == len(CYTOSINES) - len(SOME)


def cut(text, width):
    return "".join("\t".join(line.split("\t")[:width]) + "\n" for line in text.splitlines())


@pytest.mark.parametrize("width", [11, 12, 18])
def test_the_read_errors_of_a_deep_pileup_are_neither_calls_nor_misfits(read, width):
    rows = []
    for at in range(100, 200):
        for strand, base in (("+", "C"), ("-", "G")):
            if SEQUENCE[at] == base:
                rows.append(pileup_row(SEQUENCE, at, 90 if at in SOME else 3, 3000))
            else:
                rows.append(pileup_row(SEQUENCE, at, 100, 12, strand=strand, differing=2988))
    assert positions(read(cut("".join(rows), width))) == [at for at in SOME if 100 <= at < 200]


def test_bed12_is_not_a_pileup(read):
    rows = [bed_row(SEQUENCE, at).replace("\n", f"\t{at}\t{at + 1}\t0\t1\t1,\t0,\n") for at in SOME]
    assert positions(read(rows)) == SOME


@pytest.mark.parametrize(
    ("motif", "offset"), [("CCGG", 0), ("CCGG", 1), ("GATC", 3), ("GCNGC", 1), ("GATC", 1)]
)
def test_combined_strands_give_both_bases(read, motif, offset):
    both = sites_of(SEQUENCE, f"{motif}:{offset + 1}")
    name, code = ("4mC", "21839") if motif[offset] == "C" else ("6mA", "a")

    def rows(label):
        return [pileup_row(SEQUENCE, at, 90, code=label, strand=".") for at in both if SEQUENCE[at] in "AC"]

    assert positions(read(rows(f"{code},{motif},{offset}")), modification=name) == both
    assert positions(read(rows(code), combined_motif=f"{motif},{offset}"), modification=name) == both
    with pytest.raises(InputError, match=r"line 1: .*--combined-motif"):
        read(rows(code))
    with pytest.raises(InputError, match="not a palindrome"):
        read(rows(code), combined_motif="CCGA,0")


@pytest.mark.parametrize("separator", "\t,")
def test_microbemods_sites_count_from_0_and_their_percent_is_a_fraction(read, separator):
    rows = ["SNP_Position\tContig\tPosition\tModification\tStrand\tTotal_coverage\tPercent_modified\tmotif\n"]
    for at, code, fraction in ((SITES[0], "21839", 0.93), (SITES[1], "m", 0.9), (SITES[2], "21839", 0.4)):
        rows.append(f"chr:{at}\tchr\t{at}\t{code}\t{strand_at(SEQUENCE, at)}\t30\t{fraction}\t\n")
    calls = read("".join(rows * 2).replace("\t", separator))
    assert (calls.report.format, positions(calls)) == (MICROBEMOD_SITES, SITES[:1])
    assert (positions(calls, modification="5mC"), positions(calls, State.PARTIAL)) == (SITES[1:2], SITES[2:3])


@pytest.mark.parametrize(
    ("name", "modification"),
    [
        *((name, "4mC") for name in ("m4C", "21839,CCGG,0", "site_7", ".", "100234", "modified_base")),
        *((name, "5mC") for name in ("m", "m,CG,0", "5mC_CCWGG", "5-methylcytosine", "site3|m5C", "27551")),
        *((name, "5mC") for name in ("5mCG", "5mCpG", "5meC", "m5dC", "C+m", "m_CCWGG", "m:CG:0")),
        *((name, "4mC") for name in ("N4mC", "C+21839", "m_17", "chr_CCGG")),
    ],
)
def test_a_beds_name_may_be_any_tools_word(read, name, modification):
    calls = read(bed_rows(SEQUENCE, SOME, name))
    assert {each: positions(calls, modification=each) for each in calls.tracks} == {modification: SOME}


@pytest.mark.parametrize(("low", "high"), [("0.05", "1.0"), ("0", "1")])
def test_a_beds_fifth_column_may_be_a_fraction(read, low, high):
    calls = read(bed_row(SEQUENCE, at, "AAMGT", high if at in SOME else low) for at in SITES)
    assert (positions(calls), "Column 5" in str(calls.report)) == (SOME, True)


@pytest.mark.parametrize("kind", CLEAN)
@pytest.mark.parametrize(
    "save",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: b"\n# a comment\n" + data.replace(b"\n", b"\t\n\n").rstrip(),
        lambda data: data.replace(b"chr\t", b'"chr" \t ') + b"# joined by cat\n" + data,
    ],
)
def test_a_file_gives_the_same_calls_however_it_is_saved(read, kind, save):
    data = CLEAN[kind].encode()
    calls = read(save(data))
    assert (calls.report.format, positions(calls)) == (kind, stated_calls(data, kind))


def test_bedmethyl_may_have_headers_and_spaces_between_its_columns(read):
    rows = [row.split("\t") for row in CLEAN[BEDMETHYL].splitlines(keepends=True)]
    old = [
        "chrom\tchromStart\tchromEnd\tname\n",
        *("\t".join(row[:9]) + "\t" + " ".join(row[9:]) for row in rows),
    ]
    assert positions(read(old * 2)) == positions(read(CLEAN[BEDMETHYL]))
    assert positions(read(CLEAN[BEDMETHYL].replace("\t", "  "))) == positions(read(CLEAN[BEDMETHYL]))


def test_the_block_size_changes_neither_calls_nor_line_numbers(read, monkeypatch):
    text = CLEAN[BED] * 30
    whole = read(text)
    monkeypatch.setattr(columns, "_BLOCK_CHARACTERS", 500)
    in_blocks = read(text)
    assert (in_blocks.report, positions(in_blocks)) == (whole.report, positions(whole))
    with pytest.raises(InputError, match="line 1202: the start, 'x'"):
        read(text + "\nchr\tx\t6\t4mC\t0\t+\n")


def test_regions_limit_calls_and_negatives_and_excuse_other_records(read):
    calls = read(
        bed_rows(SEQUENCE, SOME) + bed_rows(SEQUENCE, SOME, chrom="plasmid"), regions="chr\t1000\t2000\n"
    )
    assert positions(calls) == [at for at in SOME if 1000 <= at < 2000]
    assert positions(calls, State.UNMODIFIED) == [at for at in SITES if 1000 <= at < 2000 and at not in SOME]


def test_rows_go_to_their_own_record(read):
    calls = read(CLEAN[GFF], genome={"first": "ACGT" * 25, "chr": SEQUENCE})
    assert [at - 141 for at in positions(calls)] == stated_calls(CLEAN[GFF].encode(), GFF)


def test_a_long_stretch_without_rows_is_not_taken_as_unmodified(read):
    sequence = random_dna(100_000)
    sites = sites_of(sequence, "CCGG:1")
    calls = read(bed_rows(sequence, [at for at in sites if at < 60_000]), sequence)
    assert 58_000 < max(positions(calls, State.UNMODIFIED)) < 61_000
    assert "not sequenced" in str(calls.report)
    assert read(bed_rows(sequence, sites[:100:20]), sequence).report.unsequenced_bases == 0


def shifted_bed(shift, strands="+-"):
    return [f"chr\t{at + shift}\t{at + shift + 1}\t.\t0\t{strands[SEQUENCE[at] == 'G']}\n" for at in SOME]


def other_flanks():
    """Another sequence with the same base at each call."""
    return "".join(SEQUENCE[at] if at in SOME else base for at, base in enumerate(random_dna(3000, seed=2)))


@pytest.mark.parametrize(
    ("text", "genome", "message"),
    [
        (shifted_bed(1), SEQUENCE, "one base to the left, so they are off by one"),
        (shifted_bed(-1), SEQUENCE, "one base to the right, so they are off by one"),
        (shifted_bed(0, "-+"), SEQUENCE, "swapped"),
        (shifted_bed(0), random_dna(3000, seed=2), "not on a C.*another assembly"),
        (shifted_bed(0), SEQUENCE[:1000], "past the end.*another assembly"),
        (shifted_bed(0), {"chr1": SEQUENCE}, "line 1: .*no record named 'chr'. Did you mean chr1"),
        ([gff_row(SEQUENCE, at) for at in SOME], other_flanks(), "context.*another assembly"),
        ([gff_row(SEQUENCE, at, "modified_base") for at in SOME], other_flanks(), "context"),
        ([gff_row(SEQUENCE, at, "m6A") for at in ADENINES], "C" + SEQUENCE, "off by one"),
        (CLEAN[BEDMETHYL], "A" + SEQUENCE, "off by one"),
    ],
    ids=lambda value: "",
)
def test_calls_that_do_not_fit_the_genome_are_refused_with_the_likely_cause(read, text, genome, message):
    with pytest.raises(InputError, match=message):
        read(text, genome)


WHOLE_PILEUP = "".join(pileup_row(SEQUENCE, at, 3) for at in SITES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no rows"),
        ("##gff-version 3\n", "has no rows"),
        (">chr\nACGT\n", "line 1: .*FASTA"),
        (gzip.compress(b"BAM\1\0\0"), "modkit pileup"),
        ('refName,tpl,strand,base,score\n"chr",281,0,C,80\n', "ipdSummary --gff"),
        ("chr\t5\t6\n", "line 1: .*strand"),
        (CLEAN[BED].encode("utf-16-le"), "UTF-8"),
        (CLEAN[BED] + "chr\t5\t5\tx\t0\t+\n", r"line 41: .*end = start \+ 1"),
        (CLEAN[BED] + "chr\t5\t6\tx\t0\t.\n", "line 41: the strand"),
        (CLEAN[BED].replace("4mC", "x").replace("\n", "\t5mC\n"), "column 7 .* type of modification"),
        (CLEAN[BED].replace("4mC", "5hmCG"), "no usable row: 40 of another modification"),
        (CLEAN[BED].replace("4mC", "h_CG"), "no usable row: 40 of another modification"),
        (CLEAN[BED].replace("4mC", "76792"), "no usable row: 40 of another modification"),
        (CLEAN[BED].replace("4mC", "5mCG_5hmCG"), "no usable row: 40 of a code .* merges"),
        (CLEAN[BED].replace("\n", "\t0.05\n"), "column 7 .* how far"),
        (CLEAN[BED].replace("+\n", "+\t3.33\n").replace("-\n", "-\t93.33\n"), "column 7 .* how far"),
        (CLEAN[BED].replace("\n", "\tCCGG\tunmethylated\n"), "column 8 .* how far"),
        (
            CLEAN[BED].replace("\t0\t+", "\t5\t+").replace("\t0\t-", "\t93\t-"),
            "column 5 may be .* percentage",
        ),
        (CLEAN[BEDMETHYL][:-14], "line 40: .*cut short"),
        (CLEAN[BEDMETHYL].replace("100.00", "nan"), "percentage in column 11"),
        (pileup_row(SEQUENCE, SITES[0], 90).replace("90.00", "0.90"), "line 1: column 11 is the fraction"),
        (CLEAN[BEDMETHYL].replace("21839", "C"), "no usable row: 40 .*--combine-mods"),
        (CLEAN[BEDMETHYL].replace("21839", "."), "no usable row: 40 .*not a known name"),
        (CLEAN[BEDMETHYL].replace("21839", "21839,-,C"), "line 1: .*pileup-hemi"),
        (pileup_row(SEQUENCE, SITES[0], 90, 5), "no usable row: 1 under --min-coverage"),
        (cut(WHOLE_PILEUP, 10), "without its 11th column"),
        (cut(WHOLE_PILEUP, 9), "without its 11th column"),
        (cut(WHOLE_PILEUP, 6).replace("\t20\t", "\t200\t"), "cannot all be calls"),
        (gff_row(SEQUENCE, SITES[0], qv=21), "no usable row: 1 under --min-qv"),
        (CLEAN[GFF] + "chr\tkinModCall\tm4C\t5", "line 42: a GFF row has 9 columns"),
        (gzip.compress(CLEAN[GFF].encode())[:-20], "truncated"),
        ("x" * 100_000, "line 1: is longer than"),
        (CLEAN[BED] * 30 + "x" * 100_000, "line 1201: is longer than"),
    ],
    ids=lambda value: "",
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_modification_that_was_not_measured_is_a_note_and_one_with_unusable_rows_an_error(read):
    adenines = [pileup_row(SEQUENCE, at, 0, code="a") for at in ADENINES]
    assert "no row of 4mC" in str(search(read(adenines), "4mC"))
    merged = read([*adenines, CLEAN[BEDMETHYL].replace("21839", "C")])
    assert "No row of 5mC is usable" in str(search(merged))
    with pytest.raises(InputError, match=r"no usable row of 4mC: .*--combine-mods"):
        search(merged, "4mC")


def test_a_percentage_given_for_a_fraction_is_refused(read):
    with pytest.raises(InputError, match="--min-fraction is above 0 and at most 1"):
        read(CLEAN[BEDMETHYL], min_fraction=66)


def test_real_pacbio_calls_fit_their_genome(data_folder):
    calls = read_calls(data_folder / "calls/lambda.fa", data_folder / "calls/lambda.modifications.gff")
    assert (calls.count([State.CALLED]), sum(calls.report.rows.values())) == (29, 2846)
