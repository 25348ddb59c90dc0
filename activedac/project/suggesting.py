"""The next items as a sheet, for people who label in a spreadsheet."""

from pathlib import Path
from typing import Any

import pandas as pd

from activedac.project import queue, views
from activedac.project.answers import asked_count
from activedac.project.engine import Engine
from activedac.project.ids import ID, PROJECT, make_ids
from activedac.project.store import Store
from activedac.readers import write_table

_COLUMNS = [ID, "dialogue", "before", "speaker", "text", "act", "after", "suggestions", PROJECT]
_BEFORE, _AFTER, _SUGGESTIONS = 3, 1, 3
_CONTEXT_CHARACTERS = 500


def write_sheet(store: Store, path: Path, size: int, annotator: str) -> tuple[int, int]:
    """Write up to `size` items. Return their number, and how many were on an earlier sheet."""
    size = min(size, store.note("size"))
    if asked_count(store) < store.note("size"):
        engine = Engine(store)
        while (missing := size - len(queue.sheet_rows(store, annotator, size))) > 0:
            if not engine.propose(max(1, round(missing * (1 - store.settings().audit)))):
                break
        engine.rerank()
        engine.assess()
    with store.transaction():
        rows = queue.sheet_rows(store, annotator, size)
        repeated = sum(
            store.value("SELECT sheet IS NOT NULL FROM items WHERE row = ?", row) for row in rows
        )
        write_table(pd.DataFrame([_line(store, row) for row in rows], columns=_COLUMNS), path)
        queue.reserve(store, annotator, rows)
    return len(rows), repeated


def _line(store: Store, row: int) -> list[str]:
    item = views.item(store, row, _BEFORE, _AFTER)
    assert item is not None
    turns = item["conversation"]
    place = row - turns[0]["row"]
    turn = turns[place]
    return [
        *make_ids(store.note("fingerprint"), [turn["number"]]),
        turn["dialogue"],
        _context(turns[:place]),
        turn["speaker"],
        turn["text"],
        "",
        _context(turns[place + 1 :]),
        ", ".join(item["acts"][:_SUGGESTIONS]) if item["ranked"] else "",
        store.note("identity"),
    ]


def _context(turns: list[dict[str, Any]]) -> str:
    def spoken(turn: dict[str, Any]) -> str:
        text = " ".join(turn["text"].split())
        if len(text) > _CONTEXT_CHARACTERS:
            text = f"{text[: _CONTEXT_CHARACTERS // 2]} … {text[-_CONTEXT_CHARACTERS // 2 :]}"
        return f"{turn['speaker']}: {text}" if turn["speaker"] else text

    return " / ".join(map(spoken, turns))
