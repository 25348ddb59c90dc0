"""Comparing a model's predictions with a corpus's answers."""

import numpy as np

from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.guesses import in_columns
from activedac.models.choice import are_equal
from activedac.models.given_guesses import new_guesses
from activedac.models.head import Head, check_min_confidence
from activedac.models.labels import Labels
from activedac.models.learner import check_act_count
from activedac.models.model import Model
from activedac.readers import resolve_act, split_sentences
from activedac.readers.answers import spell_answers
from activedac.readers.cells import column_text
from activedac.readers.python_input import as_utterances
from activedac.studies.evaluation import Evaluation, Evaluations
from activedac.studies.thresholds import Outcomes
from activedac.wording import listed


def evaluate_model(
    model: Model, corpus: Corpus, min_confidence: float = 0.0
) -> Evaluation | Evaluations:
    """Predict the corpus. Its unlabelled rows are context, and are not scored."""
    check_min_confidence(min_confidence)
    if model.recipe.get("sentences"):
        corpus = split_sentences(corpus, model.recipe.get("abbreviations", ()))
    utterances, found = as_utterances(corpus, model.dense_names), {}
    guesses = new_guesses(model, utterances, corpus.table, corpus.guesses)
    index = corpus.table.index if corpus.index is None else corpus.index[corpus.table.index]
    decided = model.by_row(utterances, Head.decide, guesses)
    for head, (decisions, confidence) in zip(model.heads, decided, strict=True):
        answers = _answers(corpus, head, len(model.heads) == 1)
        labels = Labels.of(
            np.where(np.isnan(confidence), NO_ACT, answers), (), head.dimension.several
        )
        if not len(rows := labels.rows):
            continue
        acts, gold, predicted = _aligned(labels, head, decisions[rows], corpus.name)
        outcomes = Outcomes(confidence[rows], are_equal(gold, predicted))
        results = acts, gold, predicted, outcomes.confidence, index, outcomes
        unscored = int(np.sum(answers != NO_ACT)) - len(rows)
        evaluation = Evaluation(model, head, corpus.name, utterances, rows, *results, unscored)
        found[head.dimension.name] = evaluation.above(min_confidence)
    if not found:
        raise UserError(
            f"{corpus.name} has no acts to compare with, for the speakers that the model codes. "
            "Name their column with `act_column`, or use `activedac predict`."
        )
    return Evaluations(found) if model.heads[1:] else found[head.dimension.name]


def _answers(corpus: Corpus, head: Head, is_only_head: bool) -> np.ndarray:
    """The corpus's answers in a head's dimension, even if it was read without that dimension."""
    name = head.dimension.name
    if name in corpus.answers:
        cells = corpus.answers[name]
    elif name in corpus.table:
        cells = column_text(corpus.table[name])
    else:
        cells = corpus.acts if is_only_head else np.full(len(corpus), NO_ACT, dtype=object)
    return spell_answers(cells, head.dimension, head.names)[0]


def _aligned(
    labels: Labels, head: Head, decisions: np.ndarray, source: str
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The head's acts and then any others, with the labels and the decisions among those."""
    check_act_count(len(labels.acts))
    given = [resolve_act(spelling, head.names) or spelling for spelling in labels.acts]
    if given and set(given).isdisjoint(head.names):
        raise UserError(
            f"The model's acts are {listed(head.names)}, and {source} has none of them.\n"
            "Choose its acts with `act_column` or `tagset`."
        )
    acts = list(dict.fromkeys([*head.names, *given]))
    if not labels.several:
        return acts, np.array([acts.index(act) for act in given])[labels.classes], decisions
    tables = (labels.classes, given), (decisions, head.names)
    gold, predicted = (in_columns(table, names, acts, False) for table, names in tables)
    return acts, gold, predicted
