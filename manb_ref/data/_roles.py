"""Which column is the class, which are predictors, and what the user said of them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .._messages import InputError, quote
from ._coding import Kind
from ._options import Name
from ._table import Heading

SEX, PHENOTYPE = 4, 5  # positions in a .raw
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
    allow_absent: bool


@dataclass(frozen=True)
class Roles:
    """The options, as positions in one table. Predictor i is column `predictors[i]`."""

    heading: Heading
    target: int | None  # None if the labels come apart
    target_guessed: bool  # whether it is the class only for being last
    id: int | None
    predictors: Sequence[int]
    types: Mapping[int | None, Type]  # by predictor; the key None is for the rest

    def predictor(self, name: Name, option: str) -> int:
        """The index i of the predictor that an option names."""
        j = self.heading.position(name)
        i = bisect_left(self.predictors, j)
        if j not in self.predictors[i : i + 1]:
            cure = "; see --categorical SEX" if self.heading.plink and j == SEX else ""
            name = quote(self.heading.names[j])
            raise InputError(f"{option}: {name} is not a predictor{cure}")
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
    left_out.add(target)
    if heading.plink:
        sex = SEX in (heading.position(x) for x in options.categorical if x != "all")
        left_out |= {*range(6), *het_columns(heading)} - ({SEX} if sex else set())
    predictors = [j for j in range(len(heading.names)) if j not in left_out]
    if not predictors:
        raise InputError(f"{heading.source}: there is no predictor column")
    last = target == len(heading.names) - 1 and target != heading.find("class")
    guessed = last and options.target is None and not heading.plink
    roles = Roles(heading, target, guessed, id, predictors, {})
    return replace(roles, types=_types(roles, options))


def snp(name: str) -> str:
    """A column of a .raw, without its counted allele."""
    return name.rpartition("_")[0]


def het_columns(heading: Heading) -> list[int]:
    """PLINK's --recode AD follows each SNP with a column that marks heterozygotes."""
    names = heading.names
    marked = (j for j, name in enumerate(names) if name.endswith("_HET"))
    return [j for j in marked if heading.plink and snp(names[j]) == snp(names[j - 1])]


def _default_target(heading: Heading) -> int:
    if heading.plink:
        return PHENOTYPE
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
    if rest == "detect" and roles.heading.categorical:
        for i, j in enumerate(roles.predictors):
            if roles.heading.names[j] in roles.heading.categorical:
                types.setdefault(i, "categorical")
    if roles.heading.plink and roles.predictors[0] == SEX and types[0] == "categorical":
        types[0] = "sex"
    if isinstance(rest, tuple):  # levels for all are also those of a named column
        types = {
            i: rest if kind == "categorical" else kind for i, kind in types.items()
        }
    return types
