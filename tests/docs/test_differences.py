"""The page of gaps lists those that the stored results have."""

import json
import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_table_has_each_gap_over_three_points():
    results = json.loads((DOCS / "examples/paper-results.json").read_text())
    rows = []
    for name, entry in results.items():
        ours, paper = entry["ours"], entry["paper"]
        gaps = [ours[f"acc_{m}"] - paper[f"acc_{m}"] for m in ("hybrid", "lr", "nb")]
        if max(map(abs, gaps)) > 3:
            cells = [name, *(f"{gap:+z.1f}" for gap in gaps)]
            rows.append(" | ".join([*cells, f"{ours['mb']:.1f}", f"{paper['mb']:.1f}"]))
    page = (DOCS / "differences.md").read_text("utf-8")
    assert re.findall(r"^\| ([\w-]+ \| [+-]\d.*) \|$", page, re.M) == rows
