"""Which rows of a study are tested: in turn by folds, or always the same ones."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus, Utterances
from activedac.errors import UserError
from activedac.models.groups import holdout_groups
from activedac.readers import CORPORA, resolve_act
from activedac.studies.curves.settings import USUAL, CurveSettings
from activedac.studies.splits import DEFAULT_FOLDS, NO_FOLD, assign_folds
from activedac.wording import counted


@dataclass(frozen=True)
class Division:
    """Utterances with their acts, and the fold in which each is tested.

    Attributes
    ----------
    folds : int
        With `fixed_test`, only fold 0 has test rows, and it is repeated this often with new seeds.
    source_rows : array of int
        For each row that can be asked, its index in the corpus's `table`.
    remarks : list of str
        What the user should know about how the data was divided.
    """

    utterances: Utterances
    acts: np.ndarray
    fold_of: np.ndarray
    folds: int
    source_rows: np.ndarray
    fixed_test: bool = False
    remarks: list[str] = field(default_factory=list)

    @property
    def sizes(self) -> tuple[int, int]:
        """The labelled rows of the smallest pool, and of the largest test fold."""
        folds = self.fold_of[self.acts != NO_ACT]
        tested = int(np.bincount(folds[folds != NO_FOLD]).max())
        return len(folds) - tested, tested

    def test_digest(self) -> str | None:
        """A hash of the fixed test rows, if there are any."""
        if not self.fixed_test:
            return None
        rows = np.flatnonzero(self.fold_of == 0)
        return Corpus("test", self.utterances.take(rows), self.acts[rows], pd.DataFrame()).digest()


def divide(corpus: Corpus, test: Corpus | None, settings: CurveSettings, seed: int) -> Division:
    """Cross-validation folds or, with `test` or the usual split, a fixed set of test rows."""
    if test is not None:
        if settings.split != CurveSettings.split:
            raise UserError("`test` is a split of its own. Leave out `split`.")
        return _with_test_data(corpus, test, settings.folds)
    if settings.split == USUAL:
        return _usual_split(corpus, settings.folds)
    labelled = corpus.acts != NO_ACT
    fold_of = assign_folds(corpus.utterances, labelled, settings.split, settings.folds, seed)
    pooled = (
        f"{corpus.name} has train and test parts, which are pooled for cross-validation. "
        "To learn from train and score on test, use `split=usual`."
    )
    remarks = [pooled] if corpus.parts is not None and corpus.name not in CORPORA else []
    folds, rows = int(fold_of.max()) + 1, corpus.table.index.to_numpy()
    return Division(corpus.utterances, corpus.acts, fold_of, folds, rows, remarks=remarks)


def _usual_split(corpus: Corpus, repeats: int | None) -> Division:
    if corpus.parts is None or not {"train", "test"} <= set(corpus.parts):
        raise UserError(
            f"{corpus.name} has no train and test parts. Leave out `split`, or name the test data "
            "with `test`."
        )
    rows = np.flatnonzero(corpus.parts != "dev")
    is_test, source_rows = corpus.parts[rows] == "test", corpus.table.index.to_numpy()[rows]
    return _fixed(corpus.utterances.take(rows), corpus.acts[rows], is_test, source_rows, repeats)


def _with_test_data(corpus: Corpus, test: Corpus, repeats: int | None) -> Division:
    if corpus.dense_names != test.dense_names:
        raise UserError(f"{test.name} must have the same dense columns as {corpus.name}.")
    known = sorted(set(corpus.acts) - {NO_ACT})
    spelled = {act: resolve_act(act, known) or act for act in set(test.acts)}
    if not set(spelled.values()) & set(known):
        raise UserError(f"{test.name} has none of the acts of {corpus.name}. Check `act_column`.")
    first, second = corpus.utterances, test.utterances
    utterances = Utterances(
        np.concatenate([first.text, second.text]),
        np.concatenate(["pool " + first.dialogue, "test " + second.dialogue]),
        np.concatenate([first.speaker, second.speaker]),
        None if first.dense is None or second.dense is None else np.r_[first.dense, second.dense],
    )
    acts = np.concatenate([corpus.acts, np.array([spelled[act] for act in test.acts], object)])
    is_test, source_rows = np.arange(len(acts)) >= len(corpus), corpus.table.index.to_numpy()
    return _fixed(utterances, acts, is_test, np.resize(source_rows, len(acts)), repeats)


def _fixed(
    utterances: Utterances,
    acts: np.ndarray,
    is_test: np.ndarray,
    source_rows: np.ndarray,
    repeats: int | None,
) -> Division:
    if repeats is not None and repeats < 1:
        raise UserError("With fixed test data, `folds` is the number of seeds. Give at least 1.")
    copies = _copies_of_test_rows(utterances, is_test)
    if copies.any() and (is_test | copies).all():
        raise UserError("The test data holds all of the pool. Name other data with `test`.")
    if not (acts[~is_test & ~copies] != NO_ACT).any() or not (acts[is_test] != NO_ACT).any():
        raise UserError("A fixed split needs labelled test data, and other labelled data to learn.")
    left_out = f"The pool held {counted(copies.sum(), 'utterance')} of the test data, now left out."
    kept = np.flatnonzero(~copies)
    return Division(
        utterances.take(kept),
        acts[kept],
        np.where(is_test[kept], 0, NO_FOLD),
        repeats or DEFAULT_FOLDS,
        source_rows[kept],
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
