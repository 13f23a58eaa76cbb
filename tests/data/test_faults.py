"""The inputs in tests/faults, each of which was once misread."""

import json
import shlex
from fractions import Fraction as F
from pathlib import Path

import pytest
from pytest import approx


@pytest.fixture
def run(run, monkeypatch):
    """Takes one line, whose paths are within tests/faults."""
    monkeypatch.chdir(Path(__file__).parent.parent / "faults")
    return lambda line, *more: run(*shlex.split(line), *more)


@pytest.mark.parametrize("offset", [1_700_000_000, 1_700_000_000_000_000, -17 * 10**17])
@pytest.mark.parametrize("model", ["lr", "lr --ridge 1", "hybrid --lr-part t", "manb"])
def test_a_large_offset_changes_nothing(run, write, offset, model):
    header, *rows = Path("large-offset/plain.csv").read_text().splitlines()

    def result(command, offset):
        cells = (row.split(",") for row in rows)
        shifted = [f"{int(t) + offset},{c}" for t, c in cells]
        path = write("\n".join([header, "?,1", *shifted]))
        return run(f"{command} --model {model}", path, path)

    assert result("", offset).column("P(1)") == approx(
        result("", 0).column("P(1)"), abs=1e-9
    )
    if model == "lr":
        plain, far = (
            json.loads(result("trace", k).out)["coefficients"]["1"] for k in (0, offset)
        )
        slope, error = plain["t"].values()
        assert far["t"] == approx(plain["t"], rel=1e-9)
        assert [*far["(intercept)"].values()] == approx(
            [-offset * slope, abs(offset) * error], rel=1e-6
        )


def test_a_ridge_of_one_converges_on_large_numbers(run):
    result = run("trace ridge-advice/train.csv --model lr --ridge 1")
    assert (json.loads(result.out)["fit"]["converged"], result.notes) == (True, "")


@pytest.mark.parametrize(
    ("files", "options", "name", "expected"),
    [
        ("allele-case/train.raw allele-case/same.raw", "", "P(2)", "10/13"),
        (
            "header-is-data/train.csv header-is-data/test.csv",
            "--no-header",
            "P(no)",
            "195/229 544/3209",
        ),
        (
            "no-calls/train-vcf.csv no-calls/test-vcf.csv",
            "--model nb",
            "P(case)",
            "1/2 24/49",
        ),
        (
            "no-calls/train-dash.csv no-calls/test-dash.csv",
            "--model nb",
            "P(case)",
            "1/2 24/49",
        ),
        (
            "no-calls/train-dash.csv no-calls/test-dash.csv",
            "--model nb --na=--",
            "P(case)",
            "1/2 24/49",
        ),
        (
            "heterozygotes/train.csv heterozygotes/test.csv",
            "--model nb",
            "P(case)",
            "3/4 3/4",
        ),
    ],
)
def test_exact_probabilities(run, files, options, name, expected):
    assert run(f"{files} {options} --exact").column(name, F) == list(
        map(F, expected.split())
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("allele-case/train.raw allele-case/flipped.raw", "include-alt"),
        ("rank other-formats/a.traw", "--export A"),
        ("rank repeated-ids/dot.raw", "--set-missing-var-ids"),
        ("rank measured-class/train.csv", "--target outcome"),
        (
            "absent-class/train.csv absent-class/test.csv --target port",
            "--allow-absent",
        ),
    ],
)
def test_stops(run, line, words):
    assert words in run(line).error


@pytest.mark.parametrize(
    ("file", "predictors"),
    [("het-columns/ad.raw", ["rs1_A"]), ("index-column/data.csv", ["x"])],
)
def test_columns_that_are_left_out(run, file, predictors):
    assert run(f"rank {file}").column("predictor", str) == predictors


def test_a_class_that_is_a_measurement_stops_unless_it_is_named(run, write):
    path = write(Path("measured-class/train.csv").read_text().replace("outcome", "x"))
    assert "looks like a measurement" in run("rank", path).error
    assert run("rank --target bmi", path).status == 0


def test_dosages_in_the_test_file_alone_are_used(run):
    assert "unseen in training" not in (
        summary := run("dosages/train.raw dosages/test.raw").err
    )
    assert "rounded" in summary


def test_an_encoding_converts_names(run):
    assert "P(CAFÉ’S)" in run("cp1252/train.csv cp1252/train.csv --encoding cp1252").out


def test_a_checkbox_is_of_use_where_a_gap_is_a_level(run):
    counts = json.loads(run("trace survey/checkboxes.csv --missing level").out)[
        "counts"
    ]
    assert len(counts["Car"][0]) == 2
