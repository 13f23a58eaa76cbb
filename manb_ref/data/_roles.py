"""Which column is the class, which are predictors, and what the user said of them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .._messages import InputError, quote
from ._coding import Kind
from ._options import Name
from ._table import Heading

PLINK = ("FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE")
Type = Kind | tuple[str, ...]  # a kind, or declared levels


@dataclass(frozen=True)
class DataOptions:
    """How a table is read as training data. The key None stands for all predictors."""

    target: Name | None
    id: Name | None
    ignore: Sequence[Name]
    numeric: Sequence[Name]
    categorical: Sequence[Name]
    levels: Mapping[Name | None, tuple[str, ...]]
    missing_level: bool
    na: Sequence[str]
    ignore_case: bool


@dataclass(frozen=True)
class Roles:
    """The options, as positions in one table. Predictor i is column `predictors[i]`."""

    heading: Heading
    target: int | None  # None if the labels come apart
    id: int | None
    predictors: Sequence[int]
    types: Mapping[int | None, Type]  # by predictor; the key None is for the rest

    @property
    def plink(self) -> bool:
        return self.heading.names[:6] == PLINK

    def predictor(self, name: Name, option: str) -> int:
        """The index i of the predictor that an option names."""
        j = self.heading.position(name)
        i = bisect_left(self.predictors, j)
        if j not in self.predictors[i : i + 1]:
            name = quote(self.heading.names[j])
            raise InputError(f"{option}: {name} is not a predictor")
        return i


def find_roles(heading: Heading, options: DataOptions, has_target: bool) -> Roles:
    target = None
    if options.target is not None:
        target = heading.position(options.target)
    elif has_target:
        target = _default_target(heading)
    id = None if options.id is None else heading.position(options.id)
    left_out = {id, *map(heading.position, options.ignore)}
    if target is not None and target in left_out:
        raise InputError(
            f"{heading.source}: {quote(heading.names[target])} is the class "
            "column, so it cannot be the id or be ignored; see --target"
        )
    left_out |= {target, *range(6 if heading.names[:6] == PLINK else 0)}
    predictors = [j for j in range(len(heading.names)) if j not in left_out]
    if not predictors:
        raise InputError(f"{heading.source}: there is no predictor column")
    roles = Roles(heading, target, id, predictors, {})
    return replace(roles, types=_types(roles, options))


def _default_target(heading: Heading) -> int:
    if heading.names[:6] == PLINK:
        return 5
    found = heading.find("class")
    if found is None and "class" in heading.folded:
        raise InputError(f"{heading.source}: two columns are named class; use --target")
    return len(heading.names) - 1 if found is None else found


def _types(roles: Roles, options: DataOptions) -> dict[int | None, Type]:
    declared: list[tuple[Name | None, str, Type]] = []
    for name in options.numeric:
        declared.append((None if name == "all" else name, "--numeric", "numeric"))
    for name in options.categorical:
        declared.append(
            (None if name == "all" else name, "--categorical", "categorical")
        )
    declared += [(name, "--levels", levels) for name, levels in options.levels.items()]
    types: dict[int | None, Type] = {}
    for column, option, kind in declared:
        i = None if column is None else roles.predictor(column, option)
        if types.get(i) == "numeric" and kind != "numeric":
            which = "all columns" if column is None else quote(column)
            raise InputError(f"--numeric and {option} both name {which}")
        types[i] = kind
    rest = types.setdefault(None, "detect")
    if isinstance(rest, tuple):  # levels for all are also those of a named column
        types = {
            i: rest if kind == "categorical" else kind for i, kind in types.items()
        }
    return types
