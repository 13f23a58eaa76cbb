"""Inputs that people really bring. Each is read rightly, or gets advice that cures it."""

import gzip
import json
import math
import re
import shlex
from fractions import Fraction as F
from pathlib import Path
from random import Random

import pytest
from pytest import approx

RAW = "FID IID PAT MAT SEX PHENOTYPE"


@pytest.fixture
def run(run, monkeypatch):
    """Takes one line, whose paths are within tests/faults."""
    monkeypatch.chdir(Path(__file__).parent.parent / "faults")
    return lambda line, *more: run(*shlex.split(line), *more)


def column(cells, name="x"):
    rows = (f"{cell},{'ab'[k % 2]}\n" for k, cell in enumerate(cells.split(";") * 2))
    return f"{name},class\n" + "".join(rows)


def raw(names, *rows):
    people = (f"f{k} p{k} 0 0 {k % 3} {k % 2 + 1} {row}" for k, row in enumerate(rows))
    return "\n".join([f"{RAW} {names}", *people]) + "\n"


@pytest.mark.parametrize("more", ["", "--allow-absent"])
def test_alleles_that_differ_in_case_are_different(run, write, more):
    assert (
        "--recode-allele"
        in run(f"allele-case/train.raw allele-case/flipped.raw {more}").error
    )
    same = run("allele-case/train.raw allele-case/same.raw --exact")
    assert (same.column("P(2)", F), same.notes) == ([F(10, 13)], "")
    assert run("allele-case/train.raw --exact", write(raw("S1_D", 2))).out == same.out
    assert "another allele" in run("allele-case/train.raw", write(raw("S1_d", 0))).error


def test_a_header_that_is_data(run):
    files = "header-is-data/train.csv header-is-data/test.csv --exact"
    assert "'no' in 'no'; use --no-header" in run(files).notes
    cured = run(f"{files} --no-header")
    assert (cured.column("P(no)", F), cured.notes) == ([F(195, 229), F(544, 3209)], "")


@pytest.mark.parametrize(
    ("kind", "na"), [("vcf", "--na ./."), ("dash", "--na=--"), ("dash", "--na --")]
)
def test_no_calls(run, kind, na):
    files = f"no-calls/train-{kind}.csv no-calls/test-{kind}.csv --model nb --exact"
    assert "for a gap" in run(files).notes
    cured = run(f"{files} {na}")
    assert (cured.column("P(case)", F), cured.notes) == ([F(1, 2), F(24, 49)], "")


@pytest.mark.parametrize(
    "cells",
    [
        *(
            f"AA;AG;{mark}"
            for mark in ["00", "0", "NN", "NC", "NoCall", "No Call", "---"]
        ),
        *(f"0/0;0/1;{mark}" for mark in [".", ".|.", "./1"]),
        *(
            f"1.5;2.5;{mark}"
            for mark in [".", ".a", ".Z", "._", "#NULL!", "-99", "999"]
        ),
        *(f"0;1;2;{mark}" for mark in ["-9", "-1", "9"]),
        *(f"0/0;0/1;{mark}" for mark in ["NN", "NC", "N/N"]),
        *(f"case;ctl;{mark}" for mark in ["-9", "-999", "—"]),
        "5.5;7.5;-1",
        "5.5;7.5;-99999",
        "A A;A G;0 0",
        "A/A;A/G;0/0",
        "A/A;A/G;-/-",
    ],
)
@pytest.mark.parametrize("target", ["x", "class"])
def test_a_mark_for_a_gap_is_noted_until_it_is_named(run, write, cells, target):
    path, mark = write(column(cells)), cells.split(";")[-1]
    assert (
        f"for a gap: '{mark}' in 'x'; see --na"
        in run("rank --target", target, path).notes
    )
    cured = run("trace --target", target, path, "--na", mark)
    assert mark not in [
        *json.loads(cured.out)["classes"],
        *json.loads(cured.out)["levels"].get("x", []),
    ]
    assert "for a gap" not in cured.notes


@pytest.mark.parametrize(
    "cells",
    [
        "+;-",
        "++;+-;--",
        "MM;MN;NN",
        "NC;SC;VA",
        "0/0;0/1;1/1",
        "-1;0;1",
        "-9;-4;3",
        "5;7;9",
        "AA;AG;GG",
        "AB;BA;none",
        "*;**;***",
        "CA;GA;NC",
    ],
)
def test_a_clean_column_gets_no_note(run, write, cells):
    assert run("rank", write(column(cells))).notes == ""


@pytest.mark.parametrize(
    ("cells", "mark"), [("0;1;2", "-9"), ("1.5;2.5", "-99"), ("AA;AG", "--")]
)
def test_a_mark_in_the_test_file_alone_is_noted(run, write, cells, mark):
    paths = write(column(cells)), write(f"x\n{mark}\n", "new.csv")
    assert "--na" in run("", *paths).notes
    assert "new.csv" not in run("--na", mark, *paths).notes


@pytest.mark.parametrize(
    "cells",
    [
        "0/0;0/1;1/0",
        "0|0;0|1;1|0",
        "0/0;0/1;0|1",
        "AA;AG;--;GA",
        "A/AT;AT/A",
        "12/14;14/12",
        "ag;ga",
    ],
)
def test_one_genotype_in_two_spellings(run, write, cells):
    assert "write each genotype one way" in run("rank", write(column(cells))).notes


def test_heterozygotes_written_one_way(run, write):
    text = Path("heterozygotes/train.csv").read_text().replace("1/0", "0/1")
    cured = run("--model nb --exact", write(text), write("snp\n0/1\n", "new.csv"))
    assert (cured.column("P(case)", F), cured.notes) == ([F(3, 4)], "")


def test_het_columns_are_left_out(run, write):
    result = run("rank het-columns/ad.raw")
    assert result.column("predictor", str) == ["rs1_A"]
    assert "twice: 'rs1_HET'" in result.notes
    assert run("rank", write(column("a;b", "rs1_HET"))).column("predictor", str) == [
        "rs1_HET"
    ]


VCF = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\n1\t5\tr\tA\tG\t.\t.\t.\tGT\t0/1\n"


@pytest.mark.parametrize(
    ("content", "name", "flag"),
    [
        ("##fileformat=VCFv4.2\n" + "##contig=<ID=1>\n" * 2000 + VCF, "a.txt", "--vcf"),
        (gzip.compress(VCF.encode()), "a.gz", "--vcf"),
        ("f a 0 0 1 2 A A G T\nf b 0 0 2 1 A G 0 0\n", "a.txt", "--file"),
        ("f\ta\t0\t0\t1\t-9\tA A\tG T\r\n", "a.txt", "--file"),
        ("1 1 0 0 1 2 1 1 2 1\n1 2 0 0 2 1 1 2 0 0\n", "a.PED", "--file"),
        ("1 rs1 0 500 A A A G\n1 rs2 0 900 C C 0 0\n", "a.txt", "--tfile"),
        ("CHR,SNP,(C)M,POS,COUNTED,ALT,a\n1,r,0,1,A,G,2\n", "a.csv", "--bfile"),
    ],
    ids=range(7),
)
def test_other_genotype_formats_are_refused_with_the_command(
    run, write, content, name, flag
):
    assert re.search(
        f"plink {flag} .*--recode A", run("rank", write(content, name)).error
    )
    assert "--recode A" in run("rank other-formats/a.traw").error


@pytest.mark.parametrize(
    "name",
    [
        "Unnamed: 0",
        "Unnamed: 0.1",
        "Unnamed..0",
        "idx",
        "X",
        "...1",
        "index",
        "V1",
        "row.names",
    ],
)
def test_row_numbers_are_noted(run, write, name):
    path = write(Path("index-column/data.csv").read_text().replace("Unnamed: 0", name))
    assert "row numbers" in run("evaluate --repeats 2", path).notes
    cured = run("rank --ignore", name, path)
    assert (cured.column("predictor", str), cured.notes) == (["x"], "")


def test_one_file_has_one_encoding(run):
    assert "P(CAFÉ’S)" in run("cp1252/train.csv cp1252/train.csv").out


@pytest.mark.parametrize("offset", [1_700_000_000, 1_700_000_000_000_000, -17 * 10**17])
@pytest.mark.parametrize("model", ["lr", "lr --ridge 1", "hybrid --lr-part t", "manb"])
def test_a_large_offset_changes_nothing(run, write, offset, model):
    header, *rows = Path("large-offset/plain.csv").read_text().splitlines()

    def result(command, offset):
        cells = (row.split(",") for row in rows)
        shifted = [f"{int(t) + offset},{c}" for t, c in cells]
        path = write("\n".join([header, "?,1", *shifted]))
        return run(f"{command} --model {model}", path, path)

    assert result("", offset).column("P(1)") == approx(
        result("", 0).column("P(1)"), abs=1e-9
    )
    if model == "lr":
        plain, far = (
            json.loads(result("trace", k).out)["coefficients"]["1"] for k in (0, offset)
        )
        slope, error = plain["t"].values()
        assert far["t"] == approx(plain["t"], rel=1e-9)
        assert [*far["(intercept)"].values()] == approx(
            [-offset * slope, abs(offset) * error], rel=1e-6
        )


def test_the_one_column_that_a_test_file_lacks_may_be_the_class(run):
    files = "absent-class/train.csv absent-class/test.csv"
    assert run(files).error.endswith("give --target survived")
    assert len(run(f"{files} --target survived").column("P(1)")) == 2
    assert "--allow-absent" in run(f"{files} --target port").error
    assert run(f"{files} --target port --allow-absent").status == 0


def test_repeated_variant_ids_name_plinks_cure(run, write):
    assert "--set-missing-var-ids" in run("rank repeated-ids/dot.raw").error
    assert "--rm-dup" in run("rank", write(raw("r_A r_A", "0 0", "1 1"))).error


def test_a_class_that_is_a_measurement(run):
    notes = run("rank measured-class/train.csv").notes
    assert re.search("'bmi' .* measurement .* --target", notes)
    assert "totals" not in notes
    assert run("rank measured-class/train.csv --target outcome").notes == ""


def test_a_csv_with_a_phenotype_keeps_its_last_column_as_the_class(run, write):
    path = write("Phenotype,x,y\n" + "1,a,p\n2,b,q\n" * 2)
    assert "class column: 'y'" in run("rank", path).err
    assert run("rank", path).notes.endswith("--target Phenotype")
    assert run("rank --target Phenotype", path).notes == ""


def test_a_predictor_of_no_use_in_any_test_row(run, write):
    files = "dosages/train.raw dosages/test.raw"
    assert re.search(
        "no test value could be used.*'rs1_A'.*--numeric", run(files).notes
    )
    assert run(f"{files} --numeric rs1_A").notes == ""
    train = write(column("yes;no"))
    assert "spell them alike" in run("", train, write("x\nY\nN\n", "new.csv")).notes
    assert "--ignore-case" in run("", train, new := write("x\nYes\n", "new.csv")).notes
    assert run("--ignore-case", train, new).notes == ""


def test_a_checkbox_is_not_constant_where_a_gap_is_a_level(run):
    assert "of no use" in run("rank survey/checkboxes.csv").notes
    assert "of no use" not in run("rank survey/checkboxes.csv --missing level").notes


def test_a_ridge_of_one_converges_on_large_numbers(run):
    result = run("trace ridge-advice/train.csv --model lr --ridge 1")
    assert (json.loads(result.out)["fit"]["converged"], result.notes) == (True, "")


@pytest.mark.parametrize("scale", [1e-9, 1, 9e5, 1e9, 1e14, 1e40])
@pytest.mark.parametrize("rows", [10, 400])
def test_the_ridge_that_is_advised_cures_separation(run, write, scale, rows):
    random = Random(rows)
    xs = [random.random() for _ in range(rows)]
    path = write("x,class\n" + "".join(f"{x * scale},{int(x > 0.4)}\n" for x in xs))
    advised = re.search(
        r"separation.*--ridge ([\w+]+)", run("trace --model lr", path).notes
    )
    cured = json.loads(run("trace --model lr --ridge", advised[1], path).out)
    assert cured["fit"]["converged"]
    assert math.isfinite(cured["deviance"])


def test_minus_9_beside_one_other_value_is_noted(run, write):
    assert "'-9' in 'x'" in run("rank", write(column("0;-9"))).notes


def test_a_last_letter_in_another_case_is_noted_outside_a_raw(run, write):
    train = write(column("0;2", "s1_D"))
    assert "allele" in run("", train, write("s1_d\n0\n", "new.csv")).notes
    assert run("", train, write("S1_D\n0\n", "new.csv")).notes == ""


def test_the_other_allele_in_a_name_makes_no_difference(run, write):
    result = run("allele-case/train.raw --exact", write(raw("s1_D(/d)", 2)))
    assert (result.column("P(2)", F), result.notes) == ([F(10, 13)], "")


def test_a_first_line_whose_class_is_unique_may_still_be_data(run, write):
    path = write("red,big,yes\n" + "red,small,no\nblue,big,maybe\n" * 2)
    assert "'red', 'big'; use --no-header" in run("rank", path).notes
    assert run("rank --header", path).notes == ""


def test_coordinates_named_x_are_not_row_numbers(run, write):
    cells = ";".join(str(400_000 + 997 * k) for k in range(30))
    path = write("\n".join(column(cells, "X").splitlines()[:31]))
    assert run("rank", path).notes == ""


def test_the_class_is_hinted_at_beside_other_columns_and_under_allow_absent(run, write):
    test = write("id,sex,port,name\n5,f,S,x\n")
    assert "--target survived" in run("absent-class/train.csv", test).error
    assert (
        "--target survived" in run("absent-class/train.csv --allow-absent", test).notes
    )
