"""MANB's steps on a table's counts. Naive Bayes is the same, with every arc prior at 1."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ..data.queries import Queries
from ..data.schema import Schema
from ..manb import exact
from ..manb.algorithm import Learnt, ln_likelihoods, ln_train
from ..manb.equations import posterior
from ..manb.estimates import Counts, class_prior, pooled
from ..manb.logarithms import ln_posterior, lnfact_table
from ..messages import InputError, quote, quoted
from ..progress import track
from .fit import Fit
from .settings import ManbSettings, NaiveBayesSettings, Settings
from .wide import BLOCK, ln_likelihoods_in_parts

Priors = dict[int | None, Fraction]  # by predictor; the key None is for the rest
EXPECTED_ARCS = 20  # as in the paper's study
MAX_EXACT_WORK = 5e12  # about a minute


class RankedPredictor(NamedTuple):
    """A line of `MANB.rank`.

    Its attribute `says_nothing` is true of a column that ranks last, because in training
    no cut of its numbers paid, or it has at most one value, or values in one class only.
    That is a fact about MANB's counts: another model may still find a use for the column.
    """

    predictor: str
    posterior: float  # P(arc | D)
    ln_odds: float  # of the arc, given the data; the order of the ranking
    ln_bayes_factor: float  # ln Eq. 6 - ln Eq. 7: the evidence before the prior

    @property
    def says_nothing(self) -> bool:
        return isinstance(self, SilentPredictor)


class SilentPredictor(RankedPredictor):
    """Its posterior comes from the priors, since its counts compare no classes."""


@dataclass(frozen=True, eq=False, repr=False)
class ManbFit(Fit):
    settings: NaiveBayesSettings
    arc_priors: Mapping[int | None, Fraction]  # by predictor; None is for the rest
    class_prior: list[Fraction]
    learnt: Sequence[Learnt]  # for each selected predictor

    def arc_prior(self, i: int) -> Fraction:
        return self.arc_priors.get(i, self.arc_priors[None])

    def ln_likelihoods(self, queries: Queries) -> Iterator[list[float]]:
        """Eq. 2′ for each row and class."""
        tables, r_T = [one.ln_table for one in self.learnt], len(self.class_prior)
        if len(tables) <= BLOCK:
            return ln_likelihoods(tables, r_T, queries.rows(self.selected))
        columns = map(queries.codes.__getitem__, self.selected)
        return ln_likelihoods_in_parts(list(zip(tables, columns)), r_T)

    def ln_posteriors(self, queries: Queries) -> list[list[float]]:
        ln_P_t = list(map(math.log, self.class_prior))
        return [ln_posterior(ln_x, ln_P_t) for ln_x in self.ln_likelihoods(queries)]

    def worked(self, i: int) -> exact.Worked:
        counts = counts_of(self.schema, i)
        return exact.train(counts, self.arc_prior(i), self.settings.smoothing)

    def exact_posteriors(self, queries: Queries) -> list[list[Fraction]]:
        if (work := self.exact_work(len(queries))) > MAX_EXACT_WORK:
            raise InputError(
                f"--exact would take {work / MAX_EXACT_WORK:.3g} times its limit on work; "
                "use fewer rows or predictors, or use --log"
            )
        selected = track(self.selected, "scoring: predictor", len(self.selected))
        tables = [self.worked(i).table for i in selected]
        rows = track(queries.rows(self.selected), "predicting: row", len(queries))
        P_x = exact.likelihoods(tables, len(self.class_prior), rows)
        return [posterior(row, self.class_prior) for row in P_x]

    def exact_work(self, rows: int) -> float:
        """Reducing a fraction takes about the square of its length in bits."""
        N, n = sum(self.schema.class_counts), len(self.selected)
        a = self.settings.smoothing
        factor = math.log(N * max(a.as_integer_ratio()))  # the length of one estimate
        length = 2 * n * factor
        for i, one in zip(self.selected, self.learnt):
            if 0 < (prior := self.arc_prior(i)) < 1:  # else the factorials cancel
                length += math.log(prior.denominator)
                length -= one.ln_independent + one.ln_dependent
                length += 0 if a == 1 else N * factor
        return rows * len(self.class_prior) * length**2 + n * (N * factor) ** 2

    def why_last(self) -> dict[str, str]:
        """The predictors whose counts compare no classes, and what is known of each."""
        found = {}
        for i in self.selected:
            name, counts = self.schema.names[i], self.schema.N_ijk(i)
            if (classes := sum(map(any, counts))) < 2:
                found[name] = "values in one class only" if classes else "no value"
            elif sum(map(bool, pooled(counts))) == 1:
                numeric = self.schema.codings[i].cuts is not None
                found[name] = "no cut paid" if numeric else "one value"
        return found

    def ranking(self) -> list[RankedPredictor]:
        lines, last = [], self.why_last()
        for i, one in zip(self.selected, self.learnt):
            odds = one.ln_arc - one.ln_no_arc
            evidence = one.ln_dependent - one.ln_independent
            name, p = self.schema.names[i], math.exp(one.ln_arc)
            line = SilentPredictor if name in last else RankedPredictor
            lines.append(line(name, p, odds, evidence))
        lines.sort(key=lambda x: (x.says_nothing, -x.ln_odds, -x.ln_bayes_factor))
        return lines


def train_manb(
    schema: Schema, settings: NaiveBayesSettings, selected: Sequence[int]
) -> ManbFit:
    priors = _arc_priors(schema, settings, len(selected))
    floats, a = {i: float(p) for i, p in priors.items()}, float(settings.smoothing)
    most = max(len(coding.levels) for coding in schema.codings) + 1
    lnfact = lnfact_table(sum(schema.class_counts) + most)
    learnt = [
        ln_train(counts_of(schema, i), floats.get(i, floats[None]), lnfact, a)
        for i in track(selected, "scoring: predictor", len(selected))
    ]
    P_t = _class_prior(schema, settings)
    return ManbFit(settings, schema, selected, priors, P_t, learnt)


def counts_of(schema: Schema, i: int) -> Counts:
    """An empty column has r_i = 0, and Eq. 6 no value. It acts as a constant one."""
    counts = schema.N_ijk(i)
    return counts if counts[0] else [[0] for _ in counts]


def _arc_priors(schema: Schema, settings: NaiveBayesSettings, n: int) -> Priors:
    """The default, then those of the file, then those that were given by name."""
    if not isinstance(settings, ManbSettings):
        return {None: Fraction(1)}
    priors: Priors = {None: min(Fraction(1, 2), Fraction(EXPECTED_ARCS, max(n, 1)))}
    if (listed := settings.arc_priors) is not None:
        for predictors, prior in zip(schema.matches(listed), listed.values()):
            priors |= dict.fromkeys(predictors, prior)
        if len(priors) == 1:
            raise InputError(f"--arc-priors names no predictor, but {quoted(listed)}")
    for name, prior in (settings.arc_prior or {}).items():
        priors[name if name is None else schema.predictor(name, "--arc-prior")] = prior
    return priors


def _class_prior(schema: Schema, settings: NaiveBayesSettings) -> list[Fraction]:
    N_t, rule = list(map(Fraction, schema.class_counts)), settings.class_prior
    if rule == "add-one":
        return class_prior(N_t, smoothing=settings.smoothing)
    if rule == "frequency":
        return class_prior(N_t, smoothing=0)
    given = {schema.class_code(text): p for text, p in rule.items()}
    return [given[t] for t in range(len(N_t))]


def check_class_prior(schema: Schema, settings: Settings) -> None:
    """On the whole table, since a split of it may lack a class."""
    if not isinstance(named := getattr(settings, "class_prior", None), Mapping):
        return
    codes = list(map(schema.class_code, named))
    if None in codes or not len(codes) == len(set(codes)) == len(schema.classes):
        raise InputError(
            f"--class-prior must name each class of {quote(schema.target)} once: "
            f"{quoted(schema.classes, 10)}; not {quoted(named, 10)}"
        )
