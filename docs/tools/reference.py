"""The library's reference, from the package's signatures and docstrings."""

import ast
import dataclasses
import inspect
import pkgutil
import re
import textwrap
from importlib import import_module
from itertools import chain

import source
from tables import table

import manb_ref
from manb_ref.models.classifiers import Classifier


def public():
    """Each public class and function, with the first package that exports it."""
    inner = [one.name for one in pkgutil.iter_modules(manb_ref.__path__) if one.ispkg]
    packages = {}
    for package in ["manb_ref", *(f"manb_ref.{name}" for name in inner)]:
        module = import_module(package)
        for name in module.__all__:
            packages.setdefault(getattr(module, name), package)
    return packages


def signature(function, prefix=""):
    """Without types, and on one line if it fits."""
    bare = [
        parameter.replace(annotation=parameter.empty)
        for name, parameter in inspect.signature(function).parameters.items()
        if name != "self"
    ]
    text = prefix + function.__name__ + str(inspect.Signature(bare))
    text = re.sub(r"<function .*?>", "...", text)
    return textwrap.fill(text, 80, subsequent_indent="    ", break_on_hyphens=False)


def described(one, text, package, title=None):
    """A block, by default titled with the place to import from, and the docstring."""
    docstring = source.prose(inspect.getdoc(one), package)
    return f'```python title="{title or package}"\n{text}\n```\n\n{docstring}'


def keywords(fields):
    """A keyword means what the command's option of that name does."""
    rows = []
    for field in fields:
        value, meaning = field.metadata["value"], field.metadata["help"]
        meaning = meaning.replace("; repeatable", "").replace("0,1,2", "`[0, 1, 2]`")
        if "|" in value:
            choices = " or ".join(f"`{one!r}`" for one in value.split("|"))
            meaning = f"{choices}: {meaning}"
        if field.default is not None:  # else the brackets say what None stands for
            meaning = re.sub(r" \([^()]*\)$", "", meaning)
        meaning = re.sub(r"--(\w\S*)", lambda m: f"`{m[1].replace('-', '_')}`", meaning)
        rows.append([f"`{field.name}`", f"`{field.default!r}`", meaning])
    return table(["Keyword", "Default", "Meaning"], rows)


def model_entry(kind, owner):
    """The keywords and methods that it does not share with all the models."""
    shared = [] if kind is Classifier else dataclasses.fields(Classifier)
    yield keywords(field for field in dataclasses.fields(kind) if field not in shared)
    for name, method in inspect.getmembers(kind, inspect.isfunction):
        own = kind is Classifier or not hasattr(Classifier, name)
        if own and name.startswith(("fit", "predict", "rank", "get_", "set_")):
            yield f"#### {owner}.{name} {{#{owner}-{name}}}"
            title = "a method of " + ("every model" if kind is Classifier else owner)
            yield described(method, signature(method, "model."), "manb_ref", title)


def record_entry(kind, package):
    """Its fields as the source has them, with their comments, and its properties."""
    text = inspect.getsource(kind)
    [node] = ast.parse(text).body
    last = [one for one in node.body if isinstance(one, ast.AnnAssign)][-1]
    fields = text.splitlines()[node.body[0].end_lineno + 1 : last.end_lineno]
    yield described(kind, "\n".join([f"class {kind.__name__}:", *fields]), package)
    for name, member in vars(kind).items():
        if isinstance(member, property) and member.__doc__:
            yield f"`{name}`: {inspect.getdoc(member)}"


def entry(one, package):
    """Its group, and its text."""
    name = one.__name__
    heading = f"### {name} {{#{name}}}\n\n"
    if inspect.isfunction(one):
        return "Functions", heading + described(one, signature(one), package)
    if issubclass(one, Classifier):
        start = heading + described(one, f"{name}(**keywords)", package)
        more = "Besides [what all models have](#all-models), it takes:"
        return "Models", "\n\n".join([start, more, *model_entry(one, name)])
    if issubclass(one, Exception):
        text = f"class {name}({one.__bases__[-1].__name__})"
        return "Errors and notes", heading + described(one, text, package)
    if one is manb_ref.Table:  # its docstring names what is public
        return "Tables and results", heading + described(one, f"class {name}", package)
    return "Tables and results", heading + "\n\n".join(record_entry(one, package))


def library_reference():
    shared = [inspect.getdoc(Classifier), *model_entry(Classifier, "model")]
    groups = {"Models": ["### All models", *shared], "Functions": []}
    equations = []
    for one, package in public().items():
        module = inspect.unwrap(one).__module__.removeprefix("manb_ref.")
        key = f"{module}.{one.__name__}"
        if module in source.modules() and source.equation(key):
            link = f"[`{one.__name__}`]({source.address(key)})"
            title = source.equation(key)["title"]
            equations.append([link, f"`{package}`", title])
        else:
            group, text = entry(one, package)
            groups.setdefault(group, []).append(text)
    groups["Equations"] = [table(["Function", "In", "Is"], equations)]
    return "\n\n".join(chain(*([f"## {name}", *groups[name]] for name in groups)))
