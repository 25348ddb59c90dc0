"""Taking later data into a project: new turns, corrected turns and labels."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus
from activedac.project.candidates import StoredTurn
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
from activedac.project.store import acts, answers, appending, turns
from activedac.project.store.database import Database
from activedac.project.store.wordings import earlier_wordings
from activedac.project.tag_set import TagSet
from activedac.project.versions import Said
lazy from activedac.features.speakers import SpeakerRoles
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


def update(db: Database, corpus: Corpus, tag_set: TagSet) -> Added:
    """Store what is new in a corpus, as part of the log's open entry, and account for each row."""
    stored = stored_turns(db)
    matches, spoken = match(db, stored, corpus), corpus.utterances
    outcomes = np.array([found.outcome for found in matches])
    if np.isin(outcomes, [NEW, CORRECTED]).any():
        _keep_roles(db)
    for at in np.flatnonzero(outcomes == CORRECTED).tolist():
        turns.correct(db, matches[at].row or 0, spoken.text[at], spoken.speaker[at] or None)
    names, given = acts.ActNames(db), sorted(set(corpus.acts) - {NO_ACT})
    new_acts = tag_set.extend([name for name in given if not names.meaning(name)])
    names = acts.ActNames(db)
    act_ids = {name: names.meaning(name) or 0 for name in given}
    if (outcomes == NEW).any():
        _append(db, stored, corpus, matches, act_ids)
    taken, left_out = _label_known_rows(db, corpus, matches, act_ids)
    removed = [name for name in given if not names.counts_as(act_ids[name])]
    for at in np.flatnonzero(np.isin(corpus.acts, removed)).tolist():
        left_out.setdefault(at, "that act was removed; the label counts once that is undone")
    taken += np.flatnonzero((outcomes == NEW) & (corpus.acts != NO_ACT)).tolist()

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
        labels=len(set(taken) - left_out.keys()),
        refused=[quoted(at) for at in np.flatnonzero(outcomes == REFUSED).tolist()],
        labels_left_out=[
            f"{corpus.acts[at]!r} for {quoted(at)}: {why}" for at, why in sorted(left_out.items())
        ],
    )


def _keep_roles(db: Database) -> None:
    """Store the roles that the present data shows, so that more data can't change them."""
    if db.get("roles") is None:
        roles = SpeakerRoles.learn(read_pool(db).utterances)
        db.set(roles=roles.to_json() if roles.count > 1 else None)


def _append(
    db: Database,
    stored: list[StoredTurn],
    corpus: Corpus,
    matches: list[Match],
    act_ids: dict[str, int],
) -> None:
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
    rows = np.flatnonzero([found.outcome == NEW for found in matches])
    part = corpus.take(rows)
    ids, table = np.array([found.dialogue for found in new], dtype=object), part.table.copy()
    if column := part.columns.get("dialogue"):
        table[column] = np.where(ids == part.utterances.dialogue, table[column], ids)
    part = replace(part, utterances=replace(part.utterances, dialogue=ids), table=table)
    appending.append(db, part, act_ids, after)


def _label_known_rows(
    db: Database, corpus: Corpus, matches: list[Match], act_ids: dict[str, int]
) -> tuple[list[int], dict[int, str]]:
    """Store the labels that are news. Return their places, and why any others don't count."""
    places = [at for at, m in enumerate(matches) if m.outcome != NEW and corpus.acts[at] != NO_ACT]
    logs = answers.logs(db, [row for at in places if (row := matches[at].row) is not None])
    names, split = acts.ActNames(db), turns.retired_rows(db)
    taken, left_out = {}, {}
    for at in places:
        row, act = matches[at].row, act_ids[corpus.acts[at]]
        if row is None or row in split:
            left_out[at] = "the project has this turn cut in another way"
            continue
        winner = standing(logs[row]).winner
        if winner and winner.acts == {names.counts_as(act)}:
            continue
        if winner and winner.annotator != DATA:
            left_out[at] = "a person has answered otherwise, and that stands"
        elif not any(
            a.annotator == DATA and a.meant == {act} and not a.is_undone for a in logs[row]
        ):
            taken[at] = (row, act)
        elif names.counts_as(act):
            left_out[at] = "it was added before, and has been replaced since"
    answers.record_from_data(db, taken.values())
    return list(taken), left_out
