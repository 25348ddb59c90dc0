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
from activedac.models.head import check_min_confidence
from activedac.models.model import Model
from activedac.wording import counted, listed

type Dense = Mapping[str, float | None] | Sequence[float] | np.ndarray


class Tag(NamedTuple):
    """An utterance's likeliest act, and its probability. Several acts are joined by `+`.

    The act is "" below `min_confidence`. For a speaker whom the model doesn't code, it is "" and
    the confidence is NaN.
    """

    act: Any
    confidence: float


class Tags(Tag):
    """The tag in the first dimension that applies. `dimensions` has each one's, by name."""

    dimensions: dict[str, Tag]

    @classmethod
    def of(cls, dimensions: dict[str, Tag]) -> Tags:
        """From each dimension's tag."""
        tags = cls(*min(dimensions.values(), key=lambda tag: bool(np.isnan(tag.confidence))))
        tags.dimensions = dimensions
        return tags


class Turn(NamedTuple):
    """An utterance as `Tagger.turn` has checked it."""

    text: str
    speaker: str
    dense: np.ndarray
    guesses: Mapping[str, str | None]


class Tagger:
    """Tags the turns of one conversation, and remembers nothing."""

    def __init__(self, model: Model, min_confidence: float = 0.0) -> None:
        check_min_confidence(min_confidence)
        self.model, self._least = model, min_confidence
        self._no_values = np.full(model.features.numeric_width, np.nan, dtype=np.float32)
        # The first call loads the kernels, which no caller should wait for.
        self.tags([self.turn("Hello?"), self.turn("Yes.", "?")])

    def turn(
        self,
        text: str,
        speaker: Any = "",
        dense: Dense | None = None,
        guesses: Mapping[str, str | None] | None = None,
    ) -> Turn:
        """Check the arguments of `LiveTagger.tag`."""
        if not isinstance(text, str):
            raise UserError(f"Give one utterance as a string, not {type(text).__name__}.")
        if guesses and not set(guesses) <= set(sources := self.model.sources):
            raise UserError(f"The model takes guesses from {listed(sources) or 'no source'} only.")
        return Turn(text, as_strings([speaker])[0], self._dense_values(dense), guesses or {})

    def tags(self, turns: Sequence[Turn], first: int = 0) -> list[Tag]:
        """The tags of the turns from the position `first` on. All the turns are context."""
        model, (texts, speakers, values, guessed) = self.model, zip(*turns, strict=True)
        talk = Utterances(
            np.array(texts, dtype=object),
            np.full(len(texts), "", dtype=object),
            np.array(speakers, dtype=object),
            np.array(values) if self._no_values.size else None,
        )
        guesses, columns = [], []
        for source in set().union(*guessed[first:]):
            cells = as_strings(given.get(source) for given in guessed)
            guesses += model.known_acts.guesses(source, cells, talk.speaker, source)[0]
        all_scored = model.score(talk, np.arange(first, len(turns)), guesses)
        for head, scored in zip(model.heads, all_scored, strict=True):
            decisions, confidence = head.decide(scored)
            answers = head.answers(decisions, confidence >= self._least)
            columns.append(list(map(Tag, answers.tolist(), confidence.tolist(), strict=True)))
        if len(columns) == 1:
            return columns[0]
        rows = zip(*columns, strict=True)
        return [Tags.of(dict(zip(model.tag_sets, row, strict=True))) for row in rows]

    def _dense_values(self, dense: Any) -> np.ndarray:
        if dense is None or not self._no_values.size:
            return self._no_values
        if hasattr(dense, "keys"):
            if missing := [name for name in self.model.dense_names if name not in dense]:
                raise UserError(f"`dense` lacks {missing[0]!r}. Give NaN for an unknown value.")
            dense = [dense[name] for name in self.model.dense_names]
        values = np.array(dense, dtype=np.float32).ravel()
        if len(values) != len(self._no_values):
            wanted = counted(len(self._no_values), "dense value")
            raise UserError(f"The model takes {wanted}, not {len(values)}. Give all, or none.")
        return values


class LiveTagger:
    """Follows one conversation, and gives each utterance the act that batch prediction would.

    The two differ only while the talk so far has not yet shown that speakers' names are swapped.

    Parameters
    ----------
    model : DialogueActClassifier, str or Path
        A fitted classifier or its file, trained with `after=0`. Taggers can share a classifier.
    min_confidence : float
        Below it, the act is "".

    Examples
    --------
    >>> classifier = DialogueActClassifier().fit(["Is it far?", "It is far."], ["ask", "tell"])
    >>> LiveTagger(classifier).tag("Is it late?", speaker="caller").act
    'ask'
    """

    def __init__(
        self, model: DialogueActClassifier | str | Path, min_confidence: float = 0.0
    ) -> None:
        classifier = load_model(model) if isinstance(model, str | Path) else model
        check_is_fitted(classifier)
        if classifier.model_.settings.after:
            raise UserError(
                "This model looks at later utterances, so it can't tag live. "
                "Train it with `after=0`."
            )
        self._tagger = Tagger(classifier.model_, min_confidence or classifier.min_confidence)
        self._recent: deque[Turn] = deque([], classifier.model_.history_needed + 1)

    def reset(self) -> None:
        """Start a new conversation."""
        self._recent.clear()

    def tag(
        self,
        text: str,
        speaker: Any = "",
        dense: Dense | None = None,
        guesses: Mapping[str, str | None] | None = None,
    ) -> Tag:
        """The act of the next utterance. With several dimensions, see the tag's `dimensions`.

        Parameters
        ----------
        text : str
        speaker : optional
            Who said it. Any name will do, though a role's name in the training data is best.
        dense : mapping or sequence of float, optional
            Its numeric values, by name or in the model's order.
        guesses : mapping of str to str, optional
            What the sources that the model was trained with have guessed for it.
        """
        self._recent.append(self._tagger.turn(text, speaker, dense, guesses))
        return self._tagger.tags(self._recent, len(self._recent) - 1)[0]
