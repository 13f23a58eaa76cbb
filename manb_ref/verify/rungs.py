"""The ladder's tables: which of them a model is given, and the same as test vectors.

`ladder.json` has the stages and the rungs. Each rung is built so that one more part of
the algorithm matters. Its training rows are stored with their counts.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import chain, cycle, islice
from random import Random
from typing import Any

from ..messages import InputError
from ..models.fit import Fit, winner
from ..models.manb import ManbFit
from ..models.settings import Settings
from ..options import checked, choice, flag, listed, switch
from ..text import as_csv
from .causes import BAYES
from .compare import shipped
from .problems import Problem, Tables, has_one_answer, posed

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
    unless: Collection[str] = ()  # stages that it leans on; or search, or ridge

    @property
    def classes(self) -> int:
        return len({line.rpartition(",")[2] for line in self.train})

    def tables(self) -> Tables:
        """With the training rows in no special order."""
        test, chance = [line.split(",") for line in self.test], Random(1).random
        rows = [row for line, N in self.train.items() for row in [line.split(",")] * N]
        rows.sort(key=lambda _: chance())
        names = [f"x{i}" for i in range(1, len(test[0]) + 1)]
        return Tables([[*names, "class"], *rows], [names, *test])


@dataclass(frozen=True)
class Course:
    """The tables that a program is given, and the options under which we solve them."""

    rungs: list[Rung]
    settings: Settings
    skip: list[str]

    def pose(self, rung: Rung) -> Problem | None:
        """None if it has no unique answer under these options."""
        problem = posed(self._balanced(rung.tables(), max), self.settings)
        return problem if has_one_answer(problem.fit) else None

    def pose_smaller(self, tables: Tables) -> Problem:
        return posed(self._balanced(tables, min), self.settings)

    def _balanced(self, tables: Tables, size: Callable[..., int]) -> Tables:
        """P(t) enters every prediction, so to skip it the classes get one size."""
        if "class-prior" not in self.skip or self.settings.name not in BAYES:
            return tables
        (header, *rows), by_class = tables.train, defaultdict(list)
        for row in rows:
            by_class[row[-1]].append(row)
        N = size(map(len, by_class.values()))
        turns = zip(*(islice(cycle(own), N) for own in by_class.values()))
        return Tables([header, *chain(*turns)], tables.test)


def course_of(
    model: Settings, two_classes: Any = False, skip_stage: Any = ()
) -> Course:
    settings, two = checked(model), switch("--two-classes", two_classes)
    if own := about_own_data(vars(settings)):
        raise InputError(
            f"{flag(own[0])} is about your own data, and the ladder has its own; "
            "leave it out, or check your own files"
        )
    skip = [choice("--skip-stage", name, STAGES) for name in listed(skip_stage)]
    barred = {*skip, "search" if settings.select == "boundary" else "boundary"}
    if vars(settings).get("ridge"):  # which makes the order of the levels matter
        barred.add("ridge")
    rungs = [Rung(**entry) for entry in shipped("ladder.json")["rungs"]]
    rungs = [x for x in rungs if settings.name in x.models]
    rungs = [x for x in rungs if not barred & {x.stage, *x.unless}]
    return Course([x for x in rungs if x.classes == 2 or not two], settings, skip)


def about_own_data(options: dict[str, Any]) -> list[str]:
    """Those of these options that name columns, values or classes."""
    given = [key for key in OF_OWN_DATA if options.get(key) not in (None, (), False)]
    mappings = (key for key in options if isinstance(options[key], dict))
    return given + [key for key in mappings if options[key].keys() - {None}]


def vectors(course: Course) -> dict[str, str]:
    """Texts by path. A stage's folder has its first table, and a folder for each other."""
    files: dict[str, str] = {}
    for rung in course.rungs:
        cells = sum(len(rows) * len(rows[0]) for rows in rung.tables())
        if cells > MAX_VECTOR or not (problem := course.pose(rung)):
            continue
        classes = problem.fit.schema.classes
        rows = enumerate(problem.probabilities(), 1)
        header = ["row", "predicted", *(f"P({label})" for label in classes)]
        expected = ([k, classes[winner(p)], *p] for k, p in rows)
        texts = problem.tables.files() | {
            "expected.csv": "".join(as_csv([header, *expected])),
            "options.txt": "".join(_options(problem.fit)),
            "about.txt": f"{rung.about}\n",
        }
        folder = rung.stage
        if f"{folder}/train.csv" in files:
            folder += f"/{rung.name}"
        files |= {f"{folder}/{name}": text for name, text in texts.items()}
    return files


def _options(fit: Fit) -> Iterator[str]:
    """A line for each option that bears on the answer, with the defaults spelt out."""
    options = {"model": fit.settings.name} | vars(fit.settings)
    if isinstance(fit, ManbFit) and "arc_prior" in options:
        options["arc_prior"] = fit.arc_priors[None]
    if "smoothing" in options:
        options["smoothing"] = f"{float(options['smoothing']):.15g}"
    for key, value in options.items():
        if value is not None and key not in (*OF_OWN_DATA, *fit.settings.idle()):
            yield f"{flag(key)} {','.join(value) if isinstance(value, tuple) else value}\n"
