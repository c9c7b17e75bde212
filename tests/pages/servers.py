"""A real server on loopback, in a thread of the test's process."""

import socket
import tempfile
import threading
import time
from contextlib import contextmanager

import httpx
import pytest
import uvicorn

from scan4mc.web import work
from scan4mc.web.app import create_app
from scan4mc.web.settings import ServerSettings


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


@contextmanager
def running_server(folder, port=0, **options):
    """Yields a client. The server's files and its model cache are under `folder`."""
    app = create_app(ServerSettings(threads=1, **options))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", port)) as listener, pytest.MonkeyPatch.context() as patch:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        patch.setenv("SCAN4MC_CACHE", str(folder / "cache"))
        thread = threading.Thread(target=server.run, args=([listener],))
        with pytest.MonkeyPatch.context() as starting:
            starting.setattr(tempfile, "tempdir", str(folder))
            thread.start()
            wait_until(lambda: server.started)
        try:
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def stored_scans(folder):
    return sorted(path.name for path in folder.glob("scan4mc-serve-*/*"))


def hold_scans(monkeypatch):
    """Scans stay half done until the event is set."""
    release, scan_to = threading.Event(), work.scan_to

    def held(*arguments, progress, **options):
        while not release.wait(0.02):
            progress(1, 2)
        return scan_to(*arguments, progress=progress, **options)

    monkeypatch.setattr(work, "scan_to", held)
    return release
