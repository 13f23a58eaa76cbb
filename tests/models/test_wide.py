"""Past 1,024 predictors, Eq. 2′ is summed in parts."""

import random

import oracle
import pytest
from pytest import approx

from manb_ref import MANB

LEVELS = [3] * 1020 + [1, 2, 3, 15, 2, 2, 2, 2, 2, 40, 3, 7, 7, 3]


def people(count, seed):
    chance = random.Random(seed)
    return [
        {
            f"x{i}": None if chance.random() < 0.1 else f"v{chance.randrange(r)}"
            for i, r in enumerate(LEVELS)
        }
        | {"class": "abc"[k % 3]}
        for k in range(count)
    ]


@pytest.mark.parametrize("missing", ["skip", "level"])
def test_the_parts_add_up_to_the_oracles_sum_for_a_row_alone_or_among_others(missing):
    training, queries = people(24, seed=1), people(4, seed=2)
    queries[0] = dict.fromkeys(queries[0])  # all gaps
    options = {"missing": missing, "arc_prior": 0.5}
    model = MANB(categorical="all", **options).fit(training)
    ln_p = model.predict_log_proba(queries)
    expected = oracle.solve("manb", training, queries, **options).ln_p
    assert ln_p == [approx(row, abs=1e-10) for row in expected]
    assert ln_p[1:2] == model.predict_log_proba(queries[1:2])
