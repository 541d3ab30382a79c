"""A quick, seeded part of benchmarks/simulation.py."""

import pandas as pd
import pytest
from laboratories import LABORATORIES, misses, one_table


@pytest.mark.parametrize("name", LABORATORIES)
def test_the_defaults_keep_their_word(name):
    assert misses(name, pd.DataFrame(one_table(name, seed) for seed in range(25))) == []
