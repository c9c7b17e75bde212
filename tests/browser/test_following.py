"""A scan under way: Back, reloads, other tabs, a lost network, and a server that is busy or restarted."""

import socket
import time
from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import expect

from scan4mc.web import upload
from tests.browser.actions import PHONE, choose, go, press, scan_pasted
from tests.pages.servers import hold_scans, running_server, stored_scans, wait_until
from tests.reference import random_dna

# A window's result has no plots, so it is quick.
WINDOW = random_dna(20) + "C" + random_dna(20, 1)


@pytest.fixture
def release(monkeypatch):
    event = hold_scans(monkeypatch)
    yield event
    event.set()


def start_held_scan(page, method=None):
    choose(page, method=method)
    scan_pasted(page, WINDOW)
    expect(page.get_by_role("status")).to_have_text("Scanning: 50%")
    return page.evaluate("location.hash.slice(1)")


def test_back_from_a_result_gives_the_form_as_it_was(form):
    choose(form, "c_elegans", "meta-4mcpred")
    form.get_by_label("circular").check()
    scan_pasted(form, WINDOW)
    expect(form.locator(".lead")).to_contain_text("meta-4mcpred model of Caenorhabditis elegans")
    go(form, -1)
    expect(form.get_by_label("Method")).to_be_visible()
    expect(form.get_by_label("Method")).to_have_value("meta-4mcpred")
    expect(form.get_by_label("Species")).to_have_value("c_elegans")
    expect(form.get_by_label("circular")).to_be_checked()
    expect(form.get_by_label("Paste FASTA")).to_have_value(WINDOW)
    go(form, 1)
    expect(form.locator("#windows")).to_be_visible()


def test_a_scan_and_its_link_survive_a_lost_network(form, context, release):
    scan = start_held_scan(form)
    context.set_offline(True)
    try:
        expect(form.get_by_role("status")).to_contain_text("Trying again")
        assert form.url.endswith(f"#{scan}")
    finally:
        context.set_offline(False)
    release.set()
    expect(form.locator("#windows")).to_be_visible()
    assert form.url.endswith(f"/scans/{scan}")


def test_an_upload_and_a_cancellation_are_sent_again(form, context, release, server_folder):
    choose(form)
    context.set_offline(True)
    try:
        scan_pasted(form, WINDOW)
        expect(form.get_by_role("status")).to_contain_text("Trying again")
        context.set_offline(False)
        expect(form.get_by_role("status")).to_have_text("Scanning: 50%")
        scan = form.evaluate("location.hash.slice(1)")
        context.set_offline(True)
        press(form, "Cancel")
        expect(form.get_by_role("status")).to_have_text("Cancelling…")
    finally:
        context.set_offline(False)
    expect(form.get_by_role("status")).to_have_text("Cancelled.")
    wait_until(lambda: scan not in stored_scans(server_folder))


def test_a_second_tab_shows_the_true_state_and_can_cancel(form, context, release, server_folder):
    form.set_viewport_size(PHONE)
    scan = start_held_scan(form, "meta-4mcpred")
    expect(form.get_by_role("button", name="Cancel")).to_be_focused()
    form.reload()
    second = context.new_page()
    second.set_viewport_size(PHONE)
    second.goto(form.url.replace("#", "scans/"))
    for tab in (form, second):
        tab.bring_to_front()
        expect(tab.get_by_role("status")).to_have_text("Scanning: 50%")
        expect(tab.get_by_role("status")).to_be_in_viewport()
        expect(tab.get_by_label("Method")).to_have_value("meta-4mcpred")
        expect(tab.get_by_label("Species")).to_have_value("e_coli")

    press(second, "Cancel")
    expect(second.get_by_role("status")).to_have_text("Cancelled.")
    expect(second.get_by_role("button", name="Scan")).to_be_focused()
    form.bring_to_front()
    expect(form.get_by_role("alert")).to_contain_text("This scan was cancelled")
    expect(form.get_by_role("alert")).to_be_in_viewport()
    wait_until(lambda: scan not in stored_scans(server_folder))


def test_a_download_after_a_restart_says_what_happened(page, tmp_path):
    page.set_viewport_size(PHONE)
    with running_server(tmp_path) as first:
        scan = first.post("/api/scans?species=e_coli&wait=true", content=WINDOW).json()
        page.goto(f"{first.base_url}/scans/{scan['id']}")
    with running_server(tmp_path, port=first.base_url.port):
        page.get_by_role("link", name="TSV").click()
        expect(page.get_by_role("alert")).to_contain_text("may have been restarted")
        expect(page.get_by_role("alert")).to_be_in_viewport()
        page.goto(f"{first.base_url}{scan['files']['tsv']}")
        expect(page.get_by_role("alert")).to_contain_text("may have been restarted")
        expect(page.get_by_role("alert")).to_be_in_viewport()


def test_uploads_that_trickle_lose_their_places(form, server, server_folder, monkeypatch):
    start = b"POST /api/scans?species=e_coli HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\n>a\n"
    stored = stored_scans(server_folder)
    choose(form)
    form.get_by_label("Paste FASTA").fill(WINDOW)
    with ExitStack() as stack, monkeypatch.context() as patch:
        patch.setattr(upload, "PACE_SECONDS", 2)
        address = server.base_url.host, server.base_url.port
        tricklers = [stack.enter_context(socket.create_connection(address)) for _ in range(4)]
        for trickler in tricklers:
            trickler.sendall(start)
        wait_until(lambda: stored_scans(server_folder) != stored)

        def trickle():
            for trickler in tricklers:
                with suppress(OSError):
                    trickler.sendall(b"A")
            time.sleep(0.1)
            return stored_scans(server_folder) == stored

        wait_until(trickle)
        assert all(trickler.recv(100).startswith(b"HTTP/1.1 408") for trickler in tricklers)
    press(form, "Scan")
    expect(form.locator("#windows")).to_be_visible()
