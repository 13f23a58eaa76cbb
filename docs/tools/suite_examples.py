"""The parts of the verifier's pages that are made from its data."""

import json
import textwrap

from manb_ref.verify._conformance import select
from manb_ref.verify._json import shipped
from manb_ref.verify._tasks import FINAL


def _block(title, values):
    lines = [
        textwrap.fill(
            f'"{key}": {json.dumps(value)}',
            84,
            initial_indent="  ",
            subsequent_indent="    ",
            break_on_hyphens=False,
        )
        for key, value in values.items()
    ]
    return f'```json title="{title}"\n{{\n' + ",\n".join(lines) + "\n}\n```"


def suite_example(task):
    """Its smallest case: a shipped one, unless a generated one is far smaller."""

    def size(case):
        generated = case["id"].startswith("random-")
        return len(json.dumps([case["input"], case["expected"]])) * (
            3 if generated else 1
        )

    case = min((one for one in select(random=90) if one["task"] == task), key=size)
    given = _block(f"The input of {case['id']}", case["input"])
    answer = _block(
        f"Its answer, of which {FINAL[task]} is required", case["expected"][0]
    )
    return f"{given}\n\n{answer}"


def ladder_stages():
    ladder = shipped("ladder.json")
    lines = ["| Stage | What first matters | Models |", "| --- | --- | --- |"]
    for stage, about in ladder["stages"].items():
        rungs = [one for one in ladder["rungs"] if one["stage"] == stage]
        models = [
            m
            for m in ("manb", "nb", "lr", "hybrid")
            if any(m in one["models"] for one in rungs)
        ]
        names = "any with a boundary" if stage == "boundary" else ", ".join(models)
        lines.append(f"| `{stage}` | {about.replace('|', '&#124;')} | {names} |")
    return "\n".join(lines)
