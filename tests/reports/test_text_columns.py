import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coelm.compiled import Allowance
from coelm.reports.text_columns import Cells, Lines


@given(st.lists(st.tuples(st.text(st.characters()), st.integers(0, 10**12))), st.sampled_from([0, 1]))
def test_lines_are_what_python_would_write(rows, allowance):
    texts, numbers = [text for text, _ in rows], np.array([number for _, number in rows], np.int64)
    plain = Cells.of(texts)
    escaped = Cells.in_json("".join(texts), plain.starts, plain.ends)
    before, Allowance.seconds = Allowance.seconds, allowance
    lines = Lines(len(rows), plain, '\t"', escaped, '"', Cells.of_numbers(numbers))
    Allowance.seconds = before
    expected = [f"{text}\t{json.dumps(text)}{number}" for text, number in rows]
    assert [lines.between(row, row + 1) for row in range(len(rows))] == expected
