"""Past each limit comes a refusal that names it. tests/benchmarks/limits.py times them."""

import gzip
from random import Random

import pytest

from manb_ref import Hybrid, InputError, read_table


def table(rows, cell):
    return "x,class\n" + "".join(f"{cell(k)}\n" for k in range(rows))


def wide(columns, rows):
    header = ",".join(f"c{j}" for j in range(columns))
    return (
        header
        + "\n"
        + "".join(",".join("ab"[k % 2] * columns) + "\n" for k in range(rows))
    )


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (lambda: "a" * (2**25 + 1), "", "limit of 33,554,432 characters for a line"),
        (
            lambda: table(1, lambda k: "a" * 131_073 + ",b"),
            "",
            "line 2: a cell is over the limit of 131,072",
        ),
        (
            lambda: 'x,class\n"a,b\n' + "c,d\n" * 40_000,
            "",
            "line 2: a cell is over the limit of 131,072 characters (is a quote",
        ),
        (lambda: "a," * 2_000_001, "", "limit of 2,000,000 columns"),
        (
            lambda: gzip.compress(b"x,class\n" + (b"a" * 999 + b",a\n") * 9000),
            "",
            "limit of 500 times",
        ),
        (lambda: table(1001, lambda k: f"a,c{k}"), "", "the limit is 1,000 classes"),
        (
            lambda: table(601, lambda k: f"p{k},{k % 2}"),
            "--model lr",
            "600 terms from 'x'), over the limit of 600",
        ),
        (lambda: wide(302, 4), "--model hybrid --select all", "limit is 300 features"),
        (lambda: wide(300, 400), "--exact", "limit on work"),
    ],
)
def test_a_limit_is_named(run, write, content, options, words):
    path = write(content())
    assert words in run(path, path, *options.split()).error


def test_the_longest_cell_is_read_whole(write):
    assert read_table(write(table(1, lambda k: "a" * 131_072 + ",b")))["x"] == [
        "a" * 131_072
    ]


@pytest.mark.filterwarnings("ignore::manb_ref.Note")
def test_a_gaussian_search_that_runs_away_names_the_tests_that_do_not(monkeypatch):
    monkeypatch.setattr("manb_ref.models._sample.MAX_GAUSSIAN_WORK", 60 * 6**3)
    random = Random(0)
    X, y = [[random.random() for _ in range(60)] for _ in range(20)], [0, 1] * 10
    with pytest.raises(InputError, match=r"7 of 60 features.*--tests mi,mi-adf,mi-sh"):
        Hybrid().fit(X, y)
    assert len(Hybrid(tests=["mi", "mi-adf", "mi-sh"]).fit(X, y).predict(X)) == 20
