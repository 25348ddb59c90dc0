"""Tagging a conversation while it goes on."""

from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import check_is_fitted

from activedac.dialogue import Utterances, as_strings
from activedac.errors import UserError
from activedac.models.estimator import DialogueActClassifier, load_model
from activedac.wording import counted


class Tag(NamedTuple):
    """An utterance's likeliest act, and its probability."""

    act: Any
    confidence: float


class LiveTagger:
    """Follows one conversation, and gives each utterance the act that batch prediction would.

    The two differ only while the talk so far has not yet shown that speakers' names are swapped.

    Parameters
    ----------
    model : DialogueActClassifier, str or Path
        A fitted classifier or its file, trained with `after=0`. Taggers can share a classifier.

    Examples
    --------
    >>> classifier = DialogueActClassifier().fit(["Is it far?", "It is far."], ["ask", "tell"])
    >>> LiveTagger(classifier).tag("Is it late?", speaker="caller").act
    'ask'
    """

    def __init__(self, model: DialogueActClassifier | str | Path) -> None:
        classifier = load_model(model) if isinstance(model, str | Path) else model
        check_is_fitted(classifier)
        self._model = classifier.model_
        if self._model.settings.after:
            raise UserError(
                "This model looks at later utterances, so it can't tag live. "
                "Train it with `after=0`."
            )
        self._no_values = np.full(self._model.features.numeric_width, np.nan, dtype=np.float32)
        self._recent: deque[tuple[str, str, np.ndarray]] = deque([], self._model.history_needed + 1)
        self.tag("Hello?")  # The first call loads the kernels, which no caller should wait for.
        self.reset()

    def reset(self) -> None:
        """Start a new conversation."""
        self._recent.clear()

    def tag(
        self,
        text: str,
        speaker: Any = "",
        dense: Mapping[str, float] | Sequence[float] | np.ndarray | None = None,
    ) -> Tag:
        """The act of the next utterance.

        Parameters
        ----------
        text : str
        speaker : optional
            Who said it. Any name will do, though a role's name in the training data is best.
        dense : mapping or sequence of float, optional
            Its numeric values, by name or in the model's order.
        """
        if not isinstance(text, str):
            raise UserError(f"Give one utterance as a string, not {type(text).__name__}.")
        self._recent.append((text, as_strings([speaker])[0], self._dense_values(dense)))
        texts, speakers, values = zip(*self._recent, strict=True)
        recent = Utterances(
            np.array(texts, dtype=object),
            np.full(len(texts), "", dtype=object),
            np.array(speakers, dtype=object),
            np.array(values) if self._no_values.size else None,
        )
        acts, confidence = self._model.best(self._model.score(recent, np.array([len(texts) - 1])))
        return Tag(acts.item(), confidence.item())

    def _dense_values(self, dense: Any) -> np.ndarray:
        if dense is None or not self._no_values.size:
            return self._no_values
        if hasattr(dense, "keys"):
            if missing := [name for name in self._model.dense_names if name not in dense]:
                raise UserError(f"`dense` lacks {missing[0]!r}. Give NaN for an unknown value.")
            dense = [dense[name] for name in self._model.dense_names]
        values = np.array(dense, dtype=np.float32).ravel()
        if len(values) != len(self._no_values):
            wanted = counted(len(self._no_values), "dense value")
            raise UserError(f"The model takes {wanted}, not {len(values)}. Give all, or none.")
        return values
