"""Reference implementations of MANB and of the hybrid LR-NB classifier.

The reference is `manb_ref.manb` and `manb_ref.hybrid`, one function for each equation.
The names here are the tools around it, and are loaded only when one is asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
else:

    def __getattr__(name: str) -> object:
        if name in ("data", "evaluation", "hybrid", "manb", "messages", "models"):
            return import_module(f".{name}", __name__)
        for home in (
            ("messages", "data", "models", "evaluation") if name in __all__ else ()
        ):
            if hasattr(module := __getattr__(home), name):
                return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


__version__ = "2.1.0"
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
