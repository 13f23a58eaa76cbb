"""What the command line promises about its output, its errors and its process."""

import math
import os
import signal
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest
from pytest import approx

ROOT = Path(__file__).parent.parent.parent
EXAMPLES = ROOT / "docs/examples"
SEVEN = EXAMPLES / "seven.csv", EXAMPLES / "query.csv"


def start(*arguments, env=(), **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-m", "manb_ref", *arguments]
    return subprocess.Popen(
        command, cwd=ROOT, env=os.environ | dict(env), **pipes | options
    )


def test_the_three_forms_of_output(run):
    assert (
        run("predict", *SEVEN, "--exact").out
        == "row,predicted,P(no),P(yes)\n1,yes,1125/4421,3296/4421\n"
    )
    assert run("--log", *SEVEN).column("lnP(yes)") == approx(
        [math.log(3296 / 4421)], rel=1e-14
    )
    assert run(*SEVEN).column("P(yes)") == approx([3296 / 4421], rel=1e-14)


def test_options_by_predictor(run):
    def answer(*options):
        return run(*SEVEN, "--exact", *options).column("P(yes)", F)

    assert answer("--arc-prior", "0", "--arc-prior", "genotype=1/2") == [F(32, 47)]
    # aa has 1/8 and 3/7 with r_i = 4: 5/72 against 12/63.
    assert answer("--model", "nb", "--ignore", "smoker", "--levels", "AA,Aa,aa,-") == [
        F(96, 131)
    ]
    assert answer("--levels", "AA,Aa,aa", "--levels", "smoker=n,y") == [F(3296, 4421)]


def test_the_planted_snps_head_the_ranking(run):
    result = run("rank", EXAMPLES / "train.csv", "--top", 4, "--arc-prior", "4/60")
    assert set(result.column("predictor", str)) == {"snp7", "snp19", "snp33", "snp48"}
    odds = zip(result.column("ln_odds"), result.column("ln_bayes_factor"))
    assert [a - b for a, b in odds] == approx([-2.6390573296] * 4)  # ln(4/56)


def test_exact_fractions_may_pass_the_printing_limit(run):
    result = run(
        EXAMPLES / "train.csv", EXAMPLES / "test.csv", "--exact", "--arc-prior", "1e-90"
    )
    assert len(result.rows[0]["P(case)"]) > 2 * 4300


def test_the_target_and_the_id(run, write):
    train = write("who,t,x\nann,yes,a\nbob,yes,a\ncy,no,b\ndi,no,b\n")
    result = run(
        train, write("x,who\nb,007\n", "new.csv"), "--target", "T", "--id", "who"
    )
    assert result.out.startswith("who,predicted,P(no),P(yes)\n007,no,")
    assert "class column: 't'" in result.err


def test_text_stays_text(run, write):
    table = write(
        '@id,=x,class\n=1+1,a,-\n-1,a,-\n+A1,b,@SUM(\x1b)\n"a,""b",b,@SUM(\x1b)\n'
    )
    result = run(table, table, "--id", "@id")
    assert result.column("'@id", str) == ["'=1+1", "-1", "'+A1", 'a,"b']
    assert result.column("predicted", str) == ["-", "-", "'@SUM(\x1b)", "'@SUM(\x1b)"]
    assert "apostrophe" in result.err
    assert "\x1b" not in result.err
    assert run("rank", table, "--id", "@id").column("predictor", str) == ["'=x"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--model nb --arc-prior 0.1", "--arc-prior has no effect on --model nb"),
        ("--ridge 1", "--ridge has no effect"),
        ("--model lr --exact", "--exact has no effect"),
        ("--model lr --alpha 0.1", "without --select boundary"),
        ("--model hybrid --lr-part smoker --threshold 0.1", "beside --lr-part"),
        ("--log --exact", "not allowed with"),
        ("--arc 0.1", "unrecognized"),
        ("--arc-prior 1/0", "from 0 to 1"),
        ("--arc-prior 1e999999999", "from 0 to 1"),
        ("--arc-prior 0.1 --arc-prior 0.2", "given twice"),
        ("--arc-prior class=0.1", "'class' is not a predictor"),
        ("--ignore age", "no column 'age'"),
        ("--levels -1,0", "line 2: 'AA' in 'genotype' is not one of its --levels"),
        ("--model hybrid --methods pc", "gs, iamb"),
        ("--encoding klingon", "not known"),
        ("--delimiter ab", "--delimiter"),
    ],
)
def test_bad_options_get_one_line(run, options, words):
    assert words in run(*SEVEN, *options.split()).error


def test_bad_files_and_commands_get_one_line(run, tmp_path):
    assert "No such file" in run(tmp_path / "absent.csv", SEVEN[1]).error
    assert str(tmp_path) in run(tmp_path, SEVEN[1]).error
    assert "./rank" in run("--model", "manb", "rank", SEVEN[0]).error
    assert "standard input" in run("-", "-").error
    assert "--help" in run().error
    assert "--top" in run("rank", SEVEN[0], "--top", 0).error


def test_standard_input_hash_seeds_and_locales_change_nothing():
    train = (EXAMPLES / "clinic-train.csv").read_text().replace("ill", "malé").encode()
    arguments = "trace", "-", "--model", "hybrid"
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    first, second = (
        start(*arguments, env=env).communicate(train)
        for env in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"} | plain)
    )
    assert first == second
    assert "malé".encode() in first[1]


def test_a_closed_pipe_ends_quietly(run, write):
    paths = (
        write("x,class\na,yes\na,yes\nb,no\n"),
        write("x\n" + "a\n" * 20_000, "new.csv"),
    )
    with start(*paths) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read().decode() == run(*paths).err
    assert process.returncode == 0
    assert run(*paths).column("P(yes)") == approx([189 / 265] * 20_000, rel=1e-14)


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal and signals")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_progress_shows_on_a_terminal_and_ctrl_c_ends_quietly(jobs):
    screen, terminal = os.openpty()
    arguments = "evaluate", EXAMPLES / "train.csv", "--repeats", "9999", "--jobs", jobs

    def as_a_shell_would():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with start(
        *arguments, stderr=terminal, start_new_session=True, preexec_fn=as_a_shell_would
    ) as process:
        assert b"split" in os.read(screen, 100)
        os.killpg(process.pid, signal.SIGINT)
        try:
            assert (process.communicate(timeout=60)[0], process.returncode) == (
                b"",
                130,
            )
        finally:
            process.kill()
    os.write(terminal, b".")
    assert b"\n" not in os.read(screen, 10_000)
    for end in (screen, terminal):
        os.close(end)


def test_letters_of_an_8_bit_file_come_back_as_they_came_in(write):
    text = "größe,class\nä,café\nä,café\nö,thé\nö,thé\n"
    table = write(text.encode("cp1252"))
    for command in [table, table], ["explain", table, table], ["rank", table]:
        out, err = start(*command).communicate()
        assert ("größe" if "rank" in command else "café").encode("cp1252") in out
        assert "'thé'".encode("cp1252") in err
