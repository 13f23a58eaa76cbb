"""The rows that stay on one side of a split, as one person's visits must."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ..data import plink
from ..data.cells import FEW, GAP
from ..data.columns import cell_of
from ..data.dataset import Dataset
from ..data.roles import names_a_person, names_someone
from ..data.schema import Ids
from ..data.table import Table
from ..messages import InputError, quote, quoted, typed


def groups_of(table: Table, data: Dataset, na: Sequence[str]) -> Ids | None:
    """The identifier that repeats, whether or not it is kept as a predictor.

    Of several it is --id, else one that holds the others together, else the person's.
    Where that leaves it unclear, an --id that never repeats says that there is none.
    """
    names, given = table.names, data.schema.id_position
    found = {}
    for j in {plink.IID, given} if plink.is_raw(names) else range(len(names)):
        if j is None or j == data.schema.target_position:
            continue
        if j == given or names_a_person(names[j]) or names_someone(table, j):
            keys = _keys(table, j, data.rows, na)
            if len(set(keys)) < len(keys):
                found[j] = keys
    whole = [j for j in found if all(_within(x, found[j]) for x in found.values())]
    people = [j for j in found if names_a_person(names[j])]
    chosen = [given] if given in found else whole[:1] or people
    groups = Ids(names[chosen[0]], found[chosen[0]]) if len(chosen) == 1 else None
    if found and not groups and given is None:
        raise InputError(
            f"{table.source}: the identifiers {quoted(names[j] for j in found)} repeat, "
            "and group the rows differently; name the person's with --id, or the row's "
            "own if no rows need stay together"
        )
    if given not in found:
        _refuse_unnamed_identifier(data, groups)
    return groups


def refuse_repeating_index(X: Any) -> None:
    """A pandas index is no column. One without a name repeats after any `concat`."""
    for k, name in enumerate(getattr(getattr(X, "index", None), "names", ())):
        if name is not None and not X.index.get_level_values(k).is_unique:
            raise InputError(
                f"X: the index {quote(name)} repeats; if it names people, pass "
                f"X.reset_index({k}) and id={name!r}, and else X.reset_index(drop=True)"
            )


def _refuse_unnamed_identifier(data: Dataset, groups: Ids | None) -> None:
    """Many values, of which each has one class, may be people whom the groups part."""
    schema = data.schema
    for name, coding, column in zip(schema.names, schema.codings, data.columns):
        if len(column.values) <= FEW or coding.reading.declared.kind != "detect":
            continue
        pairs = zip(column.cells(), data.y)
        rows = Counter((value, t) for value, t in pairs if value is not None)
        one_class = FEW < len(rows) == len({value for value, _ in rows})
        if one_class and (coding.cuts is None or _are_labels(rows)):
            if groups and _within(column.cells(), groups.values):
                continue
            kind = "--categorical" if coding.cuts is None else "--numeric"
            raise InputError(
                f"{schema.source}: each value of {quote(name)} has one class, as a "
                f"person's visits may; give --id {shlex.quote(name)} to keep them on one "
                f"side, or {kind} {typed([name])} if it is a predictor"
            )


def _are_labels(rows: Mapping[tuple[float, int], int]) -> bool:
    """Whether numbers, counted by value and class, are whole and mostly have several rows.

    >>> _are_labels({(1, 0): 3, (2, 1): 2}), _are_labels({(1, 0): 3, (2, 1): 1})
    (True, False)
    """
    several = sum(N > 1 for N in rows.values()) > len(rows) / 2
    return several and not any(value % 1 for value, _ in rows)


def _keys(table: Table, j: int, rows: Sequence[int], na: Sequence[str]) -> list[str]:
    """A gap is a group of its own. In a .raw, two families may each have a person 1."""
    texts, gaps = table[j], {*na, *table.heading.na}
    of_a_raw = j == plink.IID and plink.is_raw(table.names)
    families = table[plink.FID] if of_a_raw else [""] * len(table)
    known = {k for k in rows if not GAP.fullmatch(texts[k]) and texts[k] not in gaps}
    names = {k: f"{families[k]} {cell_of(texts[k])}".casefold() for k in known}
    return [names.get(k, f"\n{k}") for k in rows]


def _within(inner: Sequence[Any], outer: Sequence[str]) -> bool:
    pairs = {pair for pair in zip(inner, outer) if pair[0] is not None}
    return len(pairs) == len(dict(pairs))
