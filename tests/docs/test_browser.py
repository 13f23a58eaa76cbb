"""The built site in Chromium, opened from its folder as a reader would."""

import os
import shutil

import pytest

pytestmark = pytest.mark.browser
ENTER, ESCAPE = "\ue007", "\ue00c"  # WebDriver's codes
DESKTOP, PHONE = (1400, 900), (360, 640)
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
        self.driver, self.folder = driver, folder
        self.run = driver.execute_script

    def open(self, page, screen=DESKTOP):
        size = {"width": screen[0], "height": screen[1], "deviceScaleFactor": 1}
        self.driver.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride", size | {"mobile": False}
        )
        self.driver.get("about:blank")
        self.driver.get(f"{self.folder.as_uri()}/{page}")
        self.run("return document.fonts.ready.then(() => true)")

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def type(self, text):
        self.run("document.getElementById('site-query').select()")
        self.one("#site-query").send_keys(text)

    def hits(self):
        links = "[...document.querySelectorAll('#site-hits a')]"
        return self.run(f"return {links}.map(a => a.getAttribute('href'))")

    def until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        wait = WebDriverWait(self.driver, 30, poll_frequency=0.05)
        wait.until(lambda _: self.run(f"return {condition}"), condition)

    def sees(self, selector):
        """Whether its first line is on the screen, with nothing on top of it."""
        return self.run(
            """const element = document.querySelector(arguments[0]);
            const {left, top} = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(left + 8, top + 8));""",
            selector,
        )


@pytest.fixture(scope="module")
def driver():
    from selenium import webdriver

    programs = [shutil.which(name) for name in ("chromium", "chromedriver")]
    assert all(programs), "chromium and chromedriver must be on PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    for flag in QUIET:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root otherwise
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as chromium:
        yield chromium


@pytest.fixture
def reader(driver, built):
    return Reader(driver, built)


FIRST_HITS = {
    "manb.html#ln_likelihood_dependent": [
        "Eq. 6'",
        "eq 6′",
        "equation 6'",
        "EQ6’",
        "Eq. (6')",
        "Eq. (6)'",
        "6'",
        "eq 6 prime",
    ],
    "manb.html#likelihood_dependent": ["Eq. 6", "equation 6"],
    "manb.html#case_likelihood": ["Eq. 2"],
    "hybrid.html#hybrid_odds": ["Eq. 0.4"],
    "hybrid.html#ln_hybrid_odds": ["Eq. 0.4'"],
    "hybrid.html#ln_hybrid_posterior": ["Eq. 0.4″", "eq 0.4''", 'eq 0.4"'],
    "hybrid.html#partition": ["Algorithm 1", "alg. 1"],
    "manb.html#ln_add": [
        "lnAdd",
        "ln_add",
        "LNADD",
        "manb_ref.manb.ln_add()",
        "logsumexp",
    ],
    "hybrid.html#step-2-the-markov-boundary": ["Markov blanket"],
    "hybrid.html#fit_logistic": ["fit_logistic", "IRLS", "fit_logi"],
    "hybrid.html#_sweep": ["_sweep"],
    "manb.html#ln_train": ["ln_train"],
    "steps.html#cholesky": ["cholesky"],
    "cli.html#options-arc-prior": [
        "--arc-prior",
        "arc_prior",
        "--arc-prior 1/2",
        "arc_prior=0.5",
    ],
    "cli.html#options-ridge": ["--ridge", "ridge"],
    "cli.html#options-header": ["--no-header"],
    "reference.html#read_table": ["read_table"],
    "reference.html#model-predict_proba": ["predict_proba", "MANB.predict_proba"],
    "reference.html#all-models-classes_": ["classes_"],
    "manb.html#why-logarithms": ["thousand predictors go below"],
}


@pytest.mark.parametrize("place", FIRST_HITS)
def test_each_spelling_leads_first_to_its_place(reader, place):
    reader.open("index.html")
    for typed in FIRST_HITS[place]:
        reader.type(typed)
        assert reader.hits()[:1] == [place], typed


def test_manb_leads_to_its_page_and_its_class_and_each_hit_names_its_page(reader):
    reader.open("index.html")
    reader.type("MANB")
    assert reader.hits()[:2] == [
        "manb.html#model-averaged-naive-bayes",
        "reference.html#MANB",
    ]
    assert reader.one("#site-hits a:nth-of-type(2) small").text == "Library reference"


@pytest.mark.parametrize(
    "typed", ["(", "'", "\\", "*:^~", "Eq. 9", "<u>zebra</u> &amp;"]
)
def test_text_without_hits_is_shown_as_typed_and_clears_earlier_hits(reader, typed):
    reader.open("index.html")
    reader.type("ridge")
    assert reader.hits()
    reader.type(typed)
    assert reader.one("#site-hits").text == f"Nothing matches “{typed}”."


def test_a_search_waits_for_the_index_and_says_if_it_fails(driver, built, tmp_path):
    shutil.copytree(built, tmp_path / "site")
    (tmp_path / "site/assets/places.js").write_text("")
    reader = Reader(driver, tmp_path / "site")
    reader.open("index.html")
    reader.type("Eq. 2")
    assert reader.one("#site-hits").text == "The index is loading."
    reader.run((built / "assets/places.js").read_text())
    assert reader.hits()[0] == "manb.html#case_likelihood"
    (tmp_path / "site/assets/places.js").unlink()
    reader.open("manb.html")
    reader.type("Eq. 2")
    assert reader.one("#site-hits").text == "The index could not be loaded."


@pytest.mark.parametrize("page", ["manb.html", "hybrid.html"])
def test_enter_opens_the_first_hit_and_back_retraces_the_way(reader, page):
    reader.open(page)
    reader.run("scrollTo(0, 3000)")
    reader.type("Eq. 6'" + ENTER)
    reader.until("location.hash == '#ln_likelihood_dependent'")
    reader.until("document.readyState == 'complete'")
    assert reader.sees("#ln_likelihood_dependent")
    reader.driver.back()
    reader.until("document.querySelector('#site-hits a')")
    assert reader.sees("#site-hits a")
    reader.driver.back()
    reader.until("document.querySelector('#site-hits').hidden && scrollY == 3000")
    assert reader.driver.current_url.endswith(page)


@pytest.mark.parametrize(
    ("typed", "ours"),
    [
        ("naïve bayes", "naive Bayes"),
        ("discretization", "discretisation"),
        ("normalized mutual information", "normalised mutual information"),
    ],
)
def test_accents_and_american_spellings_find_the_same(reader, typed, ours):
    reader.open("index.html")
    reader.type(ours)
    hits = reader.hits()
    reader.type(typed)
    assert reader.hits()[0] == hits[0]


def test_a_hit_opens_even_if_the_address_already_names_it(reader):
    reader.open("manb.html#ln_add")
    reader.run("scrollTo(0, 0)")
    reader.type("lnAdd" + ENTER)
    reader.until("scrollY > 0")
    assert reader.sees("#ln_add")


@pytest.mark.parametrize("screen", [DESKTOP, PHONE])
def test_escape_returns_to_where_one_was(reader, screen):
    reader.open("hybrid.html", screen)
    reader.run("scrollTo(0, 3000)")
    reader.type("ridge" + ESCAPE + ESCAPE)
    assert not reader.one("#site-hits").is_displayed()
    assert reader.run("return scrollY") == 3000
    assert reader.driver.current_url.endswith("hybrid.html")


def test_the_menu_marks_the_equation_in_view(reader):
    reader.open("hybrid.html")
    reader.run("document.getElementById('fit_logistic').scrollIntoView()")
    reader.until(
        "document.querySelector('.sub[aria-current]')?.hash == '#fit_logistic'"
    )
    assert reader.one(".sub[aria-current]").text.startswith("IRLS")
    assert reader.sees(".sub[aria-current]")


def test_on_a_phone_the_menu_and_the_hits_are_in_reach_far_down_a_page(reader):
    reader.open("hybrid.html#fit_logistic", PHONE)
    assert reader.sees("nav label")
    reader.one("nav label").click()
    reader.one(".pages [href='#irls_step']").click()
    assert reader.sees("#irls_step")
    reader.one("nav label").click()
    reader.type("Eq. 2")
    assert reader.sees("#site-hits a")


def test_on_a_phone_no_page_is_too_wide_and_no_formula_too_small(reader, built):
    sizes = []
    for page in built.glob("*.html"):
        reader.open(page.name, PHONE)
        root = "document.documentElement"
        assert reader.run(f"return {root}.scrollWidth <= {root}.clientWidth"), page.name
        sizes += reader.run(
            """return [...document.querySelectorAll('math')]
            .map(math => parseFloat(getComputedStyle(math).fontSize))"""
        )
    assert min(sizes) >= 13


def test_on_a_phone_a_table_keeps_its_headings_and_first_column(reader):
    reader.open("results.html", PHONE)
    moved = reader.run(
        """const box = document.querySelector('.scroll');
        box.id = 'box';
        box.scrollIntoView();
        box.scrollTo(9999, 9999);
        return [box.scrollLeft, box.scrollTop];"""
    )
    assert min(moved) > 100
    assert reader.sees("#box th:last-child")
    assert reader.sees("#box tbody tr:last-child td")


@pytest.mark.parametrize(
    ("page", "block", "copied"),
    [
        (
            "index.html",
            ".language-console",
            "python3 -m manb_ref docs/examples/train.csv docs/examples/test.csv > out.csv"
            "\nhead -4 out.csv",
        ),
        (
            "study.html",
            "#cross-validate ~ .language-console",
            "python3 -m manb_ref evaluate first.raw --model manb,nb --arc-prior 10/1200 "
            "--levels 0,1,2 \\\n    --folds 5 --id IID --predictions held-out.csv",
        ),
        (
            "hybrid.html",
            "#five_rows_a_cell ~ .language-pycon",
            'for search in steps["searches"]:\n'
            """    print(f"{search['method']:11}{search['test']:7}", *search["boundary"])"""
            "\n\nmodel.boundary_",
        ),
    ],
)
def test_a_copy_has_neither_prompts_nor_output(reader, page, block, copied):
    reader.open(page)
    reader.driver.set_permissions("clipboard-read", "granted")
    reader.one(f"{block} .copy").click()
    reader.until(f"document.querySelector('{block} .copy').textContent == 'Copied'")
    assert reader.run("return navigator.clipboard.readText()") == copied
