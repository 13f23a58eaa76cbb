"""Verifying other implementations: from their predictions, their values or their answers.

| To | Start at | Which uses |
| --- | --- | --- |
| show our own values | `trace.py`, `explain.py` | `worked.py` |
| judge a file | `check.py` | `theirs.py`, `trial.py`, `align.py` |
| judge a program on tables | `ladder.py` | `programs.py`, `locate.py`, `shrink.py` |
| judge its answers to cases | `suite.py` | `programs.py` |
| name a cause | `diagnose.py` | `causes.py`, `problems.py` |

All of them compare numbers by `compare.py`, within what `tolerance.py` allows.
"""

from .check import check
from .explain import explain
from .ladder import verify_predictions
from .suite import verify_answers
from .trace import trace

__all__ = ["check", "explain", "trace", "verify_answers", "verify_predictions"]
