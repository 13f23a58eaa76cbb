"""Each model's options, declared once for the library and the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar

from ..data.options import DataOptions
from ..hybrid.boundary import DISCRETE, GAUSSIAN, METHODS
from ..options import Name, by_column, choices, columns, one_of, option, real
from .priors import as_class_prior, as_listed_priors, as_probability

TESTS = [*DISCRETE, *GAUSSIAN]


def _select(default: str) -> Any:
    help = (
        "every feature, or the class's Markov boundary (boundary for hybrid, else all)"
    )
    return one_of(default, "all|boundary", help)


def _some_of(default: Any, among: Any, what: str, unset: str) -> Any:
    help = f"{what}: some of {', '.join(among)} ({unset})"
    return option(default, partial(choices, among=among), "NAMES", help)


def _smoothing() -> Any:
    def exact(flag: str, value: Any) -> Fraction:
        # Past a million, the log gammas of Eq. 6′ would cancel to too few digits.
        number = real(flag, value, 1e-100, 1e6)
        return value if isinstance(value, Fraction) else Fraction(str(number))

    return option(1, exact, "A", "the weight added to every count (1)")


@dataclass(kw_only=True, eq=False)
class Settings(DataOptions):
    """What all four models take."""

    name: ClassVar[str]  # as --model spells it

    select: str = _select("all")
    methods: Sequence[str] = _some_of(tuple(METHODS), METHODS, "the searches", "all")
    tests: Sequence[str] | None = _some_of(None, TESTS, "their tests", "the paper's")
    alpha: float = option(
        0.05,
        partial(real, low=0, high=1, ends=False),
        "A",
        "the significance level of the boundary's tests (0.05)",
    )

    def idle(self) -> dict[str, str]:
        """The keywords that the others leave without effect, and the reason."""
        if self.select != "all":
            return {}
        return dict.fromkeys(["methods", "tests", "alpha"], "without --select boundary")


@dataclass(kw_only=True, eq=False)
class NaiveBayesSettings(Settings):
    name: ClassVar[str] = "nb"

    smoothing: Any = _smoothing()
    class_prior: Any = option(
        "add-one",
        as_class_prior,
        "RULE",
        "P(t): add-one, frequency, or a probability for each class, as in "
        "case=0.01,control=0.99 (add-one)",
    )


@dataclass(kw_only=True, eq=False)
class ManbSettings(NaiveBayesSettings):
    name: ClassVar[str] = "manb"

    arc_prior: Any = option(
        None,
        partial(by_column, check=as_probability),
        "[COL=]P",
        "the chance, before any data, that a predictor matters: a decimal or a fraction; "
        "repeatable (1/2, or 20/n if there are n > 40 predictors)",
    )
    arc_priors: Any = option(
        None,
        as_listed_priors,
        "FILE",
        "predictors and their priors; the others take --arc-prior",
    )


@dataclass(kw_only=True, eq=False)
class LogisticSettings(Settings):
    name: ClassVar[str] = "lr"

    ridge: float | None = option(
        None,
        partial(real, low=0, high=1e100),
        "L",
        "penalise the logistic fit by L/2 times its squared slopes; 0 is the paper's fit "
        "(no penalty, and pseudo-counts if the fit has no maximum)",
    )
    lr_missing: str = one_of(
        "impute",
        "impute|drop",
        "fill the gaps of the logistic fit's training rows with means, or drop such rows "
        "(impute)",
    )


@dataclass(kw_only=True, eq=False)
class HybridSettings(LogisticSettings):
    name: ClassVar[str] = "hybrid"

    select: str = _select("boundary")
    threshold: float = option(
        0.05, partial(real, low=0, high=1), "T", "Algorithm 1's bound on norMI (0.05)"
    )
    lr_part: Sequence[Name] | None = option(
        None, columns, "COLS", "the hybrid's LR part, in place of Algorithm 1's"
    )
    smoothing: Any = _smoothing()

    def idle(self) -> dict[str, str]:
        if self.lr_part is None:
            return super().idle()
        return super().idle() | {"threshold": "beside --lr-part"}
