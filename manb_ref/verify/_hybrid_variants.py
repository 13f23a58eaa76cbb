"""Deliberately different hybrids, to hold against another program's numbers."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from ..data._queries import Queries
from ..hybrid import fit_logistic, ln_hybrid_posterior, ln_softmax
from ..hybrid._algorithm import lr_scores
from ..hybrid._design import design
from ..manb import conditional_estimate
from ..models._hybrid import HybridFit
from ..models._sample import as_sample
from ..models._train import train
from ._mistakes import Causes, Group
from ._trace import Values, hybrid_values


class HybridVariants:
    def __init__(self, fit: HybridFit, queries: Queries) -> None:
        self.fit, self.queries, self.sizes = fit, queries, fit.data.classes.counts
        self.refitted = lru_cache(16)(self._refitted)
        self.against_rest = lru_cache(16)(self._against_rest)
        self.traced = lru_cache(4)(self._traced)

    def choices(self) -> list[Group]:
        """Only the causes that could make a difference on this data."""
        fit = self.fit
        return [
            [("line-14-pick", None) for move in fit.parts.moves if move.line == 14],
            [("class-prior-twice", added) for added in (1, 0)],  # to N_t
            [("one-against-rest", normalised) for normalised in (True, False)]
            * (len(self.sizes) > 2),
            [("lr-missing", None)] * any(map(fit.data.has_gaps, fit.parts.lr)),
            [("ridge", 0.0)] * (fit.settings.ridge > 0),
        ]

    def parameters(self, causes: Causes) -> list[str]:
        """Those that are worth recovering beside these causes."""
        if len(causes) > 1 or "ridge" in causes:
            return []
        return ["ridge", "smoothing"] if self.fit.parts.nb else ["ridge"]

    def values(
        self, causes: Causes, rows: Sequence[int], names: Collection[str]
    ) -> Values:
        """Under a trace's keys, for these test rows and every predictor."""
        ridge = causes.get("ridge", self.fit.settings.ridge)
        fit = self.refitted(ridge, "lr-missing" in causes, "line-14-pick" in causes)
        values = self.traced(fit, causes.get("smoothing"))
        scores, factors = values["lr_log_odds"], values.get("ln_nb_factors")
        if "one-against-rest" in causes:
            scores = self.against_rest(fit)
            values = values | dict.fromkeys(["coefficients", "deviance", "lr_log_odds"])
        ln_p = {}
        for row in rows:
            terms = scores[row]
            if (added := causes.get("class-prior-twice")) is not None:
                terms = [s + math.log(N + added) for s, N in zip(terms, self.sizes)]
            if causes.get("one-against-rest", True):
                evidence = factors[row] if factors else [[] for _ in terms]
                terms = ln_hybrid_posterior(terms, evidence)
            ln_p[str(row)] = terms
        return values | {"ln_eq04": ln_p}

    def _refitted(
        self, ridge: float, other_missing: bool, other_pick: bool
    ) -> HybridFit:
        fit, moves, lr = self.fit, list(self.fit.parts.moves), self.fit.parts.lr
        if other_pick and moves and moves[-1].line == 14:
            moves[-1] = replace(moves[-1], feature=moves[-1].pair[0])
            lr = [move.feature for move in moves]
        drop = fit.settings.drop_incomplete != other_missing
        settings = replace(fit.settings, ridge=ridge, drop_incomplete=drop)
        if settings == fit.settings and not other_pick:
            return fit
        settings = replace(settings, lr_part=fit.named(lr))
        other = train(fit.data, settings, lambda *_: fit.searches)
        assert isinstance(other, HybridFit)
        return replace(other, parts=replace(other.parts, moves=moves))

    def _traced(self, fit: HybridFit, a: float | None) -> Values:
        if a is not None:
            counts = map(fit.data.N_ijk, fit.parts.nb)
            estimates = [conditional_estimate(N, smoothing=a) for N in counts]
            fit = replace(fit, estimates=estimates)
        values = hybrid_values(fit, self.queries)
        values.pop("nor_mi", None)  # no cause changes it
        return values

    def _against_rest(self, fit: HybridFit) -> list[list[float]]:
        """Each test row's ln P(c), from a binary fit for each class."""
        drop, ridge = fit.settings.drop_incomplete, fit.settings.ridge
        X, Y = design(as_sample(fit.data), fit.parts.lr, drop).matrices()
        Ys = ([[sum(y) - y[t], y[t]] for y in Y] for t in range(len(self.sizes)))
        betas = [fit_logistic(X, one, ridge).coefficients[0] for one in Ys]
        scores = lr_scores(betas, fit.design_rows(self.queries))
        return [[ln_softmax([0, s])[1] for s in row[1:]] for row in scores]
