"""Bringing their trace into our order, so that classes and levels are matched by name."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from ..messages import note, quote, quoted, some
from .compare import PREDICTIONS, Values, boxed, unboxed

# Along what each key's tables run: columns, classes (j), levels (k), rows, NB features.
AXES = {"classes": "j", "class_counts": "j", "class_prior": "j"}
AXES |= {"levels": "ck", "marginal_estimate": "ck", "ln_nb_factors": "rjf"}
AXES |= dict.fromkeys(["counts", "conditional_estimate", "ln_eq3"], "cjk")
AXES |= dict.fromkeys(["ln_eq2", "lr_log_odds", *PREDICTIONS], "rj")


def matched_by_name(ours: Values, given: Values, source: str) -> Values:
    """Answers, fit to be compared with `ours`, whose searches and norMI get keys too."""
    if unknown := [key for key in given if key not in ours]:
        note(f"{source}: not in this model's trace, so not compared: {quoted(unknown)}")
    theirs = {key: given[key] for key in ours if key in given}
    if theirs.get("fit", ours.get("fit")) != ours.get("fit"):
        note(f"{source}: 'fit' is left out of the verdict; ours is {ours['fit']}")
    listed = {"j": given.get("classes"), "f": given.get("nb_part")}
    levels = as_object(given.get("levels"), list(ours["levels"]))
    for name in levels.keys() & ours["cut_points"].keys():  # bins may have any names
        if len(boxed(levels[name])) == len(ours["levels"][name]):
            theirs["levels"] = levels = levels | {name: ours["levels"][name]}

    def arranged(value: Any, axes: str, key: str, column: str = "") -> Any:
        if not axes or not isinstance(value, list | dict):
            return value
        if axes[0] == "c":
            tables = as_object(value, list(ours[key]))
            return {x: arranged(tables[x], axes[1:], key, x) for x in tables} or value
        if axes[0] == "r" and isinstance(value, list):
            return [arranged(row, axes[1:], key) for row in value]
        if axes[0] != "r":
            own = {"j": ours["classes"], "f": ours.get("nb_part")}
            names = own.get(axes[0], ours["levels"].get(column, []))
            order = order_of(listed.get(axes[0], levels.get(column)), names)
            value = _in_our_order(value, names, order)
        if not isinstance(value, dict):
            return value
        return {k: arranged(x, axes[1:], key, column) for k, x in value.items()}

    for key in AXES.keys() & theirs.keys():
        theirs[key] = arranged(theirs[key], AXES[key], key)
    if isinstance(table := theirs.get("lnfact"), list | dict):
        entries = enumerate(table) if isinstance(table, list) else table.items()
        theirs["lnfact"] = {str(w): x for w, x in entries if str(w) in ours["lnfact"]}
    if isinstance(table := unframed(theirs.get("coefficients")), dict):
        theirs["coefficients"] = {label: unframed(x) for label, x in table.items()}
    if "nor_mi" in theirs:
        ours["nor_mi"], theirs["nor_mi"] = _pairs(ours["nor_mi"], theirs["nor_mi"])
    if "searches" in theirs:
        ours["searches"] = _keyed(ours["searches"], {})
        theirs["searches"] = _keyed(theirs["searches"], ours["searches"])
    return theirs


def order_of(listed: Any, names: Sequence[str]) -> list[str]:
    """Their list if it has exactly our names, and else ours."""
    texts = [str(unboxed(x)) for x in listed] if isinstance(listed, list) else []
    return texts if sorted(texts) == sorted(set(names)) else list(names)


def as_object(value: Any, names: Sequence[str]) -> Values:
    """An object may be written as a whole list, in our order."""
    if isinstance(value := unframed(value), list) and len(value) == len(names):
        return dict(zip(names, value))
    return value if isinstance(value, dict) else {}


def unframed(value: Any) -> Any:
    """R's jsonlite writes a data frame as a list of its rows, each named by `_row`."""
    rows = value if isinstance(value, list) else []
    if rows and all(isinstance(row, dict) and "_row" in row for row in rows):
        return {str(row["_row"]): _without(row, "_row") for row in rows}
    widths = {len(x) if isinstance(x, dict) and "Freq" in x else 0 for x in rows}
    if len(widths) == 1 and min(widths) > 1:  # a table, with a row for each cell
        table: Values = {}
        for row in rows:
            *names, last = map(str, _without(row, "Freq").values())
            inner = reduce(lambda x, name: x.setdefault(name, {}), names, table)
            inner[last] = row["Freq"]
        return table
    return value


def _without(value: Any, key: str) -> Any:
    if not isinstance(value, dict):
        return value
    return {k: x for k, x in value.items() if k != key}


def _in_our_order(value: Any, names: Sequence[str], order: Sequence[str]) -> Any:
    """By our index, from a list in their order, or an object by name or by their index."""
    place = {name: str(k) for k, name in enumerate(names)}
    by_index = {str(k): place[name] for k, name in enumerate(order)}
    if isinstance(value := unframed(value), list) and len(value) == len(names):
        return dict(zip(by_index.values(), value))
    if not isinstance(row := _without(unboxed(value), "_row"), dict):
        return value
    named = row.keys() == place.keys() or not row.keys() <= by_index.keys()
    # A key that is neither must not pass for one of our indices.
    keys = {k: f"level {k}" for k in row if k.isdecimal()}
    keys |= place if named else by_index
    return {keys.get(k, k): x for k, x in row.items()}


def _pairs(ours: Values, theirs: Any) -> tuple[Values, Any]:
    """A pair may come in either order, and a diagonal with it."""
    both = {a: dict(row) for a, row in ours.items()}
    for a, row in ours.items():
        for b, value in row.items():
            both.setdefault(b, {})[a] = value
    rows = as_object(theirs, names := list(both)).items()
    return both, {a: _without(as_object(x, names) or x, a) for a, x in rows} or theirs


def _keyed(searches: Any, ours: Values) -> Any:
    """Searches by method, test and class, and their tests by what was asked.

    Their search may ask other questions than `ours` on its way to the same answer.
    """
    keyed, skipped = Values(), []
    try:
        for one in map(dict, searches):
            words = [one.pop("method"), one.pop("test"), one.pop("class", None)]
            key = " ".join(str(x) for x in map(unboxed, words) if x not in (None, {}))
            tests, keyed[key] = map(dict, one.get("tests", ())), one | {"tests": {}}
            for test in tests:
                given = ", ".join(sorted(boxed(test.pop("given"))))
                asked = f"{unboxed(test.pop('x'))} | {given}"
                if key in ours and asked not in ours[key]["tests"]:
                    skipped.append(quote(f"{key}: {asked}"))
                else:
                    keyed[key]["tests"][asked] = test
    except (TypeError, KeyError, ValueError, ArithmeticError):
        return {"": "a list without method, test, x or given"}
    if skipped:
        note(f"tests that we never ask are not compared: {some(skipped)}")
    return keyed
