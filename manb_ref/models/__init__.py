"""The four classifiers: check the options, build a `Dataset`, call the algorithm."""

from .classifiers import MANB, Hybrid, LogisticRegression, NaiveBayes
from .manb import RankedPredictor

__all__ = ["MANB", "Hybrid", "LogisticRegression", "NaiveBayes", "RankedPredictor"]
