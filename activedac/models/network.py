"""A network with one hidden layer, which learns a correction to another classifier's scores."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from activedac.models.calibration import LOGITS_PER_SCORE

# Chosen on Switchboard's validation dialogues.
_HIDDEN_UNITS = 256
_EPOCHS = 6
_FEWEST_STEPS = 300
_BATCH_ROWS = 256
_LEARNING_RATE = 0.004
_WEIGHT_DECAY = 0.05


class Network(NamedTuple):
    """The weights of two layers. The last row of each is its intercept."""

    hidden: np.ndarray
    output: np.ndarray

    def correction(self, inputs: np.ndarray) -> np.ndarray:
        """What to add to the scores of the rows that have these `inputs`."""
        return self._forward(inputs)[1] / LOGITS_PER_SCORE

    def _forward(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        units = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        return units, units @ self.output[:-1] + self.output[-1]

    def gradients(
        self, inputs: np.ndarray, scores: np.ndarray, classes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each layer, the gradient of the corrected scores' mean cross-entropy."""
        units, logits = self._forward(inputs)
        errors = softmax(logits + LOGITS_PER_SCORE * scores, axis=1)
        errors[np.arange(len(classes)), classes] -= 1
        errors /= len(classes)
        unit_errors = (errors @ self.output[:-1].T) * (units > 0)
        return (
            np.vstack([inputs.T @ unit_errors, unit_errors.sum(axis=0)]),
            np.vstack([units.T @ errors, errors.sum(axis=0)]),
        )


def averaged(first: Network, second: Network) -> Network:
    """One wider network, whose correction is the mean of theirs."""
    layers = [first.output[:-1], second.output[:-1], first.output[-1] + second.output[-1]]
    return Network(np.hstack([first.hidden, second.hidden]), np.vstack(layers) / 2)


def fit_network(
    inputs_of: Callable[[np.ndarray], np.ndarray],
    scores: np.ndarray,
    classes: np.ndarray,
    rng: np.random.Generator,
) -> Network:
    """Train by AdamW, from no correction at all. `inputs_of` gives the inputs of some rows."""
    width = inputs_of(np.arange(1)).shape[1]
    network = Network(
        rng.normal(0, width**-0.5, (width + 1, _HIDDEN_UNITS)).astype(np.float32),
        np.zeros((_HIDDEN_UNITS + 1, scores.shape[1]), np.float32),
    )
    batch_rows = min(_BATCH_ROWS, 1 + _EPOCHS * len(classes) // _FEWEST_STEPS)
    order = np.concatenate([rng.permutation(len(classes)) for _ in range(_EPOCHS)])
    batches = np.array_split(order, len(order) // batch_rows)
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in network]
    for step, rows in enumerate(batches, 1):
        rate = _LEARNING_RATE * (1 - (step - 1) / len(batches))
        unbiased_rate = rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        gradients = network.gradients(inputs_of(rows), scores[rows], classes[rows])
        for layer, gradient, (mean, square) in zip(network, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= unbiased_rate * mean / (np.sqrt(square) + 1e-7) + rate * _WEIGHT_DECAY * layer
    return network
