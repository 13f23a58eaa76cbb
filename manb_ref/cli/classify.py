"""The commands predict and rank."""

import math
from argparse import Namespace
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import cast

from ..messages import InputError, quote, quoted
from ..models.classifiers import fit_of, queries_for
from ..models.fit import winner
from ..models.manb import ManbFit
from ..options import whole
from ..text import as_csv, defused
from .command import Option, Result, fitted
from .summary import scored, summary

PREDICT_OPTIONS = [
    Option("--log", "", "print natural logs of the probabilities"),
    Option("--exact", "", "print exact fractions (manb, nb)"),
]
RANK_OPTIONS = [Option("--top", "C", "print only the C strongest predictors (all)")]


def predict(args: Namespace) -> Result:
    if "exact" in args and "log" in args:
        raise InputError("--exact is not allowed with --log")
    if "exact" in args and getattr(args, "model", "manb") not in ("manb", "nb"):
        raise InputError(f"--exact has no effect on --model {args.model}")
    model, test = fitted(args)
    fit, queries = fit_of(model), queries_for(model, test)
    name, ids = queries.ids or ("row", [str(k + 1) for k in range(len(queries))])
    if name == "predicted":
        raise InputError("--id: the output has its own column named predicted")
    ln_p = fit.ln_posteriors(queries)
    shown: Iterable[Iterable[object]] = (map(math.exp, row) for row in ln_p)
    if "exact" in args:
        shown = cast(ManbFit, fit).exact_posteriors(queries)
    elif "log" in args:
        shown = ln_p
    P, classes = "lnP" if "log" in args else "P", fit.schema.classes
    header = [defused(name), "predicted", *(f"{P}({t})" for t in classes)]
    labels = [classes[winner(row)] for row in ln_p]
    rows = ([defused(k), defused(t), *p] for k, t, p in zip(ids, labels, shown))
    about = summary(model, queries) + scored(fit.schema.class_counts, queries, ln_p)
    about += _apostrophes([name, *ids, *dict.fromkeys(labels)])
    return Result(as_csv(chain([header], rows)), about)


def rank(args: Namespace) -> Result:
    top = whole("--top", args.top, 1, 10**9) if "top" in args else None
    model, _ = fitted(args)
    fit = cast(ManbFit, fit_of(model))
    ranked, last = fit.ranking(), fit.why_last()
    header = ["rank", "predictor", "posterior", "ln_odds", "ln_bayes_factor"]
    rows = [[k, defused(x.predictor), *x[1:]] for k, x in enumerate(ranked[:top], 1)]
    about = summary(model) + _apostrophes([x.predictor for x in ranked[:top]])
    for why in dict.fromkeys(last.values()):
        names = quoted(name for name in last if last[name] == why)
        about.append(f"ranked last ({why}): {names}")
    if any(x.predictor in last for x in ranked[:top]):
        header.append("remark")
        rows = [[*row, last.get(x.predictor, "")] for row, x in zip(rows, ranked)]
    return Result(as_csv(chain([header], rows)), about)


def _apostrophes(texts: Sequence[str]) -> list[str]:
    changed = [quote(text) for text in texts if defused(text) != text][:1]
    why = "has a leading apostrophe, so that a spreadsheet does not run it as a formula"
    return [f"written: text such as {text} {why}" for text in changed]
