"""A user's own data as plain tables, such as the ladder gives to a program."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..data._coding import Coding
from ..data._column import Column
from ..data._table import Table
from ..models._classifiers import Classifier, fit_of, queries_for
from ..models._fit import Fit
from ..models._manb import ManbFit
from ._runs import Tables


def plain(model: Classifier, X: Any) -> tuple[Classifier, Tables]:
    """A fitted model's data and test rows, and the model that reads them in that form."""
    fit, queries = fit_of(model, Fit), queries_for(model, X)
    data, options = fit.data, dict[str, Any](target=None, id=None, ignore=())
    if isinstance(fit, ManbFit) and len(fit.arc_priors) > 1:  # any may be dropped
        priors = {name: fit.arc_prior(i) for i, name in enumerate(data.names)}
        options |= {"arc_prior": None, "arc_priors": priors}
    train = [_spelt(*one, data.table) for one in zip(data.table.columns, data.codings)]
    test = [_spelt(*one, queries.table) for one in zip(queries.columns, data.codings)]
    labels = [data.classes.coding.levels[t] for t in data.classes.y]
    header = [*data.names, data.classes.name if "class" in data.names else "class"]
    tables = Tables([header, *zip(*train, labels)], [data.names, *zip(*test)])
    return replace(model, **options), tables


def _spelt(column: Column, coding: Coding, table: Table) -> Sequence[str]:
    """With ? for a gap, a decimal point, and one spelling of each level."""
    comma, r, spelt = table.heading.decimal_comma, len(coding.levels), []
    for text in column.values:
        code = coding.code(text, comma)
        if code == r:
            spelt.append("?")
        elif coding.numeric:
            spelt.append(text.replace(",", "."))
        else:
            spelt.append(coding.levels[code] if code < r else text)
    return [spelt[k] for k in column.codes]
