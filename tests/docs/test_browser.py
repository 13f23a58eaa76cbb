"""The built site in Chromium, opened from its folder."""

import os
import shutil

import pytest

pytestmark = pytest.mark.browser
CUT_OFF = "e.scrollWidth > e.clientWidth + 1"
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
