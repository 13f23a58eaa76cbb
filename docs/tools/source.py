"""The source of the mathematics, as the pages show it.

A definition's key is its path inside the package, such as `manb.algorithm.count`. The
key is also the id of its code, on every page that shows it.
"""

import ast
import doctest
import pkgutil
import re
from functools import cache
from html import unescape
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "manb_ref"
# A heading's id, and the key of the first source under it.
FIRST_SOURCE = re.compile(
    r'<h[23] id="([\w-]+)"(?:(?!<h[23] ).)*?<div id="([\w.]+)" class="[^"]*source', re.S
)
NAME = re.compile(
    r"""(?<!\.</span>)(<span\ class="n">\w+</span>)               # not an attribute
    (?:(<span\ class="o">\.</span>)(<span\ class="n">\w+</span>))?  # as in module.name
    (?!<span\ class="o">=)                                        # not a keyword
    """,
    re.VERBOSE,
)


def modules():
    """The files of the mathematics, each folder's `algorithm.py` first."""
    found = []
    for folder in ("manb", "hybrid"):
        names = {file.stem for file in (PACKAGE / folder).glob("*.py")}
        rest = sorted(names - {"__init__", "domains", "algorithm"})
        found += [f"{folder}.{name}" for name in ["algorithm", *rest]]
    return [*found, "data.mdl"]


def file_of(module):
    return module.replace(".", "/") + ".py"


@cache
def parsed(module):
    text = (PACKAGE / file_of(module)).read_text("utf-8")
    return text.splitlines(), ast.parse(text)


def definitions(module):
    """By name: the node of each function, class and constant."""
    found = {}
    for node in parsed(module)[1].body:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                found[name] = node
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                found[name] = node
    return found


def equation(key):
    """The parts of an equation's docstring; None for any other definition."""
    module, _, name = key.rpartition(".")
    node = definitions(module)[name]
    docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node)
    parts = r"(?P<title>[^\n]*)\.\n\n(?P<formula>\$\$.*?\$\$)\n\n(?P<body>.*)"
    return re.fullmatch(parts, docstring or "", re.S)


def code(key, titled=False):
    """A block with the source. An equation's docstring is left to the page."""
    module, _, name = key.rpartition(".")
    lines, node = parsed(module)[0], definitions(module)[name]
    first = min(one.lineno for one in [node, *getattr(node, "decorator_list", [])])
    shown = lines[first - 1 : node.end_lineno]
    if equation(key):
        docstring = node.body[0]
        del shown[docstring.lineno - first : docstring.end_lineno - first + 1]
    text = "\n".join(shown)
    title = f' title="{file_of(module)}"' if titled else ""
    return f"```{{.python .source #{key}{title}}}\n{text}\n```"


def free_names(text):
    """The names that some code uses and does not bind."""
    used, bound = set(), set()
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Name(name, ast.Load()):
                used.add(name)
            case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name):
                bound.add(name)
            case ast.alias(name, other_name):
                bound.add(other_name or name)
    return used - bound


def prose(docstring, package="manb_ref"):
    """Its example is fenced, and imports what a doctest is given for free."""
    examples = doctest.DocTestParser().get_examples(docstring)
    names = free_names("".join(example.source for example in examples))
    imports = [">>> import math\n"] if "math" in names else []
    if "Fraction" in names:
        imports.append(">>> from fractions import Fraction\n")
    for home in [package, "manb_ref"]:
        if ours := names.intersection(pkgutil.resolve_name(home).__all__):
            imports.append(f">>> from {home} import {', '.join(sorted(ours))}\n")
            names -= ours
    text, prompt, example = docstring.partition(">>> ")
    return f"{text}```pycon\n{''.join(imports)}>>> {example}\n```" if prompt else text


def all_source():
    """Each file, with the docstring of each equation as a section."""
    pieces = []
    for module in modules():
        package = "manb_ref." + module.partition(".")[0]
        summary = ast.get_docstring(parsed(module)[1])
        pieces += [f"## {file_of(module)} {{#{module}}}", summary]
        keys = [f"{module}.{name}" for name in definitions(module)]
        for key in filter(equation, keys):
            title, formula, body = equation(key).groups()
            anchor = key.replace(".", "-")
            pieces += [f"### {title} {{#{anchor}}}", formula, prose(body, package)]
            pieces.append(code(key))
        if steps := [code(key) for key in keys if not equation(key)]:
            heading = f"### Steps in {file_of(module)} {{data-search-exclude}}"
            pieces += [heading, *steps]
    return "\n\n".join(pieces)


def address(key):
    """Where the page of all the source has it."""
    return "equations.md#" + (key.replace(".", "-") if equation(key) else key)


def scope(module):
    """The key of each name that the module defines, or imports from the mathematics.

    An imported module gives the names `module.name`.
    """
    keys = {name: f"{module}.{name}" for name in definitions(module)}
    for node in parsed(module)[1].body:
        if isinstance(node, ast.ImportFrom) and node.level:
            relative = "." * node.level + (node.module or "")
            home = resolve_name(relative, "manb_ref." + module.partition(".")[0])
            home = home.removeprefix("manb_ref.")
            for alias in node.names:
                ours, inner = alias.asname or alias.name, f"{home}.{alias.name}"
                if home in modules() and (key := scope(home).get(alias.name)):
                    keys[ours] = key
                elif inner in modules():
                    keys |= {f"{ours}.{x}": f"{inner}.{x}" for x in definitions(inner)}
    return keys


def hanging(block):
    """Each line with its indent, so that a wrapped line can go on further in."""

    def line(text):
        plain = re.sub("<.*?>", "", text)
        indent = len(plain) - len(plain.lstrip(" "))
        return f'<span class="line" style="--indent: {indent}ch">{text}</span>'

    start, lines, end = re.fullmatch(
        r"(.*?<code>)(.*)(</code>.*)", block, re.S
    ).groups()
    return start + "".join(map(line, lines.splitlines(keepends=True))) + end


def linked(html):
    """In each block of source, a name links to the definition that it means there."""
    headings = {
        key: id
        for id, key in FIRST_SOURCE.findall(html)
        if id in (key.rpartition(".")[2], key.replace(".", "-"))
    }

    def href(key):
        if f'id="{key}"' in html:
            return "#" + headings.get(key, key)
        return address(key).replace(".md#", ".html#")

    def block(match):
        start, key, lines = match.groups()
        keys = scope(key.rpartition(".")[0])
        free = free_names(unescape(re.sub("<.*?>", "", lines)))

        def link(token):
            first, dot, second = token.groups("")
            name, attribute = (re.sub("<.*?>", "", one) for one in (first, second))
            if name in free and (target := keys.get(f"{name}.{attribute}")):
                return f'<a href="{href(target)}">{token[0]}</a>'
            if name in free and name in keys:
                return f'<a href="{href(keys[name])}">{first}</a>{dot}{second}'
            return token[0]

        return start + hanging(NAME.sub(link, lines))

    blocks = r'(<div id="([\w.]+)" class="[^"]*source.*?)(<pre>.*?</pre>)'
    return re.sub(blocks, block, html, flags=re.S)
