"""The manual's links, anchors and source paths lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])
FOLDERS = "api|bench|boards|cores|docs|examples|firmware|host|isa-ext|sim|soc|support|tests"


def anchors(page):
    """GitHub makes an anchor of each heading: lower case, no punctuation, hyphens for spaces."""
    prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_in(page):
    text = page.read_text("utf-8")
    for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
        target = page.parent / (name or page.name)
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{name}#{anchor}"
    for path in re.findall(rf"(?<=[` ])(?:{FOLDERS})/[\w./-]*(?=[`\s])", text):
        if not (ROOT / path.rstrip(".")).exists():
            yield path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    assert list(broken_in(page)) == []


def test_a_broken_link_anchor_or_path_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# It's here\n[a](#its-here) [b](#gone) [c](gone.md) `soc/` `soc/gone.py`\n")
    assert list(broken_in(page)) == ["#gone", "gone.md#", "soc/gone.py"]
