"""One browser and one server for all of these tests. SCAN4MC_BROWSER=firefox runs them in Firefox."""

import os
import shutil

import pytest

from tests.pages.servers import running_server

# Browsers talk to their makers unless told not to. No name resolves, so a page reaches loopback alone.
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    # Playwright loses track of a page that Firefox brings back from its cache.
    "browser.sessionhistory.max_total_viewers": 0,
}
TIMEOUT_MILLISECONDS = 60_000


def find_program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    pytest.skip(f"{names[0]} is not on PATH")


def launch(playwright):
    if os.environ.get("SCAN4MC_BROWSER") == "firefox":
        # This channel drives an ordinary Firefox, through WebDriver BiDi.
        return playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=find_program("firefox", "firefox-esr"),
            firefox_user_prefs=FIREFOX_PREFERENCES,
        )
    chromium = find_program("chromium", "chromium-browser")
    return playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


# Playwright keeps an event loop running in this thread, so it must be gone before other packages' tests.
@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    with api.sync_playwright() as playwright:
        launched = launch(playwright)
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def context(browser):
    with browser.new_context(viewport={"width": 1200, "height": 800}) as opened:
        opened.set_default_timeout(TIMEOUT_MILLISECONDS)
        yield opened


@pytest.fixture
def page(context):
    """A fresh tab. An uncaught JavaScript error fails the test."""
    errors = []
    opened = context.new_page()
    opened.on("pageerror", lambda error: errors.append(error))
    yield opened
    for tab in context.pages:
        tab.close()
    assert not errors


@pytest.fixture(scope="package")
def server_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="package")
def server(browser, server_folder):
    with running_server(server_folder, max_mb=2, keep_scans=100) as client:
        yield client


@pytest.fixture
def form(page, server):
    """The form is open. A request to any other host, or a breach of the page's policy, fails the test."""
    requested, messages = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.goto(str(server.base_url))
    yield page
    assert all(url.startswith(("http://127.0.0.1:", "data:")) for url in requested)
    assert not [message for message in messages if "Security Policy" in message]
