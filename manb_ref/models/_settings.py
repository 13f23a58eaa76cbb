"""`Settings`: a model's options, checked once and in one plain form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ..data import _options as check
from ..data._options import Name
from ..data._roles import DataOptions
from ..hybrid._boundary import DISCRETE, GAUSSIAN, METHODS
from ._priors import listed_priors, parse_prior


@dataclass(frozen=True)
class SearchOptions:
    methods: tuple[str, ...]
    tests: tuple[str, ...] | None  # None for the paper's
    alpha: float


@dataclass(frozen=True)
class Settings:
    model: str  # as --model spells it
    data: DataOptions
    search: SearchOptions | None  # None to use all predictors
    arc_priors: Mapping[Name | None, Fraction]  # the key None is for the rest
    listed_priors: Mapping[str, Fraction] | None  # whose names need not all match
    smoothing: Fraction
    ridge: float
    drop_incomplete: bool
    threshold: float
    lr_part: Sequence[Name] | None


def checked(model: str, given: Mapping[str, Any]) -> Settings:
    """`given` has the keywords that this model takes."""
    priors = check.by_column(
        "--arc-prior", 1 if model == "nb" else given.get("arc_prior")
    )
    lr_missing, lr_part = given.get("lr_missing", "impute"), given.get("lr_part")
    return Settings(
        model=model,
        data=_data_options(given),
        search=_search_options(given),
        arc_priors={name: parse_prior(prior) for name, prior in priors.items()},
        listed_priors=listed_priors(given.get("arc_priors")),
        smoothing=_smoothing(given.get("smoothing", 1)),
        ridge=check.real("--ridge", given.get("ridge", 0), 0, 1e100),
        drop_incomplete=check.choice("--lr-missing", lr_missing, ["impute", "drop"])
        == "drop",
        threshold=check.real("--threshold", given.get("threshold", 0), 0, 1),
        lr_part=None if lr_part is None else check.columns("--lr-part", lr_part),
    )


def _smoothing(value: Any) -> Fraction:
    """Past a million, the log gammas of Eq. 6′ would cancel to too few digits."""
    number = check.real("--smoothing", value, 1e-100, 1e6)
    return value if isinstance(value, Fraction) else Fraction(str(number))


def _data_options(given: Mapping[str, Any]) -> DataOptions:
    target, id = (
        None if given[key] is None else check.column(f"--{key}", given[key])
        for key in ("target", "id")
    )
    levels = check.by_column("--levels", given["levels"])
    missing = check.choice("--missing", given["missing"], ["skip", "level"])
    return DataOptions(
        target=target,
        id=id,
        ignore=check.columns("--ignore", given["ignore"]),
        numeric=check.columns("--numeric", given["numeric"]),
        categorical=check.columns("--categorical", given["categorical"]),
        levels={name: check.texts(values) for name, values in levels.items()},
        missing_level=missing == "level",
        na=check.texts(given["na"]),
        ignore_case=check.switch("--ignore-case", given["ignore_case"]),
        allow_absent=check.switch("--allow-absent", given["allow_absent"]),
    )


def _search_options(given: Mapping[str, Any]) -> SearchOptions | None:
    if check.choice("--select", given["select"], ["all", "boundary"]) == "all":
        return None
    tests = given["tests"]
    return SearchOptions(
        check.choices("--methods", given["methods"], METHODS),
        None
        if tests is None
        else check.choices("--tests", tests, [*DISCRETE, *GAUSSIAN]),
        check.real("--alpha", given["alpha"], 0, 1, ends=False),
    )
