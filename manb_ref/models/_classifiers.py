"""The four classifiers, as users hold them: options in, `fit`, and predictions out."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, Literal, Self, TypeVar

from .._messages import InputError, note, quote
from ..data._dataset import make_dataset
from ..data._objects import as_labels, as_table
from ..data._options import Name, choice, listed
from ..data._queries import Queries, make_queries
from ..hybrid._boundary import METHODS
from ._fit import Fit, winner
from ._hybrid import HybridFit
from ._manb import ManbFit, RankedPredictor
from ._settings import Settings, checked
from ._train import train

Names = Name | Sequence[Name]
Prior = float | Fraction | str
F = TypeVar("F", bound=Fit)
_MEANINGS = {
    "methods": "the searches for the Markov boundary",
    "tests": "the tests of independence in the search for the Markov boundary",
    "alpha": "the significance level of the boundary's tests; for smoothing, see smoothing=",
    "threshold": "Algorithm 1's bound on norMI, not a bound on a probability",
}


@dataclass(kw_only=True, eq=False)
class Classifier:
    """What the four models share. The keywords are the command's options.

    A column is its name, or an integer for its position from 0. Where the command
    takes a comma list, give a list. `levels` is one list for all predictors, or a
    mapping by column in which the key None stands for the rest.

    | After `fit` | Holds |
    | --- | --- |
    | `classes_` | the labels, in sorted order |
    | `boundary_` | the names in the Markov boundary; None if `select` is "all" |
    """

    target: Name | None = None
    id: Name | None = None
    ignore: Names = ()
    numeric: Names = ()
    categorical: Names = ()
    levels: Sequence[Any] | Mapping[Any, Sequence[Any]] | None = None
    missing: Literal["skip", "level"] = "skip"
    na: Sequence[Any] = ()
    ignore_case: bool = False
    select: Literal["all", "boundary"] = "all"
    methods: Sequence[str] = tuple(METHODS)
    tests: Sequence[str] | None = None
    alpha: float = 0.05
    allow_absent: bool = False

    def __post_init__(self) -> None:
        defaults = {field.name: field.default for field in fields(self)}
        for key, why in idle_keywords(self).items():
            if str(listed(getattr(self, key))) != str(listed(defaults[key])):
                why = why.replace("--select boundary", "select='boundary'")
                why = why.replace("--lr-part", "lr_part")
                note(
                    "no effect",
                    f"{key} has no effect {why}: here it is {_MEANINGS[key]}",
                )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The keywords and their values, for scikit-learn's `clone`. `deep` is unused."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change the keywords in `params`, for the next `fit`. Returns the model."""
        for key in params:
            choice(type(self).__name__, key, list(self.get_params()))
        vars(self).update(params)
        self.__post_init__()
        return self

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from `X`: rows, dicts, a Table, an ndarray or a DataFrame.

        `y` has a label for each row. Without it, the class is a column of `X`: see the
        `target` keyword. Returns the model.
        """
        vars(self).pop("fit_", None)  # a failed fit leaves no half-fitted model
        settings, table = settings_of(self), as_table(X)
        labels = None if y is None else as_labels(y, len(table))
        self.fit_ = fit = train(make_dataset(table, labels, settings.data), settings)
        self.classes_ = list(fit.data.classes.labels)
        self.boundary_ = fit.named(fit.selected) if fit.searches else None
        if isinstance(fit, HybridFit):
            self.terms_ = fit.terms
            self.coefficients_ = fit.logistic.coefficients
            self.standard_errors_ = fit.logistic.standard_errors
            if settings.model == "hybrid":
                self.lr_part_ = fit.named(fit.parts.lr)
                self.nb_part_ = fit.named(fit.parts.nb)
        return self

    def predict_log_proba(self, X: Any) -> list[list[float]]:
        """For each row of `X`, the natural log of the probability of each of `classes_`."""
        return fit_of(self, Fit).ln_posteriors(queries_for(self, X))

    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row of `X`, the probability of each of `classes_`."""
        return [list(map(math.exp, row)) for row in self.predict_log_proba(X)]

    def predict(self, X: Any) -> list[Any]:
        """For each row of `X`, the most probable class. A tie goes to the first."""
        return [self.classes_[winner(row)] for row in self.predict_log_proba(X)]


@dataclass(kw_only=True, eq=False)
class NaiveBayes(Classifier):
    """Naive Bayes with add-one estimates: MANB with every arc prior at 1."""

    smoothing: float = 1

    def predict_exact(self, X: Any) -> list[list[Fraction]]:
        """As `predict_proba` on the rows of `X`, but in fractions, from Eq. 1-7."""
        return fit_of(self, ManbFit).exact_posteriors(queries_for(self, X))


@dataclass(kw_only=True, eq=False)
class MANB(NaiveBayes):
    """Model-averaged naive Bayes.

    `arc_prior` is one prior for all predictors, or a mapping from column to prior in
    which the key None stands for the rest. The default is 1/2. `arc_priors` is a file
    or a mapping of names and priors, in which a name need not be a predictor's.

    >>> X = [[0], [0], [0], [1], [1], [2], [2]]
    >>> model = MANB().fit(X, ["no"] * 4 + ["yes"] * 3)
    >>> model.predict([[2]]), model.predict_exact([[2]])
    (['yes'], [[Fraction(15, 47), Fraction(32, 47)]])
    """

    arc_prior: Prior | Mapping[Any, Prior] | None = None
    arc_priors: str | os.PathLike[str] | Mapping[str, Prior] | None = None

    def rank(self) -> list[RankedPredictor]:
        """The predictors, by the log posterior odds of their arcs, strongest first."""
        return fit_of(self, ManbFit).ranking()


@dataclass(kw_only=True, eq=False)
class LogisticRegression(Classifier):
    """Multinomial logistic regression by IRLS: the hybrid with an empty NB part.

    | After `fit` | Holds |
    | --- | --- |
    | `terms_` | the names of the intercept and of the design's columns |
    | `coefficients_` | by term; row `j - 1` is `classes_[j]` against `classes_[0]` |
    | `standard_errors_` | likewise; None for a redundant term and under separation |
    """

    ridge: float = 0.0
    lr_missing: Literal["impute", "drop"] = "impute"


@dataclass(kw_only=True, eq=False)
class Hybrid(LogisticRegression):
    """The hybrid of logistic regression and naive Bayes.

    With `lr_part` left as None, Algorithm 1 chooses the LR part.

    | After `fit` | Holds |
    | --- | --- |
    | `lr_part_`, `nb_part_` | the names of each part's columns |
    | `terms_`, `coefficients_`, `standard_errors_` | the LR part's, as in `LogisticRegression` |
    """

    select: Literal["all", "boundary"] = "boundary"
    threshold: float = 0.05
    lr_part: Names | None = None
    smoothing: float = 1


BY_NAME = {"manb": MANB, "nb": NaiveBayes, "lr": LogisticRegression, "hybrid": Hybrid}


def settings_of(model: Classifier) -> Settings:
    names = {kind: name for name, kind in BY_NAME.items()}
    name = next(names[kind] for kind in type(model).__mro__ if kind in names)
    return checked(name, Classifier.get_params(model))


def fit_of(model: Classifier, kind: type[F]) -> F:
    if not isinstance(model, Classifier):
        raise InputError(f"a model such as MANB() is needed, not {quote(model)}")
    if not isinstance(fit := getattr(model, "fit_", None), kind):
        raise InputError(f"this {type(model).__name__} is not fitted yet: call fit")
    return fit


def queries_for(model: Classifier, X: Any) -> Queries:
    return make_queries(fit_of(model, Fit).data, as_table(X))


def idle_keywords(model: Classifier) -> dict[str, str]:
    """Those that its other keywords leave without effect, and the reason."""
    idle = {}
    if model.select == "all":
        idle = dict.fromkeys(["methods", "tests", "alpha"], "without --select boundary")
    if getattr(model, "lr_part", None) is not None:
        idle["threshold"] = "beside --lr-part"
    return idle
