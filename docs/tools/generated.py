"""The parts of pages that are made from the source, so that they cannot go stale."""

import ast
import inspect
import pkgutil
import re
from functools import cache
from pathlib import Path

import paper
from suite_examples import ladder_stages, suite_example  # noqa: F401

from manb_ref.cli._options import GROUPS
from manb_ref.verify._mistakes import MISTAKES

ROOT = Path(__file__).parent.parent.parent
SECTION = """\
### <span class="eq">{label}</span> {title} {{#{name}}}

{formula}

<div class="pair" markdown>
<div markdown>

{prose}

</div>
<div markdown>

```python title="{path}"
{source}
```

```{{.pycon .example title="Worked example, run by the tests"}}
{example}
```

</div>
</div>
"""


def parts(path):
    function = pkgutil.resolve_name(path)
    summary, formula, body = inspect.getdoc(function).split("\n\n", 2)
    label, title = summary.rstrip(".").split(": ", 1)
    prose, example = re.split(r"\n(?=>>> )", body, maxsplit=1)
    return {
        "label": label,
        "title": title,
        "name": function.__name__,
        "path": path,
        "formula": formula,
        "prose": prose,
        "source": code(function),
        "example": example,
    }


def code(function):
    """A function's source without its docstring."""
    lines = inspect.getsource(function).splitlines()
    first = ast.parse("\n".join(lines)).body[0].body[0]
    del lines[first.lineno - 1 : first.end_lineno]
    return "\n".join(lines)


def section(path):
    return SECTION.format_map(parts(path))


def source(*paths):
    """Private steps and helpers, whole. Each has an anchor for calls to link to."""
    text = "\n\n".join(inspect.getsource(pkgutil.resolve_name(path)) for path in paths)
    anchors = "".join(f'<a id="{path.rpartition(".")[2]}"></a>' for path in paths)
    return f'{anchors}\n\n```python title="{paths[0].rpartition(".")[0]}"\n{text}```'


@cache
def shown():
    """By page, the names of the functions whose source it shows."""
    pages = {
        page.stem: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")
    }
    lines = {stem: re.findall(r"^::: .*", text, re.M) for stem, text in pages.items()}
    return {
        stem: set(re.findall(r"manb_ref\.\S+\.(\w+)", " ".join(found)))
        for stem, found in lines.items()
    }


def include(path):
    language = {".py": "python", ".js": "javascript"}[Path(path).suffix]
    return f'```{language} title="{path}"\n{(ROOT / path).read_text("utf-8")}```'


def table(header, rows):
    def line(cells):
        return "| " + " | ".join(cell.replace("|", "&#124;") for cell in cells) + " |"

    return "\n".join(map(line, [header, ["---"] * len(header), *rows]))


def equations_of(page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return [parts(path) for path in re.findall(r"^::: (manb_ref\.\S+)$", text, re.M)]


@cache
def tests():
    """(file, test, the names that it uses) for the tests of the mathematics."""
    found = []
    for folder in ("manb", "hybrid", "data"):
        for path in sorted((ROOT / "tests" / folder).glob("test_*.py")):
            tree = ast.parse(path.read_bytes())
            names = {}  # of a top-level function or list: the names inside it
            for node in tree.body:
                name = (
                    node.targets[0].id
                    if isinstance(node, ast.Assign) and hasattr(node.targets[0], "id")
                    else getattr(node, "name", "")
                )
                names[name] = {
                    getattr(n, "attr", getattr(n, "id", "")) for n in ast.walk(node)
                } - {""}
            for test in (name for name in names if name.startswith("test_")):
                used = names[test].union(*(names.get(name, ()) for name in names[test]))
                found.append((path.relative_to(ROOT / "tests").as_posix(), test, used))
    return sorted(found, key=lambda test: "properties" in test[0])


def index(page):
    rows = []
    for one in equations_of(page):
        file, test, _ = next(test for test in tests() if one["name"] in test[2])
        link = f"[{one['label']}]({page}#{one['name']})"
        rows.append(
            [
                link,
                f"`{one['path'].removeprefix('manb_ref.')}`",
                f"`{file}`<br>`{test}`",
            ]
        )
    return table(["Equation", "Function in `manb_ref`", "First test in `tests/`"], rows)


def departures(page):
    """Every warning that stands beside a formula."""
    items = []
    for one in equations_of(page):
        for title, text in re.findall(
            r'!!! warning "(.*)"\n((?:    .*\n?)+)', one["prose"]
        ):
            link = f"[{one['label']}]({page}#{one['name']})"
            items.append(f"- **{link}.** *{title}.* {' '.join(text.split())}")
    return "\n".join(items)


def options(*groups):
    """The options of some groups; for those of single commands, with the commands."""
    rows = [
        [f"`{o.flag} {o.value.replace('|', ' / ')}".strip() + "`", o.help, o.commands]
        for title, group in GROUPS.items()
        for o in group
        if title.split()[0] in groups and o.value != "manb"
    ]
    if groups == ("options",):
        rows = [[*row[:2], row[2].replace(" ", ", ")] for row in rows]
        return table(["Option", "Meaning (default)", "Commands"], rows)
    return table(["Option", "Meaning (default)"], [row[:2] for row in rows])


def mistakes(first, last):
    ids = list(MISTAKES)
    chosen = ids[ids.index(first) : ids.index(last) + 1]
    return table(
        ["Id", "What the other program does"],
        [[f"`{id}`", MISTAKES[id]] for id in chosen],
    )


def experiment(name):
    return paper.tables()[name]
