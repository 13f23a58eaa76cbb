"""Dropping rows and columns from a failing pair of tables, while the failure stays."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from ..messages import InputError
from ..progress import track
from .problems import Problem, Rows, Tables, has_a_tie, lacks_one_maximum
from .program import Program, Run

MAX_RUNS = 128  # in all, those before the failure among them
MAX_CELLS = 6_000_000  # in all the tables that are tried
PATIENCE = 40  # tries in vain, one after the other, that end a sweep
Pieces = list[list[int]]  # positions that stay or go together
Pose = Callable[[Tables], Problem]
Kept = dict[str, list[int]]  # the positions of the test rows, columns and training rows


def shrunk(failure: Run, program: Program, pose: Pose, fewest_classes: int) -> Run:
    """The smallest failure of the same kind that is found."""
    first, (train, test) = failure.problem, failure.problem.tables
    kept = {"test": [*range(1, len(test))], "columns": [*range(len(test[0]))]}
    kept["train"] = [*range(1, len(train))]
    tried, cells = set[int](), 0

    def drop(axis: str, pieces: Pieces) -> bool:
        """Whether it still fails without these; if so, they stay out."""
        nonlocal failure, cells
        gone = set(chain(*pieces))
        less = kept | {axis: [k for k in kept[axis] if k not in gone]}
        key, columns = hash(tuple(map(tuple, less.values()))), less["columns"]
        spent = len(program.runs) >= MAX_RUNS or cells > MAX_CELLS
        if spent or key in tried or not gone or not columns:
            return False
        tried.add(key)
        cells += (len(less["train"]) + len(less["test"])) * len(columns)
        tables = Tables(
            [[train[k][i] for i in [*columns, -1]] for k in [0, *less["train"]]],
            [[test[k][i] for i in columns] for k in [0, *less["test"]]],
        )
        try:
            problem = pose(tables)
        except InputError:
            return False
        r_T = len(problem.fit.schema.classes)
        if r_T < fewest_classes or not _is_fair(problem, first):
            return False
        run = program.attempt(problem)
        if run.agrees or not run.repeatable or _sign(run) != _sign(failure):
            return False
        failure, kept[axis] = run, less[axis]
        return True

    # Two guesses that are mostly right: the worst test row alone, and the columns in use.
    if failure.trial:
        worst = max(failure.trial.found.differences, key=lambda leaf: leaf.error)
        drop("test", [[k] for k in kept["test"] if k != int(worst.path[1]) + 1])
    drop("columns", [[i] for i in kept["columns"] if i not in first.fit.selected])
    before = None
    while before is not failure:
        before = failure
        for axis, pieces, alike in track(_passes(train, kept), "shrinking: pass"):
            _thin(pieces, lambda some, axis=axis: drop(axis, some), alike)
    return failure


def _passes(train: Rows, kept: Kept) -> Iterator[tuple[str, Pieces, bool]]:
    """What to drop from, as `kept` grows less; and whether the pieces are all alike."""

    def grouped(*columns: int) -> Pieces:
        groups = defaultdict(list)
        for k in kept["train"]:
            groups[tuple(train[k][i] for i in columns)].append(k)
        return sorted(groups.values(), key=len, reverse=True)

    for axis in ("test", "columns"):
        yield axis, [[k] for k in kept[axis]], False
    if len(kept["train"]) > PATIENCE:
        # First from the end, since the rows are in no special order.
        yield "train", [[k] for k in kept["train"]], True
        for i in [-1, *kept["columns"][:3]]:  # whole classes, and whole values
            yield "train", grouped(i), False
        yield "train", grouped(*kept["columns"], -1), False
        for equal in grouped(*kept["columns"], -1):
            yield "train", [[k] for k in equal], True
    yield "train", [[k] for k in kept["train"]], False


def _thin(pieces: Pieces, drop: Callable[..., bool], alike: bool) -> None:
    """Drop half of the pieces, a quarter, ...: first at the end, and then anywhere."""
    sizes, misses = [2**k for k in reversed(range((len(pieces) - 1).bit_length()))], 0
    for size in sizes:
        while size < len(pieces) and drop(pieces[-size:]):
            del pieces[-size:]
    for size in () if alike else sizes:
        start = 0
        while start < len(pieces) and size < len(pieces) and misses < PATIENCE:
            if drop(pieces[start : start + size]):
                pieces[start : start + size], misses = [], 0
            else:
                start, misses = start + size, misses + 1


def _is_fair(problem: Problem, first: Problem) -> bool:
    """Whether it is read as the first table was, and leaves no more to convention."""
    (_, *train), (names, *test) = problem.tables
    levels, unseen, fit = problem.levels, first.unseen(), problem.fit
    trained = {tuple(row[:-1]) for row in train}.issuperset(map(tuple, test))
    return (
        list(fit.schema.names) == list(names)
        and levels.keys() == unseen.keys() & names
        and all(levels.values())
        and all({*values} <= {*unseen[x]} for x, values in problem.unseen().items())
        and has_a_tie(fit) <= has_a_tie(first.fit)
        and lacks_one_maximum(fit) <= (lacks_one_maximum(first.fit) and trained)
    )


def _sign(run: Run) -> str:
    """A wrong number must not turn into a crash, nor one crash into another."""
    return "".join(filter(str.isalpha, str(run.failure or "")))[:20]
