"""The conformance suite, against right and wrong programs written apart from it."""

import json
import math
from itertools import combinations, permutations
from pathlib import Path

import pytest
from pytest import approx
from verify import build_suite, wrong
from verify.independent import answer

from manb_ref import InputError
from manb_ref.verify import _conformance, verify_answers
from manb_ref.verify._generate import Draw
from manb_ref.verify._json import shipped
from manb_ref.verify._mistakes import MISTAKES
from manb_ref.verify._program import NoAnswer

CASES = _conformance.select()
FINAL = {
    "lnadd": "ln_add",
    "lnfact": "lnfact",
    "manb": "ln_eq1",
    "test": "ln_p",
    "search": "boundary",
    "normi": "nor_mi",
    "partition": "lr_part",
    "irls": "coefficients",
    "eq04": "ln_eq04",
}
# Each mistake, and the first value that it changes. None is a crash.
FIRST_WRONG = {
    "class-prior-unsmoothed": "class_prior",
    "class-prior-uniform": "class_prior",
    "eq6-outer-limit": "ln_eq6",
    "no-averaging": "ln_eq3",
    "hard-selection": "ln_eq3",
    "missing-as-level": "counts",
    "declared-levels": "counts",
    "class-order": "counts",
    "arc-prior": "ln_eq4",
    "lnadd-no-swap": "ln_add",
    "lnadd-naive": "ln_add",
    "lnadd-infinity": "ln_add",
    "short-lnfact": "ln_eq7",
    "lnfact-limit": "ln_eq7",
    "float32": "ln_add",
    "smoothing-r_T": "conditional_estimate",
    "levels-from-data": "counts",
    "underflow": "ln_eq2",
    "eq6-underflow": "ln_eq6",
    "prior-0-or-1": None,
    "averaged-posteriors": "ln_eq1",
    "df-observed": "df",
    "df-unadjusted": "df",
    "no-five-rows-rule": "statistic",
    "continuity-correction": "statistic",
    "no-shrinkage": "statistic",
    "p-underflow": "ln_p",
    "marginal-correlation": "statistic",
    "no-removal": "boundary",
    "marginal-search": "boundary",
    "weakest-first": "boundary",
    "fast-iamb-rows": "boundary",
    "partition-loop": "lr_part",
    "normi-denominator": "nor_mi",
    "normi-unconditional": "entropy_x",
    "normi-zero-entropy": "nor_mi",
    "threshold-strict": "lr_part",
    "moves-wrong-one": "lr_part",
    "no-last-pair": "lr_part",
    "ridge": "first_step",
    "reference-class": "first_step",
    "one-against-rest": "coefficients",
    "class-prior-twice": "ln_eq04",
    "inverted-ratio": "ln_eq04",
    "overflow": "ln_eq04",
    "lnadd-cutoff": "ln_add",
    "complete-cases": "counts",
    "clipped-output": "ln_eq1",
    "normi-gap-as-level": "entropy_x",
}


def judged(answers, cases=CASES):
    def look_up(case):
        if answers[case["id"]] is None:
            raise NoAnswer("crashed")
        return answers[case["id"]]

    return _conformance.judge(cases, look_up)


def attempt(case, how):
    try:
        return answer(case, how)
    except ValueError:  # ln 0
        return None


def final_only(case, values):
    keys = (FINAL[case["task"]], "unsupported")
    return values and {key: values[key] for key in keys if key in values}


@pytest.fixture
def verify(run, write):
    def verify(answers, *options):
        path = write(json.dumps(answers), "answers.json")
        result = run("verify", "--answers", path, "--json", *options)
        return json.loads(result.out) | {"status": result.status}

    return verify


def test_every_flag_has_a_wrong_program_and_a_description():
    flags = {id for case in CASES for id in case["exposes"]}
    assert flags == set(FIRST_WRONG)
    assert flags <= set(MISTAKES)


@pytest.mark.parametrize("mistake", FIRST_WRONG)
def test_a_wrong_program_fails_at_its_step_and_is_named(mistake):
    flagged = [case for case in CASES if mistake in case["exposes"]]
    groups = {"logs", *(case["group"] for case in flagged)}
    cases = [case for case in CASES if case["group"] in groups]
    full = {case["id"]: attempt(case, {mistake}) for case in cases}
    first = judged(full, cases)["failures"][0]
    assert first.get("first_divergence", {}).get("key") == FIRST_WRONG[mistake]
    bare = {case["id"]: final_only(case, full[case["id"]]) for case in cases}
    for report in (judged(full, cases), judged(bare, cases)):
        assert not report["agree"]
        assert {c["id"] for c in flagged} <= {one["id"] for one in report["failures"]}
        suspects = [one["id"] for one in report["suspects"]]
        # Its every answer is NaN, which tells of no one mistake.
        assert (mistake in suspects) == (mistake != "short-lnfact")
        assert len(suspects) <= 2, suspects


@pytest.mark.parametrize("generated", [False, True])
def test_no_one_search_passes_for_all_four(generated):
    cases = _conformance.select(["searches"], 60 * generated)[-60:]

    def fails(solve):
        return not judged({case["id"]: solve(case) for case in cases}, cases)["agree"]

    def given_all_others(case):
        table = enumerate(case["input"]["ln_p"])
        return {"boundary": [x for x, p in table if p[31 - 2**x] <= math.log(0.05)]}

    def swapped(asked, used):
        return lambda case: answer(
            case | {"input": case["input"] | {"method": used}}
            if case["input"]["method"] == asked
            else case
        )

    assert not fails(answer)
    assert fails(given_all_others)
    assert fails(lambda case: answer(case, {"weakest-first"}))
    assert fails(lambda case: answer(case, {"fast-iamb-rows"}))
    methods = ["gs", "iamb", "fast-iamb", "inter-iamb"]
    pairs = combinations(methods[:3], 2) if generated else permutations(methods, 2)
    assert all(fails(swapped(*pair)) for pair in pairs)


@pytest.mark.parametrize("slip", ["no-line-5", "first-pair", "least-runner-up"])
def test_a_slip_in_algorithm_1s_loop_is_named(slip):
    cases = _conformance.select(["partition"])
    report = judged({case["id"]: answer(case, {slip}) for case in cases}, cases)
    assert [one["id"] for one in report["suspects"]] == ["partition-loop"]


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        *((name, []) for name in ["jeffreys", "unsmoothed_marginal", "n_i_is_n"]),
        *((name, []) for name in ["prior_as_odds", "lgamma_off_by_one", "byte_counts"]),
        *((name, []) for name in ["transposed_counts", "geometric_average"]),
        *((name, []) for name in ["last_predictor_dropped", "standardised_ridge"]),
        ("stops_early", []),
        ("lnadd_cutoff", ["lnadd-cutoff"]),
        ("clipped_output", ["clipped-output"]),
        ("normi_gap_as_level", ["normi-gap-as-level"]),
        ("runner_up_mean", ["partition-loop"]),
    ],
)
def test_a_program_is_not_blamed_for_a_mistake_that_it_does_not_make(mistake, named):
    report = verify_answers(wrong.build(mistake).answer)
    assert not report["agree"]
    assert [one["id"] for one in report["suspects"]] == named


def test_an_agreement_says_what_it_could_not_see():
    report = verify_answers(wrong.build("correct").answer)
    assert (report["agree"], report["suspects"]) == (True, [])
    assert report["not_seen"][1] == "the tasks lnadd, lnfact, test, search"


def test_the_report_says_what_the_failing_cases_share():
    def ignores_gaps(case):
        queries = [[k or 0 for k in x] for x in case["input"]["queries"]]
        return answer(case | {"input": case["input"] | {"queries": queries}})

    shared = verify_answers(ignores_gaps, groups=["manb"])["shared"]
    assert {"a gap in a query", "a first divergence at Eq. 2'"} <= set(shared)
    report = verify_answers(lambda c: answer(c, {"smoothing-r_T"}), groups="manb")
    assert report["shared"][1] == "r_i other than r_T"


def test_a_key_that_is_not_compared_is_named(run, write):
    (case,) = (case for case in CASES if case["id"] == "manb-balanced")
    values = answer(case) | {"probabilities": [[9, 9]], "lnfact": [1]}
    out = run("verify", "--answers", write(json.dumps({case["id"]: values}))).out
    assert "not compared: 'probabilities' in 1 case, 'lnfact' in 1 case\n" in out


@pytest.mark.parametrize("box", [True, False])
def test_rs_json_may_box_scalars_or_unbox_lists_of_one(box):
    def as_r(value):
        if not isinstance(value, list):
            return [value] if box else value
        if any(isinstance(item, list) for item in value):
            return list(map(as_r, value))
        return value[0] if len(value) == 1 and not box else value

    def in_r(case):
        values = {"unsupported": True} if case["task"] == "irls" else answer(case)
        return {key: as_r(value) for key, value in values.items()}

    report = verify_answers(in_r)
    assert (report["agree"], report["not_supplied"]) == (True, 3)


def test_one_case_is_shown_whole(run, write):
    path = write('{"lnadd-zero": {"ln_add": [-3, 0.5]}}')
    result = run("verify", "--answers", path, "--case", "lnadd-zero")
    assert result.out.startswith(
        "case: lnadd-zero\nexercises: one term of ln 0\n\n"
        'input:\n  pairs: [["-inf", -3.0], [-3.0, "-inf"]]\n\n'
        "expected:\n  ln_add: [-3.0, -3.0]\n\nreceived:\n  ln_add: [-3, 0.5]\n"
    )
    assert result.out.endswith("0 passed, 1 failed, 0 not supplied\n")


def test_a_functions_exception_is_reported_as_that():
    report = verify_answers(lambda case: 1 / 0, groups="irls")
    assert {one["reason"] for one in report["failures"]} == {
        "it raised ZeroDivisionError: division by zero"
    }
    assert report["suspects"] == []


@pytest.mark.parametrize(
    "options", [{"answer": 3}, {"groups": 3}, {"random": "1"}, {"seed": None}], ids=str
)
def test_an_argument_of_the_wrong_type_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        verify_answers(**{"answer": answer} | options)


def test_generated_mi_g_sh_always_conditions():
    draws = (Draw(str(seed)).test("mi-g-sh", 10) for seed in range(20))
    assert all(given["z"] for given in draws)


def test_two_unrelated_mistakes_are_both_named():
    how = {"eq6-outer-limit", "threshold-strict"}
    report = judged({case["id"]: answer(case, how) for case in CASES})
    assert {one["id"] for one in report["suspects"]} == how


@pytest.mark.parametrize(
    "how", [(), ("lgamma", "reversed-sums", "other-pick")], ids=str
)
def test_a_faithful_program_passes_shipped_and_generated_cases(run, verify, how):
    options = "--random", 90, "--seed", len(how)
    cases = json.loads(run("verify", "--export", "-", *options).out)["cases"]
    report = verify({case["id"]: answer(case, how) for case in cases}, *options)
    assert report["failures"] == report["suspects"] == []
    assert (report["status"], report["passed"]) == (0, len(CASES) + 90)
    assert 0 < report["largest_errors"]["ln_eq6"]["error"] < 1e-10


def test_both_picks_at_line_14_pass_but_moving_both_does_not(verify):
    def passes(lr_part):
        return verify({"partition-last-pair-at-threshold": {"lr_part": lr_part}})[
            "agree"
        ]

    assert [passes(part) for part in ([0], [1], [0, 1], [])] == [
        True,
        True,
        False,
        False,
    ]


def test_a_wrong_intermediate_fails_a_right_answer(verify):
    (case,) = (case for case in CASES if case["id"] == "manb-seven-cases")
    values = answer(case)
    values["ln_eq3"][1][0][1] += 1e-8
    (failure,) = verify({case["id"]: values})["failures"]
    found = failure["first_divergence"]
    assert (found["step"], found["indices"]) == ("Eq. 3'", [1, 0, 1])
    assert found["received"] - found["expected"] == approx(1e-8, rel=1e-3)


@pytest.mark.parametrize(
    ("value", "right"),
    [
        ("-inf", True),
        ("-Infinity", True),
        (-1.7e308, True),
        (-1e30, False),
        (None, False),
    ],
)
def test_the_spellings_of_ln_0(verify, value, right):
    assert verify({"lnadd-both-zero": {"ln_add": [value]}})["agree"] == right


def test_the_shipped_suite_equals_a_rebuild():
    def same(a, b):
        if isinstance(a, dict):
            return list(a) == list(b) and all(same(a[key], b[key]) for key in a)
        if isinstance(a, list):
            return len(a) == len(b) and all(map(same, a, b))
        return a == (approx(b, rel=1e-11, abs=1e-11) if isinstance(b, float) else b)

    cases, ways = build_suite.build()
    rebuilt = json.loads(_conformance.export(cases))["cases"]
    for stored, case in zip(CASES, rebuilt, strict=True):
        assert same(stored, case), case["id"]
    assert same(shipped("wrong_answers.json"), json.loads(build_suite.as_text(ways)))


def test_the_export_is_small_strict_json_with_every_group(run):
    text = run("verify", "--export", "-").out
    cases = json.loads(text, parse_constant=pytest.fail)["cases"]
    assert len(text) < 100_000
    assert 45 <= len({case["id"] for case in cases}) == len(cases) <= 64
    groups = "logs manb tests searches normi partition irls eq04".split()  # noqa: SIM905
    assert list(dict.fromkeys(case["group"] for case in cases)) == groups
    chosen = json.loads(run("verify", "--export", "-", "--groups", "irls").out)
    assert chosen["cases"] == [case for case in cases if case["group"] == "irls"]


def test_the_seed_decides_the_generated_cases(run):
    def inputs(seed):
        text = run("verify", "--export", "-", "--random", 9, "--seed", seed).out
        return [case["input"] for case in json.loads(text)["cases"][-9:]]

    assert inputs(1) == inputs(1)
    assert all(a != b for a, b in zip(inputs(1), inputs(2)))


def test_no_case_rests_on_a_tie_or_a_separated_fit():
    for case in _conformance.select(random=90):
        given = case["input"]
        if case["task"] == "manb":
            gaps = any(None in row for row in given["rows"])
            assert gaps == (case["id"] == "manb-training-gaps")
            # A program that works out P(t) for itself, and smooths it, passes too.
            N, r_T = len(given["labels"]), given["r_T"]
            smoothed = [(given["labels"].count(t) + 1) / (N + r_T) for t in range(r_T)]
            assert given["class_prior"] == approx(smoothed, rel=1e-15)
        elif case["task"] == "partition":
            table = given["nor_mi"]
            values = [table[i][j] for i, j in combinations(range(len(table)), 2)]
            assert len(set(values)) == len(values)
        elif case["task"] == "irls":
            assert all(
                abs(b) < 12 for beta in answer(case)["coefficients"] for b in beta
            )
        elif case["task"] == "search":
            table, ln_alpha = given["ln_p"], math.log(given["alpha"])
            for column in zip(*table):
                dependent = [p for p in column if p is not None and p < ln_alpha + 1e-3]
                assert len(set(dependent)) == len(dependent)
                assert all(p < ln_alpha - 1e-3 for p in dependent)
            if given["method"] == "gs":  # it takes candidates in column order
                continue
            masks = [int(f"{mask:05b}"[::-1], 2) for mask in range(32)]
            backwards = [[row[mask] for mask in masks] for row in reversed(table)]
            given = given | {"ln_p": backwards, "r": given["r"][::-1]}
            found = answer(case | {"input": given})["boundary"]
            assert {4 - x for x in found} == set(case["expected"][0]["boundary"])


def test_a_stored_answers_file_still_passes(run):
    path = Path(__file__).parent / "stored" / "answers.json"
    result = run("verify", "--answers", path, "--json")
    stored = json.loads(path.read_text())
    assert (result.status, json.loads(result.out)["passed"]) == (0, len(stored))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ((), "one of"),
        (("--export", "-", "--answers", "x"), "one of"),
        (("--export", "-", "--seed", 1), "--seed has no effect"),
        (("--export", "-", "--groups", "nb"), "--groups"),
        (("--export", "-", "--random", -1), "--random"),
        (("--export", "-", "--model", "nb"), "--model has no effect"),
        (("--export", "-", "--save", "x"), "--save has no effect"),
        (("--export", "-", "--case", "x"), "no case 'x'"),
        (("--export", "-", "--case", "x", "--random", 1), "--random has no effect"),
        (("--answers", "absent.json"), "absent.json"),
        (("--timeout", "nan", "--", "true"), "--timeout"),
    ],
)
def test_bad_usage_is_refused(run, options, said):
    assert said in run("verify", *options).error


@pytest.mark.parametrize(
    "text", ["", "{", "[]", b"\xff\xfe\x00", "[" * 100_000], ids=len
)
def test_a_malformed_answers_file_is_refused(run, write, text):
    assert "a.json" in run("verify", "--answers", write(text, "a.json")).error
