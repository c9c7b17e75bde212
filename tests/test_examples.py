import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_batch_script(tmp_path, genome_file):
    command = [
        sys.executable,
        EXAMPLES / "batch_job.py",
        tmp_path / "out",
        EXAMPLES / "genome.fa",
        genome_file,
    ]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    calls = [int(line.split("\t")[2]) for line in lines[1:]]
    assert calls == [pq.read_metadata(path).num_rows for path in sorted((tmp_path / "out").iterdir())]
    assert len(calls) == 2
    assert min(calls) > 0
