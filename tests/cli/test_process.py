"""Closed streams, signals and a killed worker: no traceback, and nothing left behind."""

import os
import signal
import subprocess
import sys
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


# Each worker says who it is, and then stays in its split for longer than any test.
ENDLESS = """
import multiprocessing, os, signal, sys, time
from manb_ref.cli import main
from manb_ref.evaluation import _splits

multiprocessing.set_start_method("fork")
signal.signal(signal.SIGHUP, signal.SIG_DFL)
def train(data, *_):
    os.write(1, f"{multiprocessing.current_process().name} {os.getpid()}\\n".encode())
    time.sleep(100)
_splits.train = train
sys.exit(main())
"""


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
    (kept := tmp_path / "kept.csv").write_text("precious")
    words = ["evaluate", "docs/examples/seven.csv", "--jobs", "2", "--predictions"]
    command, pipe = [sys.executable, "-c", ENDLESS, *words, kept], subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdout=pipe, stderr=pipe) as process:
        _, worker = min(process.stdout.readline().split() for _ in range(2))
        os.kill(
            process.pid if victim == "parent" else int(worker), getattr(signal, name)
        )
        # The pipes end only when the workers, which share them, have ended too.
        _, err = process.communicate(timeout=50)
    assert (process.returncode, kept.read_text()) == (status, "precious")
    assert [b"worker process died" in x for x in err.splitlines()] == [True] * (
        status == 2
    )
    if status > 0:
        assert list(tmp_path.iterdir()) == [kept]
