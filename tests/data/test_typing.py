"""Types, levels, missing values and cuts."""

import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from manb_ref.data import mdl_cuts


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ("10 9 1.0 1 1e0 −1", "−1 1 9 10"),
        ("0 1 2 3 4 5 6 7 8 9", "0 1 2 3 4 5 6 7 8 9"),
        ("01 1 1.0 NA", "01 1"),
        ("0 1 NA N/A NaN nan #N/A NULL ?", "0 1"),
        ("b NA a None", "None a b"),
        ("1/1 1/2 2/1 1/4 4/1", "1/1 1/2 1/4 2/1 4/1"),  # ratios
        ("1/1 1/2 2/1 1/10 10/1 0/1", "0/1 1/1 1/10 1/2 10/1 2/1"),
        ("1/1 1/2 2/1 2/2", "1/1 1/2 2/2"),
        ("1/1 0/1 1/0", "0/1 1/1"),
        ("9007199254740992 9007199254740993", "9007199254740992 9007199254740993"),
        ("2019-03-01 2019-03-02", "2019-03-01 2019-03-02"),
    ],
)
def test_categorical_levels(learnt, cells, levels):
    trace, _ = learnt(cells.split())
    assert (trace["levels"]["x"], trace["cut_points"]) == (levels.split(), {})


@pytest.mark.parametrize(
    "cells", ["0 1 2 3 4 5 6 7 8 9 10", "1 1.5", "1 1,5 NA", "007 .5"]
)
def test_numeric_columns(learnt, cells):
    assert "x" in learnt(cells.split())[0]["cut_points"]


def test_decimal_commas_meet_decimal_points(run, write):
    train = write("x;class\n" + "0,5;a\n" * 4 + "2,5;b\n" * 4)
    assert run(train, write("x\n1.5\n1.51\n", "new.csv")).column("predicted", str) == [
        "a",
        "b",
    ]


def test_classes_sort_as_numbers_and_a_row_without_one_is_left_out(run, write):
    table = write("x,class\na,10\na,10.0\nunits,\nb,9\nb,9\nb,NA\n")
    result = run(table, table)
    assert result.out.startswith("row,predicted,P(9),P(10)\n")
    assert "line 4: no class, so left out (2 such rows)" in result.err
    assert "6 rows (4 labelled), accuracy 1.0000" in result.err


def test_a_row_of_delimiters_is_a_case_only_without_a_class_column(run, write):
    train = write("x,y,class\na,a,p\na,a,p\nb,b,q\n")
    result = run(train, write("x,y\n,\na,a\n\n,\nb,b\n,\n", "new.csv"))
    assert len(result.rows) == 4
    assert "an empty row: line 7" in result.err
    assert result.column("P(p)")[::2] == approx([3 / 5] * 2)
    assert len(run(train, write("x,y,class\na,a,p\n,,\nb,b,q\n", "new.csv")).rows) == 2


def test_files_without_headers_match_by_position(run, write):
    train = write("a,u,p\na,u,p\nb,v,q\nb,v,q\n")
    assert run(train, write("b,v\n", "new.csv")).column("predicted", str) == ["q"]
    assert (
        "4 columns, but training has 3"
        in run(train, write("7,b,v,q\n", "new.csv")).error
    )


@pytest.mark.parametrize("r", [254, 255, 256, 257])
def test_levels_and_classes_may_just_fill_a_byte(run, write, r):
    table = write("x,class\n" + "".join(f"v{k},c{k}\n" * 3 for k in range(r)) + "?,?\n")
    result = run(table, table, "--model", "nb")
    # Each class has the same prior, and the estimate 4 or 1 over 3 + r.
    assert result.column("P(c0)")[::3] == approx(
        [4 / (3 + r), *[1 / (3 + r)] * (r - 1), 1 / r]
    )


def test_mdl_accepts_a_cut_only_if_it_pays():
    # A clean split of N rows gains 1 bit and costs (log2(N - 1) + log2 7 - 2) / N.
    assert mdl_cuts([1, 2], [0, 1]) == [1.5]  # 0.40
    # One row of seven apart gains 0.592 and costs (2.585 + 2.807 - 1.183) / 7 = 0.601;
    # one of six gains 0.650 and costs (2.322 + 2.807 - 1.300) / 6 = 0.638.
    assert mdl_cuts(range(7), [1] + [0] * 6) == []
    assert mdl_cuts(range(6), [1] + [0] * 5) == [0.5]


def test_mdl_takes_the_lowest_of_equal_cuts():
    # 2.5 and 3.5 leave equal entropy, and whichever is taken the rest does not pay.
    assert mdl_cuts([2] * 8 + [3, 3] + [4] * 8, [0] * 9 + [1] * 9) == [2.5]


def test_a_cut_between_neighbouring_floats_is_the_lower():
    low = math.nextafter(1, 0)
    assert mdl_cuts([low, 1.0], [0, 1]) == [low]
    assert mdl_cuts([1e308, 1.5e308], [0, 1]) == [1.25e308]


@pytest.mark.parametrize(
    "twin", ["new\xa0york", "new  york", "new york.", "ｎｅｗ york"]
)
def test_values_that_look_alike_are_one(learnt, twin):
    assert learnt(["new york", "new york", twin, "oslo"])[0]["levels"]["x"] == [
        "new york",
        "oslo",
    ]


@pytest.mark.parametrize(
    ("cells", "options", "levels"),
    [
        ("1 2 7.0 x", "--na 7,x", "1 2"),
        ("red blue NONE", "--na none", "blue red"),
        ("AA Aa aa", "--ignore-case", "AA"),
        ("AA Aa aa", "--na aa", "AA Aa"),
        ("a A b", "--levels b,a,A", "b a A"),
        ("0 1 -9 NA", "--levels 0,1,-9,NA", "0 1 -9 NA"),
        ("1.5 2.5 <1", "--categorical x", "1.5 2.5 <1"),
    ],
)
def test_an_option_beats_a_rule(learnt, cells, options, levels):
    assert learnt(cells.split(), *options.split())[0]["levels"]["x"] == levels.split()


def every_cut_tried(rows):
    """Fayyad and Irani's rule on sorted (value, class) pairs, with no bound."""

    def H(part):
        return sum(
            n * math.log2(len(part) / n) for n in Counter(t for _, t in part).values()
        ) / len(part)

    N = len(rows)
    E = {
        i: (i * H(rows[:i]) + (N - i) * H(rows[i:])) / N
        for i in range(1, N)
        if rows[i - 1][0] < rows[i][0]
    }
    if not E:
        return []
    i = min(i for i in E if E[i] <= min(E.values()) * (1 + 1e-12))
    parts = rows, rows[:i], rows[i:]
    k, k1, k2 = (len({t for _, t in part}) for part in parts)
    delta = k * H(rows) - k1 * H(parts[1]) - k2 * H(parts[2])
    if H(rows) - E[i] <= (math.log2(N - 1) + math.log2(3**k - 2) - delta) / N:
        return []
    return [
        *every_cut_tried(parts[1]),
        (rows[i - 1][0] + rows[i][0]) / 2,
        *every_cut_tried(parts[2]),
    ]


@given(st.randoms(use_true_random=True), st.integers(2, 5), st.integers(2, 150))
def test_the_bounded_search_finds_the_cuts_of_the_full_one(random, classes, n):
    labels = [random.randrange(classes) for _ in range(n)]
    values = [round(random.gauss(t, 0.5) * 16) for t in labels]
    assert mdl_cuts(values, labels) == every_cut_tried(sorted(zip(values, labels)))
