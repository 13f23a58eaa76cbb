"""Bringing two traces to a form in which order and extent make no difference."""

from collections.abc import Sequence
from typing import Any

from .._messages import note, quote, quoted, some
from ._compare import boxed, unboxed
from ._trace import Values

# For each key, the axis along which the classes run; and that of a column's levels.
_CLASS_AXES = dict.fromkeys(["classes", "class_counts", "class_prior"], 0)
_CLASS_AXES |= dict.fromkeys(["counts", "conditional_estimate", "ln_eq3", "ln_eq2"], 1)
_CLASS_AXES |= dict.fromkeys(["ln_eq1", "ln_nb_factors", "ln_eq04", "probabilities"], 1)
_LEVEL_AXES = {"levels": 0, "marginal_estimate": 0}
_LEVEL_AXES |= dict.fromkeys(["counts", "conditional_estimate", "ln_eq3"], 1)


def align(ours: Values, theirs: Values, source: str) -> None:
    """Changes both. What of theirs will not be compared is named in a note."""
    if "fit" in ours and theirs.get("fit", ours["fit"]) != ours["fit"]:
        message = f"'fit' is left out of the verdict; ours is {ours['fit']}"
        note("not compared", f"{source}: {message}")
    if unknown := [key for key in theirs if key not in ours]:
        message = f"not in this model's trace, so not compared: {quoted(unknown)}"
        note("not compared", f"{source}: {message}")
    if order := _order(ours["classes"], theirs.get("classes")):
        theirs |= in_class_order(theirs, order)
    _align_levels(ours, theirs)
    if "lnfact" in ours and isinstance(table := theirs.get("lnfact"), list | dict):
        entries = enumerate(table) if isinstance(table, list) else table.items()
        theirs["lnfact"] = {str(w): v for w, v in entries if str(w) in ours["lnfact"]}
    for a, row in list(ours.get("nor_mi", {}).items()):
        for b, value in list(row.items()):
            ours["nor_mi"].setdefault(b, {})[a] = value
    if "searches" in ours and "searches" in theirs:
        ours["searches"] = _keyed(ours["searches"])
        theirs["searches"] = _keyed(theirs["searches"])
        if isinstance(theirs["searches"], dict):
            _drop_other_tests(ours["searches"], theirs["searches"])


def in_class_order(values: Values, order: Sequence[int]) -> Values:
    """With class order[t] in the place of class t."""
    return values | {
        key: _permuted(values[key], order, axis)
        for key, axis in _CLASS_AXES.items()
        if key in values
    }


def _order(ours: Sequence[str], theirs: Any) -> list[int]:
    """Where they list each of ours; empty unless they list the same."""
    listed = [str(unboxed(x)) for x in theirs] if isinstance(theirs, list) else []
    places = {text: k for k, text in enumerate(listed)}
    same = sorted(listed) == sorted(ours) and len(places) == len(ours)
    return [places[text] for text in ours] if same else []


def _permuted(value: Any, order: Sequence[int], axis: int) -> Any:
    if isinstance(value, dict) and axis:
        return {key: _permuted(item, order, axis - 1) for key, item in value.items()}
    if isinstance(value, list) and axis:
        return [_permuted(item, order, axis - 1) for item in value]
    if isinstance(value, dict):
        places = {str(k): str(place) for place, k in enumerate(order)}
        return {places.get(key, key): item for key, item in value.items()}
    whole = isinstance(value, list) and len(value) == len(order)
    return [value[k] for k in order] if whole else value


def _align_levels(ours: Values, theirs: Values) -> None:
    """A trace that lists a column's levels may have them in any order."""
    tables = {}
    for key in _LEVEL_AXES.keys() & ours.keys() & theirs.keys():
        if isinstance(theirs[key], list) and len(theirs[key]) == len(ours[key]):
            theirs[key] = dict(zip(ours[key], theirs[key]))
        if isinstance(theirs[key], dict):
            tables[key] = theirs[key]
    for name, levels in list(tables.get("levels", {}).items()):
        order = _order(ours["levels"].get(name, ()), levels)
        for key, table in tables.items():
            if order and name in table:
                table[name] = _permuted(table[name], order, _LEVEL_AXES[key])


def _drop_other_tests(ours: Values, theirs: Values) -> None:
    """Their search may ask other questions on its way to the same answer."""
    skipped = []
    for key, search in ours.items():
        tests = theirs.get(key, {}).get("tests", {})
        for asked in [asked for asked in tests if asked not in search["tests"]]:
            skipped.append(quote(f"{key}: {asked}"))
            del tests[asked]
    if skipped:
        message = f"tests that we never ask are not compared: {some(skipped)}"
        note("not compared", message)


def _keyed(searches: Any) -> Any:
    """Searches by method and test, and their tests by what was asked.

    What goes into a key is taken out of its entry, so as not to count as compared.
    """
    try:
        keyed = {
            f"{unboxed(one.pop('method'))} {unboxed(one.pop('test'))}": one
            for one in map(dict, searches)
        }
        for one in keyed.values():
            if "tests" in one:
                one["tests"] = {
                    f"{unboxed(t.pop('x'))} | {', '.join(sorted(boxed(t.pop('given'))))}": t
                    for t in map(dict, one["tests"])
                }
    except (TypeError, KeyError, ValueError, ArithmeticError):  # the last sorts a NaN
        return "a list without method, test, x or given"
    return keyed
