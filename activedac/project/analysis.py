"""What follows from all of a project's answers at once: a model, its statistics, a review."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.project import progress
from activedac.project.engine import Engine
from activedac.project.guess_sources import current_recipe, read_guesses, read_rules
from activedac.project.quality.advice import Advice
from activedac.project.quality.snapshot import Snapshot
from activedac.project.records import PENDING, UNASKED, Item
from activedac.project.store import acts, audit, corpus, views
from activedac.project.store.database import Database
from activedac.project.store.draws import read_sample
from activedac.scheme import Dimension
lazy from activedac.models.model import Model
lazy from activedac.models.training import train
lazy from activedac.project.quality.review import review_order


def whole_corpus(db: Database) -> Corpus:
    """The utterances with their standing acts and the guesses that were given."""
    pool = corpus.read_pool(db)
    found = tuple(read_guesses(db, pool))
    return replace(corpus.read_corpus(db, pool), guesses=found, recipe=current_recipe(db))


def trained_model(db: Database, engine: Engine, as_given: Callable[[str], object]) -> Model:
    """A model of the standing acts and the guesses that can be saved, and can read new data."""
    pool, standing = engine.pool, corpus.standing_acts(db, engine.pool)
    answers = {
        Dimension(one.name, one.speakers, one.several): (
            standing[one.name] if one.several else list(map(as_given, standing[one.name]))
        )
        for one in pool.dimensions
    }
    return train(
        pool.utterances,
        answers,
        engine.model_settings,
        recipe=current_recipe(db),
        guesses=[source for asked in engine.dimensions for source in asked.guesses],
        applies=pool.applies,
        random_rows=pool.present(audit.sample(db)[1]),
        features=engine.features.transformer(),
        matrix=engine.features.pool.matrix,
    )


def assessed_snapshots(db: Database, engine: Engine) -> dict[str, Snapshot]:
    if sum(act.count > 0 for act in acts.tag_set(db).values()) > 1:
        with suppress(UserError):  # A project that can't be written keeps its last estimate.
            engine.assess()
    return snapshots(db, engine)


def snapshots(db: Database, engine: Engine) -> dict[str, Snapshot]:
    """The state of each dimension, by its name."""
    pool, found = engine.pool, {}
    with db.transaction(write=False):
        state, answers = progress.state(db), corpus.current_answers(db, pool)
        standing, sample = corpus.standing_acts(db, pool), read_sample(db, pool)
    answers["row"] = answers.pop("position")
    for asked, assessed in zip(engine.dimensions, state["dimensions"], strict=True):
        applies = pool.applies[name := asked.dimension.name]
        labels = np.where(applies, standing[name], NO_ACT)
        given = answers[(answers["dimension"] == name) & applies[answers["row"].to_numpy(np.intp)]]
        found[name] = Snapshot(
            name=db.path.name,
            utterances=pool.utterances,
            roles=engine.roles,
            dimension=asked.dimension,
            applies=applies,
            guesses=asked.guesses,
            rules=partial(_rule_tally, db, pool, asked.dimension, labels),
            model=partial(engine.model, name, labels),
            acts=[act["name"] for act in state["acts"] if act["dimension"] == name],
            labels=labels,
            answers=given[~given["is_decision"]].reset_index(drop=True),
            reviewed=given["row"][given["is_decision"]].to_numpy(np.intp),
            sample=sample,
            skipped=state["progress"]["skipped"],
            disputed=state["disputed"],
            second_opinions=state["second_opinions"],
            estimate=assessed["estimate"],
            advice=Advice(**assessed["advice"]),
        )
    return found


def _rule_tally(
    db: Database, pool: corpus.Pool, dimension: Dimension, labels: np.ndarray
) -> pd.DataFrame:
    """The matches and the agreement of the rules that can be meant for a dimension."""
    known = {(act.name.casefold(), act.dimension) for act in acts.tag_set(db).values()}
    if not (rules := read_rules(db)):
        return pd.DataFrame()
    own = tuple(
        rule
        for rule in rules.rules
        if rule.dimension.casefold() in ("", dimension.name.casefold())
        and all((act.casefold(), dimension.name) in known for act in dimension.acts_in(rule.act))
    )
    if not own:
        return pd.DataFrame()
    rows = pool.applies[dimension.name]
    spoken = replace(pool.utterances, speaker=pool.roles).take(np.flatnonzero(rows))
    return replace(rules, rules=own).tally(spoken, [dimension], {dimension.name: labels[rows]})


def review_items(db: Database, engine: Engine, count: int, viewer: str) -> list[Item]:
    """Disputed rows, then those with an answer that a model most doubts. Its acts come first."""
    orders = {name: review_order(one) for name, one in snapshots(db, engine).items()}
    suggested = {name: order.set_index("row")["suggestion"] for name, order in orders.items()}
    # "disputed" sorts before "doubtful".
    order = pd.concat(orders.values()).sort_values(["reason", "doubt"], ascending=[True, False])
    hidden, items = engine.pool.present(views.hidden_rows(db, viewer)), []
    first = order[~order["row"].isin(hidden)].drop_duplicates("row").head(count)
    for position, reason in first[["row", "reason"]].to_numpy():
        row = views.find_row(db, engine.pool.rows[position])
        answers = {name: own.get(position, NO_ACT) for name, own in suggested.items()}
        items.append(replace(views.item(db, row, viewer, suggestions=answers), reason=reason))
    return items


def rows_like(
    db: Database, engine: Engine, typed: object, dimension: str | None, count: int
) -> list[int]:
    """The unanswered rows that the model finds most like an act."""
    _, act = acts.require(db, typed, dimension)
    status = corpus.standing_answers(db, engine.pool)["status"]
    model = engine.model(act.dimension)
    if act.name not in model.acts or not model.can_discriminate:
        raise UserError(
            f"The model needs an example of {act.name!r}, and one of another act. "
            "Find some with a search, and label them."
        )
    unanswered = np.flatnonzero((status == PENDING) | (status == UNASKED))
    return engine.most_like(act.dimension, act.name, count, unanswered)
