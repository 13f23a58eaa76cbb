"""Text files that are not one row for each case, and what to do with them instead."""

import re
from collections.abc import Callable, Sequence

from .._messages import InputError

Words = Sequence[Sequence[str]]  # the first words of the first lines
_ALLELES = re.compile(r"[ACGTBDIdN0-]{1,2}")


def _recode(flag: str) -> str:
    return f"make a .raw of it with: plink {flag} --recode A --out NAME"


def _has_alleles(lines: Words, start: int) -> bool:
    """Whether every word from this one on is an allele or a pair, and some are letters."""
    words = {word for line in lines for word in line[start:]}
    return all(map(_ALLELES.fullmatch, words)) and any(map(str.isalpha, words))


def _is_ped(lines: Words) -> bool:
    """Family, person, father, mother, sex and phenotype; then alleles."""
    people = all(
        re.match(r"(\S+ ){4}[012] (-?[\d.]+|NA) .", " ".join(x)) for x in lines
    )
    return people and _has_alleles(lines, 6) and any(line[2] == "0" for line in lines)


def _is_tped(lines: Words) -> bool:
    """Chromosome, variant, map distance and position; then alleles."""
    variant = r"(chr)?(\d\d?|[XY]|MT) \S*\D\S* [\d.]+ \d+( \S){4}"
    return all(re.match(variant, " ".join(x)) for x in lines) and _has_alleles(lines, 4)


def _starts(pattern: str) -> Callable[[Words], bool]:
    return lambda lines: any(re.match(pattern, " ".join(x), re.I) for x in lines)


# By ending: a test of the lines, and what to say. Only its name shows a .ped of digits.
_FORMATS: dict[str, tuple[Callable[[Words], bool], str]] = {
    ".arff": (_starts("@relation"), "a Weka ARFF file; save it as CSV"),
    ".vcf": (
        _starts(r"\W*(##fileformat=VCF|#?CHROM\W+POS\W+ID\W+REF\W+ALT)"),
        "a VCF file; " + _recode("--vcf FILE --pheno CLASSES --allow-no-sex"),
    ),
    ".traw": (
        _starts(r"\W*CHR\W+SNP\W+C\WM\W+POS\W+COUNTED"),
        "a .traw file, with a row for each SNP; from the files that it came from, "
        + _recode("--bfile NAME"),
    ),
    ".ped": (
        _is_ped,
        "a .ped file, with alleles for columns; " + _recode("--file NAME"),
    ),
    ".tped": (
        _is_tped,
        "a .tped file, with a row for each SNP; " + _recode("--tfile NAME"),
    ),
}


def refuse_other_formats(lines: Sequence[str], name: str) -> None:
    words = [line[:400].split()[:30] for line in lines if line.strip()]
    for ending, (test, what) in _FORMATS.items():
        named = ending.endswith("ped") and name.lower().removesuffix(".gz").endswith(
            ending
        )
        if words and (test(words) or (named and words[0][:2] != ["FID", "IID"])):
            raise InputError(f"{name}: this is {what}")
