"""Active learning: the history, the loop, query strategies, oracles and stopping rules."""
