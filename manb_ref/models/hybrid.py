"""The hybrid's steps on a `Dataset`. Logistic regression is the same, with no NB part."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from .. import messages
from ..data.dataset import Dataset
from ..data.queries import Queries
from ..data.schema import Schema
from ..hybrid.algorithm import fit_parts, ln_predict, nor_mi
from ..hybrid.design import Design, Feature, design, query_rows
from ..hybrid.linear import Matrix
from ..hybrid.logistic import LogisticFit
from ..hybrid.parts import Move, partition
from ..hybrid.sample import Sample
from ..messages import InputError, quote, quoted
from ..progress import track
from .boundary import as_sample
from .fit import Fit
from .settings import HybridSettings, LogisticSettings

MAX_COUNTED = 300  # features in Algorithm 1 that have more than one level or bin
MAX_PARTITIONED = 2000  # with the others, whose norMI needs no counting
MAX_PARAMETERS = 600


@dataclass(frozen=True)
class Parts:
    lr: Sequence[int]
    nb: Sequence[int]
    moves: Sequence[Move[int]]  # empty unless Algorithm 1 made the parts
    nor_mi: Mapping[tuple[int, int], float]


@dataclass(frozen=True, eq=False, repr=False)
class HybridFit(Fit):
    settings: LogisticSettings
    parts: Parts
    features: Sequence[Feature]  # of the LR part
    terms: list[str]
    rows: int  # on which it was fitted
    logistic: LogisticFit  # for features measured from 0
    beta: Matrix  # for design rows, in which they are measured from their origins
    estimates: Sequence[list[list[float]]]  # of the NB part

    def design_rows(self, queries: Queries) -> Iterator[list[float]]:
        columns = [
            queries.numbers(f.i) if f.levels is None else queries.codes[f.i]
            for f in self.features
        ]
        return query_rows(self.features, self.logistic, columns, len(queries))

    def ln_posteriors(self, queries: Queries) -> list[list[float]]:
        f = track(self.design_rows(queries), "predicting: row", len(queries))
        return ln_predict(self.beta, self.estimates, f, queries.rows(self.parts.nb))


def train_hybrid(
    data: Dataset, settings: LogisticSettings, selected: Sequence[int]
) -> HybridFit:
    schema, sample = data.schema, as_sample(data)
    parts = split(schema, sample, settings, selected)
    lr = design(sample, parts.lr, settings.lr_missing == "drop")
    terms = term_names(schema, lr)
    Y = list(lr.groups.values())
    refuse_a_lost_class(schema, Y)
    nb = map(schema.N_ijk, parts.nb)
    smoothing = float(settings.smoothing) if isinstance(settings, HybridSettings) else 1
    watch = partial(track, label="logistic fit: step")
    logistic, beta, estimates = fit_parts(lr, nb, settings.ridge, smoothing, watch)
    warn(logistic, terms, settings.ridge)
    return HybridFit(
        settings=settings,
        schema=schema,
        selected=selected,
        parts=parts,
        features=lr.features,
        terms=terms,
        rows=sum(map(sum, Y)),
        logistic=logistic,
        beta=beta,
        estimates=estimates,
    )


def split(
    schema: Schema, sample: Sample, settings: LogisticSettings, selected: Sequence[int]
) -> Parts:
    if not isinstance(settings, HybridSettings):
        return Parts(selected, [], [], {})
    if settings.lr_part is not None:
        lr = {schema.predictor(name, "--lr-part") for name in settings.lr_part}
        return Parts(sorted(lr), [i for i in selected if i not in lr], [], {})
    varying = sum(sample.r[i] > 1 for i in selected)
    for size, limit in [(varying, MAX_COUNTED), (len(selected), MAX_PARTITIONED)]:
        if size > limit:
            raise InputError(
                f"Algorithm 1's limit is {limit:,} features, not {size:,}; "
                "see --select boundary and --lr-part"
            )
    pairs = list(combinations(selected, 2))
    table = {pair: nor_mi(sample, *pair) for pair in track(pairs, "norMI", len(pairs))}
    parts = partition(selected, lambda a, b: table[a, b], settings.threshold)
    return Parts(*parts, table)


def term_names(schema: Schema, lr: Design) -> list[str]:
    """A name for each coefficient. Too many are refused, before the design is built."""
    r_T = len(schema.classes)
    size = (1 + sum(len(f.means) for f in lr.features)) * (r_T - 1)
    if size > MAX_PARAMETERS:
        cause = f"{r_T:,} classes"
        if widest := max(lr.features, key=lambda f: len(f.means), default=None):
            name = quote(schema.names[widest.i])
            cause += f"; {len(widest.means):,} terms from {name}"
        raise InputError(
            f"logistic regression would have {size:,} parameters ({cause}), over the "
            f"limit of {MAX_PARAMETERS}; see --ignore, --id and --select boundary"
        )
    terms = ["(intercept)"]
    for f in lr.features:
        name = schema.names[f.i]
        indicators = [
            f"{name}={schema.level(f.i, int(k))}" for k in (f.levels or [])[1:]
        ]
        for term in [name] if f.levels is None else indicators:
            # A trace is keyed by term, and a level may be spelt MISSING.
            while term in terms:
                term += "'"
            terms.append(term)
    return terms


def refuse_a_lost_class(schema: Schema, Y: Matrix) -> None:
    """Without a row of a class, the fit would rule that class out for everyone."""
    cure = "use --lr-missing impute"
    if not Y:
        raise InputError(f"--lr-missing drop leaves no training row; {cure}")
    if lost := [t for t, y in zip(schema.classes, zip(*Y)) if not any(y)]:
        raise InputError(
            f"--lr-missing drop leaves no row of the class {quoted(lost)}; {cure}"
        )


def warn(fit: LogisticFit, terms: Sequence[str], ridge: float | None) -> None:
    if fit.redundant:
        names = quoted(terms[a + 1] for a in fit.redundant)
        message = f"redundant in the logistic fit, so dropped: {names}"
        messages.note(message, messages.RedundantColumnWarning)
    if fit.separation:
        messages.note(
            f"{fit.separation} separation: some training rows are classified with "
            "certainty, so the logistic coefficients have no finite optimum and some "
            "probabilities are overconfident; leave out --ridge to fit with pseudo-counts",
            messages.SeparationWarning,
        )
    elif not fit.converged:
        cure = "; leave out --ridge" if ridge is not None else ""
        messages.note(f"the logistic fit did not converge in {fit.steps} steps{cure}")
