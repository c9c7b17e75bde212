import numpy as np
import pyarrow.parquet as pq
import pytest

import scan4mc
from scan4mc.analysis import features
from scan4mc.core.alphabet import decode_windows
from scan4mc.encodings import ENCODINGS
from tests.analysis.stand_ins import counting_model
from tests.encodings.samples import labelled_windows, write_labelled
from tests.reference import reverse_complement

WINDOWS, LABELS = labelled_windows(50)
TEXTS = decode_windows(WINDOWS)
GENOME = {
    "one": "".join(TEXTS[:5]) + "N" * 300 + "".join(TEXTS[5:9]).lower(),
    "short": "ACGT",
    "two": TEXTS[9] * 3,
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(features, "VALUES_PER_BATCH", 4000)
    write_labelled(tmp_path / "windows.tsv", WINDOWS, LABELS)
    (tmp_path / "genome.fa").write_text("".join(f">{name}\n{bases}\n" for name, bases in GENOME.items()))


def test_windows_to_both_formats(cli):
    for output in ("out.parquet", "out.npy"):
        assert (
            "50 rows of 204"
            in cli("encode", "windows.tsv", "-e", "dpe,LPDF", "-e", "kmer1", "-o", output).stderr
        )
    encodings = [ENCODINGS[name] for name in ("dpe", "lpdf", "kmer1")]
    expected = np.hstack([encoding.encode(WINDOWS) for encoding in encodings])
    table = pq.read_table("out.parquet")
    assert table.column_names == ["id", *(column for encoding in encodings for column in encoding.columns)]
    assert table["id"].to_pylist() == [str(number) for number in range(1, 51)]
    np.testing.assert_array_equal(np.column_stack(table.columns[1:]), expected)
    np.testing.assert_array_equal(np.load("out.npy"), expected)


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        (["--genome"], {}),
        (["--strand", "-"], {"strand": "-"}),
        (["--region", "two:1-70", "--circular"], {"region": "two:1-70", "circular": True}),
    ],
)
def test_a_genome_has_the_rows_of_a_scan(cli, arguments, options):
    assert cli("encode", "genome.fa", "-e", "rfhc", "-o", "out.parquet", *arguments).status == 0
    table, keys = pq.read_table("out.parquet"), ["chrom", "start", "end", "strand"]
    sites = scan4mc.scan(GENOME, model=counting_model(), **options).read_all().select(keys).to_pylist()
    assert sites and table.select(keys).to_pylist() == sites
    windows = []
    for site in sites:
        bases = GENOME[site["chrom"]].upper()
        window = (bases * 3)[len(bases) + site["start"] - 20 :][:41]
        windows.append(window if site["strand"] == "+" else reverse_complement(window))
    np.testing.assert_array_equal(np.column_stack(table.columns[4:]), ENCODINGS["rfhc"].encode(windows))


def test_no_sites_give_an_empty_array():
    assert features.encode_genome({"short": "ACGT"}, "out.npy", "bpf") == np.load("out.npy").shape == (0, 164)


def test_training_windows_are_left_out_of_their_own_features():
    features.encode_windows("windows.tsv", "out.npy", "knn", fit_on=(WINDOWS[:30], LABELS[:30]))
    fitted, left_out = ENCODINGS["knn"].fit_encode(WINDOWS[:30], LABELS[:30])
    np.testing.assert_array_equal(np.load("out.npy"), np.vstack([left_out, fitted.encode(WINDOWS[30:])]))


def test_a_named_set_keeps_its_labels(data_folder):
    assert features.encode_windows("chen/e_coli", "out.parquet", "kmer1") == (776, 4)
    assert sum(pq.read_table("out.parquet")["label"].to_pylist()) == 388


def test_lists(cli):
    assert [line.split()[0] for line in cli("encode", "--list").stdout.splitlines()] == list(ENCODINGS)
    assert cli("encode", "--list", "-e", "kmer1").stdout.split() == [
        "kmer1_A",
        "kmer1_C",
        "kmer1_G",
        "kmer1_T",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("windows.tsv -e bpf", "an output"),
        ("windows.tsv -e bfp -o out.npy", "Did you mean bpf"),
        ("windows.tsv -e bpf -o out.csv", ".parquet or .npy"),
        ("windows.tsv -e pstnp -o out.npy", "--fit-on"),
        ("genome.fa -e bpf -o out.npy", "add --genome"),
        ("chen/ecoli -e bpf -o out.npy", "Did you mean chen/e_coli"),
        ("absent.fa -e bpf -o out.npy", "No such file"),
        ("genome.fa --genome -e bpf -o out.parquet", "Write .npy"),
    ],
)
def test_refusals_leave_no_file(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.setattr(features, "MAX_PARQUET_CHUNKS", 1000)
    outcome = cli("encode", *arguments.split())
    assert outcome.status == 1 and cause in outcome.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["genome.fa", "windows.tsv"]


def test_an_input_is_not_overwritten(cli, tmp_path):
    source = write_labelled(tmp_path / "windows.npy", WINDOWS, LABELS)
    assert "is an input" in cli("encode", source, "-e", "bpf", "-o", source).stderr
