"""Each shortcut that the data can choose gives what the plain way gives."""

import csv
import io
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from manb_ref import MANB, read_table
from manb_ref.verify import trace

USUAL = st.sampled_from(
    [["0", "1", "2"], ["0", "1", "NA"], ["AA", "AG", "NA"], range(400)]
)
ODD = ["", "NA", "N", " 1", "1 ", "é", "0.0", ",", "0,1", "NANA", 'a"b']
RANDOM = st.randoms(use_true_random=True)


@settings(max_examples=30)
@given(RANDOM, USUAL, st.sampled_from([(3, 1300), (130, 12)]), st.sampled_from(",\t "))
def test_long_and_wide_files_read_back(
    tmp_path_factory, random, usual, shape, delimiter
):
    """Blank lines fill the sample, beyond which rows are taken in batches, or sliced."""
    width, height = shape
    rows = [random.choices(list(map(str, usual)), k=width) for _ in range(height)]
    for _ in range(3):
        random.choice(rows)[random.randrange(1, width)] = random.choice(ODD)
    names = [f"c{j}" for j in range(width)]
    rows = [[cell or ("?" if delimiter == " " else "") for cell in row] for row in rows]
    text = io.StringIO()
    text.write(delimiter.join(names) + "\n" + "\n" * 995)
    csv.writer(text, delimiter=delimiter).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "shortcuts"
    path.write_bytes(text.getvalue().encode())
    table = read_table(path, delimiter=delimiter, header=True)
    assert [table[j] for j in range(width)] == [
        [x.strip() for x in c] for c in zip(*rows)
    ]


@given(
    RANDOM,
    st.sampled_from([1, 2, 3, 6, 8, 9, 300]),
    st.sampled_from([2, 8, 9]),
    st.booleans(),
)
def test_counting_in_bits_equals_counting_plainly(random, r, r_T, gaps):
    values = random.choices([*range(r), *([None] if gaps else [])], k=700)
    y = [k % r_T for k in range(700)]
    found = trace(MANB(levels=range(r)).fit([[value] for value in values], y))
    plain = Counter(zip(y, values))
    assert found["counts"]["0"] == [[plain[t, k] for k in range(r)] for t in range(r_T)]
