"""The hybrid's steps on a `Dataset`. Logistic regression is the same, with no NB part."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from .._messages import (
    InputError,
    RedundantColumnWarning,
    SeparationWarning,
    note,
    quote,
    quoted,
)
from .._progress import track
from ..data._dataset import Dataset
from ..data._queries import Queries
from ..hybrid import LogisticFit, Move, fit_logistic, partition
from ..hybrid._algorithm import ln_predict, nor_mi
from ..hybrid._design import Design, Feature, design, encode
from ..hybrid._linear import Matrix
from ..hybrid._sample import Sample
from ..manb import conditional_estimate
from ._fit import Fit
from ._sample import as_sample

MAX_PARTITIONED = 300  # features
MAX_PARAMETERS = 600


@dataclass(frozen=True)
class Parts:
    lr: Sequence[int]
    nb: Sequence[int]
    moves: Sequence[Move[int]]  # empty unless Algorithm 1 made the parts
    nor_mi: Mapping[tuple[int, int], float]


@dataclass(frozen=True, eq=False, repr=False)
class HybridFit(Fit):
    parts: Parts
    features: Sequence[Feature]  # of the LR part
    terms: list[str]
    rows: int  # on which it was fitted
    logistic: LogisticFit
    estimates: Sequence[list[list[float]]]  # of the NB part

    def design_rows(self, queries: Queries) -> Iterator[list[float]]:
        columns = [
            queries.numbers(f.i) if f.levels is None else queries.codes[f.i]
            for f in self.features
        ]
        return encode(self.features, columns, len(queries))

    def ln_posteriors(self, queries: Queries) -> list[list[float]]:
        f = track(self.design_rows(queries), "predicting: row", len(queries))
        e = queries.rows(self.parts.nb)
        return ln_predict(at_origin(self.logistic), self.estimates, f, e)


def train_hybrid(start: Fit) -> HybridFit:
    data, settings, sample = start.data, start.settings, as_sample(start.data)
    parts = _parts(start, sample)
    lr = design(sample, parts.lr, settings.drop_incomplete)
    terms = _terms(data, lr)
    X, Y = lr.matrices()
    if not Y:
        raise InputError("--lr-missing drop leaves no training row")
    if lost := [t for t, y in zip(data.classes.labels, zip(*Y)) if not any(y)]:
        note(
            "lost class", f"--lr-missing drop leaves no row of the class {quoted(lost)}"
        )
    logistic = fit_logistic(X, Y, settings.ridge, origin=lr.origin(), watch=track)
    curable = not logistic.converged and not lost
    _warn(logistic, terms, _ridge_cure(X, terms, settings.ridge) if curable else "")
    return HybridFit(
        **vars(start),
        parts=parts,
        features=lr.features,
        terms=terms,
        rows=sum(map(sum, Y)),
        logistic=logistic,
        estimates=[
            conditional_estimate(sample.counts(i), smoothing=float(settings.smoothing))
            for i in parts.nb
        ],
    )


def at_origin(fit: LogisticFit) -> list[list[float]]:
    """The coefficients that go with design rows."""
    pairs = zip(fit.intercepts_at_origin, fit.coefficients)
    return [[intercept, *beta[1:]] for intercept, beta in pairs]


def level_name(data: Dataset, i: int, code: float) -> str:
    levels = data.codings[i].levels
    return levels[int(code)] if code < len(levels) else "MISSING"


def _parts(start: Fit, sample: Sample) -> Parts:
    settings, selected = start.settings, start.selected
    if settings.model == "lr":
        return Parts(selected, [], [], {})
    if settings.lr_part is not None:
        lr = {
            start.data.roles.predictor(name, "--lr-part") for name in settings.lr_part
        }
        return Parts(sorted(lr), [i for i in selected if i not in lr], [], {})
    if len(selected) > MAX_PARTITIONED:
        raise InputError(
            f"Algorithm 1's limit is {MAX_PARTITIONED} features, not "
            f"{len(selected):,}; see --select boundary and --lr-part"
        )
    pairs = list(combinations(selected, 2))
    table = {pair: nor_mi(sample, *pair) for pair in track(pairs, "norMI", len(pairs))}
    return Parts(
        *partition(selected, lambda *pair: table[pair], settings.threshold), table
    )


def _terms(data: Dataset, lr: Design) -> list[str]:
    """A name for each coefficient. Too many are refused, before the design is built."""
    by_feature = {
        data.names[f.i]: [""]
        if f.levels is None
        else [f"={level_name(data, f.i, k)}" for k in f.levels[1:]]
        for f in lr.features
    }
    r_T = len(data.classes.counts)
    if (size := (1 + sum(map(len, by_feature.values()))) * (r_T - 1)) > MAX_PARAMETERS:
        cause = f"{r_T:,} classes"
        if widest := max(
            by_feature, key=lambda name: len(by_feature[name]), default=""
        ):
            cause += f"; {len(by_feature[widest]):,} terms from {quote(widest)}"
        raise InputError(
            f"logistic regression would have {size:,} parameters ({cause}), over the "
            f"limit of {MAX_PARAMETERS}; see --ignore, --id and --select boundary"
        )
    terms = {"(intercept)": None}
    for term in (name + end for name, ends in by_feature.items() for end in ends):
        while (
            term in terms
        ):  # a trace is keyed by term, and a level may be spelt MISSING
            term += "'"
        terms[term] = None
    return list(terms)


def _ridge_cure(X: Matrix, terms: Sequence[str], ridge: float) -> str:
    """A ridge is in the features' units, so one of 1 hardly holds back a huge feature."""
    ranges = [max(column) - min(column) for column in zip(*X)]
    if max(ranges, default=0) <= 1e6:
        return "; --ridge 1 cures it" if ridge < 1 else ""
    enough = 100.0 ** math.ceil(math.log10(max(ranges)) - 6)
    widest = quote(terms[1 + ranges.index(max(ranges))])
    cure = f"; use --ridge {enough:g}, or rescale {widest} and use a ridge of 1"
    return cure if ridge < enough <= 1e100 else ""


def _warn(fit: LogisticFit, terms: Sequence[str], cure: str) -> None:
    if fit.redundant:
        names = quoted(terms[a + 1] for a in fit.redundant)
        message = f"redundant in the logistic fit, so dropped: {names}"
        note("redundant", message, RedundantColumnWarning)
    if fit.separation:
        note(
            f"{fit.separation} separation",
            f"{fit.separation} separation: some training rows are classified with "
            "certainty, so the logistic coefficients have no finite optimum and some "
            "probabilities are overconfident" + cure,
            SeparationWarning,
        )
    elif not fit.converged:
        message = f"the logistic fit did not converge in {fit.steps} steps"
        note("unconverged", message + cure)
