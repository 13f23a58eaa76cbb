"""The built pages: links land, calls link, and the reference is whole."""

import builtins
import inspect
import re
from collections import Counter
from html import unescape
from importlib import import_module

import pytest

import manb_ref
from manb_ref import MANB, Hybrid

PACKAGES = [
    "",
    ".cli",
    ".data",
    ".evaluation",
    ".hybrid",
    ".manb",
    ".models",
    ".verify",
]


@pytest.fixture(scope="module")
def pages(built):
    return {path.name: path.read_text("utf-8") for path in built.glob("*.html")}


def ids(html):
    return re.findall(r'<[^>]* id="([^"]+)"', html)


def text_of(html):
    return unescape(re.sub("<.*?>", "", html.replace("<pre>", " ")))


def test_every_link_and_every_hit_lands(built, pages):
    targets = {name: Counter(ids(html)) for name, html in pages.items()}
    links = {
        (page or name, id)
        for name, html in pages.items()
        for page, id in re.findall(r'<a [^>]*href="(\w+\.html)?#([^"]+)"', html)
    }
    places = (built / "assets/places.js").read_text()
    hits = set(re.findall(r'"url": "(.*?)#(.*?)"', places))
    assert ("hybrid.html", "fit_logistic") in links & hits
    assert [link for link in links | hits if targets[link[0]][link[1]] != 1] == []


def test_every_heading_has_a_link_to_itself(pages):
    headings = re.findall(r"<h[1-4].*?</h[1-4]>", "".join(pages.values()), re.S)
    assert headings
    assert [h for h in headings if f'href="#{ids(h)[0]}"' not in h] == []


@pytest.mark.parametrize("page", ["manb.html", "hybrid.html", "steps.html"])
def test_every_call_of_one_of_our_functions_is_a_link(pages, page):
    source = r'"filename">(manb_ref[^<]*)\.(\w+)</span>(<pre>.*?</pre>)'
    blocks = re.findall(source, pages[page], re.S)
    assert len(blocks) > 20
    for package, name, html in blocks:
        module = import_module(package)
        module = inspect.getmodule(getattr(module, name)) or module
        plain = r'(?<!\.</span>)<span class="n">(\w+)</span><span class="p">\('
        for called in set(re.findall(plain, html)) - set(dir(builtins)):
            home = getattr(getattr(module, called, None), "__module__", "")
            argument = re.search(rf"\b{called}: ", text_of(html))
            ours = re.match(r"manb_ref\.(manb|hybrid|data)", home)
            assert argument or not ours, f"{called} in {name}"


def test_the_reference_has_every_public_name(pages):
    text = text_of(pages["reference.html"])
    modules = [import_module("manb_ref" + package) for package in PACKAGES]
    names = {name for module in modules for name in module.__all__}
    assert [n for n in names if not re.search(rf"\b{n}\(|class {n}\b", text)] == []


def test_the_reference_says_what_each_keyword_of_a_model_means(pages):
    rows = re.findall(r"<tr id=.*?</tr>", pages["reference.html"], re.S)
    cells = [text_of(row).strip().split("\n") for row in rows]
    meanings = {row[0]: tuple(row[1:]) for row in cells if len(row) == 3}
    assert set(meanings) == {*MANB().get_params(), *Hybrid().get_params()}
    assert meanings["threshold"] == ("0.05", "Algorithm 1's bound on norMI")


@pytest.mark.parametrize(
    "function",
    [manb_ref.read_table, manb_ref.evaluate, MANB.fit, MANB.predict, MANB.set_params],
)
def test_a_docstring_names_each_argument(function):
    arguments = set(inspect.signature(function).parameters) - {"self"}
    assert arguments <= set(re.findall(r"`(\w+)`", function.__doc__))
