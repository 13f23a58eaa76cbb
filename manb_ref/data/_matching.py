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
    hint = ""  # the one column that a test file lacks is usually the class
    if len(absent) == 1 and roles.target_guessed and found[-1] is not None:
        hint = f"; if that is the class, give --target {shlex.quote(absent[0])}"
    if absent and (not allow_absent or len(absent) == len(roles.predictors)):
        cure = _cure(test, roles, absent, spare, hint)
        raise InputError(f"{test.source}: no column {quoted(absent)}{cure}")
    if absent:
        lacking = (
            f"{plural(len(absent), 'predictor')} absent, and so a gap in every row"
        )
        note("absent", f"{test.source}: {lacking}: {quoted(absent)}{hint}")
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
    """Exactly, or else in another case; but d and D may be two alleles."""
    counted = {_counted(name): k for k, name in enumerate(test.names) if known.plink}
    found = [test.exact.get(name, counted.get(_counted(name))) for name in known.names]
    taken, doubtful = set(found), []
    for j, name in enumerate(known.names):
        if found[j] is None and (k := test.find(name)) not in taken and k is not None:
            allele = name[len(snp(name)) :] if snp(name) else ""
            if not test.names[k].endswith(allele):
                if known.plink and test.plink:
                    continue
                doubtful += [test.names[k]] if len(allele) == 2 else []
            found[j] = k
            taken.add(k)
    if doubtful:
        note(
            "alleles",
            f"{test.source}: matched in spite of the case of their last letter: "
            f"{quoted(doubtful)}; if that is an allele, count the same one in both files",
        )
    return found


def _counted(name: str) -> str:
    """Without the other allele, which PLINK's include-alt adds: rs1_A(/C)."""
    return name.partition("(/")[0]


def _cure(
    test: Heading, roles: Roles, absent: list[str], spare: list[str], hint: str
) -> str:
    if not test.named or not roles.heading.named:
        return "; only one of the two files has a header"
    cure = f"; it has the unexpected {quoted(spare)}" if spare else ""
    if not hint and len(absent) < len(roles.predictors):
        hint = "; use --allow-absent, or leave it out of training with --ignore"
    return cure + hint
