"""Nothing is lost on a guess: a suspicion stops the run, and each option named cures it."""

import re
import shlex
from random import Random

import pytest

from manb_ref import MANB, InputError, read_table
from manb_ref.verify import trace

CURE = re.compile(
    r"--(?:no-header|header|ignore-case|allow-absent)(?![\w-])"
    r"|--(?:levels|target|ignore|numeric|categorical|na)[ =](?:'[^']*'|[^\s;]*[^\s;,])"
)


def first(rows, name, value):
    return [[name, *rows[0]], *([value(k), *row] for k, row in enumerate(rows[1:]))]


def renamed(rows, *names):
    return [list(names), *rows[1:]]


def words(name, change, every=1):
    return lambda rows, edit: edit(rows, name, change, every)


# How both tables are changed, and the flags that the message must name.
STOPS = {
    "null": (words("snp", {"0": "present", "1": "half", "2": "null"}), "levels na"),
    "Na": (words("colour", {"red": "Na", "green": "K", "blue": "Ca"}), "levels na"),
    "Nan": (words("colour", {"red": "Nan"}), "levels na"),
    "null as an allele": (
        words("snp", {"0": "wt/wt", "1": "wt/null", "2": "null"}),
        "levels na",
    ),
    "a comment of the table's width": (
        lambda x, _: [row[1:] for row in [*x[:9], ["", "# two", "1", "May"], *x[9:]]],
        "categorical",
    ),
    "mM and mm beside a word": (
        words("colour", {"green": "10 mM", "blue": "10 mm"}),
        "ignore-case",
    ),
    "--": (words("colour", {"red": "--", "green": "+-", "blue": "++"}), "levels na"),
    "None among numerals": (words("snp", {"0": "None"}), "levels na"),
    "NA among codes": (
        words("colour", {"red": "EU", "green": "NA", "blue": "AS"}),
        "levels na",
    ),
    "the class null": (words("class", "null", 3), "levels na"),
    "a third class -": (
        lambda x, edit: edit(
            edit(x, "class", {"no": "0", "yes": "1"}), "class", "-", 3
        ),
        "levels na",
    ),
    "a word among measurements": (words("dose", "trace", 9), "na categorical"),
    "one unit among none": (words("dose", "5 mg", 9), "na categorical"),
    "mW and MW": (
        lambda x, edit: edit(edit(x, "dose", "{} mW".format), "dose", str.upper, 7),
        "ignore-case",
    ),
    "mW and MW among few": (
        lambda x, edit: edit(edit(x, "snp", "{} mW".format), "snp", str.upper, 7),
        "ignore-case",
    ),
    "m and M": (
        words("colour", {"red": "1m", "green": "5m", "blue": "5M"}),
        "ignore-case",
    ),
    "mW and MW beside a bare 0": (
        words("colour", {"red": "0", "green": "5 mW", "blue": "5 MW"}),
        "ignore-case",
    ),
    "1 to N": (lambda x, _: first(x, "day", lambda k: k + 1), "ignore numeric"),
    "N - 1 to 0": (
        lambda x, _: first(x, "day", lambda k: len(x) - 2 - k),
        "ignore numeric",
    ),
    "1 to N, some without a class": (
        lambda x, edit: first(edit(x, "class", "", 9), "day", lambda k: k + 1),
        "ignore numeric",
    ),
    "R's X": (lambda x, _: first(x, "X", lambda k: 3 + 17 * k), "ignore numeric"),
    "a class that is not last": (
        lambda x, _: renamed(x, "dose", "label", "snp", "cured"),
        "target target",
    ),
    "a total with a class of its own": (
        lambda x, _: [x[0][1:], *(row[1:] for row in x[1:]), ["Total", "2", "all"]],
        "categorical",
    ),
    "a footer in the class column": (
        lambda x, _: [*(row[::-1] for row in x), ["From the clinic", "", "", ""]],
        "target target",
    ),
}


@pytest.mark.parametrize("rule", STOPS)
def test_each_option_in_a_message_cures_it(clean, edit, predict, rule):
    change, flags = STOPS[rule]
    train, test = (change(rows, edit) for rows in clean)
    error = predict(train, test).error
    cures = CURE.findall(error)
    assert [re.match(r"--([a-z-]+)", cure)[1] for cure in cures] == flags.split()
    for cure in cures:
        assert error not in predict(train, test, cure).err
    if "footer" not in rule:
        assert {predict(train, test, cure).status for cure in cures} == {0}


@pytest.mark.parametrize("word", ["null", "Na", "--", "None"])
def test_a_kept_word_is_a_level_and_a_dropped_one_a_gap(clean, edit, predict, word):
    tables = [edit(rows, "snp", {"2": word}) for rows in clean]
    keep, drop = CURE.findall(predict(*tables).error)
    assert predict(*tables, keep).out == predict(*clean).out
    gaps = [edit(rows, "snp", {"2": "?"}) for rows in clean]
    assert predict(*tables, drop).out == predict(*gaps).out
    assert "test.csv" in predict(gaps[0], tables[1]).error


@pytest.mark.parametrize("value", ["total", "End", "3 rows", "# of visits", '# "a", b'])
@pytest.mark.parametrize("at_the_top", [False, True])
def test_a_line_of_the_tables_width_is_a_row(clean, edit, predict, value, at_the_top):
    def by_colour(rows):
        body = sorted((row[1:] for row in rows[1:]), reverse=at_the_top)  # red is last
        return [rows[0][1:], *body]

    tables = list(map(by_colour, clean))
    result = predict(*(edit(rows, "colour", {"red": value}) for rows in tables))
    assert (len(result.rows), result.out) == (16, predict(*tables).out)


def test_a_last_line_of_one_cell(clean, predict):
    train, test = ([row[1:] for row in rows] for rows in clean)
    result = predict([*train, ["From the clinic", "", ""]], [*test, ["red", "", ""]])
    assert "line 82: no class, so left out" in result.err
    assert result.out == predict(train, [*test, ["red", "?", "?"]]).out
    assert (
        "line 18: 'navy' stands alone"
        in predict(train, [*test, ["navy", "", ""]]).error
    )
    assert len(predict(train, [*test, ["navy", "?", ""]]).rows) == 17
    assert len(predict(clean[0], [*clean[1], ["41.5", "", "", ""]]).rows) == 17


@pytest.mark.parametrize("line", ["dark red,1", "dark red", "pale pink,1"])
def test_a_last_row_cut_short_is_no_footer(clean, edit, predict, as_text, line):
    train, test = ([row[1:] for row in rows] for rows in clean)
    train = edit(train, "colour", {"red": "dark red"})
    assert "line 18: " in predict(train, as_text(test) + line).error


@pytest.mark.parametrize(
    "line",
    [
        "55;red;1",
        '"55,red,1"',
        "unknown,red,1,5",
        "#ff0000,red,1,5",
        "55|red|1",
        "5.5; red; 1",
        "55.5;;1",
        "unknown, red, 1, 2",
    ],
)
def test_a_mistyped_last_row_is_no_footer(clean, predict, as_text, line):
    test = as_text(row[:3] for row in clean[1]) + line
    assert "line 18: " in predict(clean[0], test).error


@pytest.mark.parametrize("rows", [1, 30])
@pytest.mark.parametrize("width", [2, 3, 4])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", " ", "; "])
@pytest.mark.parametrize("above", [False, True])
def test_a_second_export_is_no_title_or_footer(
    clean, write, as_text, above, delimiter, width, rows
):
    whole = as_text(first(clean[0], "ward", lambda k: "AB"[k % 2]))
    part = "".join(delimiter.join(row[-width:]) + "\n" for row in clean[0][: rows + 1])
    with pytest.raises(InputError, match=f"line {1 if above else 82}: .* correct it"):
        read_table(write(part + whole if above else whole + part))


def test_a_padded_export_is_no_title(clean, write, as_text):
    part = [[*row[2:], "", ""] for row in clean[0][:4]]
    with pytest.raises(InputError, match=r"line 1: .* may be a row"):
        read_table(write(as_text([*part, *clean[0]])))


def test_settings_and_prose_above_the_header_are_titles(clean, predict, as_text):
    above = "#cut dose,colour,snp\nDoses, by town, 2019\n" + "".join(
        f"Gain{k},{k % 2}\n" for k in range(20)
    )
    assert predict(above + as_text(clean[0]), clean[1]).out == predict(*clean).out


def test_a_header_over_row_names_may_come_again(clean, write, as_text):
    header, *rows = clean[0]
    part = as_text([header, *([f"r{k}", *row] for k, row in enumerate(rows))])
    assert len(read_table(write(part + part.replace("\nr", "\ns")))) == 160


@pytest.mark.parametrize("line", ["-,-,", "-,,"])
def test_a_first_case_of_dashes_is_a_case(clean, predict, line):
    assert len(predict(clean[0], f"dose,colour,snp\n{line}\n41.5,red,1\n").rows) == 2


def test_a_street_in_another_case_is_no_unit(learnt):
    trace, _ = learnt(["5 Elm Road", "5 Elm Road", "5 elm road", "Oslo"])
    assert trace["levels"]["x"] == ["5 Elm Road", "Oslo"]


def test_a_word_outside_the_levels_is_no_gap(clean, edit, predict):
    salts = [edit(x, "colour", {"red": "Na"}) for x in clean]
    levels = "--levels colour=green,blue"
    assert "train.csv, line 3: 'Na' in 'colour' may be" in predict(*salts, levels).error
    assert (
        "'Na' in 'colour' may be" in predict(clean[0], salts[1], levels + ",red").error
    )


def test_a_word_may_be_a_value_in_one_column_and_a_gap_in_another(clean, edit, predict):
    def tables(value, gap):
        return [edit(edit(x, "colour", {"red": value}), "snp", gap, 5) for x in clean]

    options = "--levels colour=blue,green,null --na null"
    assert (
        predict(*tables("null", "null"), options).out
        == predict(*tables("red", "?")).out
    )


def test_a_padded_comment_is_a_case_if_training_knows_it(clean, edit, predict):
    train, test = ([row[1:] for row in rows] for rows in clean)
    test = [test[0], ["# of visits", "", ""], ["blue", "1", "no"]]
    assert len(predict(train, test).rows) == 1
    assert len(predict(edit(train, "colour", {"red": "# of visits"}), test).rows) == 2


@pytest.mark.parametrize(
    "line",
    ["colour,fever,flu", "n.d.,fever,flu", "red,fever,ill", "2019,fever,y"],
)
def test_a_doubtful_first_line_stops_and_both_options_work(write, line):
    cells = ["red", "blue"] if line[0] in "cr" else ["1.5", "2.5"]
    rows = f"{cells[0]},fever,flu\n{cells[1]},no,cold\n" * 6
    path = write(f"{line}\n{rows}")
    with pytest.raises(InputError, match=r"line 1: .* --header .* --no-header"):
        read_table(path)
    assert [len(read_table(path, header=x)) for x in (True, False)] == [12, 13]


def test_a_row_that_spells_the_header_is_a_row(write):
    text = "fever,flu\n" + "fever,flu\nno,flu\nfever,no\n" * 3
    assert len(read_table(write(text), header=True)) == 9


def test_rows_above_a_test_files_header_are_no_titles(clean, predict):
    train, (header, *rows) = clean
    assert "needs a header" in predict(train, [*rows[:5], header, *rows[5:]]).error


def test_skip_is_advised_only_for_a_title_that_every_file_has(predict):
    train, test = "1.5,u,p\n2.5,v,q\n" * 2, "1.5,u\n2.5,v\n"
    titled = ["Survey, 2020\n" + text for text in (train, test)]
    assert "--skip if every file has this title" in predict(*titled).error
    assert predict(*titled, "--skip 1").out == predict(train, test).out


@pytest.mark.parametrize("note", ["seen:\nred, pink, rose, plum\nok", "a, b\nc, d"])
def test_a_cell_of_several_lines_is_one_cell(write, note):
    assert read_table(write(f'x,y,class\n"{note}",1,a\nb,2,b\n'))["x"] == [note, "b"]


@pytest.mark.parametrize("lacking", [0, 1, 2])
def test_the_test_file_never_chooses_the_class(clean, predict, lacking):
    train, test = (renamed(x, "dose", "colour", "snp", "disease") for x in clean)
    test, name = [row[:lacking] + row[lacking + 1 :] for row in test], train[0][lacking]
    error = predict(train, test).error
    assert re.search(f"--target {name}; .* --allow-absent or --ignore$", error)
    assert f"class column: '{name}'" in predict(train, test, f"--target {name}").err
    for cure in "--allow-absent", f"--ignore {name}":
        assert "class column: 'disease'" in predict(train, test, cure).err


@pytest.mark.parametrize("test", ["1.2,0.2\n", "1.2,0.2\n3,4\n", "1,1\n", "a,b\n"])
def test_a_test_file_without_the_header_is_told_so(predict, test):
    train = "x,y,class\n1.5,2.5,p\n2.5,0.5,q\n"
    assert "test.csv: it needs a header line" in predict(train, test).error


def test_all_unknown_test_columns_are_named_at_once(clean, edit, predict):
    train = first(clean[0], "level", lambda k: k % 3)
    test = first(clean[1], "level", lambda k: k % 3 + 9)
    test = edit(
        edit(test, "snp", {"0": "5", "1": "6", "2": "7"}), "colour", "x{}".format
    )
    error = predict(train, test).error
    assert "no value of 'level', 'colour', 'snp'" in error
    numeric, ignore = CURE.findall(error)
    assert (numeric, ignore) == ("--numeric level,snp", "--ignore level,colour,snp")
    assert predict(train, test, ignore).status == 0
    assert predict(train, test, numeric + " --ignore colour").status == 0


def test_only_an_unseen_class_is_said_to_count_as_wrong(clean, edit, predict):
    train, test = clean
    assert "wrong" not in predict(train, edit(test, "colour", "pink", 9)).err
    summary = predict(train, edit(test, "class", "maybe", 9)).err
    assert "counted as wrong: 'maybe' in 'class'" in summary


def test_a_lone_phenotype_names_the_missing_code(predict):
    rows = (f"f p{k} 0 0 1 {[2, -9][k % 2]} {k % 3}\n" for k in range(8))
    raw = "FID IID PAT MAT SEX PHENOTYPE rs1_A\n" + "".join(rows)
    assert "1 value, as '-9' was read as missing" in predict(raw, raw).error


COLUMNS = {
    "year": lambda k, _: 1890 + k,
    "mg": lambda k, _: 5 * k,
    "day": lambda k, _: k + 1,
    "X": lambda k, _: 3 * k,
    "row": lambda k, _: 2 * k,
    "patient_id": lambda k, _: k // 2,
    "note": lambda k, _: f"note {k}",
    "seen": lambda k, _: f"2024-03-{k % 20 + 1:02}",
    "price": lambda k, _: "0,5" if k == 1050 else f"{k // 900 + 1},{k % 900 + 100}",
    "snp": lambda _, r: r.choice(["AA", "AG", "GA", "GG", "--"]),
    "count": lambda _, r: r.choice([0, 1, 2, -9]),
    "colour": lambda _, r: r.choice(["red", "Red", "# of", "total", "NA"]),
    "kg": lambda _, r: r.choice([f"{r.gauss(70, 9):.1f} kg", "null"]),
}


@pytest.mark.parametrize("seed", range(25))
def test_the_order_of_the_rows_never_decides_what_a_column_is(write, as_text, seed):
    random = Random(seed)
    names, n = random.sample(sorted(COLUMNS), 3), random.choice([30, 200, 1100])
    rows = [
        [*(COLUMNS[x](k, random) for x in names), "ab"[2 * k // n]] for k in range(n)
    ]

    def outcome():
        path = write(as_text([[*names, "class"], *rows], ";"))
        try:
            found = trace(MANB().fit(read_table(path)))
        except InputError as error:
            return [x for x in names if shlex.quote(x) in str(error).split()]
        return [
            found[key] for key in ("class_counts", "levels", "cut_points", "counts")
        ]

    in_order = outcome()
    assert in_order
    for _ in range(3):
        random.shuffle(rows)
        assert outcome() == in_order
