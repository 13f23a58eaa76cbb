"""Random splits and cross-validation, and the scores of a model on them."""

from .experiment import evaluate

__all__ = ["evaluate"]
