import json
import re
import shutil

import pytest

from tests.support.reading import file_of, serving, write_clone
from tests.support.server import Site

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on PATH")

CODE = "def f():\n\treturn '<b>'"
GUIDE = f"""# Guide

```python
{CODE}
```

|{" a_long_heading |" * 20}
|{"---|" * 20}

{"x" * 300} $${"a+" * 200}b$$

{"Filler.<br>" * 80}

## Quagga

$$\\frac{{a}}{{b}}$$

{"Filler.<br>" * 80}
"""
SCRIPT = "document.title = 'ran'; fetch('OTHER/script')"
HOSTILE = f"""<script>{SCRIPT}</script><img src="OTHER/a.png" onerror="{SCRIPT}">

![remote](OTHER/b.png) ![saved](files/a-{0:012}.svg) <a href="javascript:{SCRIPT}">link</a>

<link rel="stylesheet" href="OTHER/a.css"><iframe src="OTHER/frame"></iframe><video poster="OTHER/c.png">
"""
SVG = f"""<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>{SCRIPT}</script>
<image href="OTHER/d.png" width="9" height="9"/></svg>"""
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def other_site():
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def address(sample, tmp_path_factory, other_site):
    other = other_site.url("")
    pages = {"guide": GUIDE, "hostile": HOSTILE.replace("OTHER", other), "inner": "# Inner"}
    root = write_clone(tmp_path_factory.mktemp("chromium") / "site", pages)
    entries = [f"- [{name}]({file_of(name)})" for name in pages]
    (root / "index.md").write_text("\n".join([*entries[:2], "- **Folder**", f"  {entries[2]}"]))
    (root / "files").mkdir()
    (root / f"files/a-{0:012}.svg").write_text(SVG.replace("OTHER", other))
    first, *rest = (root / "index.jsonl").read_text().splitlines()
    first = json.dumps(json.loads(first) | {"assets": [f"files/a-{0:012}.svg"]})
    (root / "index.jsonl").write_text("\n".join([first, *rest]))
    with serving(root, sample, "--port", "0", "--no-browser") as process:
        yield process.address


@pytest.fixture(scope="module")
def browser():
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    expect.set_options(timeout=30_000)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture(scope="module")
def shared_tab(browser, address):
    tab = browser.new_page(base_url=address, permissions=["clipboard-read", "clipboard-write"])
    tab.set_default_timeout(30_000)
    return tab


@pytest.fixture
def tab(shared_tab):
    """At the guide. A script error, or anything that the policy had to block, fails the test."""
    shared_tab.set_viewport_size({"width": 1400, "height": 800})
    shared_tab.emulate_media(media="screen", color_scheme="light")
    shared_tab.goto("/site/")
    yield shared_tab
    assert not shared_tab.page_errors()
    assert not [message.text for message in shared_tab.console_messages() if message.type == "error"]


def test_search_by_keyboard_leads_to_the_section(tab):
    tab.keyboard.type("/quagga")
    expect(tab.get_by_role("option").first.locator("mark")).to_have_text("Quagga")
    tab.wait_for_selector("[role=option][href$='q=quagga']")
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        tab.keyboard.press(key)
    expect(tab.get_by_role("option", selected=True)).to_contain_text("guide")
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(re.compile(f"{file_of('guide')}#quagga$"))
    expect(tab.get_by_role("listbox")).to_be_hidden()
    expect(tab.locator("#quagga")).to_be_in_viewport()
    expect(tab.locator(".outline [aria-current]")).to_have_text("Quagga")
    marked = "[...CSS.highlights.get('matches')].map(range => range.startContainer.data)"
    assert tab.evaluate(marked) == ["Quagga"]
    assert tab.locator("#quagga").bounding_box()["y"] >= tab.locator("header").bounding_box()["height"]


def test_code_is_copied_exactly(tab):
    tab.get_by_role("button", name="Copy").click()
    expect(tab.get_by_role("status")).to_have_text("Copied")
    assert tab.evaluate("navigator.clipboard.readText()") == CODE


def test_a_fraction_is_stacked(tab):
    above, below = (part.bounding_box() for part in tab.locator("mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]


def test_a_branch_opens_and_closes_in_place(tab):
    toggle, inner = tab.get_by_label("Pages under Folder"), tab.get_by_role("link", name="inner")
    expect(inner).to_have_count(0)
    toggle.click()
    expect(inner).to_be_visible()
    toggle.click()
    expect(inner).to_be_hidden()
    assert tab.url.endswith(file_of("guide"))


def test_the_first_key_leads_past_the_frame(tab):
    for key in ("Tab", "Enter", "Tab"):
        tab.keyboard.press(key)
    expect(tab.locator("main :focus")).to_have_count(1)


def test_the_title_is_in_the_same_place_on_every_page(tab, sample):
    places = set()
    for name in ("index", "birds-heron", "docs-annual-report", "docs-handbook"):
        tab.goto(f"/sample/{next(sample.glob(f'{name}-*.md')).name}")
        box = tab.locator("h1").first.bounding_box()
        places.add((box["x"], round(box["y"])))
    assert len(places) == 1


def test_no_screen_is_wider_than_a_phone(tab):
    tab.set_viewport_size(PHONE)
    for path in ("/", "/site/", "/search?q=heron", "/sample/", "/sample/changes/1", "/sample/problems"):
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path


def test_dark_follows_the_system_and_print_is_only_the_page_in_black(tab):
    body = tab.locator("body")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    tab.emulate_media(color_scheme="dark")
    expect(body).to_have_css("background-color", "rgb(20, 24, 28)")
    tab.emulate_media(media="print")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(tab.locator("nav:visible, header:visible, button:visible")).to_have_count(0)
    expect(tab.locator("article")).to_be_visible()


def test_a_phone_without_script_has_contents_and_search(browser, address):
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        tab = context.new_page()
        tab.goto(f"{address}site/")
        expect(tab.get_by_role("link", name="Folder", exact=True)).to_be_hidden()
        tab.get_by_role("button", name="On this page").click()
        expect(tab.get_by_role("link", name="Quagga")).to_be_visible()
        tab.get_by_role("button", name="Close the outline").click()
        tab.get_by_role("button", name="Contents", exact=True).click()
        tab.get_by_role("link", name="Folder", exact=True).click()
        tab.locator("main").get_by_role("link", name="inner").click()
        expect(tab.locator("h1")).to_have_text("Inner")
        tab.get_by_role("searchbox").fill("quagga")
        tab.keyboard.press("Enter")
        expect(tab.locator(".results mark")).to_have_text("Quagga")


def test_a_site_runs_nothing_and_loads_nothing(browser, address, other_site):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(f"{address}site/{file_of('hostile')}", wait_until="networkidle")
        tab.get_by_text("link", exact=True).click()
        assert tab.title() == "hostile · site"
        assert tab.get_by_alt_text("saved").evaluate("image => image.naturalWidth") == 9
        tab.goto(f"{address}site/files/a-{0:012}.svg", wait_until="networkidle")
        assert tab.title() == ""
    assert other_site.paths == []
