"""Every block with a copy button runs as copied, and prints what its page shows.

Each gets a fresh interpreter or shell, in a scratch copy of the repository. The blocks of
one page share that copy, and run in order.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from copying import COMMAND, RUNNABLE, copied

ROOT = Path(__file__).parents[2]
ON_SITE = set((ROOT / "docs").glob("*.md")) - {ROOT / "docs/tables.md"}
PAGES = [ROOT / "README.md", *sorted(ON_SITE)]
BLOCK = re.compile(rf"^( *)```({RUNNABLE})\n(.*?)^\1```", re.M | re.S)
TITLED = re.compile(r"^ *```[^\n]*title=[^\n]*\n(.*?)^ *```", re.M | re.S)
INCLUDED = re.compile(r'--8<-- "(.*)"')
# By what their blocks need. The other pages are slow.
MARKS = {"libraries.md": "libraries", "library.md": "peers", "results.md": "peers"}
SMALL = {  # the commands that take minutes, and the same at a small size
    r"benchmarks/(paper|speed)\.py.*": r"\g<0> --small",
    r"benchmarks/differences\.py.*": r"\g<0> --repeats 1",
}
INSTALLS = "python3 -m venv"  # the README's test command, which .ci/run runs
NOT_IN_DEBIAN = ["bnclassify"]  # R packages; their adapters run only where they load


def blocks(page):
    from hooks import on_page_markdown

    found = BLOCK.findall(on_page_markdown(page.read_text("utf-8")))
    return [(language, textwrap.dedent(text)) for _, language, text in found]


@pytest.fixture
def execute(tmp_path):
    """Runs a program at the root of a copy, where python3 is this interpreter."""
    for folder in ("docs", "manb_ref", "tests"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignore)
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "MANB_REF_DATA": os.environ.get("MANB_REF_DATA", str(ROOT.parent / "shared")),
        "PYTHONPATH": str(tmp_path),
    }

    def execute(*command, typed=""):
        return subprocess.run(
            command, input=typed, cwd=tmp_path, env=env, capture_output=True, text=True
        )

    return execute


def assert_shown(printed, shown, text):
    """`...` stands for anything, and platforms may differ in a float's last digits."""

    def steady(output):
        return re.sub(r"\d+\.\d{11,}(e-\d+)?", lambda m: f"{float(m[0]):.9g}", output)

    same = doctest.OutputChecker().check_output
    assert same(steady(shown), steady(printed), doctest.ELLIPSIS), f"{text}\n{printed}"


def paste_into_python(execute, text):
    no_prompts = "import sys; sys.ps1 = sys.ps2 = ''; del sys"
    done = execute("python3", "-i", "-c", no_prompts, typed=copied("pycon", text))
    examples = doctest.DocTestParser().get_examples(text)
    errors = re.findall(r"^[\w.]*(?:Error|Exception)\b.*\n", done.stderr, re.M)
    raised = [one.exc_msg for one in examples if one.exc_msg]
    assert_shown("".join(errors), "".join(raised), text)
    shown = "".join(one.want for one in examples if not one.exc_msg)
    assert_shown(done.stdout, shown, text)


def run_block(execute, language, text):
    if language == "pycon":
        paste_into_python(execute, text)
    elif language == "console":
        done = execute("sh", "-c", "exec 2>&1\n" + copied(language, text))
        assert_shown(done.stdout, COMMAND.sub("", text), text)
    else:
        for slow, small in SMALL.items():
            text = re.sub(slow, small, text)
        done = execute(
            *(["sh", "-ec"] if language == "sh" else ["python3", "-c"]), text
        )
        assert done.returncode == 0, f"{text}\n{done.stderr}"


def skip_without_its_library(text):
    for package in NOT_IN_DEBIAN:
        if f"adapters/{package}.R" in text:
            load = ["Rscript", "-e", f"library({package})"]
            if subprocess.run(load, capture_output=True).returncode:
                pytest.skip(f"R cannot load {package}; see docs/libraries.md")


def marked(page):
    mark = getattr(pytest.mark, MARKS.get(page.name, "slow"))
    return pytest.param(page, id=page.name, marks=mark)


def has_blocks(page):
    text = page.read_text("utf-8")
    return BLOCK.search(text) or re.search("^::: (all_source|library_ref)", text, re.M)


@pytest.mark.skipif(os.name != "posix", reason="the commands are a Unix shell's")
@pytest.mark.parametrize("page", [marked(page) for page in PAGES if has_blocks(page)])
def test_each_block_runs_as_copied(page, execute, request, subtests):
    found = blocks(page)
    for path in INCLUDED.findall(page.read_text("utf-8")):
        if not any(path in text for _, text in found):  # no command on the page runs it
            found.append(("sh", f"python3 {path}"))
    for language, text in found:
        if re.search("benchmarks/(paper|differences)", text):
            request.getfixturevalue("shared")
        if not text.startswith(INSTALLS):
            with subtests.test(text.splitlines()[0]):
                skip_without_its_library(text)
                run_block(execute, language, text)


def test_the_readmes_test_command_is_run_by_ci():
    assert f"grep -m 1 '^{INSTALLS}' README.md" in (ROOT / ".ci/run").read_text()
    assert "".join(page.read_text("utf-8") for page in PAGES).count(INSTALLS) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_block_with_a_title_is_an_included_file(page):
    """Any other would escape being run."""
    titled = TITLED.findall(page.read_text("utf-8"))
    assert [text for text in titled if not INCLUDED.fullmatch(text.strip())] == []


def test_a_copy_has_no_prompts_and_no_output():
    assert (
        copied("console", "$ echo a \\\n> b\na b\n$ true\n") == "echo a \\\nb\ntrue\n"
    )
    loop = ">>> for x in 1, 2:\n...     x\n1\n2\n>>> x\n2\n"
    assert copied("pycon", loop) == "for x in 1, 2:\n    x\n\nx\n"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("pycon", ">>> y = math.log(2)\n"),
        ("pycon", ">>> 1 + 1\n3\n"),
        ("console", "$ echo a\nb\n"),
        ("sh", "false\ntrue\n"),
    ],
)
@pytest.mark.slow
def test_a_wrong_block_fails(execute, language, text):
    with pytest.raises(AssertionError):
        run_block(execute, language, text)
