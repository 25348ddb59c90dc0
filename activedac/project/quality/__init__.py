"""The statistics of a labelling project: agreement, doubtful labels, shares and advice."""
