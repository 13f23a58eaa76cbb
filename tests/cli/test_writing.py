"""No command replaces an input, or a file that it did not write for the same purpose."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from manb_ref import InputError, evaluate, read_table

ROOT = Path(__file__).parents[2]
SEVEN = ROOT / "docs/examples/seven.csv"
ENDLESS = "--repeats", 10**6  # so a refusal is seen to come before the work
posix = pytest.mark.skipif(os.name != "posix", reason="needs sh, links and modes")


@pytest.fixture
def data(tmp_path):
    return Path(shutil.copy(SEVEN, tmp_path / "data.csv"))


def shell(line, folder):
    script = f'manb() {{ "$0" -m manb_ref "$@"; }}; {line}'
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(
        ["sh", "-c", script, sys.executable], cwd=folder, env=env, capture_output=True
    )


def test_the_library_keeps_its_input(data):
    with pytest.raises(InputError, match="overwrite the input"):
        evaluate(read_table(data), predictions=data)
    with pytest.raises(InputError, match="overwrite"):
        evaluate([["a", "x"], ["b", "y"]] * 3, predictions=data)
    assert data.read_bytes() == SEVEN.read_bytes()


@posix
@pytest.mark.parametrize(
    "line",
    [
        "manb evaluate - --predictions data.csv < data.csv",
        "cat data.csv | manb evaluate - --predictions data.csv",
        "manb evaluate data.csv --predictions absent/../data.csv",
        "ln -s absent/../data.csv soft && manb evaluate data.csv --predictions soft",
        "ln data.csv hard && manb evaluate data.csv --predictions hard",
        "ln -s data.csv soft && manb evaluate data.csv --predictions soft",
    ],
)
def test_the_input_is_kept_however_it_is_named(data, line):
    done = shell(line, data.parent)
    assert (done.returncode, data.read_bytes()) == (2, SEVEN.read_bytes())
    assert b"would overwrite" in done.stderr


def test_only_earlier_predictions_are_replaced(run, data):
    out = data.with_name("out.csv")
    for repeats in (3, 2):
        run("evaluate", data, "--repeats", repeats, "--predictions", out)
        assert len(out.read_text().splitlines()) == 1 + repeats
    annotated = out.read_text().replace("\n", ",my remark\n")
    for text in ("precious", annotated, out.read_text() + "my remark\n"):
        out.write_text(text)
        assert (
            "overwrite" in run("evaluate", data, *ENDLESS, "--predictions", out).error
        )
        assert out.read_text() == text


@pytest.mark.parametrize("text", ["Name, first", 'a "b"', "two\nlines", "=x", "P(a)"])
def test_predictions_are_known_whatever_the_names_in_them(run, tmp_path, text):
    data, out = tmp_path / "data.csv", tmp_path / "out.csv"
    rows = [[f"{text}{k}", "uv"[k % 2], [text + "!", "z"][k % 2]] for k in range(12)]
    with data.open("w", newline="") as file:
        csv.writer(file).writerows([[text, "x", "class"], *rows])
    for repeats in (3, 2):
        options = "--id", text, "--repeats", repeats, "--predictions", out
        assert run("evaluate", data, *options).status == 0
        with out.open(newline="") as file:
            assert len(list(csv.reader(file))) == 1 + repeats


@posix
def test_vectors_can_be_written_after_a_run_that_failed_midway(tmp_path):
    def files(name):
        found = (tmp_path / name).rglob("[!.]*.*")
        return {x.relative_to(tmp_path / name): x.read_bytes() for x in found}

    assert shell("manb verify --vectors whole", tmp_path).returncode == 0
    for model in ("manb", "nb"):  # into a new folder, then over other vectors
        line = f"ulimit -f 32; manb verify --vectors again --model {model}"
        assert b"too large" in shell(line, tmp_path).stderr
        assert files("again")
        assert shell("manb verify --vectors again", tmp_path).returncode == 0
        assert files("again").items() >= files("whole").items()
    (tmp_path / "again/output/train.csv").write_text("mine")
    assert b"would overwrite" in shell("manb verify --vectors again", tmp_path).stderr


@posix
@pytest.mark.parametrize("path", ["", "loop", "loop/x"])
@pytest.mark.parametrize(
    "command",
    [
        ("evaluate", SEVEN, "--predictions", None),
        ("verify", "--export", None),
        ("verify", "--vectors", None),
        ("verify", "--save", None, "--", "no-such-program", "{train}", "{test}"),
    ],
)
def test_a_path_that_leads_nowhere_is_refused(
    run, tmp_path, monkeypatch, command, path
):
    monkeypatch.chdir(tmp_path)
    os.symlink("loop", "loop")
    error = run(*(path if word is None else word for word in command)).error
    assert ("cannot write" if path else "takes the path of a") in error
    assert (os.listdir(), os.readlink("loop")) == (["loop"], "loop")


def test_predictions_that_are_the_input_are_kept(run, data):
    out = data.with_name("out.csv")
    run("evaluate", data, "--predictions", out)
    options = "--target", "actual", "--predictions", out
    assert "overwrite the input" in run("evaluate", out, *options).error


@posix
def test_predictions_that_come_through_a_pipe_are_kept(run, data):
    run("evaluate", data, "--predictions", out := data.with_name("out.csv"))
    before = out.read_text()
    line = "cat out.csv | manb evaluate - --target actual --predictions out.csv"
    assert (shell(line, data.parent).returncode, out.read_text()) == (2, before)


@pytest.mark.parametrize("end", ["/", "/."])
def test_a_file_that_is_named_like_a_folder_is_kept(run, data, end):
    assert (
        "path of a file" in run("evaluate", data, "--predictions", f"{data}{end}").error
    )
    assert "path of a file" in run("verify", "--export", f"{data}{end}").error
    assert data.read_bytes() == SEVEN.read_bytes()


@posix
def test_a_descriptor_that_appends_does_so(data):
    line = "manb evaluate data.csv --repeats 2 --predictions /dev/fd/3 3>> log"
    assert shell(f"{line} && {line}", data.parent).returncode == 0
    assert len(data.with_name("log").read_text().splitlines()) == 2 * (1 + 2)


def test_a_failed_run_leaves_the_file_as_it_was(run, data):
    out = data.with_name("out.csv")
    run("evaluate", data, "--predictions", out)
    before = out.read_text()
    # The Gaussian test refuses the categories only once a split is under way.
    options = "--model", "hybrid", "--tests", "cor", "--predictions", out
    assert "split 1" in run("evaluate", data, *options).error
    assert out.read_text() == before
    assert sorted(os.listdir(out.parent)) == ["data.csv", "out.csv"]


@pytest.mark.parametrize("name", ["absent/p.csv", ""])
def test_an_unwritable_path_fails_before_the_work(run, tmp_path, name):
    error = run("evaluate", SEVEN, *ENDLESS, "--predictions", tmp_path / name).error
    assert f"cannot write {tmp_path / name}" in error


@posix
@pytest.mark.parametrize(("redirect", "first"), [(">>", "earlier"), (">", "model,")])
def test_standard_output_keeps_its_place(data, redirect, first):
    (log := data.with_name("log")).write_text("earlier\n")
    line = (
        f"manb evaluate data.csv --repeats 2 --predictions /dev/stdout {redirect} log"
    )
    assert shell(line, data.parent).returncode == 0
    text = log.read_text()
    assert text.startswith(first)
    assert (
        text.index("model,split,row") < text.index("manb,2,") < text.index("accuracy")
    )


@posix
def test_a_link_and_a_private_mode_survive(tmp_path):
    (out := tmp_path / "out.csv").touch(0o600)
    (link := out.with_name("link")).symlink_to(out)
    evaluate(read_table(SEVEN), repeats=1, predictions=link)
    assert (link.is_symlink(), out.stat().st_mode & 0o777) == (True, 0o600)
    assert len(out.read_text().splitlines()) == 2
