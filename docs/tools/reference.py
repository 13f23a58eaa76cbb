"""The parts of pages that come from the package: its reference, options and causes."""

import dataclasses
import inspect
import json
import pkgutil
import re
import textwrap
from importlib import import_module
from itertools import chain

import source

import manb_ref
from manb_ref.cli.arguments import COMMANDS, options_of
from manb_ref.models.classifiers import BY_NAME, Classifier
from manb_ref.verify.causes import CAUSES, ORDERS, PARAMETERS
from manb_ref.verify.compare import shipped
from manb_ref.verify.suite import FINAL


def table(header, rows):
    def line(cells):
        return "| " + " | ".join(cell.replace("|", "&#124;") for cell in cells) + " |"

    return "\n".join(map(line, [header, ["---"] * len(header), *rows]))


def flags(words):
    return re.sub(r"(?<!\S)--\w[\w-]*", r"`\g<0>`", words)


def public():
    """Each public class and function, with the first package that exports it."""
    inner = [one.name for one in pkgutil.iter_modules(manb_ref.__path__) if one.ispkg]
    packages = {}
    for package in ["manb_ref", *(f"manb_ref.{name}" for name in inner)]:
        module = import_module(package)
        for name in module.__all__:
            packages.setdefault(getattr(module, name), package)
    return packages


def signature(function):
    """Without types, and on one line if it fits."""
    bare = [
        parameter.replace(annotation=parameter.empty)
        for name, parameter in inspect.signature(function).parameters.items()
        if name != "self"
    ]
    text = function.__name__ + str(inspect.Signature(bare))
    text = re.sub(r"<function .*?>", "...", text)
    return textwrap.fill(text, 80, subsequent_indent="    ", break_on_hyphens=False)


def described(one, text, package):
    """A block that is titled with the place to import from, and the docstring."""
    docstring = source.prose(inspect.getdoc(one), package)
    return f'```python title="{package}"\n{text}\n```\n\n{docstring}'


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
            yield described(method, signature(method), "manb_ref")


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
    if re.search(r"^ +def ", text := inspect.getsource(one), re.M):
        return "Tables and results", heading + described(one, f"class {name}", package)
    # A record's fields are its interface.
    return "Tables and results", f'{heading}```python title="{package}"\n{text}```'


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
        rungs = [rung for rung in ladder["rungs"] if rung["stage"] == stage]
        names = [m for m in BY_NAME if any(m in rung["models"] for rung in rungs)]
        models = "any with a boundary" if stage == "boundary" else ", ".join(names)
        rows.append([f"`{stage}`", flags(about), models])
    return table(["Stage", "What first matters", "Models"], rows)


def json_block(title, values):
    wrapper = textwrap.TextWrapper(84, "  ", "    ", break_on_hyphens=False)
    lines = [wrapper.fill(f'"{key}": {json.dumps(values[key])}') for key in values]
    return f'```json title="{title}"\n{{\n' + ",\n".join(lines) + "\n}\n```"


def suite_example(task):
    """The task's smallest case."""
    cases = [case for case in shipped("suite.json")["cases"] if case["task"] == task]
    case = min(cases, key=lambda one: len(json.dumps([one["input"], one["expected"]])))
    given = json_block(f"The input of {case['id']}", case["input"])
    required = f"Its answer, of which {FINAL[task]} is required"
    return f"{given}\n\n{json_block(required, case['expected'][0])}"
