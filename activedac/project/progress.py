"""How far a project has got, from what is stored. It is quick enough to send with every answer."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from activedac.project.records import PENDING, UNASKED, Act, StoredDimension
from activedac.project.store import acts, dimensions, log, queue, views
from activedac.project.store.database import Database
lazy from activedac.project.quality.advice import advise, describe_open_work


def describe_estimate(estimate: Mapping[str, float]) -> str:
    """The stored accuracy estimate as a sentence."""
    return (
        "Accuracy at the last check: {accuracy:.0%} (95% interval {low:.0%} to {high:.0%}, "
        "from {judged:,} random items)."
    ).format(**estimate)


def state(db: Database) -> dict[str, Any]:
    """Counts, the scheme, the last accuracy estimates and the advice, fit for JSON.

    Each of the `dimensions` has its `estimate` and `advice`. The project's are those of the
    dimension that is furthest behind.
    """
    with db.transaction(write=False):
        counts, tag_set = queue.counts(db), list(acts.tag_set(db).values())
        disputed, owed = views.disputed_count(db), views.owed_count(db)
        left = (counts[PENDING] + counts[UNASKED], describe_open_work(disputed, owed))
        stored = db.get("assessments", {})
        scheme = [
            vars(one) | _assessment(one, tag_set, stored.get(str(one.id), {}), *left)
            for one in dimensions.in_use(db)
        ]
        weakest_first = sorted(scheme, key=lambda one: (one["estimate"] or {}).get("accuracy", 2))
        weakest, behind = weakest_first[0], min(weakest_first, key=lambda d: d["advice"]["stop"])
        estimate, advice = weakest["estimate"], behind["advice"]
        if len(scheme) > 1:
            estimate = estimate and estimate | {"dimension": weakest["name"]}
            advice = advice | {"text": f"{behind['name']}: " * bool(left[0]) + advice["text"]}
        return {
            "progress": counts,
            "counts": [(act.name, act.count) for act in tag_set],
            "acts": [dict(vars(act)) for act in tag_set],
            "dimensions": scheme,
            "estimate": estimate,
            "audited": db.get("settings")["audit"] > 0,
            "advice": advice,
            "disputed": disputed,
            "second_opinions": owed,
            "acts_version": acts.version(db),
            "revision": log.revision(db),
            "identity": db.get("identity"),
        }


def _assessment(
    dimension: StoredDimension,
    tag_set: list[Act],
    stored: Mapping[str, Any],
    remaining: int,
    open_work: str,
) -> dict[str, Any]:
    counts = {act.name: act.count for act in tag_set if act.dimension == dimension.name}
    readings, estimate = stored.get("readings", []), stored.get("estimate")
    # Sets can't be counted by their acts, so their number is that at the last check.
    labelled = stored.get("labels") if dimension.several else None
    advice = advise(readings, counts, estimate, remaining, open_work, labelled)
    return {"estimate": estimate, "advice": asdict(advice)}


def summary(db: Database) -> str:
    now = state(db)
    counts = now["progress"]
    line = f"{counts['labelled']:,} of {counts['total']:,} utterances labelled"
    line += f", {counts['skipped']:,} skipped" if counts["skipped"] else ""
    line += f", {now['disputed']:,} disputed" if now["disputed"] else ""
    owed = now["second_opinions"]
    line += f", {owed:,} waiting for a second opinion." if owed else "."
    if found := now["estimate"]:
        line += f" The weakest dimension is {found['dimension']}." if "dimension" in found else ""
        line += f" {describe_estimate(found)}"
    return f"{line} {now['advice']['text']}" if now["advice"]["stop"] else line
