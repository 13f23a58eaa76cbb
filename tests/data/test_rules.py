"""Each doubt gives its clean twin's result and one remark, or a stop whose cure works."""

import re

import pytest

from manb_ref import MANB, InputError, evaluate, read_table

WHERE = pytest.mark.parametrize(
    "where", [(0,), (1,), (0, 1)], ids=["train", "test", "both"]
)
CALLS = {"0": "0/0", "1": "0/1", "2": "1/1"}
LETTERS = {"0": "CC", "1": "CT", "2": "TT"}


def remarks(result):
    return [line for line in result.err.splitlines() if line.startswith("read: ")]


def same(result, twin):
    assert (result.status, twin.status) == (0, 0), result.err
    return result.out == twin.out


@pytest.fixture
def changed(edit):
    def changed(tables, where, *change):
        return [edit(x, *change) if k in where else x for k, x in enumerate(tables)]

    return changed


def test_a_clean_file_has_no_remarks(clean, predict):
    result = predict(*clean)
    assert (result.status, remarks(result), result.notes) == (0, [], "")


@WHERE
@pytest.mark.parametrize(
    ("name", "mark"),
    [
        *(
            ("colour", x)
            for x in ["NA", "n/a", "<NA>", "NULL", "\\N", ".", "(null)", "#N/A", "b'?'"]
        ),
        *(
            ("dose", x)
            for x in [
                "null",
                "Na",
                "--",
                "#DIV/0!",
                "Err:502",
                "-",
                "None",
                ".a",
                "-999",
                "-99.0",
            ]
        ),
        *(("snp", x) for x in ["-9", "NoCall", "./.", "—"]),
        *(("class", x) for x in ["NA", "NULL", "-9"]),
    ],
)
def test_a_mark_is_a_gap(clean, changed, predict, name, mark, where):
    result = predict(*changed(clean, where, name, mark, 5), "--missing level")
    assert same(
        result, predict(*changed(clean, where, name, "?", 5), "--missing level")
    )
    assert sum("read as gaps" in line for line in remarks(result)) == len(where)


@WHERE
@pytest.mark.parametrize(
    ("calls", "mark"),
    [
        *(
            (LETTERS, x)
            for x in ["00", "0 0", "0/0", "NN", "NC", "-9", "—", "--", "null"]
        ),
        ({"0": "AA", "1": "BA", "2": "BB"}, "NC"),
        (CALLS, "./1"),
        (CALLS, "NN"),
    ],
)
def test_a_no_call_is_a_gap(clean, changed, predict, calls, mark, where):
    tables = changed(clean, (0, 1), "snp", calls)
    result = predict(*changed(tables, where, "snp", mark, 5), "--missing level")
    assert same(
        result, predict(*changed(clean, where, "snp", "?", 5), "--missing level")
    )


@WHERE
@pytest.mark.parametrize("name", ["colour", "class"])
@pytest.mark.parametrize(
    "form", ["{}.", "b'{}'", "'{}'", "{}\u200b", "\u00ad{}", str.upper]
)
def test_spellings_are_one_value(clean, changed, predict, name, form, where):
    result = predict(*changed(clean, where, name, getattr(form, "format", form), 5))
    assert same(result, predict(*clean))
    assert len(remarks(result)) == len(where)


@WHERE
@pytest.mark.parametrize(
    ("calls", "change"),
    [
        (CALLS, {"0/1": "1|0", "0/0": "0|0"}),
        (LETTERS, {"CT": "TC"}),
        (LETTERS, str.title),
        ({"0": "AA", "1": "Aa", "2": "aa"}, {"Aa": "aA"}),
        ({"0": "1 1", "1": "1 2", "2": "2 2"}, {"1 2": "2 1"}),
        ({"0": "e3/e3", "1": "e3/e4", "2": "e4/e4"}, {"e3/e4": "e4/e3"}),
        ({"0": "*1/*1", "1": "*1/*17", "2": "*17/*17"}, {"*1/*17": "*17/*1"}),
        ({"0": "+/+", "1": "+/-", "2": "-/-"}, {"+/-": "-/+"}),
        ({"0": "wt/wt", "1": "wt/mut", "2": "mut/mut"}, {"wt/mut": "mut/wt"}),
        ({}, "{}.0".format),
        ({}, "np.int64({})".format),
        ({"2": "5more"}, {"1": "1.0"}),
    ],
)
def test_a_genotype_has_one_value(clean, changed, predict, calls, change, where):
    tables = changed(changed(clean, (0, 1), "snp", calls), where, "snp", change, 3)
    assert predict(*tables).column("P(yes)") == pytest.approx(
        predict(*clean).column("P(yes)")
    )


@WHERE
@pytest.mark.parametrize(
    "form",
    [
        "{:.1f}%".format,
        "${:,.2f}".format,
        "{:.1f} €".format,
        "{:.1f} mg/dL".format,
        "{:.1f} mL/min/1.73 m2".format,
        "{:,.1f}".format,
        "CAD {:.1f}".format,
        "Rs. {:.1f}".format,
        lambda x: f"{-x:.1f}-" if x < 0 else f"{x:,.1f}",
        lambda x: (
            f"{x:,.1f}".replace(",", "\u202f").replace(".", ",").replace("-", "−")
        ),
        lambda x: f"{x:,.2f}".translate(str.maketrans(",.", ".,")),
        lambda x: f"{x:.6E}".replace("E", "D"),
    ],
)
def test_dressed_numbers_are_numbers(clean, changed, predict, form, where):
    large = changed(clean, (0, 1), "dose", lambda x: f"{float(x) * 101 - 3500:.1f}")
    result = predict(
        *changed(large, where, "dose", lambda x: form(float(x))), "--model lr"
    )
    assert same(result, predict(*large, "--model lr"))
    assert len(remarks(result)) == len(where)


@pytest.mark.parametrize("where", [0, 1])
@pytest.mark.parametrize(
    "cell", ["<0.01", "inf", "1e999", "5 mg", "n.d.", "3-4", "10²"]
)
def test_a_stray_measurement_stops_with_a_cure(clean, changed, predict, cell, where):
    tables = changed(clean, [where], "dose", cell, 9)
    error = predict(*tables).error
    assert f"{['train', 'test'][where]}.csv, line 10: '{cell}' in 'dose'" in error
    cure = re.search(r"--na=('.*?'|\S+)", error)[0]
    assert same(
        predict(*tables, cure), predict(*changed(clean, [where], "dose", "?", 9))
    )


def test_units_must_agree(clean, edit, predict):
    train, test = clean
    milligrams = edit(train, "dose", "{} mg".format)
    error = predict(milligrams, edit(test, "dose", "{} g".format)).error
    assert re.search("line 2: .* training's unit; convert the column$", error)
    assert (
        "line 10: '7' in 'dose'"
        in predict(edit(milligrams, "dose", "7", 9), test).error
    )
    shares = [edit(x, "dose", lambda x: f"{float(x) / 100:.3f}") for x in clean]
    percent = [edit(x, "dose", "{}%".format) for x in clean]
    assert "unit" in predict(shares[0], percent[1]).error
    assert "unit" in predict(percent[0], shares[1]).error


def test_a_row_of_units_stops(clean, predict):
    (header, *rows), test = clean
    assert (
        "line 2: 'mg' in 'dose'"
        in predict([header, ["mg", "", "n", "x"], *rows], test).error
    )


def test_thousands_are_told_by_the_rest_of_the_file(clean, changed, predict, as_text):
    whole = changed(clean, (0, 1), "dose", lambda x: str(round(float(x) * 30)))
    commas = changed(whole, (0, 1), "dose", lambda x: f"{int(x):,}")
    twin = predict(*whole, "--model lr")
    assert same(predict(*commas, "--model lr"), twin)
    tabs = [as_text(x, "\t") for x in commas]
    assert "thousands" in predict(*tabs).error
    assert predict(*tabs, "--numeric dose").status == 0
    german = changed(
        changed(commas, (0, 1), "dose", lambda x: x.replace(",", ".")),
        (0, 1),
        "snp",
        "{},0".format,
    )
    assert same(predict(*(as_text(x, ";") for x in german), "--model lr"), twin)


@pytest.mark.parametrize("name", ["colour", "class"])
def test_na_among_codes_stops_and_both_cures_work(clean, changed, predict, name):
    codes = {"red": "EU", "green": "NA", "blue": "AS", "no": "EU", "yes": "NA"}
    tables = changed(clean, (0, 1), name, codes)
    keep = re.search(r"--levels \S+", predict(*tables).error)[0]
    twin = predict(*clean).column("P(yes)")
    assert (
        predict(*tables, keep).column("P(NA)" if name == "class" else "P(yes)") == twin
    )
    if name == "colour":
        gaps = changed(clean, (0, 1), name, {"green": "?"})
        assert same(predict(*tables, "--na NA"), predict(*gaps))


@pytest.mark.parametrize(
    "cells",
    [
        "+;-",
        "MM;MN;NN",
        "NC;SC;VA",
        "CA;GA;NC",
        "0/0;0/1;1/1",
        "-/-;A/-;A/A",
        "10/12;12/10;12/12",
        "rs1;rs2;rs30",
        "-1;0;1",
        "-9;-4;3",
        "5;7;999",
        "AA;Aa;aa",
        "AA;Aa;aa;unknown",
        "AA;Aa;aa;ND",
        "NAT;tumour",
        "AB;BA;none",
        "AA;AB;BA;BB",
        "A:a;A:b;B:a",
        "A:a;A:c;C:a",
        "total;end;3 rows;# of visits",
        "2;4;5more",
        "10 mg;20 mg;None",
        "01;1;2",
        "HH;HT;TH;TT",
    ],
)
def test_these_values_are_all_kept(learnt, cells):
    trace, summary = learnt(cells.split(";"))
    assert sorted(trace["levels"]["x"]) == sorted(cells.split(";"))
    assert "read: " not in summary


def test_a_dash_as_a_third_class_stops_and_both_cures_work(clean, changed, predict):
    tables = changed(clean, (0,), "class", "-", 9)
    keep, drop = re.findall(r"--(?:levels |na=)\S+", predict(*tables).error)
    assert predict(*tables, keep).out.startswith("row,predicted,P(-),P(no),P(yes)\n")
    assert same(predict(*tables, drop), predict(*changed(clean, (0,), "class", "?", 9)))
    signs = changed(clean, (0, 1), "class", {"no": "-", "yes": "+"})
    assert predict(*signs).column("P(+)") == predict(*clean).column("P(yes)")


@WHERE
def test_numpys_mark_before_the_header_changes_nothing(clean, predict, as_text, where):
    texts = ["# " * (k in where) + as_text(rows) for k, rows in enumerate(clean)]
    assert same(predict(*texts), predict(*clean))


def test_the_commonest_spelling_is_shown_in_any_order(learnt):
    cells = ["Red", "RED", "RED", "blue", "Blue"]
    for order in cells, cells[::-1]:
        assert learnt(order)[0]["levels"]["x"] == ["Blue", "RED"]


def with_column(rows, name, value):
    return [[name, *rows[0]], *([value(k), *row] for k, row in enumerate(rows[1:]))]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PatientID", lambda k: 7919 * (k // 2)),
        ("subject", lambda k: f"s{k // 4}"),
        *((x, lambda k: 3700 * k) for x in ["IDNO", "studyid", "ID1", "specimen_no"]),
        ("Unnamed: 0", lambda k: 50 * k),
        ("row", lambda k: 6 * k + k % 3),
        ("x", lambda k: f"note {k % 50}"),
        ("x", lambda k: f"2024-03-{k % 20 + 1:02}"),
        ("x", lambda k: f"{k % 20 + 1} March 2024"),
    ],
)
def test_an_identifier_is_left_out_unless_it_is_kept(clean, predict, name, value):
    tables = [with_column(x, name, value) for x in clean]
    result = predict(*tables)
    assert same(result, predict(*clean))
    assert f"'{name}'" in "".join(remarks(result))
    assert "4 predictors" in predict(*tables, f"--categorical '{name}'").err


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("uric_acid", lambda k: k % 37),
        ("lipid", lambda k: k % 37),
        ("ID", lambda k: k + 0.5),
        ("income", lambda k: k * k * 13),
        ("year", lambda k: 1890 + k),
        ("mg", lambda k: 5 * k),
        ("age", lambda k: 2 + k),
        ("time", lambda k: f"12:{k % 20:02}"),
        ("season", lambda k: f"{1990 + k % 20}-{1991 + k % 20}"),
        ("subject", lambda k: "abcdefghijkl"[k % 12]),
        ("count", lambda k: k % 7),
    ],
)
def test_these_are_no_identifiers(clean, predict, name, value):
    assert "4 predictors" in predict(*(with_column(x, name, value) for x in clean)).err


def test_evaluate_keeps_a_repeated_identifier_on_one_side(
    clean, run, write, as_text, tmp_path
):
    path = write(as_text(with_column(clean[0], "patient_id", lambda k: k // 4)))
    run("evaluate", path, "--folds", 5, "--predictions", out := tmp_path / "out.csv")
    lines = [line.split(",") for line in out.read_text().splitlines()[1:]]
    assert len({((int(row) - 1) // 4, split) for _, split, row, *_ in lines}) == 20


@pytest.mark.parametrize("name", ["class", "Label", "target", "OUTCOME", "phenotype"])
def test_a_class_that_is_not_last_needs_naming(clean, predict, name):
    train, test = (
        [[name, *x[0][:3]], *(row[3:] + row[:3] for row in x[1:])] for x in clean
    )
    assert f"--target {name}" in predict(train, test).error
    assert same(predict(train, test, f"--target {name}"), predict(*clean))
    assert f"--target {name}" in predict(train, [row[1:] for row in test]).error


@pytest.mark.parametrize("name", ["colour", "class"])
def test_a_test_column_of_unknown_values_stops(clean, edit, predict, name):
    train, test = clean[0], edit(clean[1], name, lambda x: x[0].upper())
    assert (
        f"test.csv: training knows no value of '{name}'" in predict(train, test).error
    )
    assert "unseen" in predict(train, test[:2]).err


def test_a_contingency_table_stops(predict):
    text = "sex,class,Freq\nm,no,12\nm,yes,3\nf,no,5\nf,yes,9\n"
    assert "contingency" in predict(text, text).error
    assert predict(text, text, "--target class --numeric Freq").status == 0


@WHERE
@pytest.mark.parametrize(
    ("at", "line"),
    [
        (0, "# made on Monday, by us, in one, go\n"),
        (1, "----,------,---,-----\n"),
        (1, "-----+-----\n"),
        (9, '# second batch, "late\n'),
        (9, "# second batch,,,\n"),
        (9, "\ufeffdose,colour,snp,class\n"),
        (9, "Batch 2\ndose,colour,snp,class\n"),
        (99, "\n(80 rows affected)\n"),
        (99, "Source: the clinic, 2024\n"),
        (99, "Total,80\n"),
        (99, "\n80 rows selected.\n"),
        (99, "END\n"),
        (99, "\x1a"),
    ],
)
def test_a_line_that_is_no_row_is_skipped(clean, predict, as_text, at, line, where):
    texts = [
        as_text(x[:at]) + line * (k in where) + as_text(x[at:])
        for k, x in enumerate(clean)
    ]
    assert same(predict(*texts), predict(*clean))


@pytest.mark.parametrize("line", ["41.5,red\n", "41.\n", "colour,dose,snp,class\n"])
def test_a_broken_last_row_is_no_footer(clean, predict, as_text, line):
    assert "line 82" in predict(as_text(clean[0]) + line, clean[1]).error


def test_two_encodings_stop(clean, changed, as_text, write):
    texts = list(map(as_text, changed(clean, (0, 1), "colour", {"red": "rötlich"})))

    def predicted(*encodings):
        train, test = (read_table(write(x.encode(e))) for x, e in zip(texts, encodings))
        return MANB().fit(train).predict_proba(test)

    assert predicted("cp1252", "cp1252") == predicted("utf-8", "utf-16")
    for encodings in ("cp1252", "utf-8"), ("utf-8", "cp1252"):
        with pytest.raises(InputError, match=r"in 'colour' .* --encoding"):
            predicted(*encodings)


def test_rows_obey_the_same_rules(clean, edit):
    def fit(rows):
        return MANB().fit([dict(zip(rows[0], row)) for row in rows[1:]])

    train, X = clean[0], [row[:3] for row in clean[1][1:]]
    dirty = edit(edit(train, "class", str.title, 5), "dose", "${}".format)
    assert fit(dirty).predict_proba(X) == fit(train).predict_proba(X)
    with pytest.raises(InputError, match=r"row 8: '<1' in 'dose'"):
        fit(edit(train, "dose", "<1", 9))


def test_y_is_refused_inside_x_and_as_a_measurement(clean):
    rows = clean[0][1:]
    y = [row[3] for row in rows]
    with pytest.raises(InputError, match="'3' is y itself"):
        MANB().fit(rows, y)
    with pytest.raises(InputError, match="'class' is y itself"):
        evaluate([dict(zip(clean[0][0], row)) for row in rows], [t == "no" for t in y])
    doses = [float(row[0]) for row in rows]
    with pytest.raises(InputError, match="looks like a measurement"):
        MANB().fit([row[1:] for row in rows], doses)
    model = MANB(categorical="y").fit([row[1:] for row in rows], doses)
    assert model.classes_ == sorted(set(doses))


def test_a_last_column_that_is_mostly_empty_is_no_class(clean, predict):
    train = [
        [*row, "check"[k % 2 :] if k < 8 else ""] for k, row in enumerate(clean[0])
    ]
    train[0][3:] = "cured", "notes"
    assert "most rows lack one" in predict(train, train).error


@pytest.mark.parametrize(
    ("at", "row"),
    [(1, ["7", "Colour", "1", "Which group"]), (81, ["47", "", "1", "40"])],
)
def test_a_second_header_or_a_total_is_no_class(clean, changed, predict, at, row):
    train, test = changed(clean, (0, 1), "class", {"no": "0", "yes": "1"})
    train.insert(at, row)
    assert f"line {at + 1}: no other row has '{row[-1]}'" in predict(train, test).error
    assert f"P({row[-1]})" in predict(train, test, "--categorical class").out


def test_a_rare_class_at_the_end_is_a_class(clean, predict):
    assert "P(rare)" in predict([*clean[0], ["47", "red", "1", "rare"]], clean[1]).out


def test_a_test_row_takes_the_decimal_mark_of_training(clean, changed, predict):
    small = changed(clean, (0, 1), "dose", lambda x: f"{float(x) / 50:.3f}")
    train, test = changed(small, (0, 1), "dose", lambda x: x.replace(".", ","))
    alone = [[test[0], [x, "red", "1", "no"]] for x in ("1,100", "1.100")]
    assert same(
        predict(train, alone[0], "--model lr"),
        predict(small[0], alone[1], "--model lr"),
    )


def test_many_stray_measurements_stop_too(clean, edit, predict):
    train = edit(clean[0], "dose", "ca. {}".format, 4)
    assert "line 5: 'ca. " in predict(train, clean[1]).error


def test_letter_case_in_an_8_bit_file_asks_for_the_encoding(
    clean, edit, as_text, predict, write
):
    russian = [edit(x, "colour", {"red": "да", "blue": "нет"}) for x in clean]
    train = edit(russian[0], "colour", str.title, 5)
    files = [as_text(x).encode("cp1251") for x in (train, russian[1])]
    with pytest.raises(InputError, match="letter case; give --encoding"):
        MANB().fit(read_table(write(files[0])))
    assert same(predict(*files, "--encoding cp1251"), predict(*clean))
