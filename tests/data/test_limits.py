"""Past each limit comes a refusal that names it. tests/benchmarks/limits.py times them."""

import gzip

import pytest

from manb_ref import read_table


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
            "--model lr --categorical x",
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
