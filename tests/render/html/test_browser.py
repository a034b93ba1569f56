"""In Chromium, with axe-core. LL144_AXE names axe.min.js, from the npm package axe-core."""

import os
import shutil
from io import BytesIO
from pathlib import Path
from unicodedata import normalize

import pytest
from pypdf import PdfReader

from ll144.render.html import fragment, render
from tests.render.pdf.reading import THEME
from tests.render.pdf.samples import awkward
from tests.report.audits import COUNTS, counted, demo, reported

pytestmark = pytest.mark.heavy

QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")
HOST = """<!DOCTYPE html><html lang="en"><head><meta charset="windows-1252"><title>Careers</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<style>body {{ margin: 0 }} {styles}</style></head><body><main id="page"><h1>Careers</h1>
<div id="own"><h2>Jobs</h2><p>Text <strong>and</strong> <a href="#own">a link</a></p>
<ul><li>One</ul>
<dl><dt>A<dd>B</dl><table><thead><tr><th>Job<tbody><tr><td>Cook</table></div>
{fragment}</main></body></html>"""
LOUD = """
html { font-size: 10px } * { box-sizing: border-box; letter-spacing: 2px }
body { font: italic 30px/3 serif; color: #fff; background: #000; text-align: right }
#page div, #page p, #page h2, #page h3 { color: #ff0 !important; padding: 9px; float: left }
#page table td, #page th { display: block !important; border: 5px solid red; white-space: pre }
#page svg { width: 20px !important; fill: red } #page svg * { fill: red; stroke: lime }
li::before, h2::after, dt::after { content: "!" } strong { font-weight: 100 } dd { display: none }
"""
LOOKS = """selector => [...document.querySelectorAll(selector)].map(node => {
  const style = getComputedStyle(node), box = node.getBoundingClientRect();
  const names = ["color", "backgroundColor", "font", "display", "textAlign", "fill", "stroke",
    "margin", "padding", "border", "letterSpacing"];
  return [node.tagName, ...names.map(name => style[name]), Math.round(box.width),
    Math.round(box.height), getComputedStyle(node, "::after").content];
})"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        flags = [f"--disable-{name}" for name in QUIET]
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module")
def axe():
    if not (path := os.environ.get("LL144_AXE")):
        pytest.skip("axe-core is absent: set LL144_AXE")
    return Path(path).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder, other = tmp_path_factory.mktemp("pages"), tmp_path_factory.mktemp("segments")
    public = demo(folder) / "public"
    sites = ("Zakład w Łodzi " * 9, "Ярославль" * 12)
    rows = [(*row, site) for site in sites for row in COUNTS]
    segments = reported(counted(other, rows, "[report]\npublish_segments = true"))
    piece = (public / "summary-fragment.html").read_text()
    sources = {
        "awkward": render(awkward(), THEME),
        "host": HOST.format(styles="", fragment=piece),
        "empty": HOST.format(styles="", fragment=""),
        "both": HOST.format(styles="", fragment=piece + fragment(awkward(), THEME)),
        "loud": HOST.format(styles=LOUD, fragment=piece + fragment(awkward(), THEME)),
    }
    for name, source in sources.items():
        (folder / f"{name}.html").write_text(source, encoding="utf-8")
    return {name: folder / f"{name}.html" for name in sources} | {
        "demo": public / "summary.html",
        "spanish": demo(tmp_path_factory.mktemp("spanish"), language="es") / "public/summary.html",
        "segments": segments / "public/summary.html",
    }


@pytest.fixture
def visit(browser, pages):
    def open_page(name, width):
        page, asked = context.new_page(), []
        page.set_viewport_size({"width": width, "height": 800})
        page.on("request", lambda request: asked.append(request.url))
        page.goto(pages[name].as_uri())
        assert [url for url in asked if not url.startswith("data:")] == [pages[name].as_uri()]
        return page

    with browser.new_context() as context:
        yield open_page


def violations(page, axe):
    page.evaluate(axe)
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return {one["id"]: one["nodes"][0]["html"] for one in found}


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("name", ["demo", "spanish", "segments", "awkward", "host"])
def test_axe_finds_no_violation(visit, axe, name, width):
    assert violations(visit(name, width), axe) == {}


def test_axe_does_find_a_planted_one(visit, axe):
    page = visit("demo", 1280)
    page.evaluate("document.querySelector('svg[role]').removeAttribute('aria-label')")
    assert "svg-img-alt" in violations(page, axe)


@pytest.mark.parametrize("width", [320, 360, 820, 1280])
@pytest.mark.parametrize("name", ["demo", "spanish", "segments", "awkward", "host"])
def test_nothing_scrolls_sideways(visit, name, width):
    page = visit(name, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if name != "awkward":  # Its table of 21 columns scrolls by itself.
        frames = "[...document.querySelectorAll('.ll144-table')]"
        assert not page.evaluate(f"{frames}.filter(t => t.scrollWidth > t.clientWidth).length")


def test_the_fragment_leaves_its_host_alone(visit):
    own = "h1, #own, #own *"
    assert visit("host", 1280).evaluate(LOOKS, own) == visit("empty", 1280).evaluate(LOOKS, own)


@pytest.mark.parametrize("width", [360, 1280])
def test_a_loud_host_leaves_the_fragment_alone(visit, width):
    plain, loud = (visit(name, width).evaluate(LOOKS, ".ll144 *") for name in ("both", "loud"))
    assert len(plain) == len(loud) > 1000
    assert [pair for pair in zip(plain, loud, strict=True) if pair[0] != pair[1]][:1] == []
    # The accent, as a marker's own attribute gives it.
    assert "rgb(22, 54, 92)" in next(looks for looks in loud if looks[0] == "circle")[6:8]


def test_in_print_each_row_is_one_line_of_a_table(visit):
    printed = PdfReader(BytesIO(visit("demo", 360).pdf(format="Letter")))
    text = " ".join(" ".join(page.extract_text() for page in printed.pages).split())
    # The machine's font may set "fi" as one character.
    text = normalize("NFKC", text)
    assert "3,845 1,429 37.2% 1.00" in text
    assert "Fingerprint of the figures" in text
