"""explain: its terms add up to the prediction, and each line that it prints is true."""

import json
import math
import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manb_ref import MANB, Hybrid, InputError, LogisticRegression, NaiveBayes
from manb_ref.verify import explain

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SEVEN = EXAMPLES / "seven.csv", EXAMPLES / "query.csv"
ROWS = [[*line.split(",")] for line in SEVEN[0].read_text().split()[1:]]
X, Y = [row[:2] for row in ROWS], [row[2] for row in ROWS]


def value_of(working):
    """What a reader with a calculator would make of a printed expression."""
    text = re.sub(r"(\d+)!", r"factorial(\1)", working)
    text = re.sub(r"(\d+|\(\d+/\d+\))↑(\d+)", r"rising(\1,\2)", text)
    text = re.sub(r"\) (?=[fr])", ") * ", text).replace("×", "*")
    names = {
        "F": Fraction,
        "factorial": lambda n: Fraction(math.factorial(int(n))),
        "rising": lambda a, n: math.prod((a + k for k in range(int(n))), start=a**0),
    }
    return eval(re.sub(r"\d+", r"F(\g<0>)", text), names)


def steps(text):
    """Each quantity with its result, once the working is seen to give that result."""
    found = []
    for line in text.splitlines():
        if match := re.match(r"  .{7}(Pa?\(.*?\)) += (.*?)( ≈ (.*))?$", line):
            *working, result = match[2].split(" = ")
            assert all(value_of(one) == Fraction(result) for one in working), line
            if match[4]:
                assert float(match[4]) == pytest.approx(Fraction(result), rel=5e-4)
            found.append((match[1], Fraction(result)))
    return found


def test_the_seven_cases_are_worked_out_step_by_step(run):
    out = run("explain", *SEVEN).out
    for equation, result in [
        (6, "1/1800"),
        (7, "1/7560"),
        (4, "21/26"),
        (5, "5/26"),
        (3, "6/13"),
        (2, "206/845"),
        (1, "1125/4421"),
        (1, "3296/4421"),
    ]:
        assert re.search(rf"^  Eq\. {equation} .* = {result}\b", out, re.M)
    assert re.search(r"no +3 +1 +0 +4\n +yes +0 +1 +2 +3\n +total +3 +2 +2 +7", out)
    assert len(steps(out)) == 27


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--model nb",
        "--smoothing 0.5",
        "--smoothing 2 --model nb",
        "--missing level",
        "--arc-prior g=0 --arc-prior w=1",
        "--arc-prior 1/10 --levels g=A,B,C,Z",
        "--select boundary --alpha 1e-9",
    ],
)
@pytest.mark.parametrize("row", [1, 2, 3])
def test_each_printed_line_is_true_and_the_last_are_the_prediction(
    run, write, options, row
):
    train = "g,w,e,class\nA,.5,,a\nA,1.5,,a\n,2.5,,a\nB,10.5,,b\nB,11.5,,b\nC,,,c\nA,12,,c\n"
    files = write(train), write("g,w,e\nA,1.2,\n,,x\nZ,11,\n", "test.csv")
    exact = run(*files, "--exact", *options.split()).rows[row - 1]
    printed = steps(run("explain", *files, "--row", row, *options.split()).out)
    assert [p for _, p in printed[-3:]] == [Fraction(exact[f"P({t})"]) for t in "abc"]


def test_a_value_that_gives_no_factor_says_why(run, write):
    out = run("explain", SEVEN[0], write("genotype,smoker\nzz,\n")).out
    assert "genotype = zz, unseen in training: no factor" in out
    assert "smoker is missing: no factor" in out
    assert steps(out)[-1] == ("Pa(yes | x)", Fraction(4, 9))


def test_the_report_has_the_strongest_term_and_the_rest(run):
    report = json.loads(run("explain", *SEVEN, "--json", "--top", 1).out)
    (term,) = report["terms"]
    assert (term["predictor"], term["value"]) == ("genotype", "aa")
    assert (term["counts"], term["totals"]) == ([0, 2], [4, 3])
    assert term["arc_posterior"] == pytest.approx(21 / 26)
    for logs, expected in [
        (report["base"], [5 / 9, 4 / 9]),
        (term["ln_factor"], [9 / 52, 6 / 13]),
        (report["rest"], [5 / 13, 103 / 195]),
    ]:
        assert list(map(math.exp, logs)) == pytest.approx(expected)
    out = run("explain", *SEVEN, "--top", 1).out
    for name, odds in [
        ("genotype", 8 / 3),
        ("1 other", 103 / 75),
        ("sum", 3296 / 1125),
    ]:
        assert re.search(rf"^{name} .*\+{math.log(odds):.4f}$", out, re.M)


def test_a_logistic_term_is_measured_from_the_training_mean():
    # The odds of yes are 1/3 for non-smokers and 2 for the 3 smokers in 7.
    report = explain(Hybrid(lr_part=[1], select="all").fit(X, Y), [["aa", "y"]])
    genotype, smoker = report["terms"]
    assert genotype["ln_factor"] == pytest.approx([math.log(1 / 7), math.log(1 / 2)])
    assert smoker["coefficient"] == pytest.approx([0, math.log(6)])
    assert smoker["ln_factor"] == pytest.approx([0, 4 / 7 * math.log(6)])
    assert report["base"] == pytest.approx([0, math.log(1 / 3) + 3 / 7 * math.log(6)])


CELLS = st.tuples(
    st.sampled_from(["a", "b", "c", None]),
    st.sampled_from([0.5, 1.5, 7.25, None]),
    st.sampled_from(["u", "v"]),
)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (MANB, {"smoothing": 0.5}),
        (NaiveBayes, {}),
        (LogisticRegression, {"ridge": 1}),
        (Hybrid, {"ridge": 1, "select": "all", "lr_part": [2, 1]}),
    ],
)
@settings(max_examples=20)
@given(
    rows=st.lists(CELLS, min_size=6, max_size=12),
    query=CELLS | st.just(("new", 99.5, "new")),
    classes=st.integers(2, 3),
    top=st.integers(1, 4),
    missing=st.sampled_from(["skip", "level"]),
)
def test_the_terms_add_up_to_the_prediction(
    kind, options, rows, query, classes, top, missing
):
    labels = [k % classes for k in range(len(rows))]
    model = kind(missing=missing, **options).fit(rows, labels)
    report = explain(model, [rows[0], query], row=2, top=top)
    factors = [term["ln_factor"] for term in report["terms"]]
    joint = [math.exp(sum(f)) for f in zip(report["base"], report["rest"], *factors)]
    (expected,) = model.predict_proba([query])
    assert [p / sum(joint) for p in joint] == pytest.approx(expected, abs=1e-12)
    assert report["probabilities"] == expected
    moves = [max(f) - min(f) for f in factors]
    assert moves == sorted(moves, reverse=True)
    assert len(moves) == min(top, 3)


@pytest.mark.parametrize("bad", [{"row": 0}, {"row": 2}, {"row": "1"}, {"top": 0}])
def test_a_bad_row_or_top_is_refused(bad):
    with pytest.raises(InputError, match=f"--{min(bad)}.* must be a whole number"):
        explain(MANB().fit(X, Y), [["aa", "y"]], **bad)


@pytest.mark.parametrize("model", ["manb", "lr"])
def test_control_characters_do_not_reach_the_terminal(run, write, model):
    path = write("x\u202e,class\n" + "\x1b[2J,p\nb,q\nb,q\nb,p\n" * 9)
    out = run("explain", path, path, "--model", model).out
    assert "\\x1b[2J" in out
    assert out.replace("\n", "").isprintable()
