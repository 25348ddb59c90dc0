"""Reading a language model's reply. Only rows that were sent and acts that exist count."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from activedac.project.llm.prompt import Codebook, Request
from activedac.project.records import Act
from activedac.scheme import Dimension, join_acts, split_acts

CUT_OFF = "reply cut off (see `request_rows`)"
UNREADABLE = "reply not in the form that was asked for"
LEFT_OUT = "left out of the reply"
NO_SUCH_ACT = "an act that doesn't exist"


@dataclass
class Reply:
    """`answers` by dimension and position, and the number of `failed` rows by cause."""

    answers: dict[Dimension, dict[int, str]] = field(default_factory=dict)
    failed: Counter[str] = field(default_factory=Counter)
    invented_rows: int = 0


def read_reply(text: str, request: Request, codebook: Codebook) -> Reply:
    """What a reply says. A row has failed if any of its dimensions is left without a guess."""
    entries, why_missing = _entries(text)
    reply = Reply(invented_rows=len(entries.keys() - request.asked.keys()))
    for id, (position, dimensions) in request.asked.items():
        entry, cause = entries.get(id, {}), None
        for dimension in dimensions:
            if not isinstance(entry, dict):
                cause = UNREADABLE
            elif dimension.name not in entry:
                cause = why_missing
            elif answer := _answer(entry[dimension.name], dimension, codebook[dimension]):
                reply.answers.setdefault(dimension, {})[position] = answer
            else:
                cause = NO_SUCH_ACT
        if cause:
            reply.failed[cause] += 1
    return reply


def _entries(text: str) -> tuple[dict[str, Any], str]:
    """The reply's object, and what it means if a row is not in it."""
    # A server that ignores the schema lets the model think aloud, or write a block of code.
    _, brace, rest = text.rpartition("</think>")[2].partition("{")
    try:
        return json.JSONDecoder().raw_decode(brace + rest)[0], LEFT_OUT
    except ValueError, RecursionError:
        try:
            entries = from_json(brace + rest, allow_partial=True)
        except ValueError:
            return {}, UNREADABLE if text else CUT_OFF
    return dict(list(entries.items())[:-1]), CUT_OFF  # The last one may lack some of its acts.


def _answer(value: Any, dimension: Dimension, acts: Sequence[Act]) -> str:
    """The value as an answer, or "" if it is not one."""
    if dimension.several and isinstance(value, str) and value.strip():
        value = split_acts(value)
    spellings = {act.name.casefold(): act.name for act in acts}
    spellings |= {act.name: act.name for act in acts}
    given = value if isinstance(value, list) else [value]
    texts = [str(one).strip() if type(one) in (str, int) else "" for one in given]
    names = [spellings.get(text, spellings.get(text.casefold(), "")) for text in texts]
    if not all(names):
        return ""
    return join_acts(names) if dimension.several else names[0] if len(names) == 1 else ""
