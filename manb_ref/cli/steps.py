"""The working of the steps before a prediction: the cuts, the searches and norMI."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from ..data.mdl import weighed
from ..hybrid import information
from ..hybrid.sample import CLASS
from ..messages import quote, quoted, some
from ..models.boundary import as_sample
from ..models.hybrid import HybridFit
from ..text import aligned
from ..verify.problems import Problem

MOST = 20  # lines of a table


def stage_lines(problem: Problem, stage: str | None) -> Iterator[str]:
    """Each step's result; and its working, if the fault may be in it."""
    fit, names = problem.fit, problem.fit.schema.names
    anywhere = stage in (None, "training-gaps", "size", "lifelike")
    cut = [i for i, x in enumerate(fit.schema.codings) if x.cuts is not None]
    for i in cut[:MOST] if problem.searches or fit.settings.name != "lr" else ():
        cuts = list(map(str, fit.schema.codings[i].cuts or ()))
        yield f"cuts of {quote(names[i])}: {some(cuts, MOST)}"
        yield from _cuts(problem, i) if anywhere or stage == "discretisation" else ()
    if problem.searches:
        yield f"boundary: {quoted(fit.named(fit.selected), MOST)}"
        yield from _tests(problem) if anywhere or stage == "boundary" else ()
    if isinstance(fit, HybridFit) and fit.settings.name == "hybrid":
        yield from _nor_mi(problem, fit)
        for move in fit.parts.moves:
            yield f"line {move.line} of Algorithm 1 moves {quote(names[move.feature])}"
        yield f"LR part: {quoted(fit.named(fit.parts.lr), MOST)}"
        yield f"NB part: {quoted(fit.named(fit.parts.nb), MOST)}"
        yield ""


def _cuts(problem: Problem, i: int) -> list[str]:
    pairs = zip(problem.data.numbers(i), problem.data.y)
    known = [(x, t) for x, t in pairs if x is not None]
    cuts = weighed([x for x, _ in known], [t for _, t in known])
    rows = [(x, gain, cost, "yes" if gain > cost else "no") for x, gain, cost in cuts]
    return _table(["best cut", "gain in bits", "cost", "kept"], rows)


def _tests(problem: Problem) -> list[str]:
    """Those nearest to alpha, since a small error turns them first."""
    schema, alpha, rows = problem.fit.schema, problem.fit.settings.alpha, {}
    for one in problem.searches:
        against = "" if one.against is None else f" for {schema.classes[one.against]}"
        for x, given, (statistic, df, ln_p) in one.asked:
            z = " ".join(problem.fit.named(sorted(given))) or "-"
            row = one.test + against, schema.names[x], z, statistic, df, math.exp(ln_p)
            rows[row] = abs(ln_p - math.log(alpha))
    nearest = sorted(rows, key=rows.__getitem__)
    return _table(["test", "of", "given", "statistic", "df", "p"], nearest)


def _nor_mi(problem: Problem, fit: HybridFit) -> list[str]:
    sample, rows = as_sample(problem.data), []
    for pair, value in Counter(fit.parts.nor_mi).most_common(MOST + 1):
        cells = sample.cells(*pair, frozenset([CLASS]))
        H = map(information.conditional_entropy, information.margins(cells)[:2])
        I = information.conditional_mutual_information(cells)
        rows.append((*fit.named(pair), I, *H, value))
    return _table(["X", "Y", "I(X;Y|C) in nats", "H(X|C)", "H(Y|C)", "norMI"], rows)


def _table(heading: list[str], rows: Sequence[Sequence[object]]) -> list[str]:
    texts = [[f"{x:.10g}" if type(x) is float else str(x) for x in row] for row in rows]
    lines = aligned([heading, *texts[:MOST]]) if rows else []
    return ["  " + line for line in lines + ["..."] * (len(rows) > MOST)]
