"""The built pages: links land, code is the real code, and the reference is whole."""

import ast
import inspect
import pkgutil
import re
from collections import Counter
from html import unescape
from importlib import import_module

import pytest
import source

import manb_ref
from manb_ref import MANB, Hybrid, hybrid, manb
from manb_ref.models import RankedPredictor

pytestmark = pytest.mark.slow
SOURCE = re.compile(r'<div id="([\w.]+)" class="[^"]*source.*?(<pre>.*?</pre>)', re.S)


@pytest.fixture(scope="module")
def pages(built):
    found = {path.name: path.read_text("utf-8") for path in built.glob("*.html")}
    del found["404.html"]
    return found


def ids(html):
    return re.findall(r'<[^>]* id="([^"]+)"', html)


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", html))


def bare(key):
    """The object that a key such as manb.algorithm.count stands for."""
    module, _, name = key.replace("-", ".").rpartition(".")
    return getattr(import_module(f"manb_ref.{module}"), name)


def test_every_link_lands_on_one_place(pages):
    targets = {name: Counter(ids(html)) for name, html in pages.items()}
    links = {
        (page or name, id)
        for name, html in pages.items()
        for page, id in re.findall(r'<a [^>]*href="(\w+\.html)?#([^"]+)"', html)
    }
    assert ("equations.html", "manb.algorithm.count") in links
    assert [link for link in links if targets[link[0]][link[1]] != 1] == []


@pytest.mark.parametrize(("page", "package"), [("manb", manb), ("hybrid", hybrid)])
def test_each_function_has_an_anchor_on_its_methods_page(pages, page, package):
    functions = {name for name in package.__all__ if name.islower()}
    assert functions - set(ids(pages[f"{page}.html"])) == set()


@pytest.mark.parametrize("page", ["manb.html", "hybrid.html", "equations.html"])
def test_a_name_in_the_code_links_to_what_python_means_by_it(pages, page):
    links = 0
    for key, html in SOURCE.findall(pages[page]):
        names = vars(import_module("manb_ref." + key.rpartition(".")[0]))
        for target, name in re.findall(r'href="[\w.]*#(.*?)">(.*?)</a>', html):
            if target.isidentifier():  # a lesson's heading
                target = SOURCE.search(pages[page].split(f' id="{target}"')[1])[1]
            assert bare(target) is eval(text_of(name), names), f"{name} in {key}"
            links += 1
    assert links > 20


def test_a_name_after_its_module_links_to_its_definition(monkeypatch):
    text, real = "from . import estimates\nx = estimates.pooled", source.parsed
    made = text.splitlines(), ast.parse(text)
    monkeypatch.setattr(source, "parsed", lambda m: made if m == "manb.x" else real(m))
    name = '<span class="n">estimates</span><span class="o">.</span><span class="n">pooled</span>'
    html = f'<div id="manb.x.x" class="source"><pre><code>{name}</code></pre>'
    assert f'#manb.estimates.pooled">{name}</a>' in source.linked(html)


@pytest.mark.parametrize("page", ["manb.html", "hybrid.html"])
def test_the_code_shown_is_the_code_that_runs(pages, page):
    def body(text):
        [function] = ast.parse(text).body
        start = 1 if ast.get_docstring(function) else 0
        return list(map(ast.dump, [function.args, *function.body[start:]]))

    shown = {key: body(text_of(html)) for key, html in SOURCE.findall(pages[page])}
    assert len(shown) > 15
    assert shown == {key: body(inspect.getsource(bare(key))) for key in shown}


def test_each_block_that_is_run_is_copied_as_it_is_run(pages):
    from .test_blocks import PAGES, blocks

    buttons = {name: html.count(" data-copy=") for name, html in pages.items()}
    assert buttons == {f"{page.stem}.html": len(blocks(page)) for page in PAGES[1:]}


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("SNP", "single-nucleotide polymorphism"),
        ("GWAS", "genome-wide association"),
        ("IRLS", "iteratively reweighted least squares"),
        ("MDL", "minimum description length"),
        ("AUC", "area under the ROC curve"),
    ],
)
def test_a_page_spells_out_what_it_abbreviates(pages, short, long):
    prose = {
        name: text_of(re.sub("(?s)<nav.*?</nav>|<code.*?</code>", "", html))
        for name, html in pages.items()
    }
    using = [name for name in prose if short in prose[name]]
    assert using
    assert [name for name in using if long.lower() not in prose[name].lower()] == []


def test_no_page_loads_anything_from_the_network(built, pages):
    site = "".join([*pages.values(), *(p.read_text() for p in built.rglob("*.css"))])
    outside = r"""(src=|<link[^>]*href=|url\(|@import )["']?(https?:)?//"""
    assert re.findall(outside, site) == []
    assert "Open Font License" in (built / "assets/STIX-licence.txt").read_text("utf-8")


def test_the_reference_has_every_public_name(pages):
    text = text_of(pages["reference.html"])
    inner = [one.name for one in pkgutil.iter_modules(manb_ref.__path__) if one.ispkg]
    modules = [manb_ref, *(import_module(f"manb_ref.{name}") for name in inner)]
    names = {name for module in modules for name in module.__all__}
    keywords = {*MANB().get_params(), *Hybrid().get_params()}
    assert (names | keywords) - set(re.findall(r"\w+", text)) == set()


@pytest.mark.parametrize("record", [RankedPredictor, hybrid.LogisticFit, hybrid.Move])
def test_the_reference_has_every_field_of_a_record(pages, record):
    entry = pages["reference.html"].split(f' id="{record.__name__}"')[1]
    words = set(re.findall(r"\w+", text_of(entry.split("<h3")[0])))
    properties = {k for k, v in vars(record).items() if isinstance(v, property)}
    assert {*record.__annotations__, *properties} <= words


def test_the_reference_shows_a_method_as_called_on_a_model(pages):
    assert "a method of every modelmodel.fit(" in text_of(pages["reference.html"])


@pytest.mark.parametrize(
    "function",
    [manb_ref.read_table, manb_ref.evaluate, MANB.fit, MANB.predict, MANB.set_params],
)
def test_a_docstring_names_each_argument(function):
    arguments = set(inspect.signature(function).parameters) - {"self"}
    assert arguments <= set(re.findall(r"`(\w+)`", function.__doc__))
