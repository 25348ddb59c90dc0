"""What follows from all of a project's answers at once: a model, its statistics, a review."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.project import progress
from activedac.project.engine import Engine
from activedac.project.quality.advice import Advice
from activedac.project.quality.snapshot import Snapshot
from activedac.project.records import PENDING, UNASKED, Item
from activedac.project.store import acts, audit, corpus, views
from activedac.project.store.database import Database
from activedac.project.store.draws import read_sample
from activedac.scheme import Dimension
lazy from activedac.models.model import Model
lazy from activedac.models.settings import ModelSettings
lazy from activedac.models.training import train
lazy from activedac.project.quality.review import review_order


def trained_model(db: Database, engine: Engine, as_given: Callable[[str], object]) -> Model:
    """A model of the standing acts that can be saved, and can read new data."""
    pool = engine.pool
    return train(
        pool.utterances,
        {Dimension(): list(map(as_given, corpus.standing_answers(db, pool)["act"]))},
        ModelSettings.of(engine.settings),
        recipe=db.get("recipe"),
        random_rows=pool.present(audit.sample(db)[1]),
        features=engine.features.transformer(),
        matrix=engine.features.pool.matrix,
    )


def assessed_snapshot(db: Database, engine: Engine) -> Snapshot:
    if sum(act.count > 0 for act in acts.tag_set(db).values()) > 1:
        with suppress(UserError):  # A project that can't be written keeps its last estimate.
            engine.assess()
    return snapshot(db, engine)


def snapshot(db: Database, engine: Engine) -> Snapshot:
    pool = engine.pool
    with db.transaction(write=False):
        state, given = progress.state(db), corpus.current_answers(db, pool)
        labels, sample = corpus.standing_answers(db, pool)["act"], read_sample(db, pool)
    given["row"], is_decision = given.pop("position"), given.pop("is_decision")
    return Snapshot(
        name=db.path.name,
        utterances=pool.utterances,
        roles=engine.roles,
        model=lambda: engine.model(labels),
        acts=[name for name, _ in state["counts"]],
        labels=labels,
        answers=given[~is_decision].reset_index(drop=True),
        reviewed=given["row"][is_decision].to_numpy(np.intp),
        sample=sample,
        skipped=state["progress"]["skipped"],
        disputed=state["disputed"],
        second_opinions=state["second_opinions"],
        estimate=state["estimate"],
        advice=Advice(**state["advice"]),
    )


def review_items(db: Database, engine: Engine, count: int, viewer: str) -> list[Item]:
    """Disputed rows, then those whose act the model most doubts. The model's act comes first."""
    items, order = [], review_order(snapshot(db, engine))
    hidden = engine.pool.present(views.hidden_rows(db, viewer))
    first = order[~order["row"].isin(hidden)].head(count)
    for position, reason, suggestion in first[["row", "reason", "suggestion"]].to_numpy():
        item = views.item(db, views.find_row(db, engine.pool.rows[position]), viewer)
        is_ranked = suggestion in item.acts
        ranking = list(dict.fromkeys([suggestion, *item.acts])) if is_ranked else item.acts
        items.append(replace(item, reason=reason, acts=ranking, ranked=is_ranked, because=[]))
    return items


def rows_like(db: Database, engine: Engine, typed: str, count: int) -> list[int]:
    """The unanswered rows that the model finds most like an act."""
    (_, act), standing = acts.require(db, typed), corpus.standing_answers(db, engine.pool)
    if not act.count or len(set(standing["act"]) - {NO_ACT}) < 2:
        raise UserError(
            f"The model needs an example of {act.name!r}, and one of another act. "
            "Find some with a search, and label them."
        )
    unanswered = (standing["status"] == PENDING) | (standing["status"] == UNASKED)
    return engine.most_like(act.name, count, np.flatnonzero(unanswered))
