"""Files that a release wrote must always open, and mean the same. Never write them anew with later code."""

import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import scan4mc

FOLDER = Path(__file__).parent
GENOME = FOLDER / "genome.fa"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_model_gives_the_same_scores_and_calls(name, tmp_path):
    model, expected = scan4mc.load_model(FOLDER / f"{name}.model"), EXPECTED[name]
    assert (model.checksum, model.modifications, model.motifs) == (expected["checksum"], ("4mC",), None)
    summary = scan4mc.scan_to(GENOME, [tmp_path / "sites.parquet"], model=model)
    rows = pq.read_table(tmp_path / "sites.parquet")
    # A processor may round the last bit of a kernel's sum differently.
    np.testing.assert_allclose(rows["score"], expected["score"], atol=1e-6)
    np.testing.assert_allclose(rows["pvalue"], expected["pvalue"], rtol=1e-3)
    assert summary.called == expected["called"]


def test_a_released_parquet_file_has_the_rows_of_a_scan_today():
    today = scan4mc.scan(GENOME, model=FOLDER / "wired_motif.model").read_all()
    assert pq.read_table(FOLDER / "sites.parquet").to_pylist() == today.to_pylist()


def test_the_report_opens_a_released_parquet_file(cli, tmp_path):
    pytest.importorskip("matplotlib")
    assert cli("report", FOLDER / "sites.parquet", "--genome", GENOME, "-o", tmp_path / "a.html").status == 0
    page = (tmp_path / "a.html").read_text()
    assert all(
        text in page for text in ("plasmid", "synthetic.bed", str(len(EXPECTED["wired_motif"]["score"])))
    )
