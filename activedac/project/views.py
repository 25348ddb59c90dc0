"""What people are shown of a project: an item in its conversation, earlier answers, the state."""

import json
from typing import Any

from activedac.project.answers import PENDING, VIA_DATA, act_counts, item_at, progress
from activedac.project.store import Store

_LISTED_ANSWERS = 100


def conversation(store: Store, row: int, before: int, after: int) -> list[dict[str, Any]]:
    """An utterance and its neighbours in the same dialogue, with any acts that they were given."""
    found = store.run(
        "SELECT row, number, dialogue, speaker, text, act "
        "FROM utterances LEFT JOIN items USING (row) WHERE row BETWEEN ? AND ? "
        "AND dialogue = (SELECT dialogue FROM utterances WHERE row = ?) ORDER BY row",
        *(row - before, row + after, row),
    )
    return list(map(dict, found))


def item(store: Store, row: int, before: int = 30, after: int = 10) -> dict[str, Any] | None:
    """`acts` is every act, the likeliest first. `answer` is what a correction must quote."""
    if (found := item_at(store, row)) is None:
        return None
    counts = act_counts(store)
    ranking = [act for act in json.loads(found["ranking"]) if act in counts]
    commonest = sorted(counts, key=lambda act: -counts[act])
    return {
        **{name: found[name] for name in ("row", "status", "act", "answer", "annotator")},
        "acts": list(dict.fromkeys([*ranking, *commonest])),
        "ranked": bool(ranking),
        "conversation": conversation(store, row, before, after),
    }


def earlier_answers(store: Store, annotator: str, find: str = "") -> list[dict[str, Any]]:
    """The annotator's standing answers, newest first. `find` searches everyone's."""
    if find:
        wanted = "instr(fold(text), ?1) OR instr(fold(coalesce(items.act, items.status)), ?1)"
    else:
        wanted = f"annotator = ?1 AND via != '{VIA_DATA}'"
    found = store.run(
        "SELECT items.row, items.status, items.act, answer, annotator, substr(text, 1, 200) text, "
        "(SELECT json_object('status', status, 'act', act) FROM answers earlier "
        " WHERE earlier.row = items.row AND earlier.id < answer ORDER BY id DESC LIMIT 1) before "
        "FROM answers CROSS JOIN items ON items.row = answers.row AND answer = answers.id "
        "CROSS JOIN utterances ON utterances.row = items.row "
        f"WHERE items.status != ?2 AND ({wanted}) ORDER BY answers.id DESC LIMIT ?3",
        *(find.casefold() or annotator, PENDING, _LISTED_ANSWERS),
    )
    unanswered = json.dumps({"status": PENDING, "act": None})
    return [{**answer, "before": json.loads(answer["before"] or unanswered)} for answer in found]


def status(store: Store) -> dict[str, Any]:
    with store.transaction(write=False):
        return {
            "progress": progress(store),
            "counts": list(act_counts(store).items()),
            "estimate": store.note("estimate"),
            "audited": store.settings().audit > 0,
            "advice": _advice(store.note("stopping", {})),
        }


def _advice(points: dict[str, int | None]) -> dict[str, Any]:
    met = [f"{rule} at {labels:,} labels" for rule, labels in points.items() if labels]
    if not met:
        return {
            "stop": False,
            "text": "Keep going: there is no sign yet that the model has settled.",
        }
    return {"stop": True, "text": f"You could stop: {', and '.join(met)}."}


def summary(store: Store) -> str:
    """The state in a line, for commands to print."""
    state = status(store)
    counts = state["progress"]
    line = f"{counts['labelled']:,} of {counts['total']:,} utterances labelled"
    line += f", {counts['skipped']:,} skipped." if counts["skipped"] else "."
    if found := state["estimate"]:
        line += (
            f" Accuracy at the last check: {found['accuracy']:.0%} (95% interval "
            f"{found['low']:.0%} to {found['high']:.0%}, from {found['judged']:,} random items)."
        )
    return f"{line} {state['advice']['text']}" if state["advice"]["stop"] else line
