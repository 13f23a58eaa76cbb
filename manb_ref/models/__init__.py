"""The four classifiers: check the options, build a `Dataset`, call the algorithm."""

from ._classifiers import MANB, Hybrid, LogisticRegression, NaiveBayes
from ._manb import RankedPredictor

__all__ = ["MANB", "Hybrid", "LogisticRegression", "NaiveBayes", "RankedPredictor"]
