"""A linear SVM that keeps its state between rounds."""

from activedac.svm.warm import WarmSVM
from activedac.svm.weights import best_classes, linear_scores, margins, padded

__all__ = ["WarmSVM", "best_classes", "linear_scores", "margins", "padded"]
