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
TEMPERATURES = [36.5, 37.5, 38.5, 39.5]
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


def as_printed(value, printed):
    """The value, to as many decimals as the page prints."""
    return f"{value:.{len(printed.partition('.')[2])}f}"


def calculations(text):
    lines = re.findall(r"^> \$\$(?!\\begin)(.*)\$\$", text, re.M)
    return [one.strip() for line in lines for one in line.split(r"\qquad")]


def assert_results(page, expected):
    """By function: each calculation ends in the true value, exact or rightly rounded."""
    found = {name: calculations(text) for name, text in lessons(page).items()}
    assert {name for name in found if found[name]} == set(expected)
    for name, values in expected.items():
        for calculation, value in zip(found[name], values, strict=True):
            if end := re.search(r"-?\d+\.\d+$", calculation):
                assert as_printed(value, end[0]) == end[0], calculation
            else:
                assert value_of(calculation.split("=")[-1]) == pytest.approx(value)


def assert_operands(page, results, others):
    """Each decimal in a calculation is one of these true values, rightly rounded."""
    known = [*others, *(value for values in results.values() for value in values)]
    for printed in re.findall(r"\d+\.\d+", " ".join(calculations(PAGES[page]))):
        assert printed in {as_printed(abs(value), printed) for value in known}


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
    public = {"newton_step": "irls_step", "irls": "fit_logistic"}
    for name, text in lessons(page).items():
        if name != "classify":
            function = exported(page)[public.get(name, name)]
            formula = inspect.getdoc(function).split("\n\n")[1]
            assert formula in text, name


@pytest.mark.parametrize("page", PAGES)
def test_each_function_is_named_with_the_file_that_has_it(page):
    links = dict(re.findall(r"\[`(\w+)`\]\((\.\./manb_ref/.*?)\)", PAGES[page]))
    assert set(exported(page)) <= set(links)
    for name, path in links.items():
        assert f"\ndef {name}(" in (DOCS / path).read_text("utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_every_calculation_comes_out_as_printed(page):
    for calculation in calculations(PAGES[page]):
        exact, _, rounded = calculation.partition(r"\approx")
        first, *rest = map(value_of, exact.split("="))
        assert rest == pytest.approx([first] * len(rest), rel=1e-12), calculation
        assert not rounded or as_printed(first, rounded) == rounded, calculation


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("manb", ["lnAdd", "lnfact", "lnDenom", "Laplace", "arc posterior"]),
        ("manb", [f"Eq. {k}{mark}" for k in range(1, 8) for mark in ":′"]),
        ("hybrid", ["IRLS", "norMI", "MDL", "Markov boundary", "IAMB", "Separation"]),
        ("hybrid", ["Algorithm 1", *(f"Eq. 0.{k}" for k in range(1, 5))]),
    ],
)
def test_the_headings_hold_the_words_that_people_search_for(page, words):
    headings = "\n".join(re.findall(r"^#+ .*", PAGES[page], re.M))
    assert [word for word in words if word not in headings] == []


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
    assert_results("manb", expected)
    ratios = [1 / 60, 1 / 30]  # Eq. 6, by class
    ratios += [2, math.factorial(9), 24]  # Eq. 7
    ratios += [21 / 26 * 1 / 2, 5 / 26 * 3 / 10]  # Eq. 3
    joints = [ln + math.log(p) for ln, p in zip(ln_eq2, P_t)]
    assert_operands("manb", expected, [*map(math.log, ratios + P_t), *ln_eq3, *joints])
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
    for t in map(str, TEMPERATURES):
        pairs = [
            [2 * N[t, cough, chills, "A", c] for c in ("no", "yes")]
            for cough, chills in ("nn", "yn", "ny", "yy")
        ]
        totals = map(sum, zip(*pairs))
        assert [t, *(f"{no}, {yes}" for no, yes in [*pairs, totals])] in rows


def test_the_search_and_the_partition_are_the_models(steps):
    assert steps["cut_points"] == {"temperature": [38]}
    found = [sorted(one["boundary"]) for one in steps["searches"]]
    assert found == [["chills", "cough", "temperature"]] * 12
    moves = [(move["feature"], move["line"]) for move in steps["moves"]]
    assert moves == [("temperature", 10), ("chills", 14)]
    assert steps["counts"]["cough"] == [[52, 8], [10, 30]]
    iamb = next(one for one in steps["searches"] if one["method"] == "iamb")
    shown = [
        p for row in table_rows(lessons("hybrid")["iamb"])[2:] for p in row[1:] if p
    ]
    assert shown == [f"{math.exp(one['ln_p']):.1g}" for one in iamb["tests"][:9]]


def test_the_steps_of_irls_are_the_models(flu, steps):
    X = [[float(row["temperature"]) - 38, int(row["chills"] == "y")] for row in flu]
    Y = [[int(row["flu"] == c) for c in ("no", "yes")] for row in flu]
    beta, rows = [[0, 0, 0]], []
    for step in range(1, steps["fit"]["steps"] + 1):
        beta, _ = hybrid.irls_step(X, Y, beta)
        rows.append([str(step), *(f"{b:.4f}" for b in beta[0])])
    assert table_rows(lessons("hybrid")["irls"])[2:] == [*rows[:2], rows[-1]]
    intercept = steps["coefficients"]["yes"]["(intercept)"]["estimate"]
    assert f"an intercept of {intercept:.2f}" in PAGES["hybrid"]

    design, three = [[1, *x] for x in X], range(3)
    H = [[sum(x[a] * x[b] for x in design) / 4 for b in three] for a in three]
    g = [[sum(x[a] * (y[1] - 1 / 2) for x, y in zip(design, Y))] for a in three]
    matrices = re.findall(r"\\begin\{pmatrix\}(.*?)\\end", PAGES["hybrid"])
    assert [
        [list(map(float, row.split("&"))) for row in matrix.split(r"\\")]
        for matrix in matrices
    ] == [H, g, [[float(b)] for b in rows[0][1:]]]


def test_the_hybrid_mends_the_double_count_if_both_repeats_move(flu):
    def answer(model, rows):
        return model.fit(rows).predict_proba([PATIENT])[0][1]

    cell = [r["flu"] for r in flu if list(r.values())[:3] == ["38.5", "n", "y"]]
    ill, share = cell.count("yes"), cell.count("yes") / len(cell)
    models = NaiveBayes(), LogisticRegression(), Hybrid()
    nb, lr, both = (answer(model, flu) for model in models)
    row = [f"{ill} of {len(cell)}, or {share}", *(f"{p:.2f}" for p in (nb, lr, both))]
    assert row in table_rows(PAGES["hybrid"])
    assert share < both < 0.5 < nb

    swapped = [{name: row[name] for name in [*PATIENT, "flu"]} for row in flu]
    model = Hybrid()
    assert f"the hybrid says {answer(model, swapped):.2f}" in PAGES["hybrid"]
    assert model.nb_part_ == ["chills"]


def test_the_numbers_of_the_hybrid_are_the_models(flu, steps):
    def bits(*counts):
        return -sum(n / sum(counts) * math.log2(n / sum(counts)) for n in counts)

    H, H1, H2 = bits(60, 40), bits(46, 10), bits(14, 30)  # all, below 38 and above
    cost = (math.log2(99) + math.log2(7) - 2 * (H - H1 - H2)) / 100
    cough = next(t for t in steps["searches"][3]["tests"] if t["x"] == "cough")
    fevers = [36.6, 37.0, 37.4, 38.8, 39.2, 39.6, 36.6, 37.0, 37.4]
    classes = ["cold"] * 3 + ["flu"] * 3 + ["none"] * 3
    three = trace(Hybrid(tests=["cor"]).fit([[t] for t in fevers], classes))
    against = next(one for one in three["searches"] if one["class"] == "flu")
    ends = [row for row in flu if row["temperature"] in ("36.5", "39.5")]
    separated = LogisticRegression(ignore=["chills", "cough", "ward"]).fit(ends)
    [[_, hot]] = separated.predict_proba([PATIENT | {"temperature": 39.5}])
    [[_, log_odds]], [[no, yes]] = steps["lr_log_odds"], steps["probabilities"]
    t, nor_mi = against["tests"][0]["statistic"], steps["nor_mi"]
    naive = NaiveBayes().fit(flu)
    [[nb_no, nb_yes]] = naive.predict_proba([PATIENT])

    def ratio(name):
        """The likelihood ratio of one of the patient's values."""
        [[no, yes]] = naive.predict_proba(
            [dict.fromkeys(PATIENT) | {name: PATIENT[name]}]
        )
        return yes / no / (41 / 61)

    expected = {
        "mdl_cuts": [H - 0.56 * H1 - 0.44 * H2, cost],
        "g_squared_test": [cough["statistic"]],
        "student_test": [t],
        "normalised_mutual_information": [
            nor_mi["temperature"]["chills"],
            nor_mi["temperature"]["cough"],
            nor_mi["cough"]["chills"],
        ],
        "pseudo_counts": [*hybrid.pseudo_counts([[24, 4], [0, 8]], 2)[1], hot],
        "log_odds": [log_odds],
        "logistic_odds": [math.exp(log_odds)],
        "naive_bayes_odds": [
            *map(ratio, ["temperature", "chills", "cough"]),
            nb_yes / nb_no,
        ],
        "hybrid_odds": [yes / no, yes],
    }
    assert_results("hybrid", expected)

    H_fever = math.log(2) * (0.6 * bits(46, 14) + 0.4 * bits(10, 30))
    H_chills = math.log(2) * (0.6 * bits(46, 14) + 0.4 * bits(6, 34))
    shared = nor_mi["temperature"]["chills"] * math.sqrt(H_fever * H_chills)
    b0, b1, b2 = (one["estimate"] for one in steps["coefficients"]["yes"].values())
    operands = [
        H,
        0.56 * H1 + 0.44 * H2,
        math.log2(99),
        math.log2(7),
        2 * (H - H1 - H2),
    ]
    operands += [n * share for n in (62, 38) for share in (0.6, 0.4)]
    operands += [t / math.sqrt(t**2 + 7), shared, H_fever, H_chills, 8 + 8 * 2 / 36]
    operands += [b0 + 38 * b1, b1, b2, 38.5, 39.5, 1 + yes / no]
    assert_operands("hybrid", expected, operands)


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
def test_the_hybrids_caption_gives_the_order_in_its_picture():
    script = runpy.run_path(DOCS / "tools/pictures.py")
    studies = [list(script["rows_study"](seed)) for seed in range(script["STUDIES"])]
    for n, nb, lr, both in zip(script["ROWS"], *script["means"](studies, "accuracy")):
        assert both < min(nb, lr) if n <= 120 else nb < both < lr
    assert "last up to 120 rows" in PAGES["hybrid"]


def weak_signs(people, chance):
    """Five noisy copies of one sign, and twenty weak signs that are independent."""
    labels, rows = [person % 2 for person in range(people)], []
    for ill in labels:
        sign = chance() < 0.3 + 0.4 * ill
        copies = [sign != (chance() < 0.1) for _ in range(5)]
        weak = [chance() < 0.4 + 0.2 * ill for _ in range(20)]
        rows.append(list(map(int, copies + weak)))
    return rows, labels


@pytest.mark.slow
def test_the_page_says_what_the_search_costs_on_weak_signs():
    searched, unsearched = [], []
    for seed in range(8):
        chance = Random(seed).random
        (X, y), (test, truth) = weak_signs(2000, chance), weak_signs(500, chance)
        for right, model in [(searched, Hybrid()), (unsearched, Hybrid(select="all"))]:
            right += [a == b for a, b in zip(model.fit(X, y).predict(test), truth)]
    assert f"from {fmean(searched):.2f} to {fmean(unsearched):.2f}" in PAGES["hybrid"]
