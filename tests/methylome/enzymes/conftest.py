import pytest

from scan4mc.methylome.enzymes import find_enzymes, fit_enzyme_model
from tests.methylome.enzymes.synthetic import bairoch_text, gold_text


@pytest.fixture(scope="package")
def rebase(tmp_path_factory):
    """A folder with the synthetic enzymes' files."""
    folder = tmp_path_factory.mktemp("rebase")
    (folder / "gold.fasta").write_text(gold_text())
    (folder / "bairoch.txt").write_text(bairoch_text())
    return folder


@pytest.fixture(scope="package")
def model(rebase):
    return fit_enzyme_model(rebase / "gold.fasta", rebase / "bairoch.txt").model


@pytest.fixture
def find(model):
    """The rows of one sequence, or of several by name, under the synthetic model."""

    def run(genome, **options):
        return find_enzymes(
            {"chr": genome} if isinstance(genome, str) else genome, enzyme_model=model, **options
        )

    return run
