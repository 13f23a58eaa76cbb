"""Bringing their trace into our order, so that classes and levels are matched by name."""

from collections.abc import Sequence
from typing import Any

from ..messages import note, quote, quoted, some
from .compare import Values, boxed, unboxed

# Along what each key's tables run: columns, classes (j), levels (k), rows, NB features.
AXES = {
    **dict.fromkeys(["classes", "class_counts", "class_prior"], "j"),
    **dict.fromkeys(["levels", "marginal_estimate"], "ck"),
    **dict.fromkeys(["counts", "conditional_estimate", "ln_eq3"], "cjk"),
    **dict.fromkeys(
        ["ln_eq2", "ln_eq1", "lr_log_odds", "ln_eq04", "probabilities"], "rj"
    ),
    "ln_nb_factors": "rjf",
}


def aligned(ours: Values, theirs: Values, source: str) -> tuple[Values, Values]:
    """Both, fit to be compared. What of theirs will not be is named in a note."""
    if unknown := [key for key in theirs if key not in ours]:
        note(f"{source}: not in this model's trace, so not compared: {quoted(unknown)}")
    ours, theirs = (
        dict(ours),
        {key: _unframed(theirs[key]) for key in ours if key in theirs},
    )
    if isinstance(fit := theirs.get("fit"), dict):
        if any(
            unboxed(fit[key]) != unboxed(x)
            for key, x in ours["fit"].items()
            if key in fit
        ):
            note(f"{source}: 'fit' is left out of the verdict; ours is {ours['fit']}")
    levels = dict(_by_column(theirs.get("levels"), ours["levels"]) or {})
    for name in levels.keys() & ours["cut_points"].keys():  # bins may have any names
        if len(boxed(levels[name])) == len(ours["levels"][name]):
            levels[name] = ours["levels"][name]
            theirs["levels"] = levels

    def arranged(value: Any, axes: str, key: str, column: str = "") -> Any:
        if not axes or not isinstance(value, list | dict):
            return value
        if axes[0] == "c":
            tables = _by_column(value, ours[key])
            return (
                value
                if tables is None
                else {x: arranged(tables[x], axes[1:], key, x) for x in tables}
            )
        if axes[0] == "r":
            if isinstance(value, dict) and all(map(str.isdecimal, value)):
                return {row: arranged(x, axes[1:], key) for row, x in value.items()}
            rows = value.values() if isinstance(value, _Frame) else value
            return (
                [arranged(x, axes[1:], key) for x in rows]
                if isinstance(value, list | _Frame)
                else value
            )
        names, listed = {
            "j": (ours["classes"], theirs.get("classes")),
            "k": (ours["levels"].get(column, []), levels.get(column)),
            "f": (ours.get("nb_part"), theirs.get("nb_part")),
        }[axes[0]]
        entries = _in_our_order(value, names, order_of(listed, names) or names)
        if not isinstance(entries, dict):
            return entries
        return {k: arranged(x, axes[1:], key, column) for k, x in entries.items()}

    theirs |= {
        key: arranged(theirs[key], AXES[key], key) for key in AXES if key in theirs
    }
    if isinstance(table := theirs.get("lnfact"), list | dict):
        entries = enumerate(table) if isinstance(table, list) else table.items()
        theirs["lnfact"] = {str(w): x for w, x in entries if str(w) in ours["lnfact"]}
    if "nor_mi" in theirs:
        ours["nor_mi"], theirs["nor_mi"] = _square(ours["nor_mi"], theirs["nor_mi"])
    if "searches" in theirs:
        ours["searches"] = _keyed(ours["searches"])
        theirs["searches"] = _asked_by_both(
            ours["searches"], _keyed(theirs["searches"])
        )
    return ours, theirs


def order_of(listed: Any, names: Sequence[str]) -> list[str]:
    """Their list, if it has exactly our names."""
    texts = [str(unboxed(x)) for x in listed] if isinstance(listed, list) else []
    return texts if sorted(texts) == sorted(set(names)) == sorted(names) else []


def their_levels(ours: Values, theirs: Values) -> Values:
    return _by_column(_unframed(theirs.get("levels")), ours["levels"]) or {}


class _Frame(dict[str, Any]):
    """An R data frame, by its row names."""


def _unframed(value: Any) -> Any:
    """R's jsonlite writes a data frame as a list of its rows, each named by `_row`."""
    if isinstance(value, dict):
        return {key: _unframed(item) for key, item in value.items()}
    if (
        not isinstance(value, list)
        or not value
        or not isinstance(value[0], list | dict)
    ):
        return value
    if all(isinstance(row, dict) and "_row" in row for row in value):
        return _Frame(
            {
                str(row["_row"]): {k: x for k, x in row.items() if k != "_row"}
                for row in value
            }
        )
    return list(map(_unframed, value))


def _by_column(value: Any, ours: Values) -> Values | None:
    """An object may be written as a whole list, in our order."""
    if isinstance(value, list) and len(value) == len(ours):
        return dict(zip(ours, value))
    return value if isinstance(value, dict) else None


def _in_our_order(value: Any, names: Sequence[str], order: Sequence[str]) -> Any:
    """By our index, from a list in their order, or an object by name or by their index."""
    place = {name: str(k) for k, name in enumerate(names)}
    by_index = {str(k): place[name] for k, name in enumerate(order)}
    if isinstance(value, list) and len(value) == len(names):
        return dict(zip(by_index.values(), value))
    if not isinstance(value := unboxed(value), dict):  # a frame of one row is a list
        return value
    named = value.keys() == place.keys() or not value.keys() <= by_index.keys()
    return {(place if named else by_index).get(k, f"{k} "): x for k, x in value.items()}


def _square(ours: Values, theirs: Any) -> tuple[Values, Any]:
    """A pair may come in either order, or the whole matrix with its diagonal."""
    names = list(dict.fromkeys([*ours, *(b for row in ours.values() for b in row)]))
    if isinstance(theirs, list) and len(theirs) == len(names):
        theirs = {
            a: row if isinstance(row, dict) else dict(zip(names, boxed(row)))
            for a, row in zip(names, theirs)
        }
    if not isinstance(theirs, dict) or not all(
        isinstance(x, dict) for x in theirs.values()
    ):
        return ours, theirs
    both = {a: {} for a in names}
    for a, row in ours.items():
        for b, value in row.items():
            both[a][b] = both[b][a] = value
    return both, {
        a: {b: x for b, x in row.items() if b != a} for a, row in theirs.items()
    }


def _keyed(searches: Any) -> Any:
    """Searches by method, test and class, and their tests by what was asked."""
    keyed = {}
    try:
        for one in map(dict, searches):
            words = [
                unboxed(one.pop("method")),
                unboxed(one.pop("test")),
                unboxed(one.pop("class", None)),
            ]
            keyed[
                " ".join(str(word) for word in words if word not in (None, {}, "NA"))
            ] = one
            if "tests" in one:
                one["tests"] = {
                    f"{unboxed(test.pop('x'))} | {', '.join(sorted(boxed(test.pop('given'))))}": test
                    for test in map(dict, one["tests"])
                }
    except (TypeError, KeyError, ValueError):
        keyed = {}
    return keyed or "a list without method, test, x or given"


def _asked_by_both(ours: Values, theirs: Any) -> Any:
    """Their search may ask other questions on its way to the same answer."""
    skipped = []
    for key in [key for key in ours if isinstance(theirs, dict) and key in theirs]:
        tests = theirs[key].get("tests", {})
        for asked in [asked for asked in tests if asked not in ours[key]["tests"]]:
            skipped.append(quote(f"{key}: {asked}"))
            del tests[asked]
    if skipped:
        note(f"tests that we never ask are not compared: {some(skipped)}")
    return theirs
