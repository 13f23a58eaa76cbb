"""MANB's steps on a `Dataset`. Naive Bayes is the same, with every arc prior at 1."""

import math
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import sub
from typing import NamedTuple

from .._messages import InputError, note
from .._progress import track
from ..data._queries import Queries
from ..manb import _exact, class_prior, ln_case_likelihood, lnfact_table, posterior
from ..manb._algorithm import Learnt, ln_likelihoods, ln_posteriors, ln_train
from ..manb._counting import Counts
from ..manb._domain import Counted
from ._fit import Fit
from ._priors import by_predictor

MAX_EXACT_WORK = 5e12  # about a minute
_BLOCK = 512  # predictors


class RankedPredictor(NamedTuple):
    """A line of `MANB.rank`."""

    predictor: str
    posterior: float
    ln_odds: float
    ln_bayes_factor: float


@dataclass(frozen=True, eq=False, repr=False)
class ManbFit(Fit):
    arc_priors: Mapping[int | None, Fraction]  # by predictor; None is for the rest
    lnfact: Sequence[float]
    class_prior: list[float]
    learnt: Sequence[Learnt]  # for each selected predictor

    def arc_prior(self, i: int) -> Fraction:
        return self.arc_priors.get(i, self.arc_priors[None])

    def ln_likelihoods(self, queries: Queries) -> Iterator[list[float]]:
        rows = track(queries.rows(self.selected), "predicting: row", len(queries))
        tables = [one.ln_table for one in self.learnt]
        return ln_likelihoods(tables, len(self.class_prior), rows)

    def ln_posteriors(self, queries: Queries) -> list[list[float]]:
        wide = len(self.selected) > _BLOCK
        likelihoods = self._ln_ratios(queries) if wide else self.ln_likelihoods(queries)
        return ln_posteriors(likelihoods, self.class_prior)

    def _ln_ratios(self, queries: Queries) -> list[list[float]]:
        """Eq. 2′ less that of the first class, which cancels in Eq. 1′ and so is not summed.

        The predictors go in blocks, whose tables stay in the processor's cache.
        """
        others, n = len(self.class_prior) - 1, len(self.selected)
        parts = [[array("d") for _ in range(others)] for _ in range(len(queries))]
        for start in track(range(0, n, _BLOCK), "predicting: block", n // _BLOCK + 1):
            tables = (one.ln_table for one in self.learnt[start : start + _BLOCK])
            ratios = [[list(map(sub, row, t[0])) for row in t[1:]] for t in tables]
            rows = queries.rows(self.selected[start : start + _BLOCK])
            for by_class, sums in zip(parts, ln_likelihoods(ratios, others, rows)):
                for part, value in zip(by_class, sums):
                    part.append(value)
        return [[0.0, *map(ln_case_likelihood, by_class)] for by_class in parts]

    def exact_posteriors(self, queries: Queries) -> list[list[Fraction]]:
        if (work := self.exact_work(len(queries))) > MAX_EXACT_WORK:
            raise InputError(
                f"--exact would take {work / MAX_EXACT_WORK:.3g} times its limit on work; "
                "use fewer rows or predictors, or use --log"
            )
        selected = track(self.selected, "scoring: predictor", len(self.selected))
        tables = [self.worked(i).table for i in selected]
        rows = track(queries.rows(self.selected), "predicting: row", len(queries))
        P_t = self.exact_class_prior()
        return [
            posterior(P_x, P_t) for P_x in _exact.likelihoods(tables, len(P_t), rows)
        ]

    def worked(self, i: int) -> _exact.Worked:
        return _exact.train(
            with_a_level(self.data.N_ijk(i)), self.arc_prior(i), self.settings.smoothing
        )

    def exact_class_prior(self) -> list[Fraction]:
        return class_prior(
            list(map(Fraction, self.data.classes.counts)),
            smoothing=self.settings.smoothing,
        )

    def exact_work(self, rows: int) -> float:
        """Reducing a fraction takes about the square of its length in bits."""
        N, n = len(self.data.table), len(self.selected)
        length = math.log(
            N * max(self.settings.smoothing.as_integer_ratio())
        )  # of a factor
        bits, smoothed = 2 * n * length, self.settings.smoothing != 1
        for i, one in zip(self.selected, self.learnt):
            if 0 < (prior := self.arc_prior(i)) < 1:  # else the factorials cancel
                bits += (
                    math.log(prior.denominator) - one.ln_independent - one.ln_dependent
                )
                bits += smoothed * N * length
        return rows * len(self.class_prior) * bits**2 + n * (N * length) ** 2

    def ranking(self) -> list[RankedPredictor]:
        ranked = [
            RankedPredictor(name, math.exp(arc), arc - no_arc, dependent - independent)
            for name, (dependent, independent, arc, no_arc, _) in zip(
                self.named(self.selected), self.learnt
            )
        ]
        return sorted(ranked, key=lambda line: (-line.ln_odds, -line.ln_bayes_factor))


def train_manb(start: Fit) -> ManbFit:
    data, selected, priors = start.data, start.selected, _arc_priors(start)
    floats = {i: float(prior) for i, prior in priors.items()}
    most = max(len(coding.levels) for coding in data.codings) + 1
    lnfact, a = lnfact_table(len(data.table) + most), float(start.settings.smoothing)
    a = 1 if a == 1 else a  # whole numbers add faster
    learnt = [
        ln_train(with_a_level(data.N_ijk(i)), floats.get(i, floats[None]), lnfact, a)
        for i in track(selected, "scoring: predictor", len(selected))
    ]
    return ManbFit(
        **vars(start),
        arc_priors=priors,
        lnfact=lnfact,
        class_prior=class_prior(data.classes.counts, smoothing=a),
        learnt=learnt,
    )


def with_a_level(counts: Counts) -> Counts:
    """An empty column has r_i = 0, and Eq. 6 no value. It acts as a constant one."""
    return Counted(counts if counts[0] else [[0] for _ in counts])


def _arc_priors(start: Fit) -> dict[int | None, Fraction]:
    given = {
        None if name is None else start.data.roles.predictor(name, "--arc-prior"): prior
        for name, prior in start.settings.arc_priors.items()
    }
    if (listed := start.settings.listed_priors) is not None:
        plink = start.data.roles.heading.plink
        for i, prior in by_predictor(listed, start.data.table.heading, plink).items():
            given.setdefault(i, prior)
    n = len(start.selected)
    if None not in given and n - len(given) > len(start.data.table):
        note(
            "default prior",
            "more predictors than rows, and the default arc prior of 1/2 expects half of "
            f"them to matter; try one like the paper's: --arc-prior {min(20, n // 4 + 1)}/{n}",
        )
    return {None: Fraction(1, 2)} | given
