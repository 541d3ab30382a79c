import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from adequa.stats.arrays import all_tied, row_ranks


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 4), min_size=1, max_size=40))
def test_row_ranks_agree_with_sorting_tuples(rows):
    distinct = sorted(set(rows))
    assert row_ranks(np.array(rows).T, all_tied(len(rows))).tolist() == [distinct.index(row) for row in rows]
