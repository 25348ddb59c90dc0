"""How far a project has got, from what is stored. It is quick enough to send with every answer."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from activedac.project.records import PENDING, UNASKED
from activedac.project.store import acts, log, queue, views
from activedac.project.store.database import Database
lazy from activedac.project.quality.advice import advise, describe_open_work


def describe_estimate(estimate: Mapping[str, float]) -> str:
    """The stored accuracy estimate as a sentence."""
    return (
        "Accuracy at the last check: {accuracy:.0%} (95% interval {low:.0%} to {high:.0%}, "
        "from {judged:,} random items)."
    ).format(**estimate)


def state(db: Database) -> dict[str, Any]:
    """Counts, the tag set, the last accuracy estimate and the advice, fit for JSON."""
    with db.transaction(write=False):
        counts, tag_set, estimate = queue.counts(db), acts.tag_set(db), db.get("estimate")
        act_counts = {act.name: act.count for act in tag_set.values()}
        remaining = counts[PENDING] + counts[UNASKED]
        disputed, owed = views.disputed_count(db), views.owed_count(db)
        open_work = describe_open_work(disputed, owed)
        advice = advise(db.get("readings", []), act_counts, estimate, remaining, open_work)
        return {
            "progress": counts,
            "counts": list(act_counts.items()),
            "acts": [dict(vars(act)) for act in tag_set.values()],
            "estimate": estimate,
            "audited": db.get("settings")["audit"] > 0,
            "advice": asdict(advice),
            "disputed": disputed,
            "second_opinions": owed,
            "acts_version": acts.version(db),
            "revision": log.revision(db),
            "identity": db.get("identity"),
        }


def summary(db: Database) -> str:
    now = state(db)
    counts = now["progress"]
    line = f"{counts['labelled']:,} of {counts['total']:,} utterances labelled"
    line += f", {counts['skipped']:,} skipped" if counts["skipped"] else ""
    line += f", {now['disputed']:,} disputed" if now["disputed"] else ""
    owed = now["second_opinions"]
    line += f", {owed:,} waiting for a second opinion." if owed else "."
    if found := now["estimate"]:
        line += f" {describe_estimate(found)}"
    return f"{line} {now['advice']['text']}" if now["advice"]["stop"] else line
