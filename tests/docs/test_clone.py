"""The manual can be read and followed in a clone, without the site."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import tables

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")}


def test_the_written_tables_are_current():
    assert PAGES["tables.md"] == tables.page(), "run python3 docs/tools/tables.py"


def test_one_page_links_to_each_written_table():
    links = tables.LINK.findall("\n".join(PAGES.values()))
    assert sorted(links) == sorted(map(tables.anchor, tables.sections()))


def test_a_page_links_to_each_file_that_it_includes():
    for text in PAGES.values():
        for path in re.findall(r'--8<-- "docs/(.*)"', text):
            assert f"]({path})" in text


def test_the_first_command_fails_aloud_outside_the_clone(tmp_path):
    command = re.search(r"^\$ python3 (.*)", PAGES["index.md"], re.M)[1]
    done = subprocess.run(
        f'"{sys.executable}" {command}', shell=True, cwd=tmp_path, capture_output=True
    )
    assert done.returncode
    assert done.stderr


@pytest.mark.parametrize(
    "command",
    ["paper.py run", "paper.py run --small", "differences.py", "speed.py . adult"],
)
def test_a_script_without_its_data_ends_with_one_line(command, tmp_path):
    script, *arguments = command.split()
    done = subprocess.run(
        [sys.executable, ROOT / "tests/benchmarks" / script, *arguments],
        cwd=tmp_path,
        env=os.environ | {"MANB_REF_DATA": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    [line] = done.stderr.splitlines()
    assert done.returncode
    assert "MANB_REF_DATA" in line


def test_each_dataset_of_the_results_has_its_facts():
    facts, results = (
        json.loads((ROOT / "docs/examples" / name).read_text("utf-8"))
        for name in ("datasets.json", "paper-results.json")
    )
    papers = {one["file"].removesuffix(".csv.gz"): one["paper"] for one in facts}
    assert papers == {key: one["paper"] for key, one in results.items()}
