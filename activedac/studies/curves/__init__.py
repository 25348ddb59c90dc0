"""Learning curves: simulated active learning on labelled data."""
