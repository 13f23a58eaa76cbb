"""Files that are not a table with a row for each case, and how to get one from them."""

import re
from collections.abc import Callable, Sequence

from ..messages import InputError

Test = Callable[[Sequence[str]], bool]  # of the starts of the first lines

_AS_CSV = "; save it as CSV"
_RAW = "; make a .raw with: plink2 {} --export A include-alt --out NAME"
_RAW_OF_TEXT = "; make a .raw with: plink {} --recode A include-alt --out NAME"
_CLASSES = " --pheno CLASSES"  # a VCF file has none

BINARY = {
    rb"PK\x03\x04": "an Excel or OpenDocument workbook, or a zip archive" + _AS_CSV,
    rb"\xd0\xcf\x11\xe0": "an Excel workbook" + _AS_CSV,
    rb"PAR1\x15": "a Parquet file" + _AS_CSV,
    rb"%PDF-": "a PDF file" + _AS_CSV,
    rb"\xfd7zXZ|BZh\d1AY&SY|\x28\xb5\x2f\xfd": "an xz, bzip2 or zstd archive; unpack it",
    rb"\x6c\x1b\x01": "a .bed file" + _RAW.format("--bfile NAME"),
    rb"\x6c\x1b[\x02-\x04\x10\x11]": "a .pgen file" + _RAW.format("--pfile NAME"),
    rb"BCF\x02": "a BCF file" + _RAW.format("--bcf FILE" + _CLASSES),
}


def _any_line(pattern: str) -> Test:
    return lambda lines: any(re.match(pattern, line, re.I) for line in lines)


def _every_line(pattern: str) -> Test:
    return lambda lines: all(re.match(pattern, line) for line in lines)


def _top(pattern: str) -> Test:
    return lambda lines: bool(re.match(pattern, "\n".join(lines[:3]), re.I))


def _has_alleles(lines: Sequence[str], start: int) -> bool:
    """Whether each word from this one on is an allele or two, and some are letters."""
    words = {word for line in lines for word in line.split()[start:]}
    alleles = all(re.fullmatch(r"[ACGTBDIdN0-]{1,2}", word) for word in words)
    return alleles and any(map(str.isalpha, words))


def _is_ped(lines: Sequence[str]) -> bool:
    """Family, person, father, mother, sex and phenotype; then alleles."""
    people = _every_line(r"(\S+\s+){4}[012]\s+(-?[\d.]+|NA)\s+\S")
    founders = _any_line(r"(\S+\s+){2}0\s")
    return people(lines) and founders(lines) and _has_alleles(lines, 6)


def _is_tped(lines: Sequence[str]) -> bool:
    """Chromosome, variant, map distance and position; then alleles."""
    variants = _every_line(r"(chr)?(\d\d?|[XY]|MT)\s+\S*\D\S*\s+[\d.]+\s+\d+(\s+\S){4}")
    return variants(lines) and _has_alleles(lines, 4)


def _is_transposed(lines: Sequence[str]) -> bool:
    """Below the header, each line is a variant's name and then mostly genotypes."""
    rows = [re.split(r'[\s,;"]+', line.strip('"')) for line in lines[1:]]
    variant = re.compile(r"rs\d+(_\w+)?|(chr)?\w\w?:\d{3,}\S*|i\d{6,}")
    call = re.compile(r"[012]|NA|--|[ACGT01.][/|]?[ACGT01.]")

    def fits(row: list[str]) -> bool:
        calls = sum(bool(call.fullmatch(cell)) for cell in row)
        return any(map(variant.fullmatch, row[:2])) and calls > max(2, 0.6 * len(row))

    return sum(map(fits, rows)) > max(1, len(rows) / 2)


TEXT: list[tuple[Test, str]] = [
    (_any_line(r"@relation\s"), "a Weka ARFF file" + _AS_CSV),
    (
        _any_line(r"\W*(##fileformat=VCF|CHROM\W+POS\W+ID\W+REF\W+ALT\W+QUAL)"),
        "a VCF file" + _RAW.format("--vcf FILE" + _CLASSES),
    ),
    (
        _any_line(r"\W*CHR\W+SNP\W+C\WM\W+POS\W+COUNTED"),
        "a .traw file, with a row for each SNP; export its source again with: "
        "plink2 --bfile NAME --export A include-alt --out NAME",
    ),
    (_is_ped, "a .ped file" + _RAW_OF_TEXT.format("--file NAME")),
    (_is_tped, "a .tped file" + _RAW_OF_TEXT.format("--tfile NAME")),
    (
        _is_transposed,
        "a genotype file with a row for each SNP; transpose it, so that each person "
        "is a row, and add a class column",
    ),
    (
        _top(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[|\[[^\]\n]*,.*\]\n\[.*\]$'),
        "JSON or JSON Lines; convert it to CSV, with a column for each key",
    ),
    (_top(r"\s*<(\?xml|!doctype|html|table)\b"), "XML or HTML" + _AS_CSV),
    (
        lambda lines: (
            _every_line(r"[-+\d.,]+(\s+(qid|\d+):[-+\d.eE]+)*\s*(#|$)")(lines)
            and _any_line(r"\S+\s+(qid:\d+\s+)?\d+:(?!\d\d\s*$)")(lines)
        ),
        "a libsvm file; write it as CSV with a column for each index, and 0 where a "
        "line lacks that index",
    ),
]


def refuse_binary(head: bytes, encoding: str, source: str) -> None:
    for magic, what in BINARY.items():
        if re.match(magic, head):
            raise InputError(f"{source}: this is {what}")
    controls = re.findall(r"[\0-\x08\x0e-\x19]", head.decode(encoding, "ignore"))
    if len(controls) > len(head) / 50:
        raise InputError(
            f"{source}: this is a binary file{_AS_CSV}, or if it is text, name its "
            "encoding with --encoding"
        )


def refuse_other_text(sample: Sequence[str], source: str) -> None:
    """`sample` holds the first lines."""
    # The start of a line shows its kind. A word that is cut off might mislead.
    starts = [re.sub(r"\w+$", "", x[:300]) if len(x) > 300 else x for x in sample]
    lines = [x.rstrip() for x in starts if x.strip() and not re.match(r"# ", x)][:200]
    for test, what in TEXT:
        if lines and test(lines):
            raise InputError(f"{source}: this is {what}")
    # Only its name shows a .ped whose alleles are digits.
    ending = re.search(r"\.(t?)ped(\.gz)?$", source.lower())
    if ending and lines and lines[0].split()[:2] != ["FID", "IID"]:
        cure = _RAW_OF_TEXT.format(f"--{ending[1]}file NAME")
        raise InputError(f"{source}: this is a .{ending[1]}ped file{cure}")
