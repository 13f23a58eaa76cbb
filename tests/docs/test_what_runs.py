"""The code that a lesson shows is the code that the models run."""

import re
import sys
from pathlib import Path

import oracle

from manb_ref import MANB, Hybrid, LogisticRegression

DOCS = Path(__file__).parents[2] / "docs"
# These state the papers' equations as printed, and judge the logarithmic forms in tests.
WITNESSES = {
    # Eq. 1 to 7 run only under --exact, and in the worked calculation of `explain`.
    "manb/equations.py": None,
    # Eq. 0.2 to 0.4 for two classes; the models run Eq. 0.4″, for any number.
    "hybrid/odds.py": {"logistic_odds", "naive_bayes_odds", "hybrid_odds"},
    # Each method on rows of codes. A model calls the same steps on a table's counts.
    "manb/algorithm.py": {"classify"},
    "hybrid/algorithm.py": {"classify"},
}


def test_a_model_calls_every_function_that_a_lesson_shows():
    lessons = (DOCS / "manb.md").read_text() + (DOCS / "hybrid.md").read_text()
    lines = "".join(re.findall("^Code: .*", lessons, re.M))
    shown = set(re.findall(r"`(\w+)`\]\(\.\./manb_ref/(.*?)\)", lines))
    called = set()

    def profile(frame, *_):
        file = frame.f_code.co_filename.rpartition("manb_ref/")[2]
        called.add((frame.f_code.co_name, file))

    separated = [{"x": k + 0.5, "class": k > 3} for k in range(8)]
    sys.setprofile(profile)
    try:
        for model in MANB, LogisticRegression, Hybrid:
            for rows in oracle.TRAINING, separated:
                model().fit(rows).predict(rows)
    finally:
        sys.setprofile(None)
    excused = {x for x in shown if x[1] in WITNESSES and x[0] in (WITNESSES[x[1]] or x)}
    assert len(shown) > 40
    assert shown - called == excused
