"""Splits in other processes: the same result, and one clear error."""

import csv
import multiprocessing
import subprocess
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache
from pathlib import Path

import pytest

from manb_ref import InputError, evaluate, read_table

ROOT = Path(__file__).parents[2]
CLINIC = ROOT / "docs/examples/clinic-train.csv"
TABLE = list(csv.DictReader(CLINIC.read_text().splitlines()[:61]))
pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")


@cache
def alone():
    return evaluate(TABLE, repeats=9)


def test_jobs_change_nothing_and_leave_no_process():
    assert evaluate(TABLE, repeats=9, jobs=3) == alone()
    assert multiprocessing.active_children() == []


def test_a_pool_of_new_interpreters_changes_nothing():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert evaluate(TABLE, repeats=9, executor=pool) == alone()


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
        "    print(manb_ref.evaluate([[0, 5], [1, 6]] * 9, folds=2, jobs=2)['folds'])\n"
    )
    return subprocess.run([sys.executable, path], capture_output=True, text=True)


@pytest.mark.parametrize(
    "method", sorted({*multiprocessing.get_all_start_methods()} - {"fork"})
)
def test_a_script_without_a_main_guard_gets_an_error_whose_advice_cures(
    tmp_path, method
):
    failed = script(tmp_path, method, "True").stderr
    assert 'call evaluate under if __name__ == "__main__":' in failed
    if method == "spawn":
        assert script(tmp_path, method, '__name__ == "__main__"').stdout == "2\n"


@pytest.mark.peers
def test_loky_plugs_in():
    from loky import ProcessPoolExecutor

    with ProcessPoolExecutor(2) as pool:
        assert evaluate(TABLE, repeats=9, executor=pool) == alone()


@pytest.mark.peers
def test_dask_plugs_in():
    from dask.distributed import Client

    with Client(n_workers=2, host="127.0.0.1", dashboard_address=None) as client:
        assert evaluate(TABLE, repeats=9, executor=client.get_executor()) == alone()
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
