"""From the records of JSON or Parquet to a table with a row for each turn."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import pandas as pd

from activedac.errors import UserError
from activedac.readers.cells import cell_text, combined_act
from activedac.readers.columns import MissingColumn
from activedac.readers.formats import label_studio
from activedac.readers.formats.nesting import Chat, Record, TurnSearch
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import check_shape
from activedac.readers.options import DIMENSION, GUESS

RoleOf = Callable[[str], str | None]

_TOOLS = {"tool", "function", "function_call", "function_response", "observation", "ipython"}
_PROMPTS = {"system", "developer"}
_ASSISTANTS = {"assistant", "gpt", "model", "ai"}
_WORD_LISTS = ("words", "tokens")
# A longer field of a dialogue, such as its summary, is not repeated on every row.
_MAX_SHARED_CHARACTERS = 1000
_HALF_PAIR = re.compile("[\ud800-\udfff]")


def read_records(records: list[Any], source: Source) -> Table:
    """Find the turns, unless a plain table such as a sheet is wanted."""
    if not records:
        raise MissingColumn(f"{source.path} is empty. It needs a record for each utterance.")
    if not source.finder.wants_text:
        if not all(isinstance(record, dict) for record in records):
            raise UserError(f"{source.path} is no table. It needs a JSON object for each row.")
        return Table(_frame(records, source))
    for record in records:
        label_studio.copy_labels(record, source)
    search = TurnSearch(source.finder)
    try:
        chats, texts = search.chats(records), set(search.texts(records))
    except RecursionError as error:
        raise UserError(f"{source.path} is nested too deeply. Save its turns as CSV.") from error
    role = source.finder.role_lookup()
    _drop_unspoken(chats, role, source)
    turns = _with_plain_acts(_with_dialogues(chats, role), role, source)
    return Table(_frame(turns, source), texts, any(chat.is_conversation for chat in chats))


def _drop_unspoken(chats: list[Chat], role: RoleOf, source: Source) -> None:
    """Take out system prompts, tool calls and tools' results, and events that are no message."""

    def author(turn: Record) -> str:
        return str(turn.get("role") or turn.get("from") or turn.get("message.author.role")).lower()

    authors = [[author(turn) for turn in chat.turns] for chat in chats]
    # In task dialogues between `user` and `system`, the system is a speaker.
    has_assistant = any(not _ASSISTANTS.isdisjoint(names) for names in authors)
    speaks_later = any(not _PROMPTS.isdisjoint(names[1:]) for names in authors)
    unspoken = _TOOLS | _PROMPTS if has_assistant or not speaks_later else _TOOLS
    fields = {name for chat in chats for turn in chat.turns for name in turn}
    wanted = {name for name in fields if role(name) in ("text", "act")}
    for chat, names in zip(chats, authors, strict=True) if wanted else ():
        turns, chat.turns = chat.turns, []
        for turn, name in zip(turns, names, strict=True):
            if name in unspoken or (has_assistant and not any(map(turn.get, wanted))):
                text = " ".join(cell_text(turn.get(field)) for field in wanted)
                source.account.skip([text], "message", "of prompts or tools")
            elif wanted.isdisjoint(turn):
                source.account.skip([""], "record", "with no text")
            else:
                chat.turns.append(turn)


def _with_dialogues(chats: list[Chat], role: RoleOf) -> Iterator[Record]:
    """Each turn with its chat's fields. Every chat is a dialogue, even where ids recur."""
    uses = Counter[str]()
    for number, chat in enumerate(chats, 1):
        names = {name for turn in chat.turns for name in turn}
        fields = {
            name: value
            for name, value in chat.fields.items()
            if role(name) != "text" and len(cell_text(value)) <= _MAX_SHARED_CHARACTERS
        }
        id_name = next((name for name in fields if role(name) == "dialogue"), "dialogue")
        given = cell_text(fields.pop(id_name if id_name in fields else "id", None))
        has_speakers = any(role(name) == "speaker" for name in names)
        # A label on the whole dialogue is not the act of each turn.
        clashing = {"act", "speaker"} if has_speakers else {"act"}
        shared = {
            f"chat_{name}" if name in names or role(name) in clashing else name: value
            for name, value in fields.items()
        }
        has_own_ids = any(role(name) == "dialogue" for name in names)
        if not has_own_ids and (given or (chat.is_conversation and len(chats) > 1)):
            id_ = given or f"chat {number}"
            uses[id_] += 1
            shared = {id_name: id_ if uses[id_] == 1 else f"{id_} ({uses[id_]})"} | shared
        for turn in chat.turns:
            yield shared | turn


def _with_plain_acts(turns: Iterable[Record], role: RoleOf, source: Source) -> Iterator[Record]:
    """Join a list where one act is allowed, and drop a label that was rejected in Prodigy."""
    dimensions = source.options.dimensions()
    single = {DIMENSION + dimension.name for dimension in dimensions if not dimension.several}
    if len(single) == len(dimensions):
        single |= {"act", *(role for role in source.finder.chosen if role.startswith(GUESS))}
    for turn in turns:
        if "answer" in turn and type(turn.get("accept")) is list and "label" not in turn:
            turn["label"] = turn.pop("accept")
        for name in [name for name in turn if type(turn[name]) is list]:
            if name in _WORD_LISTS:
                del turn[name]
            elif role(name) in single:
                turn[name] = combined_act(map(cell_text, turn[name]))
        if turn.get("answer") in ("reject", "ignore") and cell_text(turn.get("label")):
            turn["label"] = ""
            source.account.skip([""], "rejected label", "from Prodigy")
        yield turn


def _frame(records: Iterable[Record], source: Source) -> pd.DataFrame:
    rows = [record for record in records if any(_cell(v).strip() for v in record.values())]
    names = dict.fromkeys(chain.from_iterable(rows))
    check_shape(source.path, len(rows), len(names))
    columns = {_cell(name): [_cell(row.get(name, "")) for row in rows] for name in names}
    return pd.DataFrame(columns, dtype=object)


def _cell(value: Any) -> str:
    """Bytes, such as a recording in Parquet, are no text. Nor is half an emoji in JSON."""
    text = value if type(value) is str else "" if type(value) is bytes else cell_text(value)
    return text if text.isascii() else _HALF_PAIR.sub("\ufffd", text)
