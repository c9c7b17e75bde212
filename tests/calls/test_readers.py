import bz2
import gzip
import lzma

import pytest

from benchmarks.planted import bedmethyl_row, gff_row, motif_sites, random_sequence, write_bed
from scan4mc.core.errors import InputError
from scan4mc.methylome.calls import read as reading
from scan4mc.methylome.calls.calls import State
from scan4mc.methylome.calls.read import BED, BEDMETHYL, GFF, read_calls
from tests.calls.reference import CLEAN, SEQUENCE, SITES, bed_row, positions, stated_calls

AN_A = SEQUENCE.index("A", 100)
SOME = SITES[::20]


def test_gff_uses_confident_m4c_and_keeps_doubtful_cytosines_out_of_the_negatives(read):
    call, weak, unknown, thin, undetected, other = SITES[:6]
    calls = read(
        [
            gff_row(SEQUENCE, call, qv=30),
            gff_row(SEQUENCE, call),
            gff_row(SEQUENCE, weak, qv=29),
            gff_row(SEQUENCE, unknown, "modified_base"),
            gff_row(SEQUENCE, thin, coverage=9),
            gff_row(SEQUENCE, undetected, "."),
            gff_row(SEQUENCE, other, "m5C"),
            gff_row(SEQUENCE, AN_A, "m6A"),
            gff_row(SEQUENCE, SEQUENCE.index("C")),
            "##FASTA\n>chr\nACGT\n",
        ]
    )
    assert positions(calls) == [call]
    assert positions(calls, State.UNCERTAIN) == [weak, unknown]
    assert positions(calls, State.UNMODIFIED) == SITES[4:]
    assert calls.report.rows == {
        "used as 4mC": 1,
        "motif sites that were not detected": 1,
        "another modification, such as 6mA or 5mC": 2,
        "modified_base, of no identified type": 1,
        "under --min-coverage": 1,
        "under --min-qv": 1,
        "without 20 known bases on each side": 1,
        "repeats of another call": 1,
    }


def test_gff_cutoffs_can_be_changed(read):
    rows = [gff_row(SEQUENCE, at, qv=25).replace("\n", f";identificationQv={at}\n") for at in SITES[:9]]
    assert positions(read(rows, min_qv=20, min_identification_qv=SITES[4])) == SITES[4:9]


def test_the_score_of_a_scans_own_gff_is_not_a_qv(read):
    assert positions(read(gff_row(SEQUENCE, SITES[0], qv=0.9).replace("kinModCall", "scan4mc"))) == SITES[:1]


def test_old_gff_ids_are_mapped_by_the_header(read):
    rows = ["##sequence-header ref000001 chr a description\n", gff_row(SEQUENCE, SITES[3], name="ref000001")]
    assert positions(read(rows)) == [SITES[3]]


def test_bedmethyl_has_measured_negatives_and_no_row_means_no_coverage(read):
    calls = read(
        [
            bedmethyl_row(SEQUENCE, SITES[0], 66, 10),
            bedmethyl_row(SEQUENCE, SITES[1], 90, code="21839,CCGG,0"),
            bedmethyl_row(SEQUENCE, SITES[2], 65),
            bedmethyl_row(SEQUENCE, SITES[3], 0.9),
            bedmethyl_row(SEQUENCE, SITES[4], 0),
            bedmethyl_row(SEQUENCE, SITES[4], 100, code="m"),
            bedmethyl_row(SEQUENCE, SITES[5], 100, 9),
            bedmethyl_row(SEQUENCE, AN_A, 100),
        ]
    )
    assert positions(calls) == SITES[:2]
    assert positions(calls, State.UNMODIFIED) == SITES[3:5]
    assert calls.report.rows["not on a C"] == 1


def test_a_pileup_of_calls_alone_takes_background_negatives(read):
    calls = read(bedmethyl_row(SEQUENCE, at, 100) for at in SOME)
    assert calls.count([State.UNMODIFIED]) == len(SITES) - len(SOME)


@pytest.mark.parametrize(("motif", "offset"), [("CCGG", 0), ("CCGG", 1), ("GATC", 3), ("GCNGC", 1)])
def test_combined_strands_give_both_cytosines(read, motif, offset):
    both = motif_sites(SEQUENCE, motif, offset + 1).tolist()
    text = "".join(bedmethyl_row(SEQUENCE, at, 90) for at in both if SEQUENCE[at] == "C").replace("+", ".")
    assert positions(read(text.replace("21839", f"21839,{motif},{offset}"))) == both
    assert positions(read(text, combined_motif=f"{motif},{offset}")) == both
    with pytest.raises(InputError, match=r"line 1: .*--combined-motif"):
        read(text)
    with pytest.raises(InputError, match="not a palindrome"):
        read(text, combined_motif="CCGA,0")


@pytest.mark.parametrize("kind", CLEAN)
@pytest.mark.parametrize(
    "save",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: b"\n# a comment\n" + data.replace(b"\n", b"\t\n\n").rstrip(),
    ],
)
def test_a_file_gives_the_same_calls_however_it_is_saved(read, kind, save):
    data = CLEAN[kind].encode()
    calls = read(save(data))
    assert (calls.report.format, positions(calls)) == (kind, stated_calls(data, kind))


def test_bedmethyl_may_have_a_header_and_spaces_between_its_last_columns(read):
    rows = [row.split("\t") for row in CLEAN[BEDMETHYL].splitlines(keepends=True)]
    old = ["\t".join(row[:9]) + "\t" + " ".join(row[9:]) for row in rows]
    assert positions(read(["chrom\tchromStart\tchromEnd\tname\n", *old])) == positions(read(CLEAN[BEDMETHYL]))


def test_the_batch_size_changes_nothing(read, monkeypatch):
    whole = read(CLEAN[BED] * 2)
    monkeypatch.setattr(reading, "_ROWS_PER_BATCH", 7)
    batched = read(CLEAN[BED] * 2)
    assert (batched.report, positions(batched)) == (whole.report, positions(whole))


def test_regions_limit_calls_and_negatives_and_excuse_other_records(read):
    rows = [bed_row(at) for at in SOME] + [bed_row(at).replace("chr", "plasmid") for at in SOME]
    calls = read(rows, regions="chr\t1000\t2000\n")
    assert positions(calls) == [at for at in SOME if 1000 <= at < 2000]
    assert positions(calls, State.UNMODIFIED) == [at for at in SITES if 1000 <= at < 2000 and at not in SOME]


def test_rows_go_to_their_own_record(read):
    calls = read(CLEAN[GFF], genome={"first": "ACGT" * 25, "chr": SEQUENCE})
    assert [at - 141 for at in positions(calls)] == stated_calls(CLEAN[GFF].encode(), GFF)


def test_a_long_stretch_without_rows_is_not_taken_as_unmodified(tmp_path):
    sequence = random_sequence(100_000)
    sites = motif_sites(sequence, "CCGG", 1)
    calls = read_calls({"chr": sequence}, write_bed(tmp_path / "calls.bed", sequence, sites[sites < 60_000]))
    assert 58_000 < max(positions(calls, State.UNMODIFIED)) < 61_000
    assert "not sequenced" in str(calls.report)
    sparse = read_calls({"chr": sequence}, write_bed(tmp_path / "calls.bed", sequence, sites[:100:20]))
    assert sparse.report.unsequenced_bases == 0


def shifted_bed(shift, strands="+-"):
    return [f"chr\t{at + shift}\t{at + shift + 1}\t.\t0\t{strands[SEQUENCE[at] == 'G']}\n" for at in SOME]


def other_flanks():
    """Another sequence with the same base at each call."""
    return "".join(
        SEQUENCE[at] if at in SOME else base for at, base in enumerate(random_sequence(3000, seed=2))
    )


@pytest.mark.parametrize(
    ("text", "genome", "message"),
    [
        (shifted_bed(1), None, "one base to the left, so they are off by one"),
        (shifted_bed(-1), None, "one base to the right, so they are off by one"),
        (shifted_bed(0, "-+"), None, "swapped"),
        (shifted_bed(0), {"chr": random_sequence(3000, seed=2)}, "not on a C.*another assembly"),
        (shifted_bed(0), {"chr": SEQUENCE[:1000]}, "past the end.*another assembly"),
        (shifted_bed(0), {"chr1": SEQUENCE}, "line 1: .*no record named 'chr'. Did you mean chr1"),
        ([gff_row(SEQUENCE, at) for at in SOME], {"chr": other_flanks()}, "context.*another assembly"),
        (CLEAN[BEDMETHYL], {"chr": "A" + SEQUENCE}, "off by one"),
        ("", None, "has no rows"),
        (">chr\nACGT\n", None, "line 1: .*FASTA"),
        ("chr\t5\t6\n", None, "line 1: .*strand"),
        (CLEAN[BED].encode("utf-16"), None, "UTF-8"),
        (CLEAN[BED] + "chr\t5\t5\tx\t0\t+\n", None, r"line 41: .*end = start \+ 1"),
        (CLEAN[BED] + "chr\t5\t6\tx\t0\t.\n", None, "line 41: the strand"),
        (CLEAN[BEDMETHYL][:-14], None, "line 40: .*cut short"),
        (CLEAN[BEDMETHYL].replace("100.00", "nan"), None, "percentage in column 11"),
        (CLEAN[GFF] + "chr\tkinModCall\tm4C\t5", None, "line 42: a GFF row has 9 columns"),
        (gzip.compress(CLEAN[GFF].encode())[:-20], None, "truncated"),
        ("x" * 100_000, None, "line 1: is longer than"),
    ],
    ids=lambda value: "",
)
def test_refusals_name_the_cause(read, text, genome, message):
    with pytest.raises(InputError, match=message):
        read(text, genome)


def test_a_percentage_given_for_a_fraction_is_refused(read):
    with pytest.raises(InputError, match="--min-fraction is above 0 and at most 1"):
        read(CLEAN[BEDMETHYL], min_fraction=66)


@pytest.mark.parametrize(
    "table",
    [
        '"motifString","centerPos","modificationType","fraction"\n"GATC","1","m6A","1"\n"CCGG","0","m4C","0.9"\n',
        "motifString,centerPos,modificationType,fraction\nGATC,2,m6A,1\nCCGG,1,m4C,0.9\nGCGC,2,m4C,0.4\n",
        "##title\nMotif\tModified Position\tMotification Type\t% of Motifs Detected\nCCGG\t1\tm4C\t0.99\n",
        "Our motifs\nMotif;Position;Type;% of Motifs Detected\nccgg;1;4mC;99,5\nGCGC;2;4mC;0,9\n",
        "motif\tposition\tfraction\tcalled\ttotal\nCCGG\t1\t0.9\t9\t10\n",
        "motif,position\nNNCCGGN,3\n",
        "motif,position\nCCGG,1.0\n",
    ],
)
def test_motif_tables_are_counted_by_their_own_letters(read, table):
    assert positions(read(table)) == motif_sites(SEQUENCE, "CCGG", 1).tolist()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("motifString,centerPos,modificationType\nCCGG,1,m4C\n", "from 0 or from 1"),
        ("motif,position,type\nCCGG,1,m4C\nGATC,2,m4C\n", "line 3: position 2 of GATC"),
        ("motif,position\nCCXG,1\n", "line 2: .*IUPAC"),
        ("motif,position\nCCGG,\n", "line 2: column 2 is empty"),
        (f"motif,position\nC{'N' * 20}G,1\n", "line 2: .*more than 20 bases"),
    ],
)
def test_bad_motif_tables_are_refused(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table)


def test_real_pacbio_files_fit_their_genomes(data_folder):
    folder = data_folder / "calls"
    calls = read_calls(folder / "lambda.fa", folder / "lambda.modifications.gff")
    assert (calls.count([State.CALLED]), sum(calls.report.rows.values())) == (29, 2846)
    table = read_calls(folder / "h_pylori_hp006.fa", folder / "h_pylori_hp006.motifs.tsv")
    assert table.count([State.CALLED]) == 4523 + 3362 + 1046
