"""PLINK's `.raw`: six columns about the person, then a count of one allele for each SNP."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..messages import InputError, quote
from .cells import number
from .table import Column, Heading

PERSON = ("FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE")
FID, IID, SEX, PHENOTYPE = 0, 1, 4, 5
_UNKNOWN = ("0", ".")  # the second allele of a SNP that shows only one
_OTHER_STRAND = str.maketrans("ACGT", "TGCA")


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


def het_columns(names: Sequence[str]) -> list[int]:
    """PLINK's AD format follows each SNP with a column that marks heterozygotes."""
    marked = (j for j, name in enumerate(names) if name.endswith("_HET"))
    return [j for j in marked if snp(names[j]).id == snp(names[j - 1]).id]


def cure_for_repeated_name(names: Sequence[str], name: str) -> str | None:
    if not is_raw(names):
        return None
    if name.startswith("._"):
        return (
            "name such variants when you export, with: plink2 --set-missing-var-ids @:#"
        )
    return "keep one when you export, with: plink2 --rm-dup force-first"


def align(
    names: Sequence[str], test: Heading, spare: Sequence[int]
) -> list[tuple[int | None, bool]]:
    """Which spare test column has each of these SNPs, and whether for its other allele."""
    by_id = defaultdict(list)
    for k in spare:
        by_id[snp(test.names[k]).id].append(k)
    found: list[tuple[int | None, bool]] = []
    for name in names:
        ours = snp(name)
        same_snp = by_id.get(ours.id, []) if ours.id else []
        ways = [(k, _is_swapped(ours, snp(test.names[k]))) for k in same_snp]
        usable = [(k, swapped) for k, swapped in ways if swapped is not None]
        if same_snp and not usable:
            raise _mismatch(name, test.names[same_snp[0]], test.source)
        found.append(usable[0] if usable else (None, False))
    return found


def _is_swapped(ours: Snp, theirs: Snp) -> bool | None:
    """None if the names do not show how the two counts are related."""

    def agree(a: Sequence[str], b: Sequence[str]) -> bool:
        known = [
            x == y for x, y in zip(a, b) if x not in _UNKNOWN and y not in _UNKNOWN
        ]
        return bool(known) and all(known)

    if not ours.other or not theirs.other:
        return False if ours.counted == theirs.counted else None
    if agree(ours[1:], theirs[1:]):
        return False
    return True if agree(ours[1:], (theirs.other, theirs.counted)) else None


def _mismatch(name: str, test_name: str, source: str) -> InputError:
    ours, theirs = snp(name), snp(test_name)
    cause = (
        "counts another allele; to have them aligned, export both files with: "
        "plink2 --export A include-alt (or plink --recode A include-alt)"
    )
    if ours.other and theirs.other:
        cure = "leave it out of both files with: plink2 --exclude SNPS --export A include-alt"
        cause = f"has other alleles; {cure}"
        if {x.translate(_OTHER_STRAND) for x in theirs[1:]} == set(ours[1:]):
            cause = (
                "has the alleles of the other strand; list such SNPs in a file, and export "
                "the test cohort again with: plink --flip SNPS --recode A include-alt"
            )
    return InputError(
        f"{source}: training has {quote(name)}, but the column {quote(test_name)} {cause}"
    )


def other_allele(column: Column[str]) -> Column[str]:
    """A count x of one allele is 2 - x of the other."""

    def flipped(text: str) -> str:
        x = number(text, True)
        return f"{2 - x:.10g}" if x is not None and 0 <= x <= 2 else text

    return Column(tuple(map(flipped, column.values)), column.codes)
