"""The ladder's power: is every mutant that changes a real prediction told DISAGREE?

    PYTHONPATH=. python3 tests/benchmarks/mutants.py [FILE ...]

A mutant is the mathematics with one operator, comparison, number or call changed, in a
function of manb/, hybrid/ or data/mdl.py. Each is tried as each model that runs that
line; the cuts as the hybrid, whose step they are. It counts if it changes a prediction on
a real table, as `check` would judge, or gives none.
"""

import ast
import gc
import json
import os
import resource
import signal
import sys
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from random import Random
from types import CodeType, FunctionType

from manb_ref import MANB, Hybrid, InputError, LogisticRegression, read_table
from manb_ref.messages import collecting
from manb_ref.verify import problems, seen, tables
from manb_ref.verify.answers import read
from manb_ref.verify.program import NoAnswer, Program

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("MANB_REF_DATA", ROOT.parent / "shared"))

MODELS = {"manb": MANB(), "lr": LogisticRegression(), "hybrid": Hybrid()}
ROWS, TEST_ROWS, COLUMNS, PARAMETERS = 300, 30, 16, 50  # of a real table, at most
PACKAGE = ROOT / "manb_ref"
FILES = [*PACKAGE.glob("manb/*.py"), *PACKAGE.glob("hybrid/*.py")]
FILES = [*sorted(FILES), PACKAGE / "data/mdl.py"]
OTHER = {
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult},
    **{ast.Lt: ast.GtE, ast.GtE: ast.Lt, ast.Gt: ast.LtE, ast.LtE: ast.Gt},
    **{ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In},
    **{ast.And: ast.Or, ast.Or: ast.And},
}
NEAR = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
CALLS = {"min": "max", "max": "min", "any": "all", "all": "any"}
CALLS |= {"log": "log2", "log2": "log", "log1p": "log"}


def changes(node):
    """Each way to change this node: a field, and its new value."""
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from [("op", OTHER[type(node.op)]())] if type(node.op) in OTHER else ()
    elif isinstance(node, ast.Compare):
        for table in (x for x in (OTHER, NEAR) if type(node.ops[0]) in x):
            yield "ops", [table[type(node.ops[0])](), *node.ops[1:]]
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield "op", ast.UAdd()
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        tolerance = 0 < node.value < 1e-2
        yield "value", 1000 * node.value if tolerance else node.value + 1
        yield from [("value", node.value - 1)] if node.value >= 1 else ()
    elif isinstance(node, ast.Call):
        name = ast.unparse(node.func).removeprefix("math.")
        if name in CALLS:
            other = ast.unparse(node.func).replace(name, CALLS[name])
            yield "func", ast.parse(other).body[0].value


@cache
def mutations(path):
    """The file's tree, and every (function, node, field, value) in it."""
    tree = ast.parse(path.read_bytes())
    inner = [y for x in tree.body if isinstance(x, ast.ClassDef) for y in x.body]
    functions = [x for x in [*tree.body, *inner] if isinstance(x, ast.FunctionDef)]
    nodes = ((f, x) for f in functions for line in f.body for x in ast.walk(line))
    return tree, [(f, x, *change) for f, x in nodes for change in changes(x)]


def codes_in(code):
    for inner in (x for x in code.co_consts if isinstance(x, CodeType)):
        yield from [inner, *codes_in(inner)]


@cache
def live_functions():
    found = (x for x in gc.get_objects() if isinstance(x, FunctionType))
    return {(x.__code__.co_filename, x.__code__.co_firstlineno): x for x in found}


def mutant(path, k):
    """Its description, and a context in which it runs in the real function's place."""
    tree, (function, node, field, value) = mutations(path)[0], mutations(path)[1][k]
    before, kept = ast.unparse(node), getattr(node, field)
    setattr(node, field, value)
    module = compile(ast.fix_missing_locations(tree), str(path), "exec")
    after = ast.unparse(node)
    setattr(node, field, kept)
    first = min(x.lineno for x in [function, *function.decorator_list])
    wrong = next(x for x in codes_in(module) if x.co_firstlineno == first)
    real = live_functions()[str(path), first]

    @contextmanager
    def in_place():
        right, real.__code__ = real.__code__, wrong
        try:
            yield
        finally:
            real.__code__ = right

    place = f"{path.relative_to(PACKAGE)}:{node.lineno} {function.name}"
    return f"{place}: {before[:60]} -> {after[:60]}", in_place


def program(path, in_place, seconds=10):
    """The model with the mutant in it. Only the cuts need the table read again."""

    def answer(problem):
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        try:
            with in_place(), collecting():
                if path.name == "mdl.py":
                    again = problems.with_tables(problem, problem.tables)
                else:
                    again = problems.with_options(
                        problem, select=problem.fit.settings.select
                    )
                rows = again.probabilities()
            classes = problem.fit.schema.classes
            return read([dict(zip(classes, row)) for row in rows], "mutant", problem)
        except Exception as error:
            raise NoAnswer(repr(error)) from None
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    return answer


def out_of_time(*_):
    raise TimeoutError


def lines_run(problem):
    """Which lines of the mathematics solve it."""
    files, lines = set(map(str, FILES)), set()

    def trace(frame, *_):
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return trace if frame.f_code.co_filename in files else None

    sys.settrace(trace)
    problems.with_tables(problem, problem.tables).probabilities()
    sys.settrace(None)
    return lines


def real_problems(model):
    """A seeded part of each UCI table, if the papers give it one answer.

    With redundant columns they do so only for rows like those of training.
    """
    for facts in json.loads((ROOT / "docs/examples/datasets.json").read_text()):
        table, chance = read_table(DATA / "uci" / facts["file"]), Random(0)
        columns = chance.sample(table.names[:-1], min(COLUMNS, len(table.names) - 1))
        names = [*sorted(columns, key=table.names.index), table.names[-1]]
        rows = chance.sample(list(zip(*map(table.__getitem__, names))), len(table))
        train, test = rows[TEST_ROWS:][:ROWS], [row[:-1] for row in rows[:TEST_ROWS]]
        with suppress(InputError):
            both = problems.Tables([names, *train], [names[:-1], *test])
            problem = problems.posed(both, MODELS[model])
            if (
                getattr(problem.fit, "logistic", None)
                and problem.fit.logistic.redundant
            ):
                known = [row[:-1] for row in train[:TEST_ROWS]]
                both = both._replace(test=[names[:-1], *known])
                problem = problems.posed(both, MODELS[model])
            size = sum(map(len, getattr(problem.fit, "beta", ())))
            if size <= PARAMETERS and not problems.has_a_tie(problem.fit):
                yield facts["name"], problem, lines_run(problem)


class Posed(tables.Ladder):
    """The ladder, with each of our own answers worked out once."""

    pose = cache(tables.Ladder.pose)
    __hash__ = object.__hash__


@cache
def bench(model):
    """The real problems, and the ladder."""
    return list(real_problems(model)), Posed(**vars(tables.ladder_for(MODELS[model])))


def real_changes(model, path, k, seconds=10):
    """The real tables that the mutant gets wrong, and whether it gave them numbers."""
    tested = Program(program(path, mutant(path, k)[1], seconds))
    for name, problem, lines in bench(model)[0]:
        if runs_in(lines, path, k) and not (run := tested.attempt(problem)).agrees:
            yield name, not run.failure


def runs_in(lines, path, k):
    node = mutations(path)[1][k][1]
    return any((str(path), n) in lines for n in range(node.lineno, node.end_lineno + 1))


def verdict(model, path, k):
    """The ladder's own loop, which stops at the first table to fail."""
    tested, ladder = Program(program(path, mutant(path, k)[1])), bench(model)[1]
    for table in ladder.tables:
        if problem := ladder.pose(table):
            run = tested.attempt(problem)
            if not run.agrees and not (run.failure and table.optional):
                return "DISAGREE"
    if "paper" in (seen.separation_seen(tested.trials()) or ""):
        return "the paper's fit"
    return "refusal listed" if any(run.failure for run in tested.runs) else "AGREE"


@collecting()
def outcome(job):
    """A refusal excuses only a mutant that never gives a real table wrong numbers."""
    changes = real_changes(*job)
    table, numbers = next(changes, (None, False))
    said = table and verdict(*job)
    if said == "refusal listed" and (numbers or any(x for _, x in changes)):
        said = "AGREE"
    if said == "AGREE" and not numbers and not any(real_changes(*job, seconds=120)):
        return job, None, None  # it is right, and only slow
    return job, table, said


def jobs(files):
    for model in MODELS:
        lines = set().union(*(lines for *_, lines in bench(model)[0]))
        for path in (x for x in files if model == "hybrid" or x.name != "mdl.py"):
            every = range(len(mutations(path)[1]))
            yield from ((model, path, k) for k in every if runs_in(lines, path, k))


def main(names):
    if not (DATA / "uci").is_dir():
        return f"no folder {DATA}/uci; set MANB_REF_DATA, as docs/results.md says"
    signal.signal(signal.SIGVTALRM, out_of_time)
    resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
    every = list(jobs([Path(name).resolve() for name in names] or FILES))
    counts = {model: Counter() for model in MODELS}
    with get_context("fork").Pool() as pool:
        for (model, *which), table, said in pool.imap_unordered(outcome, every):
            counts[model].update(["mutants", *(["change", said] if table else [])])
            if table and said != "DISAGREE":
                print(f"{said}: {model} {mutant(*which)[0]} ({table})", flush=True)
    for model, found in counts.items():
        print(f"{model}, on {len(bench(model)[0])} real tables: {dict(found)}")
    return any(found["AGREE"] for found in counts.values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
