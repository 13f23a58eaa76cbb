"""Splits in other processes: the same result, the table sent once, and one clear error."""

import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest

from manb_ref import InputError, Table, evaluate, read_table
from manb_ref.evaluation import _executor

ROOT = Path(__file__).parents[2]
CLINIC = ROOT / "docs/examples/clinic-train.csv"
TABLE = read_table(CLINIC).take(range(60))
pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")


@cache
def alone():
    return evaluate(TABLE, repeats=9)


class Counting(Executor):
    """Counts the calls that carry the table, on their way to another executor."""

    def __init__(self, executor):
        self.executor, self.sends = executor, 0

    def submit(self, function, *arguments):
        self.sends += b"wheeze" in pickle.dumps((function, arguments))
        return self.executor.submit(function, *arguments)


def sends_to(executor):
    """In 16 splits that, like any worth sending away, take longer than a message."""
    counting, table = Counting(executor), read_table(CLINIC)
    options = {"model": "hybrid", "repeats": 16}
    assert evaluate(table, executor=counting, **options) == evaluate(table, **options)
    return counting.sends


def test_each_job_is_sent_the_table_once(monkeypatch):
    sends = []

    def counted(table):
        sends.append(table)
        return vars(table)

    monkeypatch.setattr(Table, "__getstate__", counted, raising=False)
    assert evaluate(TABLE, repeats=9, jobs=3) == alone()
    assert len(sends) == 3
    assert multiprocessing.active_children() == []


def test_a_pool_s_workers_are_sent_the_table_about_once():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert 1 <= sends_to(pool) <= 4


def test_threads_are_sent_no_table_and_none_is_kept():
    with ThreadPoolExecutor(2) as threads:
        counting = Counting(threads)
        assert evaluate(TABLE, repeats=9, executor=counting) == alone()
    assert counting.sends == 0
    assert _executor._kept == {}


def test_an_executor_needs_only_map():
    class Mapper(Executor):
        map = staticmethod(map)

    assert evaluate(TABLE, repeats=9, executor=Mapper()) == alone()


def test_a_worker_s_refusal_reaches_the_caller():
    with pytest.raises(InputError, match=r"split 1: .* needs numbers"):
        evaluate(TABLE, model="hybrid", tests=["cor"], jobs=2)
    assert multiprocessing.active_children() == []


def script(folder, method, guard):
    path = folder / "script.py"
    path.write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "import multiprocessing, manb_ref\n"
        f"multiprocessing.set_start_method({method!r}, force=True)\n"
        f"if {guard}:\n"
        "    print(manb_ref.evaluate([[0, 0], [1, 1]] * 9, folds=2, jobs=2)['folds'])\n"
    )
    return subprocess.run([sys.executable, path], capture_output=True, text=True)


@pytest.mark.parametrize(
    "method", sorted({*multiprocessing.get_all_start_methods()} - {"fork"})
)
def test_a_script_without_a_main_guard_gets_one_error_whose_advice_cures(
    tmp_path, method
):
    failed = script(tmp_path, method, "True").stderr
    assert failed.count("Traceback") == 1
    assert failed.endswith('under if __name__ == "__main__":\n')
    if method == "spawn":
        assert script(tmp_path, method, '__name__ == "__main__"').stdout == "2\n"


@pytest.mark.peers
def test_loky_s_workers_are_sent_the_table_about_once():
    from loky import ProcessPoolExecutor

    with ProcessPoolExecutor(2) as pool:
        assert 1 <= sends_to(pool) <= 4


@pytest.mark.peers
def test_dask_s_workers_are_sent_the_table_about_once():
    from dask.distributed import Client

    with Client(n_workers=2, host="127.0.0.1", dashboard_address=None) as client:
        assert 1 <= sends_to(client.get_executor()) <= 4
        with pytest.raises(InputError, match="get_executor"):
            evaluate(TABLE, executor=client)


@pytest.mark.peers
def test_the_dask_example_prints_what_one_process_finds(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    printed = subprocess.check_output([sys.executable, "docs/examples/on_dask.py"])
    table = read_table("docs/examples/train.csv")
    report = evaluate(table, levels=[0, 1, 2], folds=10, repeats=3)
    assert float(printed) == report["models"]["manb"]["auc"]
