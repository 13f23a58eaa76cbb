"""The summary on standard error: the data, the conventions, the model, the scores."""

from collections.abc import Sequence

from ..data.queries import Queries
from ..evaluation.scores import guessing, scores
from ..hybrid import Move
from ..messages import plural, quote, quoted, some
from ..models.classifiers import Classifier, fit_of, training_of
from ..models.conventions import conventions
from ..models.hybrid import HybridFit
from ..text import aligned, figure


def summary(model: Classifier, queries: Queries | None = None) -> list[str]:
    fit, (data, searches) = fit_of(model), training_of(model)
    schema = fit.schema
    sizes = [f"{quote(t)} {N:,}" for t, N in zip(schema.classes, schema.class_counts)]
    remarks = [*data.remarks, *(queries.remarks if queries else ())]
    lines = [
        f"model: {model.name}, on {plural(len(data), 'row')} and "
        f"{plural(len(schema.names), 'predictor')} of {schema.source}",
        f"class column: {quote(schema.target)} ({some(sizes, 10)})",
        *(f"read: {remark}" for remark in dict.fromkeys(remarks)),
    ]
    codings = zip(schema.names, schema.codings)
    bins = {name: len(one.levels) for name, one in codings if one.cuts is not None}
    if bins and model.name == "lr" and not searches:
        lines.append(f"numeric: {quoted(bins, 30)}")
    elif bins:
        cut = [f"{quote(name)} ({plural(r, 'bin')})" for name, r in bins.items()]
        lines.append(f"discretised by MDL: {some(cut, 30)}")
    lines += [f"{key}: {value}" for key, value in conventions(fit, searches).items()]
    if searches:
        lines.append(f"Markov boundary: {quoted(fit.named(fit.selected), 100)}")
    if isinstance(fit, HybridFit):
        if model.name == "hybrid":
            lines.append(f"LR part: {quoted(fit.named(fit.parts.lr), 100)}")
            lines.append(f"NB part: {quoted(fit.named(fit.parts.nb), 100)}")
            lines += [_moved(move, schema.names) for move in fit.parts.moves]
        lines += _logistic(fit)
    return lines


def scored(N_t: list[int], queries: Queries, ln_p: list[list[float]]) -> list[str]:
    line, truth = f"test: {plural(len(queries), 'row')}", queries.truth
    if truth is None or not (labelled := len(truth) - truth.count(len(N_t))):
        return [line + ", without labels"]
    accuracy, auc, log_loss = map(figure, scores(ln_p, truth).values())
    if labelled < len(queries):
        line += f" ({labelled:,} labelled)"
    line += f", accuracy {accuracy}, AUC {auc}, log loss {log_loss}"
    return [line, guessed(*guessing(N_t, truth))]


def guessed(accuracy: float | None, log_loss: float | None) -> str:
    shown = f"accuracy {figure(accuracy)}, log loss {figure(log_loss)}"
    return f"guessing the training shares: {shown}"


def _logistic(fit: HybridFit) -> list[str]:
    (first, *later), logistic, rows = fit.schema.classes, fit.logistic, []
    for t, beta, errors in zip(later, logistic.coefficients, logistic.standard_errors):
        rows.append([f"{quote(t)} against {quote(first)}", "coefficient", "SE"])
        for term, b, error in zip(fit.terms, beta, errors):
            rows.append([term, figure(b, "z#.5g"), figure(error, "#.5g")])
    end = "converged" if logistic.converged else "stopped, not converged,"
    return [
        f"logistic fit: {plural(len(fit.terms), 'term')} on {plural(fit.rows, 'row')}, "
        f"{end} after {plural(logistic.steps, 'step')}, deviance {logistic.deviance:.4f}",
        *("  " + line for line in aligned(rows, right=1)),
    ]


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
