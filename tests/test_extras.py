"""Without the extras, a command either works or says which one to install."""

import subprocess
import sys

SCRIPT = """
import contextlib, io, sys
extras = ["matplotlib", "jinja2", "markupsafe", "fastapi", "uvicorn", "distributed", "jax"]
sys.modules.update(dict.fromkeys(extras))
from scan4mc.cli.main import main
for command in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as errors:
        status = main(command.split())
    print(errors.getvalue().partition("pip install ")[2].strip() if status else "works")
"""


def test_each_command_works_or_names_its_extra(genome_file, tmp_path):
    (tmp_path / "windows.txt").write_text("A" * 20 + "C" + "T" * 20)
    expected = {
        "genomes/genome.fa --motif=CCGG:1 -o sites.parquet": "works",
        "batch genomes --motif=CCGG:1 -o survey": "works",
        "explain windows.txt --species=e_coli -o effects.tsv": "works",
        "explain windows.txt --species=e_coli -o logo.svg": '".[report]"',
        "report sites.parquet -o report.html": '".[report]"',
        "serve": '".[web]"',
        "genomes/genome.fa --motif=CCGG:1 -o a.bed --scheduler=tcp://127.0.0.1:8786": '".[dask]"',
    }
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT, *expected], cwd=tmp_path, text=True)
    assert dict(zip(expected, printed.splitlines(), strict=True)) == expected
