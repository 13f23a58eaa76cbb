"""PLINK's `.raw`: six columns about the person, then a count of one allele for each SNP."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..messages import InputError, quote
from .cells import number
from .table import Column

PERSON = ("FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE")
FID, IID, SEX, PHENOTYPE = 0, 1, 4, 5
_COMPLEMENT = str.maketrans("ACGT", "TGCA")

FOR_REPEATS = "export with: plink2 --set-missing-var-ids @:# --rm-dup force-first"
_EXPORT, _RECODE = "--export A include-alt", "--recode A include-alt"
_OTHER_ALLELE = f"counts another allele; export both with: plink2 {_EXPORT}"
_OTHER_ALLELES = f"has other alleles; export both with: plink2 --exclude SNPS {_EXPORT}"
_OTHER_STRAND = f"is on the other strand; export it with: plink --flip SNPS {_RECODE}"


class Snp(NamedTuple):
    """The name rs1_A(/G) in parts. Only `include-alt` writes the other allele."""

    id: str  # in lower case; in an allele, case matters
    counted: str
    other: str


def is_raw(names: Sequence[str]) -> bool:
    return tuple(names[:6]) == PERSON


def snp(name: str) -> Snp:
    name, _, other = name.partition("(/")
    id, _, counted = name.rpartition("_")
    return Snp(id.casefold(), counted, other.removesuffix(")"))


def is_snp(name: str) -> bool:
    """Whether the name ends in an allele, as that of an added covariate does not."""
    return bool(re.search(r"_([ACGTN]+|[-A-Z\d.*abd]|<.*>)(\(/.*\))?$", name))


def het_columns(names: Sequence[str]) -> list[int]:
    """PLINK's AD format follows each SNP with a column that marks heterozygotes."""
    marked = (j for j, name in enumerate(names) if name.endswith("_HET"))
    return [j for j in marked if snp(names[j]).id == snp(names[j - 1]).id]


def align(name: str, theirs: Sequence[str], source: str) -> tuple[str, bool]:
    """Which of a SNP's test columns answers to this one, and whether for the other allele."""
    ours = snp(name)
    for test_name, test in zip(theirs, map(snp, theirs)):
        both = ours.other and test.other
        if _agree(ours[1:], test[1:]) if both else ours.counted == test.counted:
            return test_name, False
        if both and _agree(ours[1:], (test.other, test.counted)):
            return test_name, True
    cause = _OTHER_ALLELE
    if both:
        flipped = {allele.translate(_COMPLEMENT) for allele in test[1:]}
        cause = _OTHER_STRAND if flipped == set(ours[1:]) else _OTHER_ALLELES
    both_names = f"training has {quote(name)}, but {quote(test_name)}"
    raise InputError(f"{source}: {both_names} {cause}")


def _agree(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """PLINK writes 0 or . for an allele that nobody in the cohort has."""
    same = [a == b for a, b in zip(ours, theirs) if not {a, b} & {"0", "."}]
    uncalled = any({*alleles} <= {"0", "."} for alleles in (ours, theirs))
    return uncalled or (bool(same) and all(same))


def other_allele(column: Column[str]) -> Column[str]:
    """A count x of one allele is 2 - x of the other."""

    def flipped(text: str) -> str:
        x = number(text, True)
        return f"{2 - x:.10g}" if x is not None and 0 <= x <= 2 else text

    return Column(tuple(map(flipped, column.values)), column.codes)
