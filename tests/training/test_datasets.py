import functools
import hashlib
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scan4mc import InputError
from scan4mc.training.datasets import DownloadError, data_path, dataset_names, load_dataset
from scan4mc.training.datasets.catalogue import SOURCES, PublicFile

FILE = "chen/e_coli.fa"
CONTENT = f">P1\n{'A' * 20}C{'A' * 20}\n>N1\n{'T' * 20}C{'T' * 20}\n".encode()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file behind FILE's URL, which points at a server on loopback. The data folder is empty."""
    path = tmp_path / "served" / "set.fa"
    path.parent.mkdir()
    path.write_bytes(CONTENT)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=path.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/set.fa"
        monkeypatch.setitem(SOURCES, FILE, PublicFile(len(CONTENT), hashlib.sha256(CONTENT).hexdigest(), url))
        monkeypatch.setenv("SCAN4MC_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield path
        server.shutdown()


def test_a_set_is_listed_with_its_credit_and_fetched_once(served, cli):
    listing = cli("datasets", "chen/e_coli").stdout
    assert "Chen et al. 2017" in listing
    assert "missing" in listing
    assert "present" in cli("datasets", "chen/e_coli", "--download").stdout
    served.unlink()
    assert load_dataset("chen/e_coli").labels.tolist() == [True, False]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda path: path.write_text("other"), "checksum"), (lambda path: path.unlink(), "HTTP")],
)
def test_a_failed_download_leaves_nothing_and_says_what_to_fetch(served, tmp_path, spoil, cause):
    spoil(served)
    with pytest.raises(DownloadError, match=f"{cause}.*Fetch {SOURCES[FILE].url}"):
        data_path(FILE)
    assert not list((tmp_path / "data" / "chen").iterdir())


def test_an_altered_file_is_refused_and_kept(served):
    path = data_path(FILE)
    path.write_text("my own notes")
    with pytest.raises(DownloadError, match="checksum differs"):
        load_dataset("chen/e_coli")
    assert path.read_text() == "my own notes"


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean chen/e_coli"):
        load_dataset("chen/ecoli")


def test_every_public_file_has_its_checksum_and_every_set_has_sites(data_folder):
    assert all(data_path(file).stat().st_size == source.size for file, source in SOURCES.items())
    assert all(load_dataset(name).labels.any() for name in dataset_names())
