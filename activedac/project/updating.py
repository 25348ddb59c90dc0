"""Taking later data into a project: new turns, corrected turns and labels."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus
from activedac.project import guess_input
from activedac.project.candidates import StoredTurn
from activedac.project.drafting import add_new
from activedac.project.matching import (
    CORRECTED,
    KNOWN,
    NEW,
    REFUSED,
    Match,
    match_dialogues,
    match_lone_rows,
)
from activedac.project.records import Added
from activedac.project.standing import DATA, standing
from activedac.project.store import acts, answers, appending, dimensions, turns
from activedac.project.store.appending import Label
from activedac.project.store.database import Database
from activedac.project.store.roles import keep_roles
from activedac.project.store.wordings import earlier_wordings
from activedac.project.versions import Said
from activedac.readers.answers import check_applies
lazy from activedac.project.store.corpus import read_pool

_QUOTED_CHARACTERS = 40


def stored_turns(db: Database) -> list[StoredTurn]:
    """The project's turns in spoken order, with all that each has said."""
    (earlier, by_hand), stored = earlier_wordings(db), []
    for row, dialogue, speaker, text, is_split in turns.stored_turns(db):
        versions = [
            Said(name, words)
            for words in [*earlier.get((row, "text"), ()), text]
            for name in [*earlier.get((row, "speaker"), ()), speaker]
        ]
        ordered = versions if row in by_hand else versions[::-1]
        stored.append(StoredTurn(row, dialogue, ordered, is_split or row in by_hand))
    return stored


def match(db: Database, stored: list[StoredTurn], corpus: Corpus) -> list[Match]:
    """What each row of a corpus is to the project."""
    ids, has_ids = corpus.utterances.dialogue, "dialogue" in corpus.columns
    said = list(map(Said, corpus.utterances.speaker, corpus.utterances.text, strict=True))
    if not has_ids and len(set(ids)) == len(ids):
        return match_lone_rows(stored, said)
    if not has_ids and len(set(ids)) == 1 and [corpus.name] != (db.get("origin") or [])[:1]:
        ids = np.full(len(ids), corpus.name, dtype=object)  # the id that a folder would give it
    places = pd.Series(ids).groupby(ids, sort=False).indices
    made_up = set(places)
    if has_ids and db.get("recipe").get("dialogue_column", "none") != "none":
        files = set(corpus.table.get("file", ()))
        made_up = {id_ for id_ in places if id_ in files or re.search(r"\bchat \d+$", id_)}
    dialogues = {id_: [said[at] for at in rows] for id_, rows in places.items()}
    found = {id_: iter(rows) for id_, rows in match_dialogues(stored, dialogues, made_up).items()}
    return [next(found[id_]) for id_ in ids]


def update(db: Database, corpus: Corpus, author: str) -> Added:
    """Store what is new in a corpus, as part of the log's open entry, and account for each row."""
    stored = stored_turns(db)
    matches, spoken = match(db, stored, corpus), corpus.utterances
    outcomes = np.array([found.outcome for found in matches])
    if np.isin(outcomes, [NEW, CORRECTED]).any() and db.get("roles") is None:
        keep_roles(db, read_pool(db).utterances)
    for at in np.flatnonzero(outcomes == CORRECTED).tolist():
        turns.correct(db, matches[at].row or 0, spoken.text[at], spoken.speaker[at] or None)
    new_acts, rows = _add_acts(db, corpus, author), [found.row for found in matches]
    if len(new := np.flatnonzero(outcomes == NEW)):
        for at, row in zip(new.tolist(), _append(db, stored, corpus, matches), strict=True):
            rows[at] = row
    taken, left_out = _take_labels(db, corpus, rows, outcomes == NEW)
    new_acts += guess_input.take_corpus(db, corpus, rows).new_acts

    def quoted(at: int) -> str:
        return f"{spoken.text[at][:_QUOTED_CHARACTERS]!r} in {matches[at].dialogue!r}"

    def dialogues(*kinds: str) -> dict[str, None]:
        return dict.fromkeys(found.dialogue for found in matches if found.outcome in kinds)

    old, changed = dialogues(KNOWN, CORRECTED, REFUSED), dialogues(NEW, CORRECTED)
    fresh = {found.dialogue: id_ for found, id_ in zip(matches, spoken.dialogue, strict=True)}
    fresh = {name: id_ for name, id_ in fresh.items() if name not in old}
    counts = Counter(outcomes.tolist())
    return Added(
        dialogues=len(fresh),
        utterances=counts[NEW],
        known=len(old.keys() - changed.keys()),
        edited=list(dialogues(CORRECTED)),
        renamed=[name for name, id_ in fresh.items() if name != id_]
        * ("dialogue" in corpus.columns),
        new_acts=new_acts,
        grown=[name for name in dialogues(NEW) if name in old],
        rows={outcome: counts[outcome] for outcome in (KNOWN, CORRECTED, NEW, REFUSED)},
        labels=taken,
        refused=[quoted(at) for at in np.flatnonzero(outcomes == REFUSED).tolist()],
        labels_left_out=[f"{one.typed!r} for {quoted(one.at)}: {why}" for one, why in left_out],
    )


def _add_acts(db: Database, corpus: Corpus, author: str) -> list[str]:
    """Add the acts that the project never had, and return them."""
    new = []
    for one in dimensions.stored(db):
        used = {act for answer in set(corpus.answers[one.name]) for act in one.acts_in(answer)}
        names = acts.ActNames(db, one)
        with acts.changing(db, one, author) as draft:
            new += add_new(draft, [name for name in sorted(used) if not names.meaning(name)])
    return new


def _append(
    db: Database, stored: list[StoredTurn], corpus: Corpus, matches: list[Match]
) -> list[int]:
    last_of, ahead_of = dict[str, int](), dict[int, int]()
    for turn in stored:
        ahead_of[turn.row] = last_of.get(turn.dialogue, appending.START)
        last_of[turn.dialogue] = turn.row
    new = [found for found in matches if found.outcome == NEW]
    after = [
        last_of.get(found.dialogue, appending.END)
        if found.before is None
        else ahead_of[found.before]
        for found in new
    ]
    part = corpus.take(np.flatnonzero([found.outcome == NEW for found in matches]))
    ids, table = np.array([found.dialogue for found in new], dtype=object), part.table.copy()
    if column := part.columns.get("dialogue"):
        table[column] = np.where(ids == part.utterances.dialogue, table[column], ids)
    part = replace(part, utterances=replace(part.utterances, dialogue=ids), table=table)
    return appending.append(db, part, after)


def _take_labels(
    db: Database, corpus: Corpus, rows: list[int | None], is_new: np.ndarray
) -> tuple[int, list[tuple[Label, str]]]:
    """Store the labels of known rows that are news. Return how many labels count, and the rest."""
    labels, split = (
        sorted(appending.labels_in(db, corpus), key=lambda a: a.at),
        turns.retired_rows(db),
    )
    known = {row for at, *_ in labels if not is_new[at] and (row := rows[at]) is not None}
    logs, counts_as = answers.logs(db, list(known)), db.mapping("SELECT id, counts_as FROM acts")
    taken, news, left_out = 0, [], []
    for label in labels:
        at, dimension, meant, typed = label
        if (row := rows[at]) is None or row in split:
            left_out.append((label, "the project has this turn cut in another way"))
            continue
        log, acts_now = logs[row, dimension.id], answers.as_counted(meant, counts_as)
        winner = standing(log).winner
        was_added = any(a.annotator == DATA and a.meant == meant and not a.is_undone for a in log)
        if winner and winner.acts == acts_now is not None:
            continue
        if winner and winner.annotator != DATA:
            left_out.append((label, "a person has answered otherwise, and that stands"))
            continue
        if not was_added and dimension.speakers:
            check_applies(dimension, dimensions.role_of(db, row), typed)
        if not was_added and not is_new[at]:
            news.append((row, dimension, meant))
        if acts_now is None:
            left_out.append((label, "that act was removed; the label counts once that is undone"))
        elif was_added:
            left_out.append((label, "it was added before, and has been replaced since"))
        else:
            taken += 1
    answers.record_from_data(db, news)
    return taken, left_out
