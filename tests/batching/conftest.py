import csv

import pytest

from tests.reference import fasta_text, random_dna


def write_genome(path, seed):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(fasta_text({"chr": random_dna(600, seed)}))
    return path


def read_summary(folder):
    with (folder / "summary.tsv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def leftovers(folder):
    """Whatever is hidden in an output folder, but for its receipts and its lock."""
    hidden = [path for path in folder.glob(".*") if path.name != ".scan4mc"]
    state = [
        path for path in (folder / ".scan4mc").iterdir() if path.suffix != ".json" and path.name != "lock"
    ]
    return hidden + state


@pytest.fixture
def genomes(tmp_path):
    for seed, name in enumerate(["a.fa", "b.fasta", "c.fna"]):
        write_genome(tmp_path / "genomes" / name, seed)
    return tmp_path / "genomes"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
