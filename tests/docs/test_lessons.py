"""The two teaching pages: their formulas are the code's, and their numbers the models'."""

import inspect
import math
import re
import runpy
from collections import Counter
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

from manb_ref import MANB, Hybrid, LogisticRegression, NaiveBayes, data, hybrid, manb
from manb_ref import read_table as read
from manb_ref.verify import trace

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {name: (DOCS / f"{name}.md").read_text("utf-8") for name in ("manb", "hybrid")}
PATIENT = {"temperature": 38.5, "chills": "y", "cough": "n", "ward": "A"}
FEVERS = [[36.5], [37.5], [38.5], [39.5]], [[24, 4], [22, 6], [14, 22], [0, 8]]
AS_PYTHON = [
    (r"\\text\{.*?\}|\\operatorname", ""),
    (r"\{lnAdd\}", "ln_add"),
    (r"(\d+)!", r"factorial(\1)"),
    (r"\\cdot|\\,", "*"),
    (r"(?<=\d)\\(ln|sqrt)", r"*\1"),
    (
        r"\\frac\{((?:[^{}]|\{[^{}]*\})*)\}\{",
        r"{\1}/{",
    ),  # twice, for one inside another
    (r"\\frac\{([^{}]*)\}\{", r"{\1}/{"),
    (r"\^", "**"),
    (r"\{", "("),
    (r"\}", ")"),
    (r"\\", ""),
]


def lessons(page):
    """By function: the text between a heading and its line of code."""
    sections = re.split(r"^#+ .*", PAGES[page], flags=re.M)
    found = (re.match(r"(.*)^Code: \[`(\w+)`", one, re.M | re.S) for one in sections)
    return {match[2]: match[1] for match in found if match}


def value_of(tex):
    for pattern, replacement in AS_PYTHON:
        tex = re.sub(pattern, replacement, tex)
    return eval(tex, {**vars(math), "ln": math.log, "ln_add": manb.ln_add})


def numbers(text):
    """The end of each quoted calculation, once its steps are seen to be equal."""
    ends = []
    for line in re.findall(r"^> \$\$(?!\\begin)(.*)\$\$", text, re.M):
        for calculation in line.split(r"\qquad"):
            *steps, end = map(value_of, re.split(r"=|\\approx", calculation))
            error = 0.002 if r"\approx" in calculation else 1e-12
            assert steps == pytest.approx([end] * len(steps), abs=error), calculation
            ends.append(end)
    return ends


def quoted(page):
    found = {name: numbers(text) for name, text in lessons(page).items()}
    return {name: ends for name, ends in found.items() if ends}


def table_rows(text):
    rows = re.findall(r"^\|(.*)\|$", text.replace("**", ""), re.M)
    return [[cell.strip() for cell in row.split("|")] for row in rows]


def exported(page):
    package = {"manb": manb, "hybrid": hybrid}[page]
    names = {name: getattr(package, name) for name in package.__all__}
    names |= {"mdl_cuts": data.mdl_cuts} if page == "hybrid" else {}
    return {name: one for name, one in names.items() if inspect.isfunction(one)}


@pytest.mark.parametrize("page", PAGES)
def test_each_formula_is_its_functions(page):
    for name, text in lessons(page).items():
        if name != "classify":
            formula = inspect.getdoc(exported(page)[name]).split("\n\n")[1]
            assert formula in text, name


@pytest.mark.parametrize("page", PAGES)
def test_each_function_is_named_with_the_file_that_has_it(page):
    links = dict(re.findall(r"\[`(\w+)`\]\((\.\./manb_ref/.*?)\)", PAGES[page]))
    assert set(exported(page)) <= set(links)
    for name, path in links.items():
        assert f"\ndef {name}(" in (DOCS / path).read_text("utf-8")


def test_the_seven_cases_are_the_file():
    table = read(DOCS / "examples/seven.csv")
    rows = table_rows(PAGES["manb"])
    assert all([name, *table[name]] in rows for name in table.names)


def test_the_numbers_of_manb_are_the_models():
    table, query = read(DOCS / "examples/seven.csv"), read(DOCS / "examples/query.csv")
    t = trace(MANB().fit(table), query)
    aa, y = t["levels"]["genotype"].index("aa"), t["levels"]["smoker"].index("y")
    ln_eq3 = [row[aa] for row in t["ln_eq3"]["genotype"]]
    ln_eq3 += [row[y] for row in t["ln_eq3"]["smoker"]]
    [ln_eq2], [ln_eq1], P_t = t["ln_eq2"], t["ln_eq1"], t["class_prior"]
    expected = {
        "conditional_estimate": [p[aa] for p in t["conditional_estimate"]["genotype"]],
        "marginal_estimate": [t["marginal_estimate"]["genotype"][aa]],
        "averaged_estimate": list(map(math.exp, ln_eq3)),
        "case_likelihood": list(map(math.exp, ln_eq2)),
        "class_prior": P_t,
        "posterior": [math.exp(ln_eq1[1])],
        "lnfact_table": [manb.lnfact_table(6)[6]],
        "ln_add": [manb.ln_add(-1000, -1000)],
        "ln_averaged_estimate": [ln_eq3[1]],
        "ln_case_likelihood": [ln_eq2[1]],
        "ln_denom": [ln_eq2[1] + math.log(P_t[1]) - ln_eq1[1]],
        "ln_posterior": [ln_eq1[1], math.exp(ln_eq1[1])],
    }
    names = "arc_posterior no_arc_posterior likelihood_dependent likelihood_independent"
    for k, name in enumerate(names.split(), 4):
        expected[name] = list(map(math.exp, t[f"ln_eq{k}"].values()))
        expected[f"ln_{name}"] = [t[f"ln_eq{k}"]["genotype"]]
    assert quoted("manb") == {
        k: pytest.approx(v, abs=5e-4) for k, v in expected.items()
    }
    [[_, naive]] = NaiveBayes().fit(table).predict_proba(query)
    assert f"Naive Bayes would say {naive:.2f}" in PAGES["manb"]


@pytest.fixture(scope="module")
def flu():
    table = read(DOCS / "examples/flu.csv")
    return [
        dict(zip(table.names, row)) for row in zip(*(table[n] for n in table.names))
    ]


@pytest.fixture(scope="module")
def steps(flu):
    return trace(Hybrid().fit(flu), [PATIENT])


def test_the_hundred_patients_are_the_file(flu):
    N, rows = Counter(tuple(row.values()) for row in flu), table_rows(PAGES["hybrid"])
    assert all(N[t, a, b, "A", c] == N[t, a, b, "B", c] for t, a, b, _, c in list(N))
    for [t], totals in zip(*FEVERS):
        pairs = [
            [2 * N[str(t), chills, cough, "A", c] for c in ("no", "yes")]
            for chills, cough in ("nn", "ny", "yn", "yy")
        ]
        assert list(map(sum, zip(*pairs))) == totals
        assert [str(t), *(f"{no}, {yes}" for no, yes in [*pairs, totals])] in rows


def test_the_search_and_the_partition_are_the_models(steps):
    assert steps["cut_points"] == {"temperature": [38]}
    found = [sorted(one["boundary"]) for one in steps["searches"]]
    assert found == [["chills", "cough", "temperature"]] * 12
    assert [(m["feature"], m["line"]) for m in steps["moves"]] == [("temperature", 10)]
    iamb = next(one for one in steps["searches"] if one["method"] == "iamb")
    shown = [
        p for row in table_rows(lessons("hybrid")["iamb"])[2:] for p in row[1:] if p
    ]
    assert shown == [f"{math.exp(one['ln_p']):.1g}" for one in iamb["tests"][:9]]


def test_the_steps_of_irls_are_the_models():
    X, beta, rows = [[t - 38] for [t] in FEVERS[0]], [[0, 0]], []
    for step in range(1, 5):
        beta, _ = hybrid.irls_step(X, FEVERS[1], beta)
        rows.append([str(step), *(f"{b:.3f}" for b in beta[0])])
    assert table_rows(lessons("hybrid")["fit_logistic"])[2:] == rows
    assert "{}\\\\{}".format(*rows[0][1:]) in lessons("hybrid")["irls_step"]


def test_the_numbers_of_the_hybrid_are_the_models(flu, steps):
    def bits(*counts):
        return -sum(n / sum(counts) * math.log2(n / sum(counts)) for n in counts)

    H, H1, H2 = bits(60, 40), bits(46, 10), bits(14, 30)  # all, below 38 and above
    cost = (math.log2(99) + math.log2(7) - 2 * (H - H1 - H2)) / 100
    chills = next(t for t in steps["searches"][3]["tests"] if t["x"] == "chills")
    fevers = [36.6, 37.0, 37.4, 38.8, 39.2, 39.6, 36.6, 37.0, 37.4]
    classes = ["cold"] * 3 + ["flu"] * 3 + ["none"] * 3
    three = trace(Hybrid(tests=["cor"]).fit([[t] for t in fevers], classes))
    against = next(one for one in three["searches"] if one["class"] == "flu")
    ends = [row for row in flu if row["temperature"] in ("36.5", "39.5")]
    separated = LogisticRegression(ignore=["chills", "cough", "ward"]).fit(ends)
    [[_, hot]] = separated.predict_proba([PATIENT | {"temperature": 39.5}])
    [[_, log_odds]], [[no, yes]] = steps["lr_log_odds"], steps["probabilities"]
    expected = {
        "mdl_cuts": [H - 0.56 * H1 - 0.44 * H2, cost],
        "g_squared_test": [chills["statistic"]],
        "student_test": [round(against["tests"][0]["statistic"], 1)],
        "normalised_mutual_information": [
            value for row in steps["nor_mi"].values() for value in row.values()
        ],
        "pseudo_counts": [*hybrid.pseudo_counts([[24, 4], [0, 8]], 2)[1], hot],
        "log_odds": [log_odds],
        "logistic_odds": [math.exp(log_odds)],
        "naive_bayes_odds": [
            math.exp(b - a) for a, b in zip(*steps["ln_nb_factors"][0])
        ],
        "hybrid_odds": [yes / no, yes],
    }
    rounded = {name: pytest.approx(ends, abs=5e-4) for name, ends in expected.items()}
    assert quoted("hybrid") == rounded


def test_the_sample_files_come_from_their_generator():
    made = runpy.run_path(DOCS / "examples/simulate.py")["files"]()
    assert {name: (DOCS / "examples" / name).read_text() for name in made} == made


@pytest.mark.slow
def test_the_pictures_are_current():
    drawn = runpy.run_path(DOCS / "tools/pictures.py")["pictures"]()
    stored = {path.name: path.read_text("utf-8") for path in DOCS.glob("assets/*.svg")}
    assert stored == drawn
    shown = re.findall(r"!\[.{40,}\]\(assets/(.*)\)", "".join(PAGES.values()))
    assert set(shown) == set(drawn)


@pytest.mark.slow
def test_the_page_owns_what_the_search_costs_in_its_picture():
    script, accuracies = runpy.run_path(DOCS / "tools/pictures.py"), []
    for seed in range(script["STUDIES"]):
        chance = Random(seed).random
        X, y = script["symptoms"](max(script["ROWS"]), chance)
        test, truth = script["symptoms"](500, chance)
        predicted = Hybrid().fit(X[:120], y[:120]).predict(test)
        accuracies.append(fmean(a == b for a, b in zip(predicted, truth)))
    assert f"only {fmean(accuracies):.2f} at 120 rows" in PAGES["hybrid"]
