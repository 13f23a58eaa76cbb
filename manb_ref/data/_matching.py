"""Which column of a test table is which of the training table."""

import shlex
from collections.abc import Sequence

from .._messages import InputError, note, plural, quoted
from ._roles import Roles, snp
from ._table import Heading


def match_columns(
    test: Heading, roles: Roles, allow_absent: bool
) -> Sequence[int | None]:
    """Where each of the training table's columns is in the test table."""
    known = roles.heading
    files = test.delimiter and known.delimiter
    if not (test.named or known.named if files else test.named and known.named):
        return _by_position(test, roles)
    if test.names == known.names:
        return range(len(known.names))
    found = _by_name(test, known)
    taken = set(found)
    spare = [name for j, name in enumerate(test.names) if j not in taken]
    absent = [known.names[j] for j in roles.predictors if found[j] is None]
    if roles.id is not None and found[roles.id] is None:
        raise InputError(
            f"{test.source}: no column {quoted([known.names[roles.id]])}, the --id"
        )
    others = {snp(name).casefold() for name in spare} if known.plink else set()
    if flipped := [name for name in absent if snp(name).casefold() in others]:
        raise InputError(
            f"{test.source}: no column {quoted(flipped)}, but that SNP with another allele; "
            "count the same alleles in both with PLINK's --recode-allele"
        )
    if absent and (not allow_absent or len(absent) == len(roles.predictors)):
        has_target = roles.target is not None and found[roles.target] is not None
        cure = _cure(test, roles, absent, spare, has_target)
        raise InputError(f"{test.source}: no column {quoted(absent)}; {cure}")
    if absent:
        lacking = (
            f"{plural(len(absent), 'predictor')} absent, and so a gap in every row"
        )
        note("absent", f"{test.source}: {lacking}: {quoted(absent)}")
    if spare:
        note("spare", f"{test.source}: not in training, so not used: {quoted(spare)}")
    return found


def _by_position(test: Heading, roles: Roles) -> Sequence[int | None]:
    width, n = len(test.names), len(roles.heading.names)
    if width == n:
        return range(n)
    if width == n - 1 and (t := roles.target) is not None:
        return [*range(t), None, *range(t, width)]
    raise InputError(
        f"{test.source}: {plural(width, 'column')}, but training has {n:,}"
    )


def _by_name(test: Heading, known: Heading) -> list[int | None]:
    """Exactly, or else in another case; but d and D are two alleles."""
    found = [test.exact.get(name) for name in known.names]
    taken = set(found)
    for j, name in enumerate(known.names):
        if found[j] is None and (k := test.find(name)) not in taken and k is not None:
            allele = name[len(snp(name)) :] if known.plink and j > 5 else ""
            if test.names[k].endswith(allele) or test.names[:2] == ("fid", "iid"):
                found[j] = k
                taken.add(k)
    return found


def _cure(
    test: Heading, roles: Roles, absent: list[str], spare: list[str], has_target: bool
) -> str:
    if not test.named or not roles.heading.named:
        return "only one of the two files has a header"
    if len(absent) == 1 and has_target and roles.target_guessed and not spare:
        return f"if that is the class, give --target {shlex.quote(absent[0])}"
    cures = [f"it has the unexpected {quoted(spare)}"] if spare else []
    if len(absent) < len(roles.predictors):
        cures.append("use --allow-absent, or leave it out of training with --ignore")
    return "; ".join(cures) or "it has none of the predictors"
