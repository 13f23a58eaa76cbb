"""The parts of pages that are made from the source, so that they cannot go stale."""

import ast
import inspect
import pkgutil
import re
from functools import cache
from itertools import groupby
from pathlib import Path

import paper
from reference import entries, public, table
from suite_examples import ladder_stages, suite_example  # noqa: F401

from manb_ref.cli._options import GROUPS
from manb_ref.verify._mistakes import MISTAKES

ROOT = Path(__file__).parent.parent.parent
SECTION = """\
### <span class="eq">{label}</span><span hidden>:</span> {title} {{#{name}}}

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


@cache
def definitions():
    """By path: the source of each function, class and constant of the mathematics."""
    folders = [ROOT / "manb_ref" / name for name in ("manb", "hybrid")]
    files = [file for folder in folders for file in sorted(folder.glob("*.py"))]
    found = {}
    for file in [*files, ROOT / "manb_ref/data/_mdl.py"]:
        module = ".".join(file.relative_to(ROOT).with_suffix("").parts)
        lines = file.read_text("utf-8").splitlines()
        for node in ast.parse("\n".join(lines)).body:
            first = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
            text = "\n".join(lines[first - 1 : node.end_lineno])
            constant = re.match(r"[A-Z_]{2,}(?=:| =)", text)
            if name := getattr(node, "name", constant and constant[0]):
                found[f"{module}.{name}"] = text
    return found


def last(path):
    return path.rpartition(".")[2]


def outside_names(code):
    """The names that some code uses and does not bind."""
    used, bound, tree = set(), set(), ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.FunctionDef) and node not in tree.body:
            bound.add(node.name)
    return used - bound


def source(*paths):
    """Private steps, whole. Each has an id for calls to link to."""
    return "\n\n".join(
        f'```{{.python #{last(path)} title="{path}"}}\n{definitions()[path]}\n```'
        for path in paths
    )


def paths_on(page):
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    lines = re.findall(r"^::: .*", text, re.M)
    return re.findall(r"manb_ref\.\S+", " ".join(lines))


@cache
def _other_steps():
    """What the code on the two pages uses, directly or not, and no page shows."""
    paths = [*paths_on("manb"), *paths_on("hybrid")]
    known = set(map(last, [*paths, *public().values()]))
    codes = [definitions().get(p) or code(pkgutil.resolve_name(p)) for p in paths]
    found = set()
    while codes:
        names = outside_names(codes.pop()) - known
        known |= names
        new = [path for path in definitions() if last(path) in names]
        found.update(new)
        codes += map(definitions().get, new)
    return [path for path in definitions() if path in found]


def other_steps():
    modules = groupby(_other_steps(), lambda path: path.rpartition(".")[0])
    return "\n\n".join(
        f"### `{module.removeprefix('manb_ref.')}`\n\n{source(*paths)}"
        for module, paths in modules
    )


@cache
def shown():
    """By page, the names whose source or entry it shows."""
    paths = {
        "manb": paths_on("manb"),
        "hybrid": paths_on("hybrid"),
        "steps": _other_steps(),
        "reference": public().values(),
    }
    return {page: set(map(last, paths[page])) for page in paths}


@cache
def members():
    """By the name of a method or a callable field, the class that shows it."""
    return {
        member: last(path)
        for path, text in definitions().items()
        for member in re.findall(
            r"^    (?:def )?([a-z]\w*)(?:\(self|: Callable)", text, re.M
        )
        if not hasattr(dict, member)
    }


def include(path):
    language = {".py": "python", ".js": "javascript"}[Path(path).suffix]
    return f'```{language} title="{path}"\n{(ROOT / path).read_text("utf-8")}```'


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
    return sorted(
        found, key=lambda test: bool(re.search("properties|domains", test[0]))
    )


def link(page, equation):
    return f"[{equation['label']}]({page}#{equation['name']})"


def index(page):
    rows = []
    for one in equations_of(page):
        file, test, _ = next(test for test in tests() if one["name"] in test[2])
        function = f"`{one['path'].removeprefix('manb_ref.')}`"
        rows.append([link(page, one), one["title"], function, f"`{file}`<br>`{test}`"])
    header = ["Equation", "Title", "Function in `manb_ref`", "A test in `tests/`"]
    return table(header, rows)


def library_reference():
    return entries(
        {
            one["path"]: f"{link(page, one)}: {one['title']}."
            for page in ("manb.md", "hybrid.md")
            for one in equations_of(page)
        }
    )


def departures(page):
    """Every warning that stands beside a formula."""
    items = []
    for one in equations_of(page):
        for title, text in re.findall(
            r'!!! warning "(.*)"\n((?:    .*\n?)+)', one["prose"]
        ):
            text = " ".join(text.split())
            items.append(f"- **{link(page, one)}.** *{title}.* {text}")
    return "\n".join(items)


def options(*groups):
    """The options of some groups; for those of single commands, with the commands."""

    def usage(option):
        if option.flag == "--header":
            return "`--header`, `--no-header`"
        return f"`{option.flag} {option.value.replace('|', ' / ')}".strip() + "`"

    rows = [
        [usage(o), o.help, o.commands]
        for title, group in GROUPS.items()
        for o in group
        if title.split()[0] in groups and o.value != "manb"
    ]
    if groups == ("options",):
        rows = [[*row[:2], row[2].replace(" ", ", ")] for row in rows]
        return table(["Option", "Meaning (default)", "Commands"], rows)
    return table(["Option", "Meaning (default)"], [row[:2] for row in rows])


def mistakes(first, final):
    ids = list(MISTAKES)
    chosen = ids[ids.index(first) : ids.index(final) + 1]
    return table(
        ["Id", "What the other program does"],
        [[f"`{id}`", MISTAKES[id]] for id in chosen],
    )


def experiment(name):
    return paper.tables()[name]
