import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from scan4mc.cli.main import main
from tests.reference import RECORDS, fasta_text

# No deadline: a kernel's first call compiles it.
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_model_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCAN4MC_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data_folder():
    """The public data sets. A test that needs them is skipped without them."""
    folder = os.environ.get("SCAN4MC_DATA")
    if not folder or not Path(folder, "chen").is_dir():
        pytest.skip("SCAN4MC_DATA does not name a folder with the public data sets")
    return Path(folder)


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def cli(capfd):
    """Run a command in this process, which spares numba's start-up."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capfd.readouterr())

    return run


@pytest.fixture
def genome_file(tmp_path):
    """RECORDS as FASTA, alone in a folder."""
    path = tmp_path / "genomes" / "genome.fa"
    path.parent.mkdir()
    path.write_text(fasta_text(RECORDS))
    return path
