"""Whatever the docs and the README show is run, and every equation is on the site."""

import doctest
import inspect
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from manb_ref import data, hybrid, manb

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EQUATIONS = [
    f"{package.__name__}.{name}"
    for package in (manb, hybrid, data)
    for name in package.__all__
    if inspect.isfunction(getattr(package, name)) and name != "read_table"
]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S
    )


def having(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def steady(text):
    """Without the last digits of floats, on which platforms may differ."""
    text = re.sub(r"\d+\.\d{11,}(e-\d+)?", lambda m: f"{float(m[0]):.9g}", text)
    return re.sub(r"(?m)(?<=  )(\de-1\d|0)$", "0", text)  # the suite's largest errors


@having("pycon")
def test_python_examples_print_what_they_show(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = "\n".join(blocks(page, "pycon"))
    example = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted) == (0, text.count(">>> "))


@having("console")
@pytest.mark.skipif(os.name != "posix", reason="the transcripts are a Unix shell's")
@pytest.mark.slow
def test_transcripts_print_what_they_show(page, tmp_path):
    for folder in ("docs", "manb_ref"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    setup = 'python3() { "$PYTHON" "$@"; }; exec 2>&1\n'
    steps = re.findall(
        r"^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)",
        "".join(blocks(page, "console")),
        re.M,
    )
    assert steps
    for command, shown in steps:
        if "node " in command and not shutil.which("node"):
            pytest.skip("Node is not installed")
        script, env = (
            setup + command.replace("\n> ", "\n"),
            os.environ | {"PYTHON": sys.executable},
        )
        done = subprocess.run(
            ["sh", "-c", script],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            encoding="utf-8",
        )
        assert steady(done.stdout) == steady(shown), command


def test_no_example_is_in_a_block_that_is_not_run():
    assert [page.name for page in PAGES if blocks(page, "python")] == []
    assert not any("$ " in block for page in PAGES for block in blocks(page, "sh"))


def test_every_equation_has_one_section():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert sorted(re.findall(r"^::: (manb_ref\.\S+)$", text, re.M)) == sorted(EQUATIONS)


def test_every_numbered_equation_has_a_function():
    labels = {
        getattr(p, name).__doc__.split(":")[0]
        for p in (manb, hybrid)
        for name in p.__all__
    }
    numbers = [
        *(f"{k}{prime}" for k in range(1, 8) for prime in ("", "′")),
        "0.1",
        "0.2",
        "0.3",
        "0.4",
    ]
    assert {
        *(f"Eq. {k}" for k in numbers),
        "lnAdd",
        "lnDenom",
        "lnfact",
        "Algorithm 1",
    } <= labels


def test_the_sample_files_come_from_their_generator():
    made = runpy.run_path(ROOT / "docs/examples/simulate.py")["files"]()
    assert {name: (ROOT / "docs/examples" / name).read_text() for name in made} == made


@pytest.mark.slow
def test_the_site_builds_strictly_and_loads_nothing_from_the_network(built):
    # The build fails on an equation that lacks a formula, an example or a test.
    site = "".join(
        path.read_text("utf-8")
        for path in [*built.glob("*.html"), built / "assets/site.css"]
    )
    assert not re.search(
        r"""(src=|<link[^>]*href=|url\(|@import )["']?(https?:)?//""", site
    )
    assert site.count('<span class="eq">') == len(EQUATIONS)
    page = (built / "manb.html").read_text("utf-8")
    whole = page[page.index('id="classify"') : page.index('id="what-is-averaged"')]
    called = re.findall(r"^\| Eq.*?(ln_\w+)", manb.__doc__, re.M)
    assert len(called) == 7
    assert set(called) <= set(re.findall(r'<a href="#(\w+)"><span', whole))
    assert "Open Font License" in (built / "assets/STIX-licence.txt").read_text("utf-8")
