import pytest

from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.calls.settings import CallSettings
from tests.calls.reference import SEQUENCE


@pytest.fixture
def read(tmp_path):
    """Read text as a calls file, on SEQUENCE unless another genome is given."""

    def run(text, genome=None, regions=None, **settings):
        path, bed = tmp_path / "calls.txt", tmp_path / "regions.bed"
        path.write_bytes(text if isinstance(text, bytes) else "".join(text).encode())
        bed.write_text(regions or "")
        return read_calls(
            genome or {"chr": SEQUENCE}, path, regions=regions and bed, settings=CallSettings(**settings)
        )

    return run
