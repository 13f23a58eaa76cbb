"""One table, saved in the ways that people save it, reads the same or is refused."""

import csv
import gzip
import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manb_ref import InputError, read_table

PLAIN = "town,dose,class\nKöln,1.5,yes\nKöln,2,yes\nOslo,,no\nOslo,0.25,no\n"
COLUMNS = {
    "town": ["Köln", "Köln", "Oslo", "Oslo"],
    "dose": ["1.5", "2", "", "0.25"],
    "class": ["yes", "yes", "no", "no"],
}
HEADER, *BODY = PLAIN.splitlines()


def columns(table):
    return {name: table[name] for name in table.names}


def lines(*parts):
    return "\n".join(parts) + "\n"


def numbered(first, sep=","):
    rows = (f'"{k}",{row}' for k, row in enumerate(BODY, 1))
    return lines(first, *rows).replace(",", sep)


SAME = {
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "doubled cr": PLAIN.replace("\n", "\r\r\n"),
    "no last line end": PLAIN.rstrip(),
    "blank lines": "\n \n" + PLAIN.replace("yes\n", "yes\n\n  \n"),
    "rows of delimiters": ",,\n" + PLAIN.replace("yes\n", "yes\n,,\n") + ",,\n,\n",
    "blanks round cells": PLAIN.replace(",", " ,\t"),
    "blanks round quotes": "".join(
        ' "' + '" , "'.join(x.split(",")) + '"\t\n' for x in [HEADER, *BODY]
    ),
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "aligned blanks": "  "
    + PLAIN.replace(",,", ',"",').replace(",", " \t ").replace("\n", " \n"),
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "many comments": "# c\n" * 1200 + PLAIN,
    "title": "Doses by town\n" + PLAIN,
    "title with commas": "Doses, by town, 2019, final\n\n" + PLAIN,
    "export details": "Exported,2019-03-01\nSource,clinic\n\n" + PLAIN,
    "detail just above": "Exported,2019-03-01\n" + PLAIN,
    "padded titles": "Doses,,\nExported,2019-03-01,\n,,\n" + PLAIN,
    "group names": ",Measured,\n" + PLAIN,
    "empty columns": PLAIN.replace("\n", ",,\n"),
    "empty column in the header": lines(HEADER + ",", *BODY),
    "empty column in the rows": lines(HEADER, *(row + "," for row in BODY)),
    "R write.csv": numbered('"",' + HEADER),
    "R write.table": numbered(HEADER, "\t"),
    "decomposed accents": unicodedata.normalize("NFD", PLAIN),
    **{
        name: PLAIN.encode(name)
        for name in (
            "utf-8-sig",
            "utf-16",
            "utf-16-le",
            "utf-16-be",
            "utf-32",
        )
    },
    "gzip": gzip.compress(PLAIN.encode("utf-16")),
}


@pytest.mark.parametrize("way", SAME)
@pytest.mark.parametrize("as_test", [False, True])
def test_the_way_of_saving_makes_no_difference(write, way, as_test):
    like = read_table(write(PLAIN)) if as_test else None
    assert columns(read_table(write(SAME[way]), like=like)) == COLUMNS


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no rows"),
        (",,\n\n", "no rows"),
        ('sep=\n"', "line 2: a quote is not closed"),
        ("a|b,c|d,e\na|c,c|b,f\n", "could separate the cells; choose with --delimiter"),
        (
            "Survey, 2020\n1.5,u,p\n2.5,v,q\n",
            "line 1: 2 fields found, 3 expected; use --skip",
        ),
        ("age,,class\n1,2,p\n3,4,q\n", "line 1: column 2 has no name"),
        ("age,,,class\n1,2,3,p\n3,4,5,q\n", "line 1: column 2 has no name"),
        (PLAIN + 'Rome,"3,no\nRome,4,no\n', "line 6: a quote is not closed"),
        (PLAIN + '"Ro"me,3,no\n', "line 6: .* text follows its closing quote"),
        (PLAIN + "Rome,1,5,no\n", "line 6: 4 fields found, 3 expected"),
        (PLAIN + '",3,no\nRome,4,no\n",5,no\n', "line 6: a quote runs on over whole"),
        (PLAIN + '",3,no\n",5,no\n', "line 6: a quote runs on over whole"),
        (PLAIN + "Os\n", "line 6: 1 field found"),
        (
            lines(HEADER, *(row + ",x" for row in BODY)),
            "line 1: 3 fields found, 4 expected",
        ),
        (lines("a,b,c,d,e", *BODY), "line 1: 5 fields found, 3 expected; use --skip"),
        (
            lines("town,,dose,class", *("x," + row for row in BODY)),
            "column 2 has no name",
        ),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "truncated"),
        (b"PK\x03\x04" + bytes(99), "workbook.*save it as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "workbook.*save it as CSV"),
        (bytes(range(1, 256)), "binary file; save it as CSV"),
        ('{"a": 1, "class": "p"}\n', "JSON"),
        ("1 1:0.5 3:2\n-1 2:1\n", "libsvm"),
        ("a\tb\nc\td\n\tclass\n1\tp\n", "Orange"),
        (PLAIN.encode("utf-16")[:-1], "--encoding"),
        ("% weather\n@RELATION w\n", "ARFF"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(write, content, words):
    with pytest.raises(InputError, match=words):
        read_table(write(content))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("a,1,x\nb,2,y\n", 2),  # numeric where its column is
        ("a,?,1\nb,2,3\n", 2),
        ("b,,,,y\nb,2,3,4,y\nb,2,3,4,y\n", 3),  # so sparse that it looked like a title
        ("1,dose,class\n1,2,x\n", 1),
        ("0,1,2,3\n1.5,2,7,1\n2.5,3,8,0\n", 2),
        ("age,kg,smoker\n40,70,smoker\n50,80,no\n", 2),  # words over numbers
        (",0,1,label\n0,1.5,2.5,p\n1,3.5,4.5,q\n", 2),  # pandas' numbered columns
        ("a,x\na,y\nb,x\n", 3),  # all its values recur
        ("c,z\na,y\nb,x\n", 2),
        ("2019,2020,2021,class\n" + "1.5,2,7,p\n2.5,3,8,q\n" * 6, 12),
        (",a,b\n1,p,q\n2,p,q\n", 2),  # row names are numeric, but the gap shows nothing
    ],
)
def test_line_one_is_data_or_header(write, text, rows):
    table = read_table(write(text))
    assert len(table) == rows
    assert ("looks like data" in str(table.remarks)) == (rows == text.count("\n"))


def test_options_override_detection(write):
    assert read_table(write("1,2\n3,4\n"), header=True).names == ("1", "2")
    assert len(read_table(write(PLAIN), header=False)) == 5
    assert columns(read_table(write("a,b,c\nd,e,f\n" + PLAIN), skip=2)) == COLUMNS
    assert columns(read_table(write(PLAIN.replace(",", ":")), delimiter=":")) == COLUMNS
    assert read_table(write("a,b\nЯ,1\n".encode("cp1251")), encoding="cp1251")["a"] == [
        "Я"
    ]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("1,5;2,5;a\n3,5;4,5;b\n", ["1,5", "3,5"]),
        ("Dose, by town\nx;y\n1,5;a\n2,5;b\n", ["1,5", "2,5"]),
        ("1,5 2,5 a\n3,5 4,5 b\n", ["1,5", "3,5"]),
        ("My data\nfirst name,class\nJo Do,a\nAl Bo,b\n", ["Jo Do", "Al Bo"]),
        ('who class\n"Do, J" a\n"Bo, A" b\n', ["Do, J", "Bo, A"]),
        ("x,class\na;b,c\nd;e,f\n", ["a;b", "d;e"]),
        ("rs1,rs2,status\n0|0,0|1,0\n0|1,1|1,1\n", ["0|0", "0|1"]),
        ("rs1 rs2 status\n0|0 0|1 case\n0|1 1|1 control\n", ["0|0", "0|1"]),
        ("dose, mg;class\n1,5;a\n2,5;b\n", ["1,5", "2,5"]),
    ],
)
def test_a_mark_inside_cells_is_not_taken_for_the_delimiter(write, text, first):
    assert read_table(write(text))[0] == first


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize("rows", [["Ann", "Bob", "Cy"], ["17", "4", "9"]])
def test_any_row_names_under_a_short_header(write, header, rows):
    text = '"x" "class"\n"{}" "red" "yes"\n"{}" "blue" "no"\n"{}" "blue" "yes"\n'
    table = read_table(write(text.format(*rows)), header=header)
    assert columns(table) == {
        "x": ["red", "blue", "blue"],
        "class": ["yes", "no", "yes"],
    }


def test_a_title_above_two_columns_without_a_header(write):
    assert read_table(write("Survey\n1,p\n2,q\n1,p\n"))[0] == ["1", "2", "1"]


@pytest.mark.parametrize(
    ("train", "test", "expected"),
    [
        (
            '"a" "b"\n"1" "x" "p"\n"2" "y" "q"\n',
            '"a" "b"\n"5" "x" "p"\n',
            {"a": ["x"], "b": ["p"]},
        ),
        ("a,b\n1,x,p\n2,y,q\n", "a,b\n1,x,\n2,y,\n", {"a": ["x", "y"], "b": ["", ""]}),
        ("1 2 p\n3 4 q\n", "1 2\n", {"1": ["1"], "2": ["2"]}),
        ("1,2,p\n3,4,q\n", ",2\n3,4\n", {"1": ["", "3"], "2": ["2", "4"]}),
        (
            "1,2,3,p\n3,4,5,q\n",
            "1,,\n3,4,5\n",
            {"1": ["1", "3"], "2": ["", "4"], "3": ["", "5"]},
        ),
        ("a,b,class\nx,u,p\n", "a,b\nx,u,p\n", None),
        ("a;class\n5;p\n", "a\n5;x\n", None),
    ],
)
def test_a_tiny_test_file_follows_its_training_file(write, train, test, expected):
    like = read_table(write(train))
    if expected:
        assert columns(read_table(write(test), like=like)) == expected
    else:
        with pytest.raises(InputError, match=r"line 2: \d fields found"):
            read_table(write(test), like=like)


def test_a_test_file_of_one_column_is_not_split(write):
    like = read_table(write("home town;dose;class\nNew York;1,5;a\n"))
    assert read_table(write("home town\nNew York\nLa Paz\n"), like=like)[0] == [
        "New York",
        "La Paz",
    ]
    assert read_table(write("dose\n1,5\n2,5\n"), like=like)[0] == ["1,5", "2,5"]


cells = st.text(st.sampled_from("ab1.é€ ,;|\t\"\n'"), max_size=5).map(str.strip)


@settings(max_examples=150)
@given(
    st.integers(2, 4).flatmap(
        lambda n: st.lists(
            st.lists(cells, min_size=n, max_size=n).filter(any), min_size=1, max_size=5
        )
    ),
    st.sampled_from(",;\t| "),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.booleans(),
)
def test_any_table_in_any_dialect_reads_back(
    tmp_path_factory, rows, delimiter, quoting, end, encoding, packed
):
    names = [f"c{j}" for j in range(len(rows[0]))]
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if delimiter == " " else quoting
    csv.writer(
        text, delimiter=delimiter, quoting=quoting, lineterminator="\n"
    ).writerows([names, *rows])
    data = text.getvalue().replace("\n", end).encode(encoding)
    path = tmp_path_factory.getbasetemp() / "dialect"
    path.write_bytes(gzip.compress(data) if packed else data)
    assert columns(read_table(path)) == dict(zip(names, map(list, zip(*rows))))


pieces = [
    *(bytes([b]) for b in b'a1,,;\t "\n\n\r\0\xff'),
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"\x1f\x8b",
    b"class",
    b"sep=",
    b"NA",
]


@st.composite
def damaged_tables(draw):
    """A small table, with up to three pieces put in or written over it."""
    delimiter = draw(st.sampled_from([b",", b";", b"\t", b" "]))
    lines = [b"a,class,b", b"1,a,NA", b'2,"b",1', b"1,b,a", b"3,a,1"]
    data = b"\n".join(lines[: draw(st.integers(3, 5))]).replace(b",", delimiter)
    for piece in draw(st.lists(st.sampled_from(pieces), max_size=3)):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + piece + data[at + draw(st.integers(0, 1)) :]
    return data


@settings(max_examples=200)
@given(
    damaged_tables()
    | st.binary(max_size=30)
    | st.lists(st.sampled_from(pieces), max_size=30).map(b"".join),
    st.booleans(),
)
def test_any_bytes_give_a_table_or_our_own_error(tmp_path_factory, data, as_test):
    path = tmp_path_factory.getbasetemp() / "bytes"
    path.write_text("a,class\n1,a\n")
    like = read_table(path) if as_test else None
    path.write_bytes(data)
    try:
        table = read_table(path, like=like)
    except InputError as error:
        message = str(error)
    else:
        assert {len(table[j]) for j in range(len(table.names))} == {len(table)}
        return
    assert message.startswith(str(path))


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r"])
def test_any_8_bit_text_passes_through(write, encoding):
    cells = ["да".encode(encoding), "нет".encode(encoding)]
    table = read_table(write(b"x,class\n1,%s\n2,%s\n" % tuple(cells)))
    assert [text.encode(errors="surrogateescape") for text in table["class"]] == cells


@pytest.mark.parametrize("sep", ", ")
def test_numpy_writes_its_header_as_a_comment(write, sep):
    table = read_table(write("# x,class\n1.5,0\n2.5,1\n".replace(",", sep)))
    assert (table.names[1], table[0]) == ("class", ["1.5", "2.5"])


@pytest.mark.parametrize("top", ["# x y\n", "Survey of 2019\nx y\n"])
def test_one_test_row_takes_the_delimiter_of_training(write, top):
    like = read_table(write("# x y class\n1.5 2 0\n2.5 3 1\n"))
    test = read_table(write(top + "1.5 2\n"), like=like)
    assert columns(test) == {"x": ["1.5"], "y": ["2"]}


@pytest.mark.parametrize("top", ["# exported 30 May, clinic B\n", "# x\n# y\nx\ty\n"])
def test_a_comment_does_not_choose_a_test_files_delimiter(write, top):
    like = read_table(write("x,y,class\n" * ("x\t" in top) + "1.5,2,p\n2.5,3,q\n"))
    assert read_table(write(top + "1.5\t2\n3.5\t4\n"), like=like)[1] == ["2", "4"]


def test_titles_above_very_long_lines(write):
    names = [f"rs{100_000 + k}" for k in range(30_000)]
    rows = [",".join(row) for row in (names, *(x * 30_000 for x in "012012"))]
    table = read_table(write(lines("Study", "Batch 2", *rows)))
    assert (len(table), len(table.names)) == (6, 30_000)
