import pytest

from scan4mc.core.errors import InputError
from scan4mc.methylome.calls.calls import State
from scan4mc.methylome.calls.read import read_calls
from tests.calls.reference import SEQUENCE, motifs_of, positions, search
from tests.calls.synthetic import sites_of
from tests.reference import random_dna

PACBIO = "motifString,centerPos,modificationType,fraction\n"
NANOMOTIF = (
    "reference,motif,mod_position,mod_type,n_mod,n_nomod,motif_type,"
    "motif_complement,mod_position_complement,n_mod_complement,n_nomod_complement\n"
)
MICROBEMOD = (
    "Motif,Methylation_type,Methylation_coverage,Methylated_position_1,Methylated_position_1_percent,"
    "Methylated_position_2,Methylated_position_2_percent\n"
)
DAM = "GATC:2:6mA"


@pytest.mark.parametrize(
    ("table", "motifs"),
    [
        (
            '"motifString","centerPos","modificationType"\n"GATC","1","m6A"\n"CCGG","1","m4C"\n',
            ["CCGG:2", DAM],
        ),
        (PACBIO + "GATC,2,m6A,1\nCCGG,1,m4C,0.9\nGCGC,2,m4C,0.4\n", ["CCGG:1", DAM]),
        (
            PACBIO + "GCGC,1,m4C,0.9\nTGATCW,-2,modified_base,0.2\nTCNG,9,m4C,0.7\nNot Clustered,0,,0\n",
            ["GCGC:2"],
        ),
        (
            PACBIO + "GATC,2,m6A,1\nGCGC,2,modified_base,0.95\nAGCT,3,,0.9\nGGCC,1,,0.9\n",
            ["AGCT:3", DAM, "GCGC:2"],
        ),
        ("motifString,centerPos,fraction\nGATC,1,0.99\nCCGG,1,0.9\n", ["CCGG:2", DAM]),
        ("motifString  centerPos\tmodificationType\tfraction\nCTAG\t0\tm4C\t0.7\n", ["CTAG:1"]),
        ("motifString,centerPos,fraction,nDetected\nGATC,1,1,322\nWNNCNNCANGGMNA,3,1,5\n", [DAM]),
        (
            "##title\nMotif\tModified Position\tMotification Type\t% of Motifs Detected"
            "\t# of Motifs Detected\nCCGG\t1\tm4C\t0.99\t3350\n",
            ["CCGG:1"],
        ),
        ("Ours\nMotif;Position;Type;% of Motifs Detected\nccgg;1;4mC;99,5\nGCGC;2;4mC;0,9\n", ["CCGG:1"]),
        (NANOMOTIF + "s1,CCGG,1,21839,450,5,palindrome,CCGG,1,450,5\n", ["CCGG:2"]),
        (NANOMOTIF + "s1,GCGC,1,21839,40,420,palindrome,GCGC,1,40,420\n", []),
        (NANOMOTIF + "s1,GCATC,2,a,90,1,non-palindrome,GATGC,1.0,90,1\n", ["GATGC:2:6mA", "GCATC:3:6mA"]),
        (
            NANOMOTIF + "s1,GCATC,2,a,9,1,x,GATGC,1,1,9\ns1,CC[AT]G.,1,m,9,1,x,NA,NA,,\n",
            ["CCWG:2:5mC", "GCATC:3:6mA"],
        ),
        ("bin,mod_type,motif,mod_position,n_mod_bin,n_nomod_bin\nb,a,GATC,1,9,1\nb,a,CATG,1,1,9\n", [DAM]),
        (
            "mod_code,motif,offset,frac_mod\nm,CCWGG,1,0.99\n21839,CCGG,1,0.98\nh,CG,0,1\n",
            ["CCGG:2", "CCWGG:2:5mC"],
        ),
        (MICROBEMOD + "GCGC,21839,0.99,2,50,3,50\nNo Motif Assigned,21839,NA,NA,NA,NA,NA\n", ["GCGC:2"]),
        (
            MICROBEMOD + "GCATC,6mA,0.99,3,99,4,98\nCCGG,4mC,0.9,4,90,2,3\n",
            ["CCGG:1", "GATGC:2:6mA", "GCATC:3:6mA"],
        ),
        ("motif\tposition\tmethylation_type\nGCGC\t2\t4mC\nCCWGG\t2\t5mC\n", ["CCWGG:2:5mC", "GCGC:2"]),
        ("motif,position,fraction,status\nCCGG,1,0.25,called\nGCGC,2,0.8,weak\n", ["CCGG:1"]),
        (
            "chrom\tstart\tend\tstrand\tmodification\tmotif\tposition\tconfidence\tstatus\tnearest\n"
            "chr\t0\t900\t+\t4mC\tCCGG\t1\t0.6\tcalled\tM.A\nchr\t0\t9\t+\t4mC\tGCGC\t2\t0.9\tbroken\tM.B\n"
            "chr\t0\t900\t+\t\t\t\t\tunknown\tM.C\n",
            ["CCGG:1"],
        ),
        ("motif,position,enzyme\nNNCCGGN,3.0,M.HpaII\nGATC,2,Dam\n", ["CCGG:1", DAM]),
        ("motif   position\nCCGG    1\n", ["CCGG:1"]),
        ("motif\tposition\tfraction\n", []),
    ],
    ids=lambda value: "",
)
def test_each_makers_table_is_read_as_its_maker_defines_it(read, table, motifs):
    calls = read(table)
    assert motifs_of(calls) == motifs
    sites = {at for motif in motifs if motif.count(":") == 1 for at in sites_of(SEQUENCE, motif)}
    assert positions(calls) == sorted(sites)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (PACBIO + "CCGG,1,m4C,1\n", "from 0 or from 1"),
        (PACBIO + "CCGG,1,m4C,1\nGCTNNG,1,modified_base,0.2\n", "from 0 or from 1"),
        ("motif,mod_position,type\nCCGG,1,4mC\n", "from 0 or from 1"),
        (PACBIO + "GATC,1,m6A,1\nCATG,1,m6A,1\nGCGC,2,m4C,1\n", "line 4: position 2 of GCGC"),
        ("motif,position\nGCGC,1\n", "line 2: position 1 of GCGC .* counted from 1"),
        ("motif,position\nCCXG,1\n", "line 2: .*IUPAC"),
        ("motif,position\nCCGG,\n", "line 2: column 2 is empty"),
        ("motif,position,type\nCCGG,1,\n", "line 2: column 3 is empty"),
        ("motif,position,type\nCCGG,1,II\n", "line 2: the modification 'II' is not understood"),
        ("motif,position,what\nCCGG,1,5mC\n", "'what' is not understood, and may hold the type"),
        ("motif,position,mod_class\nCCGG,1,C5\n", "may hold the type"),
        ("motif,position,type,seen\nCCGG,1,4mC,0.08\n", "'seen' is not understood, and may hold the share"),
        ("motif,position,fraction\nCCGG,1,high\n", "line 2: 'high' under fraction is not a number"),
        ("mod_code,motif,offset,frac_mod\nC,CCGG,1,0.99\n", "no usable row"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table)


def test_a_row_holds_only_for_its_bin(read):
    genome = {"a": SEQUENCE, "b": random_dna(2000, 5)}
    table = NANOMOTIF + "a,GCGC,1,21839,9,1\nb,AGCT,2,21839,8,2\n"
    expected = [
        ("GCGC", 0.9, len(sites_of(genome["a"], "GCGC:2"))),
        ("AGCT", 0.8, len(sites_of(genome["b"], "AGCT:3"))),
    ]
    in_bins = table.replace("\na,", "\none,").replace("\nb,", "\ntwo,")
    for calls, names in (
        (read(table, genome), "ab"),
        (read(in_bins, genome, bins="a\tone\nb\ttwo\n"), ("one", "two")),
    ):
        rows = search(calls).motifs
        assert [(row.motif, row.fraction, row.total) for row in rows] == expected
        assert [row.bin for row in rows] == list(names)
        assert calls.count([State.CALLED]) == sum(row.total for row in rows)
    with pytest.raises(InputError, match="--bins"):
        read(in_bins, genome)


def test_a_real_smrt_report_gives_its_motifs_and_names_the_one_left_out(data_folder):
    folder = data_folder / "calls"
    report = search(read_calls(folder / "h_pylori_hp006.fa", folder / "h_pylori_hp006.motifs.tsv"), "4mC")
    assert [(row.motif, row.called, row.total) for row in report.motifs] == [
        ("TCTTC", 4518, 4523),
        ("CCGG", 3350, 3362),
        ("ACNGT", 993, 1046),
    ]
    assert "CGGGVDND:1:4mC (0.44)" in str(report)
