"""Closed streams, signals and a killed worker: no traceback, and nothing left behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses sh and /proc")
ROOT = Path(__file__).parents[2]
SEVEN = "docs/examples/seven.csv docs/examples/query.csv"


@pytest.mark.parametrize(
    ("words", "status", "lines_out", "lines_err"),
    [
        ("- docs/examples/query.csv <&-", 2, 0, 1),
        (f"{SEVEN} >&-", 2, 0, 1),
        (f"{SEVEN} <&- 2>&-", 0, 2, 0),
        ("absent absent 2>&-", 2, 0, 0),
        ("absent absent 2>/dev/full", 2, 0, 0),
    ],
)
def test_a_closed_stream_is_no_crash(words, status, lines_out, lines_err):
    command = ["sh", "-c", f'"$0" -m manb_ref {words}', sys.executable]
    done = subprocess.run(command, cwd=ROOT, capture_output=True)
    lines = done.stdout.count(b"\n"), done.stderr.count(b"\n")
    assert (done.returncode, *lines) == (status, lines_out, lines_err)


def workers_of(process):
    """Waits until the command has started both."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    while len(found := children.read_text().split()) < 2:
        assert process.poll() is None
        time.sleep(0.05)
    time.sleep(0.3)
    return list(map(int, found))


def as_a_shell_would():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.mark.parametrize(
    ("victim", "name", "status"),
    [
        ("parent", "SIGTERM", 143),
        ("parent", "SIGHUP", 129),
        ("parent", "SIGKILL", -9),
        ("worker", "SIGKILL", 2),
    ],
)
def test_no_worker_outlives_the_command(tmp_path, victim, name, status):
    earlier = "model,split,row,actual,predicted,P(a)\nmanb,1,1,a,a,1.0\n"
    (kept := tmp_path / "kept.csv").write_text(earlier)
    words = "evaluate docs/examples/train.csv --model hybrid --repeats 999 --jobs 2"
    command = [sys.executable, "-m", "manb_ref", *words.split(), "--predictions", kept]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, cwd=ROOT, preexec_fn=as_a_shell_would, **pipes
    ) as process:
        worker, _ = workers_of(process)
        os.kill(process.pid if victim == "parent" else worker, getattr(signal, name))
        # The pipes end only when the workers, which share them, have ended too.
        _, err = process.communicate(timeout=50)
    assert (process.returncode, kept.read_text()) == (status, earlier)
    assert [b"worker process died" in x for x in err.splitlines()] == [True] * (
        status == 2
    )
    assert list(tmp_path.iterdir()) == [kept]
