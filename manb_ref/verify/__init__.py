"""Verifying other implementations: from their predictions, their values or their answers."""

from ._check import check
from ._conformance import verify_answers
from ._explain import explain
from ._ladder import verify_predictions
from ._trace import trace

__all__ = ["check", "explain", "trace", "verify_answers", "verify_predictions"]
