"""Everything that prediction needs, however it was trained."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.features.analysis import analyse
from activedac.features.transformer import DialogueFeatures
from activedac.guesses import Guesses
from activedac.models.audience import Audience
from activedac.models.head import Head, Scored, check_min_confidence
from activedac.models.known_words import KnownWords
from activedac.models.neighbours import NEIGHBOUR_REACH, Neighbours
from activedac.models.sequence import corrected
from activedac.models.settings import ModelSettings
from activedac.readers.guess_columns import KnownActs
from activedac.readers.options import ReadOptions
from activedac.readers.rules import SOURCE as RULES
from activedac.readers.rules import Rules

_CHUNK_ROWS = 8192

type Columns = tuple[np.ndarray, ...]


@dataclass(eq=False)
class Model:
    """A trained model. Files, the classifier and the live tagger all score through it.

    Results come as a list, with an item for each head. Any `guesses` have a row for each
    utterance, and a head uses those of the sources that it was trained with.

    Attributes
    ----------
    features : DialogueFeatures
        Fitted, from `settings`.
    heads : tuple of Head
        One for each dimension.
    recipe : dict
        How its training data was read (see `readers.recipe`), so that new data is read alike.
    known_words, fingerprints : optional
        The words of the training data, and the `overlap.fingerprints` of the labelled rows.
        Files of format 1 have neither.
    had_speakers : bool
        Whether its training data said who speaks.
    audience : Audience, optional
        Present if a dimension applies only to some speakers.
    """

    features: DialogueFeatures
    heads: tuple[Head, ...]
    settings: ModelSettings
    recipe: dict[str, Any]
    known_words: KnownWords | None = None
    fingerprints: np.ndarray | None = field(default=None, repr=False)
    had_speakers: bool = False
    audience: Audience | None = None

    def __post_init__(self) -> None:
        # Compiled code checks no bounds.
        if {len(head.weights) for head in self.heads} != {self.features.width + 1}:
            raise ValueError("the weights don't match the features")
        if self.dense_names and len(self.dense_names) != self.features.numeric_width:
            raise ValueError("the names don't match the dense columns")
        parts = (part for head in self.heads for part in (head, head.guided) if part)
        is_used = np.any([part.weights.any(axis=1) for part in parts], axis=0)
        self.unused_blocks = self.features.unused_blocks(is_used)
        self._has_second_stage = any(head.second_stage for head in self.heads)

    @property
    def acts(self) -> list[str]:
        """The acts of one head after the other, as the columns of `probabilities`."""
        return [act for head in self.heads for act in head.names]

    @property
    def tag_sets(self) -> dict[str, list[str]]:
        """The acts of each dimension, by its name."""
        return {head.dimension.name: head.names for head in self.heads}

    @cached_property
    def sources(self) -> list[str]:
        """The sources of guesses that it was trained with."""
        return list(dict.fromkeys(source for head in self.heads for source in head.sources))

    @cached_property
    def known_acts(self) -> KnownActs:
        """What new guesses are matched with.

        Speakers' names may be a diariser's, so they count only if two dimensions share an act.
        """
        dimensions = [head.dimension for head in self.heads]
        if len(set(self.acts)) == len(self.acts):
            dimensions = [replace(dimension, speakers=None) for dimension in dimensions]
        return KnownActs(dimensions, self.tag_sets)

    @property
    def dense_names(self) -> tuple[str, ...]:
        """The names of the numeric columns that it was trained with."""
        return tuple(self.recipe.get("dense_columns", ()))

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Options that read new data as the model's own was read, except as `options` say."""
        recipe = dict(self.recipe)
        if self.sources and self.audience:
            recipe["dimensions"] = [dimension.to_json() for dimension in self.known_acts.dimensions]
        return replace(options, recipe=recipe, acts=options.acts or self.tag_sets)

    @property
    def history_needed(self) -> int:
        """How many utterances on either side can affect a row's scores."""
        return self.features.history_needed + NEIGHBOUR_REACH * self._has_second_stage

    def with_own_guesses(self, utterances: Utterances, given: Sequence[Guesses]) -> list[Guesses]:
        """Add the guesses of its stored rules and its starting model, unless they are `given`."""
        guesses, missing = list(given), set(self.sources).difference(one.source for one in given)
        if RULES in missing and "rules" in self.recipe:
            guesses += self._rules.guesses(utterances, self.known_acts)[0]
        # That block holds a model, so this module can't import its class.
        start: Any = self.features.blocks_.get("start_from")
        if missing and start:
            for head in self.heads:
                if start.source_name in missing.intersection(head.sources):
                    guesses += start.guesses(utterances, head.dimension, head.names)
        return guesses

    @cached_property
    def _rules(self) -> Rules:
        return Rules.from_json(self.recipe["rules"])

    def score(
        self, utterances: Utterances, rows: np.ndarray, guesses: Sequence[Guesses] = ()
    ) -> list[Scored]:
        """Score `rows`. The other utterances are their context."""
        analysis, needed = analyse(utterances), rows
        if self._has_second_stage:
            neighbours = Neighbours.of(analysis, rows, self.settings.after > 0)
            needed = neighbours.distinct()
        matrix = self.features.transform(utterances, needed, analysis, self.unused_blocks)
        familiarity = self.known_words.familiarity(analysis, rows) if self.known_words else 1.0
        if self.audience:
            masks = self.audience.applies(self.heads, utterances, analysis)
        else:
            masks = [head.dimension.applies_to(utterances.speaker) for head in self.heads]
        results, guesses = [], self.with_own_guesses(utterances, guesses)
        for head, applies in zip(self.heads, masks, strict=True):
            scores, has_guess = head.scores(matrix, needed, guesses)
            if head.second_stage:
                scores = corrected(head.second_stage, scores, neighbours.among(needed))
            elif needed is not rows:
                scores = scores[needed.searchsorted(rows)]
            # A guess is as good whether or not the model knows the words.
            results.append(Scored(scores, applies[rows], np.maximum(familiarity, has_guess)))
        return results

    def in_chunks(
        self, utterances: Utterances, guesses: Sequence[Guesses] = ()
    ) -> Iterator[tuple[np.ndarray, Utterances, np.ndarray, list[Guesses]]]:
        """Cut `utterances` into pieces of a few thousand, so that memory stays bounded.

        Yields a piece's rows, then the arguments of `score`: the piece together with its context,
        the rows' places in that, and the guesses for it. A dialogue that fits in one piece is not
        cut, since all of it decides its speakers' roles.
        """
        dialogues = pd.factorize(utterances.dialogue)[0]
        order, ends = np.argsort(dialogues, kind="stable"), np.bincount(dialogues).cumsum()
        reach, stop = self.history_needed, 0
        while (start := stop) < len(order):
            fitting = ends[(ends > start) & (ends <= start + _CHUNK_ROWS)]
            stop = fitting[-1] if len(fitting) else start + _CHUNK_ROWS
            rows, lead = order[start:stop], min(start, reach)
            piece, places = order[start - lead : stop + reach], lead + np.arange(len(rows))
            yield rows, utterances.take(piece), places, [source.take(piece) for source in guesses]

    def by_row(
        self,
        utterances: Utterances,
        convert: Callable[[Head, Scored], Columns],
        guesses: Sequence[Guesses] = (),
    ) -> list[Columns]:
        """The arrays that `convert` makes of each head's scores, for all the utterances."""
        results = []
        for head in self.heads:
            no_rows = Scored(np.empty((0, len(head.acts)), np.float32), np.empty(0, dtype=bool))
            shaped = convert(head, no_rows)
            results.append(
                tuple(np.empty((len(utterances), *a.shape[1:]), a.dtype) for a in shaped)
            )
        for rows, spoken, places, guessed in self.in_chunks(utterances, guesses):
            scores = self.score(spoken, places, guessed)
            for head, scored, result in zip(self.heads, scores, results, strict=True):
                for whole, part in zip(result, convert(head, scored), strict=True):
                    whole[rows] = part
        return results

    def probabilities(self, utterances: Utterances) -> np.ndarray:
        """Calibrated probabilities, utterances by `acts`."""
        tables = self.by_row(utterances, lambda head, scored: (head.probabilities(scored),))
        return np.hstack([table for (table,) in tables])

    def predict(
        self, utterances: Utterances, guesses: Sequence[Guesses] = (), min_confidence: float = 0.0
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each utterance's answer and confidence.

        They are "" and NaN where a dimension doesn't apply. The answer is also "" below
        `min_confidence`.
        """
        check_min_confidence(min_confidence)
        decided = self.by_row(utterances, Head.decide, guesses)
        return [
            (head.answers(decisions, confidence >= min_confidence), confidence)
            for head, (decisions, confidence) in zip(self.heads, decided, strict=True)
        ]
