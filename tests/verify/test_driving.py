"""`verify -- COMMAND`, with real processes."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from verify import independent

from manb_ref.verify import _answers, _conformance

PYTHON = (sys.executable, "-I", "-S")
ADAPTER = Path(__file__).parents[2] / "docs" / "examples" / "manb.js"
needs_node = pytest.mark.skipif(
    not shutil.which("node"), reason="Node is not installed"
)


def case_named(id):
    return [case for case in _conformance.select() if case["id"] == id]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("1 / 0", "exit status 1: ZeroDivisionError"),
        ("""print('{"ln_add": ["-inf"]}'); raise SystemExit(3)""", "exit status 3"),
        ("import os; os.kill(os.getpid(), 9)", "exit status"),
        ("pass", "not JSON"),
        ("print('hello')", "not JSON: 'hello"),
        ("import os; os.write(1, bytes(range(128, 256)))", "not JSON"),
        ("print('[1]')", "not a JSON object"),
        ("print('{}')", "lacks ln_add"),
        ("""print('{"ln_add": [NaN]}')""", "'received': nan"),
        ("""print('{"ln_add": [true]}')""", "'received': True"),
        ("""print('{"ln_add": []}')""", "'expected': '1 value'"),
        ("""print('{"ln_add": {}}')""", "'expected': '1 value'"),
        ("""print('{"ln_add": ["-inf", 0]}')""", "'expected': '1 value'"),
        ("""print('{"ln_add": [["-inf", 0]]}')""", "'path': 'ln_add[0]'"),
        ("while True: print('x' * 9999)", "over the limit"),
        ("import os\nwhile True: os.write(2, b'x' * 9999)", "over the limit"),
    ],
)
def test_a_broken_program_fails(code, said):
    program = _answers.from_program([*PYTHON, "-c", code])
    report = _conformance.judge(case_named("lnadd-both-zero"), program)
    assert (report["agree"], report["passed"], report["failed"]) == (False, 0, 1)
    assert said in str(report["failures"][0])


def test_a_hang_fails_and_is_waited_for_only_three_times(run):
    start = time.monotonic()
    program = *PYTHON, "-c", "import time; time.sleep(60)"
    result = run("verify", "--timeout", 0.05, "--", *program)
    assert time.monotonic() - start < 20
    assert result.status == 1
    assert result.out.count("no answer within 0.05 s") == 3
    assert result.out.splitlines()[-1].startswith("0 passed, ")
    assert result.out.endswith(" 0 not supplied\n")


@pytest.mark.skipif(os.name != "posix", reason="these signals are POSIX's")
@pytest.mark.parametrize(
    ("name", "words"), [("SIGTERM", []), ("SIGHUP", ["{train}{test}"])]
)
def test_a_signal_leaves_no_child_running(tmp_path, name, words):
    # The program and its own child hold a pipe open, which ends when both are gone.
    os.mkfifo(pipe := tmp_path / "pipe")
    program = (
        "sh",
        "-c",
        'exec > "$0"; sleep 20 && echo survived & echo started; wait',
        pipe,
    )
    command = [sys.executable, "-m", "manb_ref", "verify", "--timeout", "60", "--"]
    verifier = subprocess.Popen([*command, *program, *words], cwd=ADAPTER.parents[2])
    with open(pipe) as said:
        assert said.readline() == "started\n"
        verifier.send_signal(getattr(signal, name))
        assert said.read() == ""
    assert verifier.wait() not in (0, 1)


def test_zero_comparisons_are_a_failure(run):
    code = """print('{"unsupported": true}')"""
    result = run("verify", "--groups", "irls", "--", *PYTHON, "-c", code)
    assert result.status == 1
    assert result.out.startswith("0 passed, 0 failed, 3 not supplied: nothing")


def test_a_missing_program_is_bad_usage(run, tmp_path):
    assert "cannot start" in run("verify", "--", tmp_path / "absent").error


def test_a_program_gets_its_arguments_verbatim_and_no_expected_values(run, tmp_path):
    log, words = tmp_path / "log", ["$HOME", "*", "a b; c", "--json", "--", ">x"]
    code = "import sys; print(sys.argv[2:], input(), sep='\\n', file=open(sys.argv[1], 'w'))"
    run("verify", "--groups", "irls", "--", *PYTHON, "-c", code, log, *words)
    arguments, question = log.read_text().splitlines()
    assert arguments == str(words)
    assert list(json.loads(question)) == ["format", "id", "group", "task", "input"]


def test_the_smallest_generated_failure_is_shown(run):
    options = "--groups", "partition", "--random", 5
    cases = json.loads(run("verify", "--export", "-", *options).out)["cases"][-5:]
    sizes = {
        case["id"]: len(case["input"]["nor_mi"])
        for case in cases
        if independent.answer(case, {"no-last-pair"}) != independent.answer(case)
    }
    assert len(set(sizes.values())) > 1
    program = *PYTHON, independent.__file__, "no-last-pair"
    lines = run("verify", *options, "--", *program).out.splitlines()
    shown = json.loads(
        lines[lines.index("The smallest generated case that fails:") + 1]
    )
    assert sizes[shown["id"]] == min(sizes.values())
    assert shown in cases


@needs_node
def test_the_javascript_adapter_passes(run, write):
    # Node is slow to start, so one process runs the unchanged file for every case.
    harness = """
        const fs = require("fs"), answers = {};
        const adapter = Function("require", "console", fs.readFileSync(process.argv[1]));
        for (const one of JSON.parse(fs.readFileSync(0)).cases) {
          adapter(() => ({ readFileSync: () => JSON.stringify(one) }),
                  { log: (text) => (answers[one.id] = JSON.parse(text)) });
        }
        console.log(JSON.stringify(answers));
    """
    options = "--groups", "logs,manb,irls", "--random", 20
    cases = run("verify", "--export", "-", *options).out.encode()
    answers = subprocess.check_output(["node", "-e", harness, ADAPTER], input=cases)
    result = run("verify", "--answers", write(answers), *options)
    assert result.status == 0, result.out
    assert result.out.endswith("\n39 passed, 0 failed, 8 not supplied\n")
    assert "reproduced" not in result.out
    assert all(f"Eq. {k}'" in result.out for k in range(1, 8))


@needs_node
def test_the_adapter_with_the_misprint_fails_at_equation_6(write):
    loop, source = "for (let j = 0; j < r_T; j++)", ADAPTER.read_text()
    assert source.count(loop) == 1
    wrong = source.replace(loop, loop.replace("r_T", "Math.min(r_i, r_T)"))
    program = _answers.from_program(["node", str(write(wrong, "wrong.js"))])
    cases = case_named("manb-seven-cases") + case_named("manb-more-classes-than-values")
    report = _conformance.judge(cases, program)
    assert [one["first_divergence"]["step"] for one in report["failures"]] == ["Eq. 6'"]
    assert [one["id"] for one in report["suspects"]] == ["eq6-outer-limit"]
