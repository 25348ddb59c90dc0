"""Finding the lists of turns in nested records, and naming their fields by path."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from activedac.readers.column_names import column_key, is_timed
from activedac.readers.columns import ColumnFinder
from activedac.readers.spacing import join_texts

Record = dict[str, Any]

_TURN_LISTS = {"messages", "conversation", "conversations", "turns", "utterances", "dialogue"}
_TURN_LISTS |= {"dialog", "segments", "transcript", "transcription", "comments", "chat", "log"}
_TURN_LISTS |= {"chunks", "sentences", "events"}
# The texts in these lists are parts of a turn, or remarks on it.
_OTHER_LISTS = {"words", "wordsegments", "tokens", "spans", "entities", "textentities", "options"}
_OTHER_LISTS |= {"annotations", "predictions", "attachments", "tools", "toolcalls"}
_NO_OWN_TEXTS = _OTHER_LISTS | {"history", "context"}
# Speech recognisers list their guesses at a text, the best first.
_GUESSES = {"alternatives", "nBest"}
_NESTED = (list, dict)
_PARTIES = ("human", "ai", "user", "bot", "assistant", "agent", "customer", "system", "tool")


@dataclass
class Chat:
    """A list of turns, with the fields of the records around it."""

    fields: Record
    turns: list[Record]
    is_conversation: bool


class TurnSearch:
    """Finds the lists that look most like turns: by their name, their speakers and their acts."""

    def __init__(self, finder: ColumnFinder) -> None:
        self._role = finder.role_lookup()
        self._chosen_paths = finder.chosen.values()

    def texts(self, value: Any) -> Iterator[str]:
        """Every text at any depth, whether or not it is in a list of turns."""
        for key, item in value.items() if type(value) is dict else zip(repeat(""), value):
            if type(item) is str:
                if key and self._role(key) == "text":
                    yield item
            elif type(item) not in _NESTED or column_key(key) in _NO_OWN_TEXTS:
                continue
            elif self._is_text(key, item):
                yield _spoken(item)
            else:
                yield from self.texts(item[:1] if key in _GUESSES and type(item) is list else item)

    def chats(self, records: list[Any]) -> list[Chat]:
        return self._in_list([self._as_records(record) for record in records], "", {})[1]

    def _in_list(self, items: list[Any], key: str, fields: Record) -> tuple[int, list[Chat]]:
        items = [{"turns": item} if type(item) is list else item for item in items]
        records = [item if type(item) is dict else {"text": item} for item in items]
        turns = [self._flat(record) for record in records]
        names = {name for turn in turns for name, v in turn.items() if type(v) not in _NESTED}
        roles = set(map(self._role, names))
        signs = (column_key(key) in _TURN_LISTS) + ("speaker" in roles)
        score = 1 + signs + ("act" in roles) if "text" in roles else 0
        inner = [self._in_record(record, fields) for record in records]
        inner_score = max((found[0] for found in inner), default=0)
        # On a tie, a lone record with a text is the whole transcript, and its list has the turns.
        if score > inner_score or (score == inner_score and (len(records) > 1 or not score)):
            return score, [Chat(fields, turns, signs > 0 and bool(key))]
        chats = []
        for turn, (_, found) in zip(turns, inner, strict=True):
            has_text = any(self._role(name) == "text" and turn[name] for name in turn)
            chats += found or ([Chat(fields, [turn], True)] if has_text else [])
        if "speaker" in roles and is_timed(names):  # each record is a turn, in sentences
            turns = [chat.fields | turn for chat in chats for turn in chat.turns]
            return inner_score, [Chat(fields, turns, True)]
        return inner_score, chats

    def _in_record(self, record: Record, outer: Record) -> tuple[int, list[Chat]]:
        nested = {
            key: value
            for key, value in record.items()
            if type(value) in _NESTED and value and column_key(key) not in _OTHER_LISTS
            if type(value) is dict or type(value[0]) in _NESTED and not self._is_text(key, value)
        }
        if not nested:
            return 0, []
        fields = outer | {k: v for k, v in self._flat(record).items() if type(v) not in _NESTED}
        best, chats = 0, list[Chat]()
        for key, value in nested.items():
            score, found = (
                self._in_list(value, key, fields)
                if type(value) is list
                else self._in_record(value, fields)
            )
            if score > best:
                best, chats = score, found
            elif score == best > 0 and column_key(key) not in _TURN_LISTS:
                chats += found
        return best, chats

    def _flat(self, record: Record, path: str = "") -> Record:
        """A record's fields by path, such as `meta.tag`. A text in parts becomes one string."""
        if "from" in record and "value" in record and not record.get("text"):  # ShareGPT
            record = record | {"text": record["value"]}
            del record["value"]
        if not path and (party := _party(record)) and "speaker" not in map(self._role, record):
            record = record | {"role": party}
        if not path and not any(type(value) in _NESTED for value in record.values()):
            return record
        flat = {}
        for key, value in record.items():
            if type(value) is list and value and (key in _GUESSES or self._is_named(path + key)):
                value = value[0]
            if type(value) in _NESTED and self._is_text(key, value):
                flat[path + ("text" if key == "parts" else key)] = _spoken(value)
            elif type(value) is dict:
                flat |= self._flat(value, f"{path}{key}.")
            elif value or not flat.get(path + key):
                flat[path + key] = value
        return flat

    def _is_named(self, path: str) -> bool:
        """Whether the user named a field below this path."""
        return any(name.startswith(f"{path}.") for name in self._chosen_paths)

    def _is_text(self, key: str, value: Any) -> bool:
        """Whether this is one message in parts, such as text and images."""
        if key != "parts" and self._role(key) != "text":
            return False
        parts = [part for part in ([value] if type(value) is dict else value) if type(part) is dict]
        if any(self._role(name) == "speaker" for part in parts for name in part):
            return False
        if type(value) is dict:
            return "parts" in value or "text" in value
        if parts and (column_key(key) in _TURN_LISTS or all(map(_party, parts))):
            return False
        return key in ("content", "parts") or all("type" in part for part in parts)

    def _as_records(self, value: Any) -> Any:
        """Rewrite the other ways to store a list of records: keyed by id, or a list a field."""
        if type(value) is list and value and type(value[0]) in _NESTED:
            return [self._as_records(item) for item in value]
        if type(value) is not dict:
            return value
        if "0" in value and all(map(str.isdigit, value)) and type(value["0"]) not in _NESTED:
            return list(value.values())  # a column, as pandas writes it
        if not any(type(item) in _NESTED for item in value.values()):
            return value
        if len(value) > 1 and all(
            type(item) in _NESTED and any(map(str.isdigit, key)) for key, item in value.items()
        ):
            return [
                self._as_records({"id": key} | (item if type(item) is dict else {"turns": item}))
                for key, item in value.items()
            ]
        return self._zipped({key: self._as_records(item) for key, item in value.items()})

    def _zipped(self, record: Record) -> Record:
        """Beside a list of texts, lists of the same length hold their speakers and acts."""
        if any(type(v) is str and self._role(key) == "text" for key, v in record.items()):
            return record  # Beside a text, a list of texts is only its history.
        lists = {key: value for key, value in record.items() if type(value) is list and value}
        for key, texts in lists.items():
            is_named = column_key(key) in _TURN_LISTS
            if not (is_named or self._role(key) == "text") or any(
                type(t) is not str for t in texts
            ):
                continue
            columns = {k: v for k, v in lists.items() if k != key and len(v) == len(texts)}
            if is_named or columns or len(record) == 1:
                columns[key if self._role(key) == "text" else "text"] = texts
                rows = zip(*columns.values(), strict=True)
                turns = [dict(zip(columns, row, strict=True)) for row in rows]
                rest = {k: v for k, v in record.items() if k != key and k not in columns}
                return rest | {key if is_named else "rows": turns}
        return record


def _party(record: Record) -> str | None:
    """The speaker that LangChain and Rasa give as a message's `type` or `event`."""
    kind = record.get("type") or record.get("event")
    name = column_key(kind).removesuffix("message") if type(kind) is str else None
    return name if name in _PARTIES else None


def _spoken(value: Any) -> str:
    """The words among a message's parts. Images, tool calls and their results have none."""
    if type(value) is dict:
        return _spoken(
            next(filter(None, map(value.get, ("parts", "text", "value", "refusal"))), "")
        )
    if type(value) is list:
        return join_texts(map(_spoken, value))
    return value.strip() if type(value) is str else ""
