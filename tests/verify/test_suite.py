"""The conformance suite: its cases against the oracle, and how answers are judged."""

import json
import math
import shutil
import sys
from pathlib import Path

import oracle
import pytest
from verify import in_logs, mistakes

from manb_ref import InputError
from manb_ref.verify import verify_answers

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
RIGHT = vars(oracle).copy()


@pytest.fixture
def cases(run):
    return json.loads(run("verify", "--export", "-").out)["cases"]


def test_the_oracle_passes_every_case_and_resampled_ones():
    report = verify_answers(oracle.answer, random=40, seed=3)
    assert (report["agree"], report["passed"], report["failures"]) == (
        True,
        64 + 40,
        [],
    )


def test_resampling_follows_its_seed_and_gives_new_inputs(run, cases):
    def drawn(seed):
        options = "--export", "-", "--groups", "manb", "--random", 5, "--seed", seed
        return [
            case["input"]
            for case in json.loads(run("verify", *options).out)["cases"][-5:]
        ]

    assert drawn(1) == drawn(1) != drawn(2)
    assert not any(case["input"] in drawn(1) for case in cases)


def test_stored_answers_still_pass(run):
    result = run("verify", "--answers", HERE / "stored/answers.json", "--json")
    report = json.loads(result.out)
    assert (result.status, report["failed"], report["passed"] > 0) == (0, 0, True)


@pytest.mark.parametrize(
    ("function", "wrong", "group", "mistake", "step"),
    [
        (
            "eq6",
            lambda N, a: RIGHT["eq6"](N[: len(N[0])], a),
            "manb",
            "eq6-outer-limit",
            "Eq. 6'",
        ),
        ("eq3", lambda arc, p, q: p, "manb", "no-averaging", "Eq. 3'"),
        ("eq3", lambda arc, p, q: (p + q) / 2, "manb", None, "Eq. 3'"),
        ("runner_up", min, "partition", "partition-loop", "LR part"),
    ],
)
def test_a_mistake_is_named_only_if_it_gives_every_answer(
    monkeypatch, function, wrong, group, mistake, step
):
    monkeypatch.setattr(oracle, function, wrong)
    report = verify_answers(oracle.answer, groups=[group], random=5)
    assert [one["id"] for one in report["suspects"]] == ([mistake] if mistake else [])
    assert report["failures"][0]["first_divergence"]["step"] == step


def test_a_right_program_in_floats_passes():
    assert verify_answers(in_logs.answer, groups=["logs", "manb"])["passed"] == 24


@pytest.mark.slow
def test_the_shipped_mistakes_are_what_their_programs_give(cases):
    ways = mistakes.derived()
    shipped = json.loads((mistakes.FOLDER / "wrong_answers.json").read_text())
    described = json.loads((mistakes.FOLDER / "mistakes.json").read_text())
    assert mistakes.close(shipped, ways, 1e-11)
    assert described.keys() == {way["id"] for way in ways}
    for case in cases:
        assert case["exposes"] == mistakes.exposed(case, ways)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mistake", "program"), mistakes.WAYS, ids=[id for id, _ in mistakes.WAYS]
)
def test_a_program_with_each_mistake_is_named(cases, mistake, program):
    def answer(case):
        return (program if case["task"] in program.tasks else oracle).answer(case)

    groups = {case["group"] for case in cases if case["task"] in program.tasks}
    report = verify_answers(answer, groups=sorted(groups | {"logs"}))
    assert mistake in [one["id"] for one in report["suspects"]]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize(
    ("right", "wrong", "mistake"),
    [
        (
            "x + Math.log1p(Math.exp(y - x))",
            "Math.log(Math.exp(x) + Math.exp(y))",
            "lnadd-naive",
        ),
        ("rows.length + Math.max(...r)", "999", "lnfact-limit"),
    ],
)
def test_a_mistake_is_named_in_a_program_that_it_was_not_derived_from(
    run, write, right, wrong, mistake
):
    source = (ROOT / "docs/examples/manb.js").read_text().replace(right, wrong)
    program = "node", write(source, "mine.js")
    assert (
        f"  {mistake}: " in run("verify", "--groups", "logs,manb", "--", *program).out
    )


def test_either_pick_at_line_14_passes(monkeypatch):
    monkeypatch.setattr(oracle, "last_pick", lambda i, j: i)
    assert verify_answers(oracle.answer, groups=["partition"])["agree"]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda case: 1 / 0, "it raised ZeroDivisionError"),
        (lambda case: [], "not a JSON object"),
        (lambda case: {}, "lacks nor_mi"),
        (lambda case: {"nor_mi": object()}, "not plain data"),
        (lambda case: {"nor_mi": math.nan}, "first_divergence"),
        (lambda case: {"nor_mi": [0.1, 0.2]}, "first_divergence"),
    ],
)
def test_an_answer_that_cannot_be_right_fails_with_its_reason(answer, said):
    report = verify_answers(answer, groups=["normi"])
    assert (report["passed"], report["suspects"]) == (0, [])
    assert said in str(report["failures"][0])


def test_a_run_that_compares_nothing_fails():
    report = verify_answers(lambda case: {"unsupported": True})
    assert (report["agree"], report["not_supplied"]) == (False, 64)


def test_one_case_is_shown_whole_and_a_hang_is_reported(run):
    def verify(code, *options):
        program = sys.executable, "-I", "-S", "-c", code
        return run("verify", "--case", "lnadd-both-zero", *options, "--", *program).out

    out = verify("""print('{"ln_add": "-inf"}')""")
    assert 'input:\n  pairs: [["-inf", "-inf"]]' in out
    assert out.endswith("1 passed, 0 failed, 0 not supplied\n")
    assert "the output is not JSON" in verify("print('Loading')")
    assert "no answer within 0.2 s" in verify(
        "import time; time.sleep(60)", "--timeout", 0.2
    )


def test_a_program_that_answers_no_case_is_told_what_it_was_given(run, write):
    def verify(*how):
        result = run("verify", "--groups", "irls", *how)
        assert result.status == 1
        return result.out

    python = "--", sys.executable, "-I", "-S"
    out = verify(*python, ROOT / "docs/examples/port.py")
    assert "cases on standard input, and answered none" in out
    assert ("IndexError" in out, "{train} {test}" in out) == (True, True)
    assert "FAIL" not in out
    stored = "--answers", write('{"irls-ridge": 1, "irls-two-classes": {}}')
    once = "print('{}' if 'irls-ridge' in input() else '')"
    for how in [stored, (*python, "-c", once)]:
        out = verify(*how)
        assert ("FAIL irls-two-classes" in out, "{train}" in out) == (True, False)


def test_an_export_replaces_only_an_earlier_one(run, tmp_path, cases):
    for options in [("--groups", "logs"), ()]:
        assert run("verify", "--export", tmp_path / "cases.json", *options).status == 0
    assert json.loads((tmp_path / "cases.json").read_text())["cases"] == cases


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_the_javascript_example_passes(run):
    result = run(
        "verify", "--groups", "logs,manb", "--", "node", ROOT / "docs/examples/manb.js"
    )
    assert result.out.endswith("24 passed, 0 failed, 0 not supplied\n")


@pytest.mark.parametrize(
    "options", [{"answer": 3}, {"groups": ["x"]}, {"random": -1}, {"seed": "1"}]
)
def test_an_argument_of_the_wrong_type_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        verify_answers(**{"answer": oracle.answer} | options)
