"""Verifying other implementations: from their predictions, their values or their answers.

| To | Start at | Which uses |
| --- | --- | --- |
| show our own values | `trace.py`, `explain.py` | |
| judge a file | `check.py` | `answers.py`, `agreement.py`, `align.py` |
| judge a program on tables | `ladder.py` | `tables.py`, `program.py`, `stages.py`, `shrink.py` |
| judge its answers to cases | `suite.py` | `program.py` |
| name a cause | `diagnose.py` | `causes.py`, `problems.py` |
| say what an agreement shows | `seen.py` | |

All of them compare numbers by `compare.py`, within what `tolerance.py` allows.
"""

from .check import check
from .explain import explain
from .ladder import verify_predictions
from .suite import verify_answers
from .trace import trace

__all__ = ["check", "explain", "trace", "verify_answers", "verify_predictions"]
