"""Each shortcut that the data can choose gives what the plain way gives."""

import csv
from collections import Counter
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from manb_ref import MANB, InputError, read_table
from manb_ref.data import _records, _store
from manb_ref.data._column import compacted, pack
from manb_ref.data._counting import ClassCounter, CrossCounter
from manb_ref.manb._counting import count

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")
ODD = [
    "",
    "NA",
    "N",
    "A",
    " 1",
    "1 ",
    '"1"',
    '"0,"',
    "é",
    "0.0",
    ",",
    "\0",
    "\t",
    "0,1",
    "NANA",
]


@st.composite
def wide_files(draw):
    usual = draw(
        st.sampled_from([["0", "1", "2"], ["0", "1", "NA"], ["AA", "AG", "NA"]])
    )
    rows = draw(
        st.lists(
            st.lists(st.sampled_from(usual), min_size=7, max_size=7),
            min_size=8,
            max_size=12,
        )
    )
    for _ in range(draw(st.integers(0, 3))):
        draw(st.sampled_from(rows))[draw(st.integers(0, 6))] = draw(
            st.sampled_from(ODD)
        )
    lines = ["a,b,c,d,e,f,class"] * draw(st.booleans()) + list(map(",".join, rows))
    if draw(st.booleans()):
        lines = [f"{k or ''},{line}" for k, line in enumerate(lines)]
    return "\n".join(lines).replace(",", draw(st.sampled_from(",\t ")))


def outcome(path, wide_from):
    """With tiny margins, blocks and samples, so that small files take every path."""
    with (
        mock.patch.multiple(_store, WIDE_FROM=wide_from, MARGIN=1, _BLOCK=2),
        mock.patch("manb_ref.data._reader.SAMPLE_LINES", 3),
    ):
        try:
            table = read_table(path)
            cells = [table[j] for j in range(len(table.names))]
            return (
                table.names,
                cells,
                MANB(ignore=2).fit(table).predict_log_proba(table),
            )
        except InputError as error:
            return str(error)


@settings(max_examples=200)
@given(wide_files())
@example(
    "a,b,c,class\n" + "".join(f"0,{k},{k % 3},{k % 2}\n" for k in range(300))
)  # overflows
@example("a,b,c,class\n" + "".join(f"0,{k},{k % 3},{k % 2}\n" for k in range(50)))
def test_a_shared_dictionary_equals_one_for_each_column(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "wide"
    path.write_text(text, encoding="utf-8")
    assert outcome(path, wide_from=3) == outcome(path, wide_from=10**9)


@pytest.mark.parametrize("cells", [["0", "1", "2"], ["0", "NA"], ["AA", "AG"]])
@pytest.mark.parametrize("sep", ", ")
def test_genotype_lines_are_not_split_and_cost_a_byte_a_cell(cells, sep):
    store, row = _store.Store(302, sep), ["person", *(cells * 150)[:300], "case"]
    assert not store.add_lines([sep.join(row)])  # its values are new
    store.add(row)
    assert store.add_lines([sep.join(row) + "\n"])
    assert store.columns() == [((cell,), bytes(2)) for cell in row]


@settings(max_examples=200)
@given(wide_files())
def test_lines_in_batches_equal_lines_one_by_one(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "batches"
    path.write_text(text, encoding="utf-8")
    with mock.patch("manb_ref.data._reader._BATCH", 2):
        batched = outcome(path, wide_from=10**9)
    with mock.patch.object(_store.Store, "add_lines", return_value=False):
        assert outcome(path, wide_from=10**9) == batched


@given(st.text("ab ,;\t\0é", min_size=1), st.sampled_from(",;\t"))
def test_splitting_equals_the_csv_module(line, delimiter):
    assert _records.split(line, delimiter) == next(
        csv.reader([line], delimiter=delimiter)
    )


@given(
    st.lists(st.tuples(st.integers(0, 19), st.integers(0, 2)), min_size=1),
    st.integers(1, 10),
    st.sampled_from([1, 300]),
    st.sampled_from([3, 3, 300]),
    st.integers(1, 12),
)
def test_counting_in_bits_equals_counting_plainly(cases, r, copies, r_T, kinds):
    values, labels = zip(*cases * copies)
    column = compacted(tuple(map(str, range(20))), bytes(values))
    codes = tuple(min(int(text) % kinds, r) for text in column.values)
    sizes, [plain] = count(
        [[k % kinds if k % kinds < r else None] for k in values], labels, [r], r_T
    )
    assert ClassCounter(labels, sizes).counts(column, codes, r) == plain


@given(st.lists(st.integers(0, 299), min_size=1), st.sampled_from([3, 300]), st.data())
def test_runs_of_a_column_equal_slices_of_its_texts(codes, kinds, data):
    texts = [str(k % kinds) for k in [*codes, *range(kinds)]]
    column = compacted(tuple(map(str, range(kinds))), pack(map(int, texts), kinds))
    runs = [slice(k, k + 3) for k in data.draw(st.lists(st.sampled_from(codes)))]
    taken, expected = column.take(runs), [text for run in runs for text in texts[run]]
    assert (taken.texts(), sorted(taken.values)) == (expected, sorted(set(expected)))
    assert column.below(["0", "new"]).texts() == ["0", "new", *texts]


@given(
    st.lists(st.tuples(*[st.integers(0, 2)] * 5), min_size=1),
    st.lists(st.frozensets(st.integers(1, 3))),
)
def test_cached_strata_equal_plain_counts(rows, questions):
    counter = CrossCounter(list(zip(*rows)).__getitem__, [2] * 5, len(rows))

    def strata(cells):
        names = {z for _, _, z in cells}
        return sorted(
            sorted((x, t, N) for (x, t, z), N in cells.items() if z == name)
            for name in names
        )

    for z in questions:
        complete = [row for row in rows if all(row[i] != 2 for i in {0, 4, *z})]
        plain = Counter((row[0], row[4], tuple(row[i] for i in z)) for row in complete)
        assert strata(counter.cells(0, 4, z)) == strata(plain)
