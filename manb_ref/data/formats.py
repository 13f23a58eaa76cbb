"""Files that are not a table with a row for each case, and how to get one from them."""

import re
from collections.abc import Sequence

from ..messages import InputError

_CSV = "; save it as CSV"
_RAW = "; make a .raw with: plink2 {} --export A include-alt"
_OLD_RAW = "; make a .raw with: plink {} --recode A include-alt"
_CLASSES = " FILE --pheno CLASSES"
_HEADED = ", where the file CLASSES has the columns #IID and class (1 control, 2 case)"

BINARY = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook or another Office or zip file" + _CSV,
    rb"PAR1\x15": "a Parquet file" + _CSV,
    rb"%PDF-": "a PDF file" + _CSV,
    rb"\xfd7zXZ|BZh\d1AY&SY": "an xz or bzip2 archive; unpack it",
    rb"\x6c\x1b\x01": "a .bed file" + _RAW.format("--bfile NAME"),
    rb"\x6c\x1b[\x02-\x04\x10\x11]": "a .pgen file" + _RAW.format("--pfile NAME"),
    rb"BCF\x02": "a BCF file" + _RAW.format("--bcf" + _CLASSES) + _HEADED,
}

# Each pattern is matched against the starts of a file's first lines.
_VCF = r"(.*\n)*\W*(##fileformat=VCF|CHROM\W+POS\W+ID\W+REF\W+ALT\W+QUAL)"
_ALLELES = r"(?=.*\s[ACGTBDI]\s)([ \t]+[ACGTBDIN0-]){2,}\s*\n"
_PED = rf"(?=(.*\n)*(\S+[ \t]+){{2}}0\s)((\S+[ \t]+){{4}}[012][ \t]+\S+{_ALLELES})+\Z"
_TPED = rf"((chr)?(\d\d?|[XY]|MT)[ \t]+\S+[ \t]+[\d.]+[ \t]+\d+{_ALLELES})+\Z"
_CALL = r'[ \t,;"]+([012]|NA|--|[ACGT01.][/|]?[ACGT01.])(?![^\s,;"])'
_BY_SNP = rf'(.*\n){{1,4}}("?(rs\d+\w*|(chr)?\w\w?:\d{{3}}[\w:]*)({_CALL}){{3,}}\W*\n){{2,}}\Z'
_LIBSVM = r"(?=.* \d+:.* \d+:)([-+\d.,]+([ \t]+(qid|\d+):[-+\d.eE]+)*[ \t]*(#.*)?\n)+\Z"
_ORANGE = r".*\n(.*\t)?(c|d|continuous|discrete)\t.*\n(\t|meta|ignore)*class[\t\n]"
TEXT = {
    r"(.*\n)*(?i:@relation)\s": "a Weka ARFF file" + _CSV,
    _VCF: "a VCF file" + _RAW.format("--vcf" + _CLASSES) + _HEADED,
    r"\W*CHR\W+SNP\W+C\WM\W+POS": "a .traw file" + _RAW.format("--bfile ITS_SOURCE"),
    _PED: "a .ped file" + _OLD_RAW.format("--file NAME"),
    _TPED: "a .tped file" + _OLD_RAW.format("--tfile NAME"),
    _BY_SNP: "a table with a row for each SNP; transpose it, and add a class column",
    r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[': "JSON or JSON Lines; convert it to CSV",
    _LIBSVM: "a libsvm file; write it as CSV, with 0 where a line lacks an index",
    _ORANGE: "Orange's format; delete lines 2 and 3, which hold types and roles",
}
NAMED = {  # where only the name shows the format
    r"(?i)\.ped": TEXT[_PED],
    r"\.(bim|fam)": "part of a PLINK fileset" + _RAW.format("--bfile NAME"),
    r"\.(pvar|psam)": "part of a PLINK fileset" + _RAW.format("--pfile NAME"),
    r"\.gen": "an Oxford .gen file" + _RAW.format("--data NAME ref-first"),
}


def refuse_binary(head: bytes, encoding: str, source: str) -> None:
    for magic, what in BINARY.items():
        if re.match(magic, head):
            raise InputError(f"{source}: this is {what}")
    controls = re.findall(r"[\0-\x08\x0e-\x19]", head.decode(encoding, "ignore"))
    if len(controls) > len(head) / 50:
        raise InputError(f"{source}: this is a binary file{_CSV}, or see --encoding")


def refuse_other_text(sample: Sequence[str], source: str) -> None:
    starts = (re.sub(r"[^\s,;]+\Z|\n", "", line[:300]) for line in sample[:500])
    text = "".join(line + "\n" for line in starts if line and not line.startswith("# "))
    found = [what for end, what in NAMED.items() if re.search(end + "(.gz)?$", source)]
    found += [what for pattern, what in TEXT.items() if re.match(pattern, text)]
    if found and not re.match(r"FID\W+IID\W+PAT\W+MAT\W+SEX\W+PHENOTYPE", text):
        raise InputError(f"{source}: this is {found[0]}")
