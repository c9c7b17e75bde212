import pytest

from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.calls.settings import CallSettings
from tests.calls.reference import SEQUENCE
from tests.reference import fasta_text


@pytest.fixture
def read(tmp_path):
    """Read text as a calls file, on SEQUENCE unless another sequence or genome is given."""

    def run(text, genome=SEQUENCE, regions=None, bins=None, per_record=False, circular=False, **settings):
        path = tmp_path / "calls.txt"
        path.write_bytes(text if isinstance(text, bytes) else "".join(text).encode())
        tables = {"regions": regions, "bins": bins}
        for name, content in tables.items():
            (tmp_path / name).write_text(content or "")
        return read_calls(
            {"chr": genome} if isinstance(genome, str) else genome,
            path,
            settings=CallSettings(**settings),
            per_record=per_record,
            circular=circular,
            **{name: tmp_path / name for name, content in tables.items() if content},
        )

    return run


@pytest.fixture
def files(tmp_path):
    """Write a genome and its calls, and return the arguments that name them."""

    def write(genome, rows):
        (tmp_path / "genome.fa").write_text(
            fasta_text({"chr": genome} if isinstance(genome, str) else genome)
        )
        (tmp_path / "calls.txt").write_text("".join(rows))
        return tmp_path / "genome.fa", "--calls", tmp_path / "calls.txt"

    return write
