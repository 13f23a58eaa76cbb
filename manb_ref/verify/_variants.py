"""Deliberately different models, for `check` to hold against another program's numbers.

A variant takes its causes, as {id: setting}, and the test rows wanted, and gives
values under a trace's keys.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any

from .. import manb
from .._messages import InputError
from ..data._dataset import coded
from ..data._queries import Queries, make_queries
from ..hybrid import fit_logistic, ln_hybrid_posterior, ln_softmax
from ..hybrid._algorithm import ln_nb_factors, lr_scores
from ..hybrid._design import design
from ..manb._algorithm import Learnt, ln_likelihoods, ln_posteriors, ln_table, ln_train
from ..manb._counting import Counts
from ..models._fit import Fit
from ..models._hybrid import HybridFit
from ..models._manb import ManbFit, with_a_level
from ..models._sample import as_sample
from ..models._train import train
from ._trace import TABLES, Values, fit_values, hybrid_values

Causes = Mapping[str, Any]
Group = list[tuple[str, Any]]  # causes of which at most one applies
_CLASS_PRIORS = ("class-prior-unsmoothed", "class-prior-uniform")
_RELEVELLING = {
    "missing-as-level",
    "missing-footnote",
    "missing-skipped",
    "levels-include-test",
    "declared-levels",
    "all-categorical",
}


class ManbVariants:
    parameter = "arc-prior"
    starts = tuple(10.0**k for k in range(-9, 4))  # prior odds

    def __init__(self, fit: ManbFit, queries: Queries, keys: Collection[str]) -> None:
        self.keys, data = keys, fit.data
        self.fits: dict[bool, Any] = {
            False: (fit, queries)
        }  # by whether all is categorical
        if any(coding.numeric for coding in data.codings):
            levels = {i: t for i, t in data.roles.types.items() if isinstance(t, tuple)}
            with suppress(InputError):
                data = coded(data, {None: "categorical", **levels})
                self.fits[True] = (
                    train(data, fit.settings),
                    make_queries(data, queries.table),
                )
        # Without the tables by predictor, an entry is a few numbers for each row.
        self.tables = lru_cache(3 if TABLES.keys() & keys else None)(self._tables)
        self.relevelled = cache(self._relevelled)

    @staticmethod
    def setting(odds: float) -> float:
        return odds / (1 + odds)

    def choices(self) -> list[Group]:
        """Only the causes that could make a difference on this data."""
        fit, queries = self.fits[False]
        data, recoded = fit.data, True in self.fits
        r = {i: len(data.codings[i].levels) for i in fit.selected}
        least, most = min(r.values(), default=0), max(r.values(), default=0)
        strange = any(max(queries.codes[i], default=-1) >= r[i] for i in r)
        gaps = strange or any(map(data.has_gaps, r))
        other = "missing-skipped" if data.missing_level else "missing-footnote"
        return [
            [(id, None) for id in _CLASS_PRIORS],
            # Without averaging, Eq. 4 has a prior of 1, or is worked out and not used.
            [("no-averaging", 1.0), ("hard-selection", None), ("arc-prior", 0.0)]
            + [("no-averaging", None)] * ("ln_eq4" in self.keys),
            [("eq6-outer-limit", None)] * (least < len(data.classes.counts)),
            [(id, None) for id in ["missing-as-level"] * gaps + [other]],
            [("levels-include-test", None)] * (strange or recoded)
            + [("declared-levels", k) for k in range(most + (least == most), most + 4)],
            [("all-categorical", None)] * recoded,
        ]

    def values(self, causes: Causes, rows: Sequence[int]) -> Values:
        fit = self.fits[False][0]
        sizes, prior = fit.data.classes.counts, fit.class_prior
        if "class-prior-unsmoothed" in causes:
            prior = [N_t / sum(sizes) for N_t in sizes]
        elif "class-prior-uniform" in causes:
            prior = [1 / len(sizes)] * len(sizes)
        rest = tuple(c for c in causes.items() if c[0] not in _CLASS_PRIORS)
        values = self.tables(rest, rows)
        eq1 = dict(
            zip(values["ln_eq2"], ln_posteriors(values["ln_eq2"].values(), prior))
        )
        return values | {"class_prior": prior} | _final("ln_eq1", eq1)

    def _relevelled(self, causes: tuple[tuple[str, Any], ...]) -> list[Any]:
        fit, queries = self.fits["all-categorical" in dict(causes)]
        return [_counts(i, queries, dict(causes)) for i in fit.selected]

    def _tables(self, rest: tuple[tuple[str, Any], ...], rows: Sequence[int]) -> Values:
        causes = dict(rest)
        fit, _ = self.fits["all-categorical" in causes]
        prepared = self.relevelled(tuple(c for c in rest if c[0] in _RELEVELLING))
        most = max((len(counts[0]) for counts, _ in prepared), default=0)
        lnfact = manb.lnfact_table(len(fit.data.table) + most + 1)
        wanted = TABLES.keys() & self.keys
        values: Values = {key: {} for key in wanted}
        tables = []
        for i, (counts, _) in zip(fit.selected, prepared):
            prior = causes.get("arc-prior", float(fit.arc_prior(i)))
            prior = causes.get("no-averaging") or prior
            learnt = _learnt(with_a_level(counts), prior, lnfact, causes)
            tables.append(learnt.ln_table)
            for key in wanted:
                values[key][fit.data.names[i]] = TABLES[key](counts, prior, learnt, 1)
        if causes.keys() & _RELEVELLING:
            values |= {"levels": None, "cut_points": None}
        xs = ([codes[row] for _, codes in prepared] for row in rows)
        eq2 = ln_likelihoods(tables, len(fit.class_prior), xs)
        return values | {"ln_eq2": dict(zip(map(str, rows), eq2))}


def _counts(i: int, queries: Queries, causes: Causes) -> tuple[Counts, Sequence[int]]:
    """A predictor's counts and test codes, with the levels that these causes give it."""
    data, column = queries.data, queries.columns[i]
    coding, comma = data.codings[i], queries.table.heading.decimal_comma
    counts, r, codes = data.counts[i], len(coding.levels), coding.codes(column, comma)
    gaps = [N - sum(row) for row, N in zip(counts, data.classes.counts)]
    from_test = "levels-include-test" in causes
    if "missing-as-level" in causes:
        gap_level = any(gaps) or (from_test and r in codes)
    else:
        ours = data.missing_level and "missing-skipped" not in causes
        gap_level = ours or "missing-footnote" in causes
    if gap_level:
        counts = [[*row, gap] for row, gap in zip(counts, gaps)]
    spare = max(0, causes.get("declared-levels", 0) - r - gap_level)
    if from_test and r + 1 in codes and not coding.numeric:
        keys = {coding.key(text, comma) for text in column.values}
        spare = len(keys - {None, *coding.index})
    # An unseen value takes the first spare level, if there is one.
    new_codes = {r: r if gap_level else r + spare, r + 1: r + gap_level}
    return [row + [0] * spare for row in counts], [new_codes.get(k, k) for k in codes]


def _learnt(
    counts: Counts, prior: float, lnfact: Sequence[float], causes: Causes
) -> Learnt:
    dependent, independent, arc, no_arc, table = ln_train(counts, prior, lnfact)
    if "eq6-outer-limit" in causes:
        dependent = manb.ln_likelihood_dependent(counts[: len(counts[0])], lnfact)
        arc = manb.ln_arc_posterior(dependent, independent, prior)
        no_arc = manb.ln_no_arc_posterior(dependent, independent, prior)
        table = ln_table(counts, arc, no_arc)
    if "no-averaging" in causes or ("hard-selection" in causes and arc > no_arc):
        table = ln_table(counts, 0.0, -math.inf)
    elif "hard-selection" in causes:
        table = ln_table(counts, -math.inf, 0.0)
    return Learnt(dependent, independent, arc, no_arc, table)


class HybridVariants:
    parameter = "ridge"
    starts = (0.01, 1.0, 100.0)

    def __init__(self, fit: HybridFit, queries: Queries) -> None:
        self.fit, self.queries, self.sizes = fit, queries, fit.data.classes.counts
        e = queries.rows(fit.parts.nb)
        self.factors = list(ln_nb_factors(fit.estimates, len(self.sizes), e))
        self.design, self.fitted = cache(self._design), lru_cache(16)(self._fitted)

    @staticmethod
    def setting(ridge: float) -> float:
        return ridge

    def choices(self) -> list[Group]:
        fit = self.fit
        return [
            [("line-14-pick", None) for move in fit.parts.moves if move.line == 14],
            [("class-prior-twice", added) for added in (1, 0)],  # to N_t
            [("one-against-rest", normalised) for normalised in (True, False)]
            * (len(self.sizes) > 2),
            [("lr-missing", None)] * any(map(fit.data.has_gaps, fit.parts.lr)),
            [("ridge", 0.0)] * (fit.settings.ridge > 0),
        ]

    def values(self, causes: Causes, rows: Sequence[int]) -> Values:
        if "line-14-pick" in causes:
            other, values = self._other_pick
            rest = {id: causes[id] for id in causes if id != "line-14-pick"}
            return values | other.values(rest, rows)
        ridge = causes.get("ridge", self.fit.settings.ridge)
        values, scores = self.fitted(
            ridge, "lr-missing" in causes, "one-against-rest" in causes
        )
        ln_p = {}
        for row in rows:
            terms = scores[row]
            if (added := causes.get("class-prior-twice")) is not None:
                terms = [s + math.log(N + added) for s, N in zip(terms, self.sizes)]
            if causes.get("one-against-rest", True):
                terms = ln_hybrid_posterior(terms, self.factors[row])
            ln_p[str(row)] = terms
        return values | _final("ln_eq04", ln_p)

    @cached_property
    def _other_pick(self) -> tuple["HybridVariants", Values]:
        """The model with the earlier of the last two in its LR part, and its trace."""
        moves = hybrid_values(self.fit, None)["moves"]
        moves[-1]["feature"] = moves[-1]["pair"][0]
        other = self._refitted(lr_part=[move["feature"] for move in moves])
        values = hybrid_values(other, self.queries) | {"moves": moves}
        del values["nor_mi"]  # as before the pick
        return HybridVariants(other, self.queries), values

    def _refitted(self, **changes: Any) -> HybridFit:
        fit = self.fit
        other = train(
            fit.data, replace(fit.settings, **changes), lambda *_: fit.searches
        )
        assert isinstance(other, HybridFit)
        return other

    def _design(self, other_missing: bool) -> tuple[Any, ...]:
        """The fit, its X and Y, and its design for the test rows."""
        fit, drop = self.fit, self.fit.settings.drop_incomplete != other_missing
        fit = self._refitted(drop_incomplete=drop) if other_missing else fit
        X, Y = design(as_sample(fit.data), fit.parts.lr, drop).matrices()
        return fit, X, Y, list(fit.design_rows(self.queries))

    def _fitted(
        self, ridge: float, other_missing: bool, against_rest: bool
    ) -> tuple[Values, list[list[float]]]:
        """A trace's values, and each test row's scores."""
        fit, X, Y, f = self.design(other_missing)
        if against_rest:
            Ys = ([[sum(y) - y[t], y[t]] for y in Y] for t in range(len(self.sizes)))
            betas = [fit_logistic(X, one, ridge).coefficients[0] for one in Ys]
            return dict.fromkeys(["coefficients", "deviance", "lr_log_odds"]), [
                [ln_softmax([0, s])[1] for s in row[1:]] for row in lr_scores(betas, f)
            ]
        same = ridge == fit.settings.ridge
        logistic = fit.logistic if same else fit_logistic(X, Y, ridge)
        scores = list(lr_scores(logistic.coefficients, f))
        values = fit_values(logistic, fit.data.classes.coding.levels, fit.terms)
        return values | {"lr_log_odds": scores}, scores


Variants = ManbVariants | HybridVariants


def variants_of(fit: Fit, queries: Queries, keys: Collection[str]) -> Variants:
    """`keys` are those of a trace that will be compared."""
    if isinstance(fit, HybridFit):
        return HybridVariants(fit, queries)
    assert isinstance(fit, ManbFit)
    return ManbVariants(fit, queries, keys)


def _final(key: str, ln_p: dict[str, list[float]]) -> Values:
    probabilities = {row: list(map(math.exp, v)) for row, v in ln_p.items()}
    return {key: ln_p, "probabilities": probabilities}
