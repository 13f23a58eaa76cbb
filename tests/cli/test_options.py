"""Each option on the command line reaches the model."""

import pytest
from oracle import CASES, QUERIES, TRAINING, solved
from pytest import approx


def text(rows):
    return "".join(",".join(line) + "\n" for line in [rows[0], *map(dict.values, rows)])


def flags(options):
    for option, given in options.items():
        flag = "--" + option.replace("_", "-")
        if option == "class_prior" and isinstance(given, dict):
            given = [f"{label}={p}" for label, p in given.items()]
        for column, value in (
            given.items() if isinstance(given, dict) else [("", given)]
        ):
            word = ",".join(value) if isinstance(value, list) else value
            prefix = f"{column}=" if column else ""
            yield flag if value is True else f"{flag}={prefix}{word}"


@pytest.mark.parametrize(("before", "change", "names"), CASES, ids=str)
def test_an_option_gives_the_independent_result(run, write, before, change, names):
    name, options = names[0], before | change
    expected = solved(name, options)
    files = write(text(TRAINING), "train.csv"), write(text(QUERIES), "test.csv")
    result = run(*files, "--model", name, "--log", *flags(options))
    for label, ln_p in zip(expected.classes, zip(*expected.ln_p)):
        assert result.column(f"lnP({label})") == approx(ln_p, abs=1e-8)


@pytest.mark.parametrize(("prior", "predicted"), [("2e-13", "no"), ("4e-13", "yes")])
def test_a_tie_within_1e_12_goes_to_the_first_class(run, write, prior, predicted):
    # Eq. 6 is 1/9 and Eq. 7 is 1/30. Yes is ahead in logarithms by the arc's
    # posterior, which is 10/3 of a tiny prior.
    files = write("x,class\n" + "b,yes\na,no\n" * 2), write("x\nb\n", "test.csv")
    assert run(*files, "--arc-prior", prior).column("predicted", str) == [predicted]


def test_rank_sorts_by_posterior_odds_and_so_heeds_the_priors(run, write):
    # For strong, Eq. 6 is 1/9 and for weak 1/36; Eq. 7 is 1/30 for both. So the Bayes
    # factors are 10/3 and 5/6, and with prior odds 1/9 and 1 the posterior odds are
    # 10/27 and 5/6.
    table = write("strong,weak,class\na,a,no\na,b,no\nb,a,yes\nb,b,yes\n")
    result = run("rank", table, "--arc-prior", "strong=0.1")
    assert result.column("predictor", str) == ["weak", "strong"]
    assert result.column("posterior") == approx([5 / 11, 10 / 37])
