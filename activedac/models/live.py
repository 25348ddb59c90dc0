"""Tagging a conversation while it goes on."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import check_is_fitted

from activedac.dialogue import Utterances, as_strings
from activedac.errors import UserError
from activedac.models.estimator import DialogueActClassifier, load_model


class Tag(NamedTuple):
    act: Any
    confidence: float


class LiveTagger:
    """Follows one conversation, and gives each utterance the act that batch prediction would."""

    def __init__(self, model: DialogueActClassifier | str | Path) -> None:
        classifier = load_model(model) if isinstance(model, str | Path) else model
        check_is_fitted(classifier)
        self._model = classifier.model_
        if self._model.features.after:
            raise UserError(
                "This model looks at later utterances, so it can't tag live. "
                "Train it with `after=0`."
            )
        self._acts = self._model.acts.tolist()
        self.reset()
        self.tag("Hello?")  # The first call loads the kernels, which no caller should wait for.
        self.reset()

    def reset(self) -> None:
        """Start a new conversation."""
        self._texts: list[str] = []
        self._speakers: list[str] = []

    def tag(
        self,
        text: str,
        speaker: Any = "",
        dense: Mapping[str, float] | Sequence[float] | np.ndarray | None = None,
    ) -> Tag:
        """The act of the next utterance. `dense` holds its dense values, by name or in order."""
        if not isinstance(text, str):
            raise UserError(f"Give one utterance as a string, not {type(text).__name__}.")
        kept = self._model.features.history_needed
        texts = [*self._texts[-kept:], text]
        speakers = [*self._speakers[-kept:], *as_strings([speaker])]
        recent = Utterances(
            np.array(texts, dtype=object),
            np.full(len(texts), "", dtype=object),
            np.array(speakers, dtype=object),
            None if dense is None else self._dense_rows(dense, len(texts)),
        )
        scores = self._model.scores(recent, np.array([len(texts) - 1]))
        self._texts, self._speakers = texts, speakers
        confidence = self._model.calibration.probabilities(scores).max()
        return Tag(self._acts[scores.argmax()], float(confidence))

    def _dense_rows(self, dense: Any, rows: int) -> np.ndarray:
        """Only the last row's values are read."""
        if hasattr(dense, "keys") and self._model.dense_names:
            if missing := [name for name in self._model.dense_names if name not in dense]:
                raise UserError(f"`dense` lacks {missing[0]!r}. Give NaN for an unknown value.")
            dense = [dense[name] for name in self._model.dense_names]
        values = np.asarray(dense, dtype=np.float32).ravel()
        return np.broadcast_to(values, (rows, len(values)))
