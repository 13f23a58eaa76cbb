"""The ladder's tables: which of them a model is given, and the same as test vectors.

`ladder.json` has the stages and their tables, as tests/verify/make_ladder.py writes them.
Training rows are stored with their counts.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, cycle, islice
from random import Random
from typing import Any

from ..hybrid.boundary import GAUSSIAN
from ..messages import InputError
from ..models.fit import Fit, winner
from ..models.manb import ManbFit
from ..models.settings import Settings
from ..options import checked, choice, flag, listed, switch
from ..text import as_csv
from .causes import BAYES
from .compare import shipped
from .problems import Problem, Tables, has_a_tie, lacks_one_maximum, posed
from .seen import PROOFS

STAGES: dict[str, str] = shipped("ladder.json")["stages"]  # and what each exercises
OF_OWN_DATA = ["target", "id", "ignore", "numeric", "categorical", "levels", "lr_part"]
OF_OWN_DATA += ["arc_priors", "na", "ignore_case", "allow_absent"]
MAX_VECTOR = 4_000  # cells


@dataclass(frozen=True, eq=False)
class LadderTable:
    stage: str
    name: str
    about: str
    models: list[str]
    train: dict[str, int]
    test: list[str]
    needs: Sequence[str] = ()  # what it must have to test what it says
    refutes: bool = False  # whether it tells apart causes that earlier tables do not
    optional: bool = False  # whether a program may give no answer
    unless: Collection[str] = ()  # stages it leans on; or search, ridge, usual tests

    @property
    def classes(self) -> int:
        return len({line.rpartition(",")[2] for line in self.train})

    @property
    def has_fractions_throughout(self) -> bool:
        """Whether every predictor has a number with a fraction."""
        *columns, _ = zip(*(line.split(",") for line in self.train))
        return all(re.search(r"\d\.\d", " ".join(cells)) for cells in columns)

    def lacks(self, problem: Problem) -> list[str]:
        return [what for what in self.needs if not PROOFS[what](problem)]

    def tables(self) -> Tables:
        """With the training rows in no special order."""
        test, chance = [line.split(",") for line in self.test], Random(1).random
        rows = [row for line, N in self.train.items() for row in [line.split(",")] * N]
        rows.sort(key=lambda _: chance())
        names = [f"x{i}" for i in range(1, len(test[0]) + 1)]
        return Tables([[*names, "class"], *rows], [names, *test])


@dataclass(frozen=True)
class Ladder:
    """The tables that a program is given, and the options under which we solve them."""

    tables: list[LadderTable]
    settings: Settings
    skip: list[str]
    two_classes: bool

    def pose(self, table: LadderTable) -> Problem | None:
        """None if it has no unique answer under these options."""
        problem = posed(self._balanced(table.tables(), max), self.settings)
        unsettled = lacks_one_maximum(problem.fit) and table.stage != "separation"
        return None if unsettled or has_a_tie(problem.fit) else problem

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


@cache
def _every_table() -> list[LadderTable]:
    return [LadderTable(**entry) for entry in shipped("ladder.json")["tables"]]


def needs_numbers(settings: Settings) -> bool:
    """Whether --tests names a Gaussian one. The early stages then have no table."""
    return any(test in GAUSSIAN for test in settings.tests or ())


def ladder_for(
    model: Settings, two_classes: Any = False, skip_stage: Any = ()
) -> Ladder:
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
    tables = [x for x in _every_table() if settings.name in x.models]
    if needs_numbers(settings):
        tables = [x for x in tables if x.has_fractions_throughout]
    else:
        barred.add("usual tests")
    tables = [x for x in tables if not barred & {x.stage, *x.unless}]
    tables = [x for x in tables if x.classes == 2 or not two]
    return Ladder(tables, settings, skip, two)


def about_own_data(options: dict[str, Any]) -> list[str]:
    """Those of these options that name columns, values or classes."""
    given = [key for key in OF_OWN_DATA if options.get(key) not in (None, (), False)]
    mappings = (key for key in options if isinstance(options[key], dict))
    return given + [key for key in mappings if options[key].keys() - {None}]


def vectors(ladder: Ladder) -> dict[str, str]:
    """Texts by path. A stage's folder has its first table, and a folder for each other."""
    files: dict[str, str] = {}
    for table in ladder.tables:
        cells = sum(len(rows) * len(rows[0]) for rows in table.tables())
        if cells > MAX_VECTOR or not (problem := ladder.pose(table)):
            continue
        classes = problem.fit.schema.classes
        rows = enumerate(problem.probabilities(), 1)
        header = ["row", "predicted", *(f"P({label})" for label in classes)]
        expected = ([k, classes[winner(p)], *p] for k, p in rows)
        texts = problem.tables.files() | {
            "expected.csv": "".join(as_csv([header, *expected])),
            "options.txt": "".join(_options(problem.fit)),
            "about.txt": f"{table.about}\n",
        }
        folder = table.stage
        if f"{folder}/train.csv" in files:
            folder += f"/{table.name}"
        files |= {f"{folder}/{name}": text for name, text in texts.items()}
    if not files:
        raise InputError("--skip-stage leaves no table to write")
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
