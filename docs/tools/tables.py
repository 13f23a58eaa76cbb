"""Writes docs/tables.md: the options, stages, causes and examples that the package holds.

In the repository a page links to a section of that file. The site shows the section in
place of the link.
"""

import json
import re
import sys
import textwrap
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))

from manb_ref.cli.arguments import COMMANDS, options_of
from manb_ref.models.classifiers import BY_NAME
from manb_ref.verify.causes import CAUSES, ORDERS, PARAMETERS
from manb_ref.verify.compare import shipped
from manb_ref.verify.suite import REQUIRED_KEY

PAGE = ROOT / "docs/tables.md"
LINK = re.compile(r"^\[.*\]\(tables\.md#([\w-]+)\)$", re.M)
START = """\
# Options, stages, causes and examples

These belong to [the command line](cli.md#options), [the verifier](verify.md) and \
[its suite](formats.md#the-suite). `python3 docs/tools/tables.py` writes this page."""


def table(header, rows):
    def line(cells):
        return "| " + " | ".join(cell.replace("|", "&#124;") for cell in cells) + " |"

    return "\n".join(map(line, [header, ["---"] * len(header), *rows]))


def flags(words):
    return re.sub(r"(?<!\S)--\w[\w-]*", r"`\g<0>`", words)


def options(*groups):
    """The options of some groups; those of single commands, with their commands."""
    commands = {}
    for command in COMMANDS:
        for option in chain(*map(options_of(command).get, groups)):
            if option.flag != "--model" or command == "predict":
                commands.setdefault(option, []).append(command)
    rows = []
    for option, names in commands.items():
        usage = f"{option.flag} {option.value.replace('|', ' / ')}".strip()
        usage = "--header`, `--no-header" if usage == "--header" else usage
        rows.append([f"`{usage}`", flags(option.help), ", ".join(names)])
    header = ["Option", "Meaning (default)", "Commands"]
    width = 3 if "options" in groups else 2
    return table(header[:width], [row[:width] for row in rows])


def causes():
    """One that is listed twice is described by its first entry."""
    rows = {}
    for cause in [*CAUSES, *PARAMETERS]:
        rows.setdefault(cause.id, cause.description)
    described = [[f"`{id}`", flags(words)] for id, words in (rows | ORDERS).items()]
    return table(["Cause", "What the other program does"], described)


def ladder_stages():
    ladder, rows = shipped("ladder.json"), []
    for stage, about in ladder["stages"].items():
        tables = [table for table in ladder["tables"] if table["stage"] == stage]
        names = [m for m in BY_NAME if any(m in table["models"] for table in tables)]
        models = "any with a boundary" if stage == "boundary" else ", ".join(names)
        rows.append([f"`{stage}`", flags(about), models])
    return table(["Stage", "What first matters", "Models"], rows)


def json_block(title, values):
    wrapper = textwrap.TextWrapper(84, "  ", "    ", break_on_hyphens=False)
    lines = [wrapper.fill(f'"{key}": {json.dumps(values[key])}') for key in values]
    return f"{title}:\n\n```json\n{{\n" + ",\n".join(lines) + "\n}\n```"


def suite_example(task):
    """The task's smallest case."""
    cases = [case for case in shipped("suite.json")["cases"] if case["task"] == task]
    case = min(cases, key=lambda one: len(json.dumps([one["input"], one["expected"]])))
    given = json_block(f"The input of `{case['id']}`", case["input"])
    required = f"Its answer, of which `{REQUIRED_KEY[task]}` is required"
    return f"{given}\n\n{json_block(required, case['expected'][0])}"


def sections():
    """The text under each heading."""
    return {
        "Options of the models": options("model"),
        "Options for columns and files": options("columns", "files"),
        "Options of single commands": options("options"),
        "The stages": ladder_stages(),
        "The causes": causes(),
        **{f"The task {task}": suite_example(task) for task in REQUIRED_KEY},
    }


def anchor(heading):
    return heading.lower().replace(" ", "-")


def filled(markdown):
    """With each section in place of the line that links to it."""
    if not LINK.search(markdown):
        return markdown
    texts = {anchor(heading): text for heading, text in sections().items()}
    return LINK.sub(lambda link: texts[link[1]], markdown)


def page():
    parts = [f"## {heading}\n\n{text}" for heading, text in sections().items()]
    return "\n\n".join([START, *parts]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
