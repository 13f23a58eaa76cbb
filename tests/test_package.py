"""The package needs only the standard library, and its imports point one way."""

import ast
import pickle
import subprocess
import sys
import tomllib
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

import manb_ref
from manb_ref import hybrid, manb

ROOT = Path(__file__).parent.parent
LAYERS = {
    "cli": 4,
    "verify": 3,
    "evaluation": 3,
    "models": 2,
    "data": 1,
    "manb": 1,
    "hybrid": 1,
}


@cache
def parsed(path):
    return list(ast.walk(ast.parse(path.read_bytes())))


def imports():
    """(the importing file's parts, the imported module's), also inside functions."""
    for path in (ROOT / "manb_ref").rglob("*.py"):
        parts = path.relative_to(ROOT).parts
        for node in parsed(path):
            if isinstance(node, ast.Import):
                yield from ((parts, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name(
                    "." * node.level + (node.module or ""), ".".join(parts[:-1])
                )
                yield from (
                    (parts, [*module.split("."), alias.name]) for alias in node.names
                )


def test_only_the_standard_library_is_imported():
    assert {module[0] for _, module in imports()} - sys.stdlib_module_names == {
        "manb_ref"
    }
    assert (
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
        == []
    )


def test_it_runs_without_site_packages():
    files = ["docs/examples/seven.csv", "docs/examples/query.csv"]
    out = subprocess.check_output(
        [sys.executable, "-S", "-m", "manb_ref", *files, "--exact"], cwd=ROOT
    )
    assert out.endswith(b",3296/4421\n")


@pytest.mark.parametrize(("name", "needs"), [("manb", set()), ("hybrid", {"manb"})])
def test_the_reference_loads_nothing_else(name, needs):
    code = f"import sys, manb_ref.{name}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    ours = {x.split(".")[1] for x in loaded.split() if x.startswith("manb_ref.")}
    assert (ours, "multiprocessing" in loaded) == ({name, *needs}, False)


def test_a_type_checker_sees_each_name_that_is_loaded_on_demand():
    nodes = parsed(ROOT / "manb_ref/__init__.py")
    imports = (x for x in nodes if isinstance(x, ast.ImportFrom) and x.level)
    assert sorted(name.name for x in imports for name in x.names) == sorted(
        manb_ref.__all__
    )
    assert [getattr(manb_ref, x).__name__ for x in manb_ref.__all__] == manb_ref.__all__
    assert {*manb_ref.__all__} < {*dir(manb_ref)}


@pytest.mark.parametrize("package", [manb, hybrid])
def test_a_package_exports_the_names_that_it_assigns_or_passes_on(package):
    nodes = parsed(Path(package.__file__))
    variables = (x for x in nodes if isinstance(x, ast.Name))
    names = [x.id for x in variables if isinstance(x.ctx, ast.Store)]
    names += [x.asname for x in nodes if isinstance(x, ast.alias) and x.asname]
    assert package.__all__ == sorted(x for x in names if x[0] != "_")


def test_imports_point_one_way():
    pairs = {
        (file[1], module[1]) for file, module in imports() if module[0] == "manb_ref"
    }
    across = {(a, b) for a, b in pairs if a != b and {a, b} <= set(LAYERS)}
    assert ("models", "manb") in across
    across.discard(("hybrid", "manb"))  # the NB part uses the appendix's estimates
    assert [(a, b) for a, b in across if LAYERS[a] <= LAYERS[b]] == []


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [
        ("manb", set()),
        ("hybrid", {"messages", "manb"}),
        ("data", {"messages", "options", "progress", "writing"}),
    ],
)
def test_the_lowest_folders_import_only_what_they_are_allowed(folder, allowed):
    # A name taken from the top level counts as itself, and `import manb_ref` as "".
    used = {
        "".join(module[1:2])
        for file, module in imports()
        if file[1] == folder and module[0] == "manb_ref"
    }
    assert folder in used
    assert used - allowed == {folder}


def test_the_messages_import_nothing_else_of_the_package():
    used = {module[0] for file, module in imports() if file[1] == "messages.py"}
    assert used
    assert "manb_ref" not in used


def test_an_exported_equation_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(manb.classify)) is manb.classify
