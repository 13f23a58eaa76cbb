"""Deliberately different MANBs, to hold against another program's numbers.

Hundreds are tried. So a predictor is counted once for each set of levels and scored
once for each smoothing, and only the cells that the rows ask for are averaged.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from .. import manb
from .._messages import InputError
from ..data._dataset import coded
from ..data._queries import Queries, make_queries
from ..manb import ln_averaged_estimate, ln_case_likelihood, ln_dirichlet_likelihood
from ..manb._algorithm import Learnt, ln_posteriors, ln_table
from ..manb._counting import Counts, pooled
from ..manb._domain import Counted
from ..models._manb import ManbFit, with_a_level
from ._mistakes import Causes, Group
from ._trace import RANKED, TABLES, Values

_BY_PREDICTOR = TABLES | RANKED
_CLASS_PRIORS = ("class-prior-unsmoothed", "class-prior-uniform")
_OF_LIBRARIES = {"class-prior-unsmoothed", "no-averaging", "missing-as-level"}
_RELEVELLING = {
    "missing-as-level",
    "missing-footnote",
    "missing-skipped",
    "levels-include-test",
    "declared-levels",
    "all-categorical",
}
_Frozen = tuple[tuple[str, Any], ...]  # causes, as a cache's key


class _Scored(NamedTuple):
    """All that is known of a predictor before its arc prior. The estimates are logarithms."""

    counts: Counts
    dependent: float
    independent: float
    conditional: Sequence[Sequence[float]]  # by value and class
    marginal: Sequence[float]


class ManbVariants:
    def __init__(self, fit: ManbFit, queries: Queries, keys: Collection[str]) -> None:
        """`keys` are those of a trace that will be compared."""
        self.fit, self.queries, self.keys = fit, queries, keys
        self.priors = [float(fit.arc_prior(i)) for i in fit.selected]
        self.as_categories = queries
        if any(coding.numeric for coding in fit.data.codings):
            types = fit.data.roles.types
            levels = {i: kind for i, kind in types.items() if isinstance(kind, tuple)}
            with suppress(InputError):
                data = coded(fit.data, {None: "categorical", **levels})
                self.as_categories = make_queries(data, queries.table)
        self.counted, self.eq2 = cache(self._counted), cache(self._eq2)
        self.score = lru_cache(12 * len(fit.selected))(_score)

    def choices(self) -> list[Group]:
        """Only the causes that could make a difference on this data."""
        data, queries = self.fit.data, self.queries
        recoded = self.as_categories is not queries
        r = {i: len(data.codings[i].levels) for i in self.fit.selected}
        least, most = min(r.values(), default=0), max(r.values(), default=0)
        strange = any(max(queries.codes[i], default=-1) >= r[i] for i in r)
        comma = queries.table.heading.decimal_comma
        gaps = (strange and data.missing_level) or any(
            data.has_gaps(i) or r[i] in data.codings[i].codes(queries.columns[i], comma)
            for i in r
        )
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

    def parameters(self, causes: Causes) -> list[str]:
        """Those that are worth recovering beside these causes."""
        free = []
        if len(causes) < 2 and not causes.keys() & {"no-averaging", "arc-prior"}:
            free.append("arc-prior")
        if causes.keys() <= _OF_LIBRARIES:
            free.append("smoothing")
        return free

    def values(
        self, causes: Causes, rows: Sequence[int], names: Collection[str]
    ) -> Values:
        """Under a trace's keys, for these test rows and these predictors."""
        sizes, a = self.fit.data.classes.counts, self._smoothing(causes)
        prior = manb.class_prior(sizes, smoothing=a)
        if "class-prior-unsmoothed" in causes:
            prior = [N_t / sum(sizes) for N_t in sizes]
        elif "class-prior-uniform" in causes:
            prior = [1 / len(sizes)] * len(sizes)
        rest = tuple(cause for cause in causes.items() if cause[0] not in _CLASS_PRIORS)
        eq2 = self.eq2(rest, rows) if rows else []
        values: Values = {
            "class_prior": prior,
            "ln_eq2": dict(zip(map(str, rows), eq2)),
            "ln_eq1": dict(zip(map(str, rows), ln_posteriors(eq2, prior))),
        }
        if causes.keys() & _RELEVELLING:
            values |= {"levels": None, "cut_points": None}
        return values | self._tables(causes, names)

    def _smoothing(self, causes: Causes) -> float:
        return float(causes.get("smoothing", self.fit.settings.smoothing))

    def _predictors(
        self, causes: Causes
    ) -> Iterator[tuple[_Scored, Sequence[int], float]]:
        """Each with its code in every test row, and its arc prior."""
        levels = tuple(cause for cause in causes.items() if cause[0] in _RELEVELLING)
        a, misprint = self._smoothing(causes), "eq6-outer-limit" in causes
        prior = causes.get("no-averaging", causes.get("arc-prior"))
        for (counts, codes), ours in zip(self.counted(levels), self.priors):
            yield (
                self.score(counts, a, misprint),
                codes,
                ours if prior is None else prior,
            )

    def _counted(self, levels: _Frozen) -> list[tuple[Counts, Sequence[int]]]:
        causes = dict(levels)
        queries = self.as_categories if "all-categorical" in causes else self.queries
        return [_counts(i, queries, causes) for i in self.fit.selected]

    def _eq2(self, rest: _Frozen, rows: Sequence[int]) -> list[list[float]]:
        causes, r_T = dict(rest), len(self.fit.class_prior)
        terms = [list[float]() for _ in rows]  # each by predictor and then class
        for one, codes, prior in self._predictors(causes):
            arc, no_arc = _ln_weights(one, prior, causes)
            eq3: dict[int, list[float]] = {}
            for row, factors in zip(rows, terms):
                if (k := codes[row]) not in eq3:
                    eq3[k] = by_class = []
                    for ln_c in one.conditional[k]:
                        by_class.append(
                            ln_averaged_estimate(arc, ln_c, no_arc, one.marginal[k])
                        )
                factors += eq3[k]
        return [[ln_case_likelihood(row[t::r_T]) for t in range(r_T)] for row in terms]

    def _tables(self, causes: Causes, names: Collection[str]) -> Values:
        values: Values = {key: {} for key in _BY_PREDICTOR if key in self.keys}
        if not values:
            return {}
        a, every = self._smoothing(causes), self.fit.named(self.fit.selected)
        for name, (one, _, prior) in zip(every, self._predictors(causes)):
            if name in names:
                learnt = _learnt(one, prior, a, causes)
                for key, table in values.items():
                    table[name] = _BY_PREDICTOR[key](
                        list(map(list, one.counts)), prior, learnt, a
                    )
        return values


def _counts(i: int, queries: Queries, causes: Causes) -> tuple[Counts, Sequence[int]]:
    """A predictor's counts and test codes, with the levels that these causes give it."""
    data, column = queries.data, queries.columns[i]
    coding, comma = data.codings[i], queries.table.heading.decimal_comma
    counts, r, codes = data.counts[i], len(coding.levels), queries.codes[i]
    if strange := max(codes, default=0) >= r:  # tell a gap from an unseen value
        codes = coding.codes(column, comma)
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
    if strange:
        codes = [new_codes.get(k, k) for k in codes]
    return tuple((*row, *[0] * spare) for row in counts), codes


def _score(counts: Counts, a: float, misprint: bool) -> _Scored:
    N = with_a_level(counts)
    conditional = manb.conditional_estimate(N, smoothing=a)
    return _Scored(
        counts,
        ln_dirichlet_likelihood(Counted(N[: len(N[0])]) if misprint else N, a),
        ln_dirichlet_likelihood(Counted([pooled(N)]), a),
        tuple(zip(*((*map(math.log, row), 0.0) for row in conditional))),
        (*map(math.log, manb.marginal_estimate(N, smoothing=a)), 0.0),
    )


def _ln_weights(one: _Scored, prior: float, causes: Causes) -> tuple[float, float]:
    """Of the arc and of no arc, in Eq. 3′. Without causes, they are Eq. 4′ and 5′."""
    if "no-averaging" in causes:
        return 0.0, -math.inf
    arc = manb.ln_arc_posterior(one.dependent, one.independent, prior)
    no_arc = manb.ln_no_arc_posterior(one.dependent, one.independent, prior)
    if "hard-selection" in causes:
        return (0.0, -math.inf) if arc > no_arc else (-math.inf, 0.0)
    return arc, no_arc


def _learnt(one: _Scored, prior: float, a: float, causes: Causes) -> Learnt:
    table = ln_table(with_a_level(one.counts), *_ln_weights(one, prior, causes), a)
    return Learnt(one.dependent, one.independent, *_ln_weights(one, prior, {}), table)
