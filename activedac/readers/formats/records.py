"""From the records of JSON or Parquet to a table with a row for each turn."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pandas as pd

from activedac.errors import UserError
from activedac.readers.cells import cell_text, combined_act, frame_of
from activedac.readers.columns import MissingColumn
from activedac.readers.formats.nesting import Chat, Record, TurnSearch
from activedac.readers.formats.source import Source, Table
from activedac.wording import counted

RoleOf = Callable[[str], str | None]

_TOOLS = {"tool", "function", "function_call", "function_response", "observation", "ipython"}
_PROMPTS = {"system", "developer"}
_ASSISTANTS = {"assistant", "gpt", "model"}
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
    try:
        chats = TurnSearch(source.finder).chats(records)
    except RecursionError as error:
        raise UserError(f"{source.path} is nested too deeply. Save its turns as CSV.") from error
    role = source.finder.role_lookup()
    _drop_unspoken(chats, role, source)
    turns = _with_plain_acts(_with_dialogues(chats, role), role, source)
    return Table(_frame(turns, source), is_conversation=any(c.is_conversation for c in chats))


def _drop_unspoken(chats: list[Chat], role: RoleOf, source: Source) -> None:
    """Take out system prompts, tool calls and tools' results."""

    def author(turn: Record) -> str:
        return str(turn.get("role") or turn.get("from") or turn.get("message.author.role")).lower()

    authors = [[author(turn) for turn in chat.turns] for chat in chats]
    # In task dialogues between `user` and `system`, the system is a speaker.
    has_assistant = any(not _ASSISTANTS.isdisjoint(names) for names in authors)
    speaks_later = any(not _PROMPTS.isdisjoint(names[1:]) for names in authors)
    unspoken = _TOOLS | _PROMPTS if has_assistant or not speaks_later else _TOOLS
    dropped = 0
    for chat, names in zip(chats, authors, strict=True):
        kept = [
            turn
            for turn, name in zip(chat.turns, names, strict=True)
            if name not in unspoken and not (has_assistant and _is_wordless(turn, role))
        ]
        dropped += len(chat.turns) - len(kept)
        chat.turns = kept
    if dropped:
        source.remarks.append(f"skipped {counted(dropped, 'message')} of prompts or tools")


def _is_wordless(turn: Record, role: RoleOf) -> bool:
    return not any(value for name, value in turn.items() if role(name) in ("text", "act"))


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
    """A list of acts becomes one act, and a label that was rejected in Prodigy becomes none."""
    combined, rejected = [], 0
    for turn in turns:
        is_rejected = turn.get("answer") in ("reject", "ignore")
        if "answer" in turn and type(turn.get("accept")) is list and "label" not in turn:
            turn["label"] = turn.pop("accept")
        for name in [name for name in turn if type(turn[name]) is list]:
            if name in _WORD_LISTS:
                del turn[name]
            elif role(name) == "act":
                acts = set(map(cell_text, turn[name]))
                turn[name] = combined_act(acts)
                combined += [turn[name]] if len(acts) > 1 else []
        if is_rejected and cell_text(turn.get("label")):
            turn["label"], rejected = "", rejected + 1
        yield turn
    if combined:
        source.remarks.append(
            f"joined the several acts of {counted(len(combined), 'row')}, as in {combined[0]!r}"
        )
    if rejected:
        source.remarks.append(f"left out {counted(rejected, 'rejected label')}")


def _frame(records: Iterable[Record], source: Source) -> pd.DataFrame:
    places: dict[str, int] = {}

    def rows() -> Iterator[list[str]]:
        for record in records:
            for key in record:
                places.setdefault(key, len(places))
            row = [""] * len(places)
            for key, value in record.items():
                if type(value) is not bytes:  # such as a recording, in Parquet
                    row[places[key]] = _whole_characters(cell_text(value))
            yield row

    # Keys come to light as rows are read, so the columns are named afterwards.
    frame = frame_of([], rows(), source.path)
    frame = frame.reindex(columns=[f"column_{n + 1}" for n in places.values()], fill_value="")
    return frame.set_axis(list(map(_whole_characters, places)), axis=1).astype(object)


def _whole_characters(text: str) -> str:
    """JSON can hold half of an emoji, which no file or database can."""
    return text if text.isascii() else _HALF_PAIR.sub("\ufffd", text)
