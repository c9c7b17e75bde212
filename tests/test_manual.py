"""The manual's links lead somewhere, and its options exist."""

import re
from pathlib import Path

import pytest

from scan4mc.cli.main import COMMANDS, command_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_every_page_is_listed_in_the_readme():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in readme] == []


def test_every_option_of_every_command_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES[2:])
    options = {
        option
        for name in COMMANDS
        for option in re.findall(r"--[a-z-]+", command_parser(name).format_usage())
    }
    assert {option for option in options if not re.search(rf"{option}(?![a-z-])", manual)} == set()
