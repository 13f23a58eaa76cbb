"""The four classifiers, as users hold them: options in, `fit`, and predictions out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, NamedTuple, Self, cast

from ..data.dataset import Dataset, make_dataset
from ..data.objects import as_labels, as_table
from ..data.queries import Queries, make_queries
from ..hybrid.boundary import Search
from ..hybrid.searches import boundary_union
from ..messages import InputError, collecting, note, note_losses, quote
from ..options import checked, choice, choices, flag, listed
from .boundary import find_boundaries
from .fit import Fit, winner
from .hybrid import HybridFit, train_hybrid
from .manb import ManbFit, RankedPredictor, check_class_prior, train_manb
from .settings import (
    HybridSettings,
    LogisticSettings,
    ManbSettings,
    NaiveBayesSettings,
    Settings,
)


class Training(NamedTuple):
    """What `trace` and `check` need beyond a `Fit`. A pickle leaves it out."""

    data: Dataset
    searches: Sequence[Search]  # none if all predictors are used


@dataclass(kw_only=True, eq=False)
class Classifier(Settings):
    """What the four models share. The keywords are the command's options.

    A column is its name, or an integer for its position from 0. Where the command
    takes a comma list, give a list. `levels` is one list for all predictors, or a
    mapping by column in which the key None stands for the rest.

    | After `fit` | Holds |
    | --- | --- |
    | `classes_` | the labels, in sorted order |
    | `boundary_` | the names in the Markov boundary; None if `select` is "all" |
    | `reading_` | a line for each thing done in reading, such as an identifier left out |
    """

    def __post_init__(self) -> None:
        for field in fields(self):
            why, value = self.idle().get(field.name), getattr(self, field.name)
            if why and str(listed(value)) != str(listed(field.default)):
                meaning = field.metadata["help"]
                if field.name == "alpha":  # which is scikit-learn's word for smoothing
                    meaning += "; for smoothing, see --smoothing"
                note(f"{field.name} has no effect {why}: here it is {meaning}")

    def __getstate__(self) -> dict[str, Any]:
        """A pickle keeps counts and coefficients, and nothing of any one training row."""
        kept = vars(self).keys() - {"training_", "reading_"}
        return {name: getattr(self, name) for name in sorted(kept)}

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
        settings, table = checked(self), as_table(X)
        data = make_dataset(table, as_labels(y, len(table)), settings)
        check_class_prior(data.schema, settings)
        searches = searches_for(data, settings)
        self.fit_ = fit = train(data, settings, searches)
        self.training_ = Training(data, searches)
        self.reading_ = list(map(str, data.remarks))
        self.classes_ = list(fit.schema.labels)
        self.boundary_ = fit.named(fit.selected) if searches else None
        if isinstance(fit, HybridFit):
            self.terms_ = fit.terms
            self.coefficients_ = fit.logistic.coefficients
            self.standard_errors_ = fit.logistic.standard_errors
            if self.name == "hybrid":
                self.lr_part_ = fit.named(fit.parts.lr)
                self.nb_part_ = fit.named(fit.parts.nb)
        note_losses(data.remarks)
        return self

    def predict_log_proba(self, X: Any) -> list[list[float]]:
        """For each row of `X`, the natural log of the probability of each of `classes_`."""
        return fit_of(self).ln_posteriors(queries_for(self, X))

    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row of `X`, the probability of each of `classes_`."""
        return [list(map(math.exp, row)) for row in self.predict_log_proba(X)]

    def predict(self, X: Any) -> list[Any]:
        """For each row of `X`, the most probable class. A tie goes to the first."""
        return [self.classes_[winner(row)] for row in self.predict_log_proba(X)]


@dataclass(kw_only=True, eq=False)
class NaiveBayes(NaiveBayesSettings, Classifier):
    """Naive Bayes with add-one estimates: MANB with every arc prior at 1.

    `class_prior` is "add-one", "frequency", or a mapping from class to probability.
    """

    def predict_exact(self, X: Any) -> list[list[Fraction]]:
        """As `predict_proba` on the rows of `X`, but in fractions, from Eq. 1-7."""
        return cast(ManbFit, fit_of(self)).exact_posteriors(queries_for(self, X))


@dataclass(kw_only=True, eq=False)
class MANB(ManbSettings, NaiveBayes):
    """Model-averaged naive Bayes.

    `arc_prior` is one prior for all predictors, or a mapping from column to prior in
    which the key None stands for the rest. The default is min(1/2, 20/n) for n
    predictors. `arc_priors` is a file or a mapping of names and priors, in which a name
    need not be a predictor's.

    >>> X = [[0], [0], [0], [1], [1], [2], [2]]
    >>> model = MANB().fit(X, ["no"] * 4 + ["yes"] * 3)
    >>> model.predict([[2]]), model.predict_exact([[2]])
    (['yes'], [[Fraction(15, 47), Fraction(32, 47)]])
    """

    def rank(self) -> list[RankedPredictor]:
        """The predictors, by the log posterior odds of their arcs, strongest first."""
        return cast(ManbFit, fit_of(self)).ranking()


@dataclass(kw_only=True, eq=False)
class LogisticRegression(LogisticSettings, Classifier):
    """Multinomial logistic regression by IRLS: the hybrid with an empty NB part.

    With `ridge` left as None, a fit that has no maximum takes pseudo-counts.

    | After `fit` | Holds |
    | --- | --- |
    | `terms_` | the names of the intercept and of the design's columns |
    | `coefficients_` | by term; row `j - 1` is `classes_[j]` against `classes_[0]` |
    | `standard_errors_` | likewise; None for a redundant term, or if `ridge=0` finds no maximum |
    """


@dataclass(kw_only=True, eq=False)
class Hybrid(HybridSettings, LogisticRegression):
    """The hybrid of logistic regression and naive Bayes.

    With `lr_part` left as None, Algorithm 1 chooses the LR part.

    | After `fit` | Holds |
    | --- | --- |
    | `lr_part_`, `nb_part_` | the names of each part's columns |
    | `terms_`, `coefficients_`, `standard_errors_` | the LR part's, as in `LogisticRegression` |
    """


BY_NAME = {kind.name: kind for kind in (MANB, NaiveBayes, LogisticRegression, Hybrid)}
KEYWORDS = {field.name: field for kind in BY_NAME.values() for field in fields(kind)}


def searches_for(data: Dataset, settings: Settings) -> Sequence[Search]:
    return find_boundaries(data, settings) if settings.select == "boundary" else []


def train(data: Dataset, settings: Settings, searches: Sequence[Search]) -> Fit:
    """Select the predictors, then run one of the two algorithms."""
    selected: Sequence[int] = range(len(data.schema.names))
    if searches:
        selected = boundary_union(selected, (one.boundary for one in searches))
    if isinstance(settings, NaiveBayesSettings):
        return train_manb(data.schema, settings, selected)
    return train_hybrid(data, cast(LogisticSettings, settings), selected)


def fit_of(model: Classifier) -> Fit:
    if not isinstance(model, Classifier):
        raise InputError(f"a model such as MANB() is needed, not {quote(model)}")
    if not hasattr(model, "fit_"):
        raise InputError(f"this {type(model).__name__} is not fitted yet: call fit")
    return model.fit_


def training_of(model: Classifier) -> Training:
    fit_of(model)
    if not hasattr(model, "training_"):
        raise InputError(
            "this needs the training rows, which a pickled or copied model does not "
            "keep: call fit again"
        )
    return model.training_


def queries_for(model: Classifier, X: Any) -> Queries:
    queries = make_queries(fit_of(model).schema, as_table(X))
    note_losses(queries.remarks)
    return queries


def by_name(names: Any, options: Mapping[str, Any]) -> dict[str, Classifier]:
    """Each model gets the options that it takes. One that none heeds is an error."""
    if unknown := options.keys() - KEYWORDS:
        raise InputError(f"no model has the keyword {min(unknown)}")
    models: dict[str, Classifier] = {}
    unheeded, why = set(options), dict[str, str]()
    for name in choices("--model", names, BY_NAME):
        own = {field.name for field in fields(BY_NAME[name])} & set(options)
        with collecting():  # another of the models may heed what this one does not
            models[name] = model = BY_NAME[name](**{key: options[key] for key in own})
        why |= model.idle()
        unheeded -= own - model.idle().keys()
    if unheeded:
        option, chosen = min(unheeded), ",".join(models)
        where = f"on --model {chosen} {why.get(option, '')}".strip()
        raise InputError(f"{flag(option)} has no effect {where}")
    return models
