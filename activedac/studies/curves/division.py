"""Which rows of a study are tested: in turn by folds, or always the same ones."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.dialogue import NO_ACT, Corpus, Utterances
from activedac.errors import UserError
from activedac.guesses import Guesses, guess_tables
from activedac.models.groups import holdout_groups
from activedac.readers import CORPORA, resolve_act
from activedac.scheme import Dimension, join_acts
from activedac.studies.curves.folds import act_names
from activedac.studies.curves.settings import USUAL, CurveSettings
from activedac.studies.splits import DEFAULT_FOLDS, NO_FOLD, assign_folds
from activedac.wording import counted, listed


@dataclass(frozen=True)
class Division:
    """The rows of a study, and the fold in which each is tested.

    Attributes
    ----------
    corpus : Corpus
        Its `table` has only an index: for each row that can be asked, the one that it had.
    folds : int
        With `fixed_test`, only fold 0 has test rows, and it is repeated this often with new seeds.
    remarks : list of str
        What the user should know about how the data was divided.
    """

    corpus: Corpus
    fold_of: np.ndarray
    folds: int
    fixed_test: bool = False
    remarks: list[str] = field(default_factory=list)

    @property
    def sizes(self) -> tuple[int, int]:
        """The labelled rows of the smallest pool, and of the largest test fold."""
        folds = self.fold_of[self.corpus.labelled]
        tested = int(np.bincount(folds[folds != NO_FOLD]).max())
        return len(folds) - tested, tested

    def test_digest(self) -> str | None:
        """A hash of the fixed test rows, if there are any."""
        rows = np.flatnonzero(self.fold_of == 0)
        return self.corpus.take(rows).digest() if self.fixed_test else None


def divide(corpus: Corpus, test: Corpus | None, settings: CurveSettings, seed: int) -> Division:
    """Cross-validation folds or, with `test` or the usual split, a fixed set of test rows."""
    corpus = _trimmed(corpus)
    if test is not None:
        if settings.split != CurveSettings.split:
            raise UserError("`test` is a split of its own. Leave out `split`.")
        return _with_test_data(corpus, _trimmed(test), settings.folds)
    if settings.split == USUAL:
        return _usual_split(corpus, settings.folds)
    labelled = corpus.labelled
    fold_of = assign_folds(corpus.utterances, labelled, settings.split, settings.folds, seed)
    pooled = (
        f"{corpus.name} has train and test parts, which are pooled for cross-validation. "
        "To learn from train and score on test, use `split=usual`."
    )
    remarks = [pooled] if corpus.parts is not None and corpus.name not in CORPORA else []
    return Division(corpus, fold_of, int(fold_of.max()) + 1, remarks=remarks)


def _trimmed(corpus: Corpus) -> Corpus:
    """Without answers where a dimension doesn't apply, and columns that no worker needs."""
    speakers, answers = corpus.utterances.speaker, corpus.answers
    acts, *later = (
        np.where(dimension.applies_to(speakers), answers[dimension.name], NO_ACT)
        for dimension in corpus.dimensions
    )
    return replace(corpus, acts=acts, later_acts=tuple(later), table=corpus.table[[]])


def _usual_split(corpus: Corpus, repeats: int | None) -> Division:
    if corpus.parts is None or not {"train", "test"} <= set(corpus.parts):
        raise UserError(
            f"{corpus.name} has no train and test parts. Leave out `split`, or name the test data "
            "with `test`."
        )
    rows = np.flatnonzero(corpus.parts != "dev")
    return _fixed(corpus.take(rows), corpus.parts[rows] == "test", repeats)


def _with_test_data(corpus: Corpus, test: Corpus, repeats: int | None) -> Division:
    if corpus.dense_names != test.dense_names:
        raise UserError(f"{test.name} must have the same dense columns as {corpus.name}.")
    if corpus.answers.keys() != test.answers.keys():
        raise UserError(f"{test.name} must have the dimensions {listed(list(corpus.answers))}.")
    first, second = corpus.utterances, test.utterances
    utterances = Utterances(
        np.concatenate([first.text, second.text]),
        np.concatenate(["pool " + first.dialogue, "test " + second.dialogue]),
        np.concatenate([first.speaker, second.speaker]),
        None if first.dense is None or second.dense is None else np.r_[first.dense, second.dense],
    )
    acts, *later = (_joined_answers(corpus, test, dimension) for dimension in corpus.dimensions)
    both = replace(
        corpus,
        utterances=utterances,
        acts=acts,
        later_acts=tuple(later),
        guesses=tuple(_joined_guesses(guesses, test) for guesses in corpus.guesses),
        table=pd.DataFrame(index=np.resize(corpus.table.index, len(acts))),
        parts=None,
    )
    return _fixed(both, np.arange(len(both)) >= len(corpus), repeats)


def _joined_answers(corpus: Corpus, test: Corpus, dimension: Dimension) -> np.ndarray:
    """The corpus's answers, then the test's with their acts spelled as in the corpus."""
    own, tested = corpus.answers[dimension.name], test.answers[dimension.name]
    known = act_names(dimension, own)
    spelled = {act: resolve_act(act, known) or act for act in act_names(dimension, tested)}
    if set(spelled.values()).isdisjoint(known):
        raise UserError(f"{test.name} has none of the acts of {corpus.name}. Check `act_column`.")
    answers = {a: a and join_acts(map(spelled.__getitem__, dimension.acts_in(a))) for a in tested}
    return np.r_[own, np.array([answers[answer] for answer in tested], object)]


def _joined_guesses(own: Guesses, test: Corpus) -> Guesses:
    """One source's guesses for the corpus, then any that it has for the test data."""
    tested = [
        replace(one, acts=tuple(resolve_act(act, own.acts) or act for act in one.acts))
        for one in test.guesses
        if (one.source, one.dimension) == (own.source, own.dimension)
    ]
    acts = tuple(dict.fromkeys(act for one in (own, *tested) for act in one.acts))
    (table,), covered = guess_tables(tested, [own.source], np.arange(len(test)), acts)
    widened = own.probabilities.copy()
    widened.resize(len(own.covered), len(acts))
    probabilities = sparse.vstack([widened, sparse.csr_array(table)], format="csr")
    return replace(own, acts=acts, probabilities=probabilities, covered=np.r_[own.covered, covered])


def _fixed(corpus: Corpus, is_test: np.ndarray, repeats: int | None) -> Division:
    if repeats is not None and repeats < 1:
        raise UserError("With fixed test data, `folds` is the number of seeds. Give at least 1.")
    copies, labelled = _copies_of_test_rows(corpus.utterances, is_test), corpus.labelled
    if copies.any() and (is_test | copies).all():
        raise UserError("The test data holds all of the pool. Name other data with `test`.")
    if not labelled[~is_test & ~copies].any() or not labelled[is_test].any():
        raise UserError("A fixed split needs labelled test data, and other labelled data to learn.")
    left_out = f"The pool held {counted(copies.sum(), 'utterance')} of the test data, now left out."
    kept = np.flatnonzero(~copies)
    return Division(
        corpus.take(kept),
        np.where(is_test[kept], 0, NO_FOLD),
        repeats or DEFAULT_FOLDS,
        fixed_test=True,
        remarks=[left_out] if copies.any() else [],
    )


def _copies_of_test_rows(utterances: Utterances, is_test: np.ndarray) -> np.ndarray:
    """Pool rows that copy a test dialogue or, where there are no dialogues, the whole test file."""
    groups = holdout_groups(utterances)
    copies = ~is_test & np.isin(groups, groups[is_test])
    texts = pd.factorize(utterances.text)[0]
    pool, test = (f",{','.join(map(str, texts[rows]))}," for rows in (~is_test, is_test))
    if (place := pool.rfind(test)) >= 0:
        copies[np.flatnonzero(~is_test)[pool.count(",", 0, place) :][: is_test.sum()]] = True
    return copies
