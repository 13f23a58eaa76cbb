"""The library's reference, from each package's `__all__`, signatures and docstrings."""

import dataclasses
import inspect
import pkgutil
import re
from functools import cache
from importlib import import_module
from itertools import chain

import manb_ref
from manb_ref.cli._options import GROUPS
from manb_ref.models._classifiers import Classifier


@cache
def public():
    """Each public class and function, with the shortest path that imports it."""
    inner = [one.name for one in pkgutil.iter_modules(manb_ref.__path__) if one.ispkg]
    paths = {}
    for package in ["manb_ref", *(f"manb_ref.{name}" for name in inner)]:
        module = import_module(package)
        for name in module.__all__:
            paths.setdefault(getattr(module, name), f"{package}.{name}")
    return paths


def table(header, rows):
    def line(cells):
        return "| " + " | ".join(cell.replace("|", "&#124;") for cell in cells) + " |"

    return "\n".join(map(line, [header, ["---"] * len(header), *rows]))


def _call(one, types):
    """The signature, on one line if it fits."""
    signature = inspect.signature(one)
    arguments = []
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in arguments:
            arguments.append("*")
        if not types:
            parameter = parameter.replace(annotation=parameter.empty)
        if parameter.name != "self":
            arguments.append(re.sub(r"<function .*>", "...", str(parameter)))
    result = ""
    if inspect.isfunction(one):
        result = " -> " + inspect.formatannotation(signature.return_annotation)
    inside = ", ".join(arguments)
    if len(inside) > 70:
        inside = "\n" + "".join(f"    {argument},\n" for argument in arguments)
    without_modules = r"\b(?:[a-z_]+\.)+(?=[A-Za-z])|~"
    return re.sub(without_modules, "", f"{one.__name__}({inside}){result}")


def _code(text, title=""):
    title = f' title="{title}"' if title else ""
    return f"```{{.python .signature{title}}}\n{text}\n```"


def _prose(one):
    return re.sub(r"(?ms)^>>> .*", "```pycon\n\\g<0>\n```", inspect.getdoc(one))


def _keywords(fields):
    """A model's keyword means what the command's option of that name does."""
    options = {option.flag: option for option in chain(*GROUPS.values())}
    rows = []
    for field in fields:
        option = options["--" + field.name.replace("_", "-")]
        meaning = option.help.removesuffix("; repeatable")
        if "|" in option.value:
            choices = " or ".join(f"`{one!r}`" for one in option.value.split("|"))
            meaning = f"{choices}: {meaning}"
        if field.default is not None:  # else the brackets say what None stands for
            meaning = re.sub(r" \([^()]*\)$", "", meaning)
        meaning = meaning.replace("0,1,2", "`[0, 1, 2]`")
        meaning = re.sub(
            r"--([\w-]+)", lambda m: f"`{m[1].replace('-', '_')}`", meaning
        )
        rows.append([f"`{field.name}`", f"`{field.default!r}`", meaning])
    return table(["Keyword", "Default", "Meaning"], rows)


def _methods(kind, owner):
    """Those that it does not share with all the models."""
    for name, method in inspect.getmembers(kind, inspect.isfunction):
        if name[0] != "_" and (kind is Classifier or not hasattr(Classifier, name)):
            yield f"#### {owner}.{name} {{#{owner}-{name}}}"
            yield _code(_call(method, types=False))
            yield _prose(method)


def _entry(one, path):
    yield f"### {one.__name__} {{#{one.__name__}}}"
    if inspect.isfunction(one):
        yield _code(_call(one, types=True), path)
        yield _prose(one)
    elif issubclass(one, Classifier):
        shared = {(f.name, f.default) for f in dataclasses.fields(Classifier)}
        own = [f for f in dataclasses.fields(one) if (f.name, f.default) not in shared]
        arguments = ", ".join(f"{field.name}={field.default!r}" for field in own)
        yield _code(f"{one.__name__}(*, {arguments}, ...)", path)
        yield _prose(one)
        yield "Besides [what all models have](#all-models), it takes:"
        yield _keywords(own)
        yield from _methods(one, one.__name__)
    elif issubclass(one, Exception):
        yield _code(f"class {one.__name__}({one.__bases__[-1].__name__})", path)
        yield _prose(one)
    elif re.search(r"^ +def ", source := inspect.getsource(one), re.M):
        yield _code(f"class {one.__name__}", path)
        yield _prose(one)  # which says what of it is public
    else:  # a record, whose fields are its interface
        yield _code(source.rstrip(), path)


def _group(one):
    if inspect.isfunction(one):
        return "Functions"
    if issubclass(one, Classifier):
        return "Models"
    return "Errors and notes" if issubclass(one, Exception) else "Tables and results"


def entries(equations):
    """`equations` has a link for each function that has a section of its own."""
    groups = {
        "Models": [
            "### All models",
            _prose(Classifier),
            _keywords(dataclasses.fields(Classifier)),
            *_methods(Classifier, "model"),
        ],
        "Functions": [],
        "Tables and results": [],
        "Errors and notes": [],
    }
    for one, path in public().items():
        if path in equations:
            group = groups.setdefault(f"Equations in {path.rpartition('.')[0]}", [])
            group += equations[path], _code(_call(one, types=True))
        else:
            groups[_group(one)] += _entry(one, path)
    return "\n\n".join(chain(*([f"## {name}", *groups[name]] for name in groups)))
