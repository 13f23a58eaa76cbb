"""PLINK's .raw files, and the genotype files that are not one row a person."""

import gzip
import json
import re

import pytest

RAW = "FID IID PAT MAT SEX PHENOTYPE"
COUNTS = [0, 2, 0, 1, 1, 2, 0, 2]


def raw(name, counts, classes=(1, 2)):
    rows = (
        f"f p{k} 0 0 1 {classes[k % len(classes)]} {x}\n" for k, x in enumerate(counts)
    )
    return f"{RAW} {name}\n" + "".join(rows)


@pytest.fixture
def twin(predict):
    """With add-one counts of (3, 1, 0) and (0, 1, 3), P(2) is 1/5, 1/2 and 4/5."""
    result = predict(raw("rs1_A", COUNTS), raw("rs1_A", [0, 1, 2]), "--model nb")
    assert result.column("P(2)") == pytest.approx([1 / 5, 1 / 2, 4 / 5])
    assert result.column("IID", str) == ["p0", "p1", "p2"]
    return result.out


@pytest.mark.parametrize("options", ["", "--levels 0,1,2"])
def test_dosages_are_rounded_to_calls(predict, twin, options):
    train = raw("rs1_A", [0.1, 1.9, 0.49, 0.5, 1.5, 2.001, 0, 1.51])
    result = predict(train, raw("rs1_A", [0.2, 1.1, 1.8]), f"--model nb {options}")
    assert (result.out, result.err.count("dosages rounded")) == (twin, 2)
    assert "MDL" in predict(train, train, "--numeric all").err


@pytest.mark.parametrize(
    ("ours", "theirs", "counts"),
    [
        ("rs1_A(/G)", "rs1_G(/A)", [2, 1, 0]),
        ("rs1_A(/G)", "RS1_G(/A)", [1.9, 1, 0.2]),
        ("rs1_A(/G)", "rs1_A", [0, 1, 2]),
        ("rs1_A(/G)", "rs1_0(/A)", [2, 1, 0]),
        ("1:5_a_b_AT(/A)", "1:5_a_b_A(/AT)", [2, 1, 0]),
    ],
)
def test_alleles_are_aligned(predict, twin, ours, theirs, counts):
    assert predict(raw(ours, COUNTS), raw(theirs, counts), "--model nb").out == twin


@pytest.mark.parametrize("options", ["", "--allow-absent"])
@pytest.mark.parametrize(
    ("ours", "theirs", "cure"),
    [
        ("rs1_A", "rs1_G", "--export A include-alt"),
        ("rs1_A(/G)", "rs1_G", "--export A include-alt"),
        ("s1_D", "s1_d", "--export A include-alt"),
        ("rs1_A(/G)", "rs1_C(/T)", "--flip"),
        ("rs1_A(/G)", "rs1_A(/C)", "--exclude"),
    ],
)
def test_alleles_that_cannot_be_aligned_stop(predict, ours, theirs, cure, options):
    error = predict(raw(ours, COUNTS), raw(theirs, [0]), options).error
    assert re.search(f"{re.escape(theirs)}.*{cure}", error)


@pytest.mark.parametrize(
    ("classes", "counts"),
    [((1, 2, 0, -9), [2, 2]), ((0, 1, 1, -9), [2, 4]), ((0, 1, 2, 3), [2, 2, 2, 2])],
)
@pytest.mark.parametrize("sep", " \t")
def test_phenotype_0_is_missing_only_beside_1_and_2(run, write, classes, counts, sep):
    trace = json.loads(
        run("trace", write(raw("rs1_G", COUNTS, classes).replace(" ", sep))).out
    )
    assert (trace["class_counts"], list(trace["counts"])) == (counts, ["rs1_G"])


def test_a_covariate_is_no_dosage_and_a_measurement_no_phenotype(predict):
    covariate = raw("waist_hip", [0.8, 1.1, 0.7, 1.2] * 2)
    assert "MDL: 'waist_hip' (2 bins)" in predict(covariate, covariate).err
    measured = raw("rs1_A", COUNTS, [k / 7 for k in range(8)])
    assert "looks like a measurement" in predict(measured, measured).error


VCF = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\n1\t5\tr\tA\tG\t.\t.\t.\tGT\t0/1\n"


@pytest.mark.parametrize(
    ("content", "name", "cure"),
    [
        ("##fileformat=VCFv4.2\n" + "##contig=<ID=1>\n" * 2000 + VCF, "a.txt", "--vcf"),
        (gzip.compress(VCF.encode()), "a.gz", "--vcf"),
        (gzip.compress(b"BCF\2\2"), "a.bcf", "--bcf"),
        (b"\x6c\x1b\x01\xff", "a.bed", "--bfile"),
        ("f a 0 0 1 2 A A G T\nf b 0 0 2 1 A G 0 0\n", "a.txt", "--file"),
        ("f\ta\t0\t0\t1\t-9\tA A\tG T\r\n", "a.txt", "--file"),
        ("1 1 0 0 1 2 1 1 2 1\n1 2 0 0 2 1 1 2 0 0\n", "a.PED", "--file"),
        ("1 rs1 0 500 A A A G\n1 rs2 0 900 C C 0 0\n", "a.txt", "--tfile"),
        ("CHR,SNP,(C)M,POS,COUNTED,ALT,a\n1,r,0,1,A,G,2\n", "a.csv", "--bfile"),
        ("snp,p1,p2,p3\nrs1,0,1,2\nrs2,NA,1,0\n", "a.csv", "transpose"),
        (
            "snp\tp1\tp2\tp3\nclass\t1\t2\t1\nrs1\tAA\tAG\tGG\nrs2\tCC\tCT\t--\nrs3\tCC\tCT\tTT\n",
            "a.txt",
            "transpose",
        ),
    ],
    ids=range(11),
)
def test_other_genotype_formats_are_refused_with_the_way_out(
    run, write, content, name, cure
):
    assert cure in run("rank", write(content, name)).error
