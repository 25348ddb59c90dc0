"""The cues of each feature set.

A cue's first number is its value in the matrix. With few labels, equal values lose up to a point
and a half. A saved model holds its own recipe, so these lists can change freely.
"""

from activedac.features.analysis import MARK_FLAGS, Stream, Trait
from activedac.features.cues import OTHER, OWN, SELF, Grams, Joint, Recipe, compile_recipe

TOKENS, WORDS, FLUENT = Stream
WH_WORD, QUESTION = Trait.MARKS, Trait.MARKS + 1
FIRST_WORD, FIRST_TWO_WORDS = Trait.FIRST_WORDS, Trait.FIRST_WORDS + 1
LAST_TWO_TOKENS = Trait.LAST_TOKENS + 1
ENDING, LENGTH, ROUGH_LENGTH = Trait.ENDING, Trait.LENGTH, Trait.ROUGH_LENGTH
SHORT_TEXT, NEW_SPEAKER = Trait.SHORT_TEXT, Trait.NEW_SPEAKER


def paper_cues(before: int, after: int) -> list[Grams | Joint]:
    """Section 4.1 of Gambäck, Olsson and Täckström, repeated for each offset of the window."""
    traits = [
        *range(Trait.FIRST_TOKENS, Trait.FIRST_TOKENS + 4),
        *range(Trait.LAST_TOKENS, Trait.LAST_TOKENS + 4),
        *range(Trait.MARKS, Trait.MARKS + len(MARK_FLAGS)),
    ]
    cues: list[Grams | Joint] = []
    for offset in range(-before, after + 1):
        cues += [Grams(1, offset, TOKENS, n, scaled=False) for n in (1, 2, 3)]
        cues += [Joint(1, [(offset, trait)]) for trait in traits]
    return cues


def default_cues(before: int, after: int) -> list[Grams | Joint]:
    """The utterance's own cues, how it fits the exchange, and a summary of each neighbour."""
    cues = _own_cues()
    if before:
        cues += _exchange_cues()
    for offset in [*range(-before, 0), *range(1, after + 1)]:
        cues += _neighbour_cues(offset)
    return cues


def phrase_recipe() -> Recipe:
    """Words, word pairs, openings and endings, for which the embedding learns vectors."""
    traits = (ENDING, LENGTH, FIRST_WORD, FIRST_TWO_WORDS)
    return compile_recipe(
        [Grams(1, SELF, WORDS, 1), Grams(1, SELF, WORDS, 2), *(_own(0.4, t) for t in traits)]
    )


def word_recipe() -> Recipe:
    """Single words."""
    return compile_recipe([Grams(1, SELF, WORDS, 1, scaled=False)])


def _own(weight: float, *traits: int) -> Joint:
    return Joint(weight, [(SELF, trait) for trait in traits])


def _own_cues() -> list[Grams | Joint]:
    return [
        Grams(1.0, SELF, TOKENS, 1),
        Grams(0.7, SELF, FLUENT, 2),
        Grams(0.4, SELF, FLUENT, 3),
        Grams(0.5, SELF, FLUENT, 1, limit=4),
        Grams(0.4, SELF, FLUENT, 2, limit=6, skips=4),
        _own(0.25, Trait.FIRST_TOKENS),
        _own(0.2, FIRST_WORD),
        _own(0.2, FIRST_TWO_WORDS),
        _own(0.25, Trait.FIRST_FLUENT),
        _own(0.25, Trait.FIRST_FLUENT + 1),
        _own(0.25, Trait.FIRST_FLUENT + 2),
        _own(0.25, LAST_TWO_TOKENS),
        _own(0.2, Trait.LAST_TOKENS + 2),
        _own(0.3, LENGTH),
        _own(0.4, QUESTION),
        _own(0.3, WH_WORD),
        _own(0.2, WH_WORD, ENDING),
        _own(0.2, ENDING),
        _own(0.25, ENDING, Trait.FLUENT_LENGTH),
        _own(0.2, ENDING, FIRST_WORD),
        _own(0.2, SHORT_TEXT),
    ]


def _exchange_cues() -> list[Grams | Joint]:
    """How an utterance fits what each side last said. Short replies mean little without it."""
    heard = [(SELF, NEW_SPEAKER), (-1, ENDING)]
    return [
        Grams(0.45, OTHER, FLUENT, 1),
        Grams(0.5, OTHER, FLUENT, 1, only_if=SHORT_TEXT),
        Grams(0.3, OWN, FLUENT, 1),
        _own(0.3, Trait.POSITION),
        _own(0.2, Trait.ECHO, ROUGH_LENGTH),
        Joint(0.4, [(OWN, ENDING)]),
        Joint(0.18, [(OWN, LAST_TWO_TOKENS)]),
        Joint(0.15, [(OWN, LENGTH)]),
        Joint(0.15, [(OTHER, ENDING)]),
        Joint(0.15, [(OTHER, FIRST_TWO_WORDS)]),
        Joint(0.15, [(-1, Trait.LAST_WORD), (SELF, NEW_SPEAKER)]),
        Joint(0.15, [(-1, FIRST_TWO_WORDS), (SELF, NEW_SPEAKER)]),
        Joint(0.25, [(SELF, SHORT_TEXT), *heard]),
        Joint(0.2, [(SELF, FIRST_WORD), *heard]),
        Joint(0.25, [(SELF, ROUGH_LENGTH), *heard]),
        Joint(0.2, [(SELF, ROUGH_LENGTH), (OWN, ENDING), *heard]),
        Joint(0.25, [(SELF, SHORT_TEXT), (OWN, ENDING)]),
        Joint(0.35, [(SELF, Trait.CAPITALISED), (OWN, ENDING)]),
        Joint(0.25, [(SELF, ROUGH_LENGTH), (SELF, ENDING), (OWN, ENDING)]),
        Joint(0.2, [(SELF, SHORT_TEXT), (SELF, NEW_SPEAKER), (-1, FIRST_WORD)]),
        Joint(0.2, [(SELF, SHORT_TEXT), (SELF, NEW_SPEAKER), (-1, LENGTH)]),
        Joint(0.2, [(SELF, SHORT_TEXT), (OWN, LENGTH)]),
    ]


def _neighbour_cues(offset: int) -> list[Grams | Joint]:
    """A summary of one neighbour, kept apart by who spoke when."""
    # NEW_SPEAKER describes the step into an utterance: take the two steps nearest the neighbour.
    steps = range(offset + 1, 1)[:2] if offset < 0 else range(1, offset + 1)[-2:]
    turns = [(step, NEW_SPEAKER) for step in steps]
    weight = 0.17 / abs(offset) ** 0.5
    cues: list[Grams | Joint] = [
        Joint(weight, [(offset, trait), *turns]) for trait in (LENGTH, FIRST_WORD, ENDING)
    ]
    if offset > 0:
        cues += [
            Grams(2 * weight, offset, WORDS, 1),
            Joint(weight, [(offset, Trait.FIRST_TOKENS), (offset, Trait.CAPITALISED), *turns]),
            Joint(weight, [(offset, SHORT_TEXT), *turns]),
            Joint(weight, [(SELF, SHORT_TEXT), (offset, ROUGH_LENGTH), *turns]),
            Joint(weight, [(SELF, ENDING), (offset, Trait.CAPITALISED), *turns]),
        ]
    return cues
