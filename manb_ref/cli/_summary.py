"""The summary on standard error: the data, the conventions, the model, the scores."""

from collections.abc import Sequence

from .._messages import plural, quote, quoted, some
from ..data._queries import Queries
from ..evaluation._metrics import scores
from ..hybrid import Move
from ..models._conventions import conventions
from ..models._fit import Fit
from ..models._hybrid import HybridFit
from ._output import aligned, figure


def summary(fit: Fit) -> list[str]:
    data, model = fit.data, fit.settings.model
    sizes = [
        f"{quote(t)} {N:,}" for t, N in zip(data.classes.labels, data.classes.counts)
    ]
    lines = [
        f"model: {model}, on {plural(len(data.table), 'row')} and "
        f"{plural(len(data.names), 'predictor')} of {data.table.heading.source}",
        f"class column: {quote(data.classes.name)} ({some(sizes, 10)})",
    ]
    numeric = {name: c.levels for name, c in zip(data.names, data.codings) if c.numeric}
    if numeric and model == "lr" and not fit.searches:
        lines.append(f"numeric: {quoted(numeric, 30)}")
    elif numeric:
        bins = [
            f"{quote(name)} ({plural(len(numeric[name]), 'bin')})" for name in numeric
        ]
        lines.append(f"discretised by MDL: {some(bins, 30)}")
    lines += [f"{key}: {value}" for key, value in conventions(fit).items()]
    if fit.searches:
        lines.append(f"Markov boundary: {quoted(fit.named(fit.selected), 100)}")
    if isinstance(fit, HybridFit):
        if model == "hybrid":
            lines.append(f"LR part: {quoted(fit.named(fit.parts.lr), 100)}")
            lines.append(f"NB part: {quoted(fit.named(fit.parts.nb), 100)}")
            lines += [_moved(move, data.names) for move in fit.parts.moves]
        logistic = fit.logistic
        end = "converged" if logistic.converged else "stopped, not converged,"
        lines.append(
            f"logistic fit: {plural(len(fit.terms), 'term')} on {plural(fit.rows, 'row')}, "
            f"{end} after {plural(logistic.steps, 'step')}, deviance {logistic.deviance:.4f}"
        )
        lines += _coefficients(fit)
    return lines


def scored(queries: Queries, ln_p: Sequence[list[float]]) -> list[str]:
    line = f"test: {plural(len(queries), 'row')}"
    truth = queries.truth()
    if truth is None or not (labelled := len(truth) - truth.count(len(ln_p[0]))):
        return [line + ", without labels"]
    accuracy, auc, log_loss = map(figure, scores(ln_p, truth).values())
    line += f" ({labelled:,} labelled)" if labelled < len(queries) else ""
    return [f"{line}, accuracy {accuracy}, AUC {auc}, log loss {log_loss}"]


def _coefficients(fit: HybridFit) -> list[str]:
    (first, *later), logistic, rows = fit.data.classes.labels, fit.logistic, []
    for label, beta, errors in zip(
        later, logistic.coefficients, logistic.standard_errors
    ):
        rows.append([f"{quote(label)} against {quote(first)}", "coefficient", "SE"])
        for term, b, error in zip(fit.terms, beta, errors):
            rows.append([term, figure(b, "z#.5g"), figure(error, "#.5g")])
    return ["  " + line for line in aligned(rows, right=1)]


def _moved(move: Move[int], names: Sequence[str]) -> str:
    (other,) = set(move.pair) - {move.feature}
    why = "the later of the last two"
    if move.runners_up:
        low, high = sorted(move.runners_up)
        why = f"{high:.4f} against {low:.4f} with a third feature"
        if high - low <= 1e-12:
            why += ", a tie"
    return (
        f"  {quote(names[move.feature])} moved to LR: norMI {move.nor_mi:.4f} with "
        f"{quote(names[other])}; {why} (line {move.line})"
    )
