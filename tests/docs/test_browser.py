"""The built site in Chromium, opened from its folder."""

import os
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.browser
CUT_OFF = "e.scrollWidth > e.clientWidth + 1"
BOX = "getBoundingClientRect()"
QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Reader:
    def __init__(self, driver, folder):
        self.driver, self.folder, self.run = driver, folder, driver.execute_script

    def open(self, page, width=1400):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get("about:blank")
        self.driver.get(f"{self.folder.as_uri()}/{page}")
        self.run("return document.fonts.ready.then(() => true)")

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def each(self, selector, expression):
        elements = "[...document.querySelectorAll(arguments[0])]"
        return self.run(f"return {elements}.map(e => {expression})", selector)

    def until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 30, 0.1).until(lambda _: condition())

    def search(self, query):
        """Best first. Each page is followed by its best section."""
        self.open(f"index.html?q={query}")
        links = ".md-search-result__item > a"
        found = self.until(lambda: self.each(links, "e.pathname + e.hash"))
        return [place.rpartition("/")[2] for place in found]


def chromium():
    from selenium import webdriver

    programs = [shutil.which(name) for name in ("chromium", "chromedriver")]
    assert all(programs), "chromium and chromedriver must be on PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    for flag in QUIET:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root otherwise
    return webdriver.Chrome(options, webdriver.ChromeService(programs[1]))


@pytest.fixture(scope="module")
def reader(built):
    with chromium() as driver:
        yield Reader(driver, built)


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("semicolon", "input.html"),
        ("save model", "library.html#save-a-model"),
        ("p value", "cli.html#p-values"),
        ("semicolon xylophone", "input.html"),
    ],
)
def test_search_finds_the_place(reader, query, place):
    assert any(hit.startswith(place) for hit in reader.search(query)[:2])


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("lnAdd", "manb.html#ln_add"),
        ("Eq.6", "manb.html#likelihood_dependent"),
        ("IRLS", "hybrid.html#"),
        ("norMI", "hybrid.html#"),
        ("--arc-prior", "cli.html#options-of-the-models"),
        ("--na", "cli.html#options-for-columns-and-files"),
        ("xlsx", "input.html#files"),
    ],
)
def test_search_puts_the_lesson_or_the_table_first(reader, query, place):
    assert reader.search(query)[1].startswith(place)
    assert not any(reader.each(".md-tag", "e.offsetWidth"))


@pytest.mark.parametrize("width", [390, 1280])
def test_a_call_in_the_whole_algorithm_lands_on_its_heading(reader, width):
    reader.open("manb.html#classify", width)
    link = reader.one("[id='manb.algorithm.ln_train'] a[href^='#ln_']")
    reader.run("arguments[0].click()", link)
    [top] = reader.until(lambda: reader.each("h3:target", f"e.{BOX}.top"))
    assert 40 < top < 150


@pytest.mark.parametrize("page", ["manb.html", "hybrid.html"])
def test_a_wrapped_line_of_code_goes_on_further_in(reader, page):
    reader.open(page, 1280)
    lefts = """{
        const range = document.createRange();
        range.selectNodeContents(e);
        const boxes = [...range.getClientRects()].filter(box => box.width);
        const later = boxes.filter(box => box.top > boxes[0].bottom - 2);
        const indent = e.textContent.search(/\\S/) * 7;  // pixels
        return later.every(box => box.left > boxes[0].left + indent + 14);
    }"""
    hanging = reader.each(".lesson .line", lefts)
    assert len(hanging) > 100
    assert all(hanging)
    assert not any(reader.each(".lesson code", CUT_OFF))


@pytest.mark.parametrize("page", ["index.html", "libraries.html", "cli.html"])
def test_on_a_phone_no_button_covers_code_and_no_option_is_broken(reader, page):
    reader.open(page, 390)
    covers = f"e.{BOX}.left < e.closest('pre').querySelector('code').{BOX}.right"
    assert not any(reader.each(".md-code__button", covers))
    broken = """[...e.childNodes].some(node => {
        const text = node.firstChild ?? node, range = document.createRange();
        return [...text.textContent.matchAll(/--\\w[\\w-]*/g)].some(option => {
            range.setStart(text, option.index);
            range.setEnd(text, option.index + option[0].length);
            return range.getClientRects().length > 1;
        });
    })"""
    assert not any(reader.each("td code", broken))


def test_an_adapters_button_copies_its_file(reader):
    reader.open("libraries.html#weka")
    reader.run("addEventListener('copy', e => window.copied = e.target.value, true)")
    reader.one(".language-java button").click()
    file = Path(__file__).parents[2] / "docs/examples/adapters/WekaNB.java"
    copied = reader.until(lambda: reader.run("return window.copied"))
    assert copied.strip() == file.read_text("utf-8").strip()


def test_no_page_and_no_formula_is_wider_than_a_phone(reader, built):
    for page in sorted(set(built.glob("*.html")) - {built / "404.html"}):
        reader.open(page.name, width=390)
        assert not any(reader.each("html, .formula", CUT_OFF)), page.name


@pytest.mark.parametrize("page", ["manb.html", "hybrid.html"])
def test_on_a_desktop_each_formula_is_whole_and_beside_its_code(reader, page):
    reader.open(page)
    tops = reader.each(".lesson", "[...e.children].map(half => half.offsetTop)")
    assert len(tops) > 10
    assert all(left == right for left, right in tops)
    assert not any(reader.each(".formula", CUT_OFF))


def test_the_copy_button_gives_the_statements_alone(reader):
    reader.open("manb.html#why-logarithms")
    reader.run("addEventListener('copy', e => window.copied = e.target.value, true)")
    reader.one("[data-copy^=from] button").click()
    assert reader.until(lambda: reader.run("return window.copied")).splitlines() == [
        "from manb_ref.manb import case_likelihood",
        "case_likelihood([0.25] * 1000)",
    ]
