"""The rows that stay on one side of a split, as one person's visits must."""

import shlex
from collections.abc import Sequence
from typing import Any

from ..data import plink
from ..data.cells import GAP
from ..data.columns import FEW, cell_of
from ..data.dataset import Dataset
from ..data.roles import names_a_person, names_someone
from ..data.schema import Ids, Schema
from ..data.table import Table
from ..messages import InputError, quote, quoted


def groups_of(table: Table, data: Dataset, na: Sequence[str]) -> Ids | None:
    """The identifier that repeats, whether or not it is kept as a predictor.

    Of several it is --id, else one that holds the others together, else the person's.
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
    if not found:
        _refuse_unnamed_identifier(data.schema)
        return None
    whole = [j for j in found if all(_within(x, found[j]) for x in found.values())]
    people = [j for j in found if names_a_person(names[j])]
    chosen = [given] if given in found else whole[:1] or people
    if len(chosen) != 1:
        raise InputError(
            f"{table.source}: the identifiers {quoted(names[j] for j in found)} repeat, "
            "and group the rows differently; name the person's with --id"
        )
    return Ids(names[chosen[0]], found[chosen[0]])


def refuse_repeating_index(X: Any) -> None:
    """A pandas index is no column. One without a name repeats after any `concat`."""
    for k, name in enumerate(getattr(getattr(X, "index", None), "names", ())):
        if name is not None and not X.index.get_level_values(k).is_unique:
            raise InputError(
                f"X: the index {quote(name)} repeats; if it names people, pass "
                f"X.reset_index({k}) and id={name!r}, and else X.reset_index(drop=True)"
            )


def _refuse_unnamed_identifier(schema: Schema) -> None:
    """Many words, of which each has one class, may be people under any name."""
    for name, coding, counts in zip(schema.names, schema.codings, schema.counts):
        many = len(coding.levels) > FEW and coding.cuts is None
        one_class = (sum(map(bool, level)) == 1 for level in zip(*counts))
        if many and coding.reading.declared.kind == "detect" and all(one_class):
            typed = shlex.quote(name)
            raise InputError(
                f"{schema.source}: each value of {quote(name)} has one class, as a "
                f"person's visits may; give --id {typed} to keep them on one side, "
                f"or --categorical {typed} if it is a predictor"
            )


def _keys(table: Table, j: int, rows: Sequence[int], na: Sequence[str]) -> list[str]:
    """A gap is a group of its own. In a .raw, two families may each have a person 1."""
    texts, gaps = table[j], {*na, *table.heading.na}
    of_a_raw = j == plink.IID and plink.is_raw(table.names)
    families = table[plink.FID] if of_a_raw else [""] * len(table)
    return [
        f"\n{k}"
        if GAP.fullmatch(texts[k]) or texts[k] in gaps
        else f"{families[k]} {cell_of(texts[k])}".casefold()
        for k in rows
    ]


def _within(inner: Sequence[str], outer: Sequence[str]) -> bool:
    return len(set(zip(inner, outer))) == len(set(inner))
