"""Reference implementations of MANB and of the hybrid LR-NB classifier.

The equations are in `manb_ref.manb` and `manb_ref.hybrid`, one function each.
"""

from .data import Table, read_table
from .evaluation import evaluate
from .messages import (
    InputError,
    Note,
    RedundantColumnWarning,
    SearchCycleWarning,
    SeparationWarning,
)
from .models import MANB, Hybrid, LogisticRegression, NaiveBayes

__version__ = "2.0.0"
__all__ = [
    "MANB",
    "Hybrid",
    "InputError",
    "LogisticRegression",
    "NaiveBayes",
    "Note",
    "RedundantColumnWarning",
    "SearchCycleWarning",
    "SeparationWarning",
    "Table",
    "evaluate",
    "read_table",
]
