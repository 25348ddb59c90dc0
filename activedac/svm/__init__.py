"""A linear SVM that keeps its state between rounds."""

from activedac.svm.ranking import best_classes, margins
from activedac.svm.warm import WarmSVM
from activedac.svm.weights import linear_scores, operator, padded

__all__ = ["WarmSVM", "best_classes", "linear_scores", "margins", "operator", "padded"]
