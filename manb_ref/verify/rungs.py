"""The ladder's tables: which of them a model is given, and the same as test vectors.

`ladder.json` has the stages and the rungs. Each rung is built so that one more part of
the algorithm matters. Its training rows are stored with their counts.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from random import Random

from ..messages import InputError
from ..models.fit import winner
from ..models.manb import ManbFit
from ..models.settings import NaiveBayesSettings, Settings
from ..options import flag
from ..text import as_csv
from .compare import shipped
from .problems import Problem, Tables, conventions_needed, posed

STAGES: dict[str, str] = shipped("ladder.json")["stages"]  # and what each exercises
OF_OWN_DATA = ["target", "id", "ignore", "numeric", "categorical", "levels", "lr_part"]
OF_OWN_DATA += ["arc_priors", "na", "ignore_case", "allow_absent"]
MAX_VECTOR = 2_500  # cells


@dataclass(frozen=True, eq=False)
class Rung:
    stage: str
    name: str
    about: str
    models: list[str]
    train: dict[str, int]
    test: list[str]
    optional: bool = False  # whether a program may give no answer
    unless: Collection[
        str
    ] = ()  # stages that it leans on, or options that it cannot have

    def tables(self) -> Tables:
        """With the training rows in no special order."""
        test, chance = [line.split(",") for line in self.test], Random(1).random
        rows = [row for line, N in self.train.items() for row in [line.split(",")] * N]
        names = [f"x{i}" for i in range(1, len(test[0]) + 1)]
        return Tables(
            [[*names, "class"], *sorted(rows, key=lambda _: chance())], [names, *test]
        )

    def classes(self) -> int:
        return len({line.rpartition(",")[2] for line in self.train})


@dataclass(frozen=True)
class Course:
    """Which tables a program is given, and the options under which we solve them."""

    settings: Settings
    two_classes: bool = False
    skip: Collection[str] = ()

    def __post_init__(self) -> None:
        if own := about_own_data(vars(self.settings)):
            raise InputError(
                f"{flag(own[0])} is about your own data, and the ladder has its own; "
                "leave it out, or check your own files"
            )

    def rungs(self) -> list[Rung]:
        settings, barred = self.settings, set(self.skip)
        barred.add("search" if settings.select == "boundary" else "boundary")
        if getattr(
            settings, "ridge", None
        ):  # which makes the order of the levels matter
            barred.add("ridge")
        return [
            rung
            for rung in _all_rungs()
            if settings.name in rung.models
            and not barred & {rung.stage, *rung.unless}
            and (rung.classes() == 2 or not self.two_classes)
        ]

    def pose(self, rung: Rung) -> Problem | None:
        """None if it has no unique answer under these options."""
        tables = rung.tables()
        problem = posed(
            _balanced(tables, max) if self._balances() else tables, self.settings
        )
        return None if "no unique fit" in conventions_needed(problem) else problem

    def pose_smaller(self, tables: Tables) -> Problem:
        return posed(
            _balanced(tables, min) if self._balances() else tables, self.settings
        )

    def _balances(self) -> bool:
        """P(t) enters every prediction; on classes of one size all its rules agree."""
        return "class-prior" in self.skip and isinstance(
            self.settings, NaiveBayesSettings
        )


def about_own_data(options: dict[str, object]) -> list[str]:
    """Those of these options that name columns, values or classes."""
    own = [key for key in OF_OWN_DATA if options.get(key) not in (None, (), False)]
    for key in ("arc_prior", "class_prior"):
        if isinstance(value := options.get(key), dict) and value.keys() - {None}:
            own.append(key)
    return own


def vectors(course: Course) -> dict[str, str]:
    """Texts by path. A stage's folder has its first table, and in it a folder for each other."""
    files: dict[str, str] = {}
    for rung in course.rungs():
        cells = (sum(rung.train.values()) + len(rung.test)) * (
            rung.test[0].count(",") + 2
        )
        if cells <= MAX_VECTOR and (problem := course.pose(rung)):
            first = f"{rung.stage}/train.csv" not in files
            folder = rung.stage if first else f"{rung.stage}/{rung.name}"
            texts = problem.tables.files() | {
                "expected.csv": "".join(as_csv(_expected(problem))),
                "options.txt": "".join(f"{line}\n" for line in _options(problem)),
                "about.txt": f"{STAGES[rung.stage]}: {rung.about}\n",
            }
            files |= {f"{folder}/{name}": text for name, text in texts.items()}
    return files


def _expected(problem: Problem) -> Iterator[list[object]]:
    classes = problem.fit.schema.classes
    yield ["row", "predicted", *(f"P({label})" for label in classes)]
    for k, row in enumerate(problem.probabilities(), 1):
        yield [k, classes[winner(row)], *row]


def _options(problem: Problem) -> Iterator[str]:
    """Every option that bears on the answer, with defaults spelt out."""
    fit, settings = problem.fit, problem.fit.settings
    options = {"model": settings.name} | vars(settings)
    if isinstance(fit, ManbFit) and settings.name == "manb":
        options["arc_prior"] = fit.arc_priors[None]
    if "smoothing" in options:
        options["smoothing"] = f"{float(options['smoothing']):.15g}"
    for key, value in options.items():
        if value is not None and key not in (*OF_OWN_DATA, *settings.idle()):
            yield f"{flag(key)} {','.join(value) if isinstance(value, tuple) else value}"


@cache
def _all_rungs() -> list[Rung]:
    return [Rung(**entry) for entry in shipped("ladder.json")["rungs"]]


def _balanced(tables: Tables, size: Callable[[Iterable[int]], int]) -> Tables:
    """With each class's rows repeated up to the largest class, or cut to the smallest."""
    (header, *rows), by_class = tables.train, defaultdict(list)
    for row in rows:
        by_class[row[-1]].append(row)
    N = size(map(len, by_class.values()))
    turns = zip(*(islice(cycle(own), N) for own in by_class.values()))
    return Tables([header, *(row for turn in turns for row in turn)], tables.test)
