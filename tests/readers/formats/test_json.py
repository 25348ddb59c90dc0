import json
import sys

import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions, describe, limits, load

SAID = [("A", "Open today?"), ("B", "Until six.")]
TURNS = [{"speaker": speaker, "text": text} for speaker, text in SAID]
WORDS = [{"speaker": "A", "text": word} for word in ("Open", "today?", "Until", "six.")]
SHAPES = {
    "flat": TURNS,
    "deep": {"meta": {"text": "about"}, "result": {"call": {"lines": TURNS}}},
    "label studio": [{"id": 1, "data": {"dialogue": TURNS}, "annotations": [{"result": WORDS}]}],
    "with words": {
        "text": "all",
        "words": WORDS,
        "utterances": [t | {"words": WORDS} for t in TURNS],
    },
    "under a text's name": {"transcript": TURNS},
    "fields by path": {
        "comments": [{"author": {"name": s}, "message": {"body": t}} for s, t in SAID]
    },
    "a list a field": {"turns": {"speaker": ["A", "B"], "utterance": [t for _, t in SAID]}},
    "pandas columns": pd.DataFrame(TURNS).to_dict(),
    "times from and to": {
        "transcription": [turn | {"offsets": {"from": 0, "to": 1}} for turn in TURNS]
    },
    "beside the whole text": {"text": "all", "speaker": "A", "lines": TURNS},
    "turns in sentences": {
        "paragraphs": [
            {"speaker": s, "start": 0, "end": 1, "sentences": [{"text": t}]} for s, t in SAID
        ]
    },
    "keyed by id": {"u1": TURNS[0], "u2": TURNS[1]},
    "in parts": {"contents": [{"role": s, "parts": [{"text": t}]} for s, t in SAID]},
    "with history": [turn | {"history": TURNS * 2} for turn in TURNS],
    "guesses": {"results": [{"speaker": s, "alternatives": [{"transcript": t}]} for s, t in SAID]},
    "typed messages": {"messages": [turn | {"type": "message"} for turn in TURNS]},
    "slack": {
        "messages": [
            {"type": "message", "user": s, "text": t, "ts": f"170000000{n}.1"}
            for n, (s, t) in enumerate(SAID)
        ][::-1]
    },
    "discord": {"messages": [{"author": {"name": s, "roles": []}, "content": t} for s, t in SAID]},
    "values in parts": [
        {"role": s, "content": [{"type": "text", "text": {"value": t}}]} for s, t in SAID
    ],
    "parts and a null text": [{"role": s, "parts": [{"text": t}], "text": None} for s, t in SAID],
    "a null text": {"conversations": [{"from": s, "value": t, "text": None} for s, t in SAID]},
    "a null speaker": [{"speaker": None, "role": s, "text": None, "body": t} for s, t in SAID],
    "a text in either field": [TURNS[0], {"speaker": "B", "text": None, "message": SAID[1][1]}],
    "beside a preview": [{"sender": "B", "last_message": TURNS[1], "items": TURNS}],
    "newest first": [turn | {"ts": f"170000000{n}.5"} for n, turn in enumerate(TURNS)][::-1],
}


@pytest.fixture
def read(save):
    def read(*records, **options):
        content = "\n".join(map(json.dumps, records))
        return load(save("a.jsonl", content), ReadOptions(**options))

    return read


@pytest.mark.parametrize("shape", SHAPES)
def test_the_turns_are_found_at_any_depth(shape, read, said):
    corpus = read(SHAPES[shape])
    assert said(corpus) == SAID
    assert len(set(corpus.utterances.dialogue)) == 1
    has_other_text = shape in ("deep", "label studio", "with words", "beside the whole text")
    assert ("skipped" in describe(corpus)) == has_other_text


@pytest.mark.parametrize(
    ("records", "ids"),
    [
        ([{"id": "a", "turns": TURNS}, {"id": "a", "turns": TURNS}], ["a", "a (2)"]),
        ([{"call_id": 7, "turns": TURNS}, {"call_id": 8, "turns": TURNS}], ["7", "8"]),
        ([TURNS, TURNS], ["chat 1", "chat 2"]),
        ([{"c1": {"log": TURNS}, "c2": {"log": TURNS}}], ["c1", "c2"]),
        ([{"dialog": ["hi", "ho"]}, {"dialog": ["ha", "he"]}], ["chat 1", "chat 2"]),
        ([{"train": [{"text": "a"}] * 2, "test": [{"text": "b"}] * 2}], ["1", "2", "3", "4"]),
    ],
)
def test_dialogues(records, ids, read):
    corpus = read(*records)
    assert list(pd.unique(corpus.utterances.dialogue)) == ids
    assert len(corpus) == 4


def test_chats(read, rows):
    parts = [{"type": "text", "text": "See"}, {"type": "image"}, {"type": "text", "text": "this"}]
    first = {"id": 7, "label": "x", "messages": [{"role": "user", "content": parts, "act": "show"}]}
    second = {
        "messages": [{"role": "user", "content": "hm \ud83d"}, {"role": "bot", "content": None}]
    }
    assert rows(read(first, second)) == [
        ("7", "user", "See this", "show"),
        ("chat 2", "user", "hm \ufffd", ""),
        ("chat 2", "bot", "", ""),
    ]
    shared = read({"label": "happy", "conversations": [{"from": "human", "value": "hi"}]})
    assert rows(shared) == [("1", "human", "hi", "")]
    assert list(shared.table["chat_label"]) == ["happy"]
    assert list(read({"dialog": ["hi", "ho"], "act": [1, 2.0]}).acts) == ["1", "2"]


def test_prompts_and_tools_are_no_utterances(read, said):
    messages = [
        {"role": "system", "content": "You rent bikes."},
        {"role": "user", "content": "Any tandems?"},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "c1"}]},
        {"role": "tool", "content": '{"n": 2}'},
        {"role": "user", "content": [{"type": "tool_result", "content": "2"}]},
        {"role": "assistant", "content": [{"type": "refusal", "refusal": "I can't say."}]},
    ]
    corpus = read({"messages": messages})
    assert said(corpus) == [("user", "Any tandems?"), ("assistant", "I can't say.")]
    assert "skipped 4 messages" in describe(corpus)


def test_a_system_that_answers_is_a_speaker(read):
    turns = [{"role": role, "content": "hi"} for role in ("system", "user", "system")]
    assert len(read({"turns": turns})) == 3


def test_several_labels_are_one_act(read):
    labels = [["thanks", "question"], ["question", "thanks"], ["thanks"], []]
    corpus = read(*({"text": "hi", "label": label} for label in labels))
    assert list(corpus.acts) == ["question+thanks", "question+thanks", "thanks", ""]
    assert "'question+thanks' is read as one act" in describe(corpus)


@pytest.mark.parametrize("given", [{"label": "ask"}, {"accept": ["ask"], "options": WORDS}])
def test_only_accepted_labels_count(given, read):
    answers = ["accept", "reject", "ignore"]
    corpus = read(*({"text": "hi", "answer": answer, **given} for answer in answers))
    assert list(corpus.acts) == ["ask", "", ""]


def test_whisper(read, rows):
    segments = [
        {"id": n, "start": n, "end": n + 1.5, "text": " Hi.", "tokens": [1]} for n in (0, 2)
    ]
    corpus = read({"text": " Hi. Hi.", "segments": segments})
    assert rows(corpus) == [("1", "", "Hi.", "")] * 2
    assert list(corpus.table) == ["id", "start", "end", "text"]


def test_convokit(tmp_path, save, rows):
    turns = [turn | {"conversation_id": "c", "meta": {"tag": "q"}} for turn in TURNS]
    save("kit/utterances.jsonl", "\n".join(map(json.dumps, turns)))
    save("kit/conversations.json", json.dumps({"c": {"meta": {"text": "about bikes"}}}))
    corpus = load(tmp_path / "kit", ReadOptions(act_column="meta.tag"))
    assert rows(corpus) == [("c", *turn, "q") for turn in SAID]


def test_parquet(tmp_path, said, monkeypatch):
    pytest.importorskip("pyarrow")
    path = tmp_path / "a.parquet"
    for frame in (pd.DataFrame(TURNS), pd.DataFrame({"id": [1], "messages": [TURNS]})):
        frame.to_parquet(path)
        assert said(load(path)) == SAID
    pd.DataFrame({"text": ["x" * 1000] * 1000}).to_parquet(path)
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    with pytest.raises(UserError, match="unpacked, is over the limit"):
        load(path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UserError, match=r"install .*\[parquet\]"):
        load(path)


def items(text, start, **fields):
    for place, word in enumerate(text.split()):
        time = start + place * 0.2
        times = {"start_time": str(time), "end_time": str(time + 0.2)}
        yield (
            {"type": "pronunciation", "alternatives": [{"content": word.rstrip(".?")}]}
            | times
            | fields
        )
        if word[-1] in ".?":
            yield {"type": "punctuation", "alternatives": [{"content": word[-1]}]}


CALL = [("0", "Hi. Open today?", 0), ("1", "Until six.", 1), ("0", "Good.", 1.5)]


def transcribed(kind):
    words = {turn: list(items(*turn[1:])) for turn in CALL}
    results = {"transcripts": [], "items": [item for turn in CALL for item in words[turn]]}
    if kind == "speakers":
        segments = [
            {"speaker_label": turn[0], "items": [i for i in words[turn] if "start_time" in i]}
            for turn in CALL
        ]
        results["speaker_labels"] = {"segments": segments}
    elif kind == "channels":
        channels = [
            {"channel_label": c, "items": [i for t in CALL if t[0] == c for i in words[t]]}
            for c in "10"
        ]
        results["channel_labels"] = {"channels": channels}
    elif kind == "segments":
        results["audio_segments"] = [
            {"speaker_label": who, "transcript": text, "start_time": str(at), "end_time": "2"}
            for who, text, at in CALL
        ]
    elif kind == "analytics":
        turns = [
            {"ParticipantRole": who, "Content": text, "BeginOffsetMillis": at * 1000}
            for who, text, at in CALL
        ]
        return {"Transcript": turns[::-1]}
    return {"results": results}


@pytest.mark.parametrize("kind", ["speakers", "channels", "segments", "analytics"])
def test_amazon_transcribe(kind, read, said):
    corpus = read(transcribed(kind))
    assert said(corpus) == [turn[:2] for turn in CALL]
    assert list(corpus.table["start"]) == ["0", "1", "1.5"]


def test_amazon_transcribe_with_no_speakers_gives_sentences(read):
    texts = read(transcribed("plain")).utterances.text
    assert list(texts) == ["Hi.", "Open today?", "Until six.", "Good."]


def test_a_long_pause_ends_a_turn_of_amazon_transcribe(read):
    words = [*items("Hello?", 0, speaker_label="a"), *items("Anyone?", 5, speaker_label="a")]
    assert len(read({"results": {"transcripts": [], "items": words}})) == 2


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [{"type": "user", "content": "Open?"}, {"type": "bot", "content": "Yes."}]},
        {"content": [{"type": "UserMessage", "text": "Open?"}, {"type": "bot", "text": "Yes."}]},
        [{"type": who, "data": {"content": t}} for who, t in [("user", "Open?"), ("bot", "Yes.")]],
        {
            "sender_id": "abc",
            "latest_message": {"text": "Open?"},
            "events": [
                {"event": "action", "name": "listen"},
                {"event": "user", "text": "Open?", "parse_data": {"text": "Open?"}},
                {"event": "bot", "text": "Yes."},
            ],
        },
    ],
)
def test_the_type_of_a_message_can_name_its_speaker(record, read, said):
    assert said(read(record)) == [("user", "Open?"), ("bot", "Yes.")]


@pytest.mark.parametrize("question", ["act", "move"])
def test_label_studios_choices(question, read):
    def task(*answers, **fields):
        results = ([{"from_name": question, "value": {"choices": [a]}}] for a in answers)
        return {"data": {"text": "hi"}, "annotations": [{"result": r} | fields for r in results]}

    tasks = [task("ask"), task("ask", "ask"), task("ask", "bye"), task("ask", was_cancelled=True)]
    for options in ({}, {"act_column": question}):
        corpus = read([*tasks, task()], **options)
        assert list(corpus.acts) == ["ask", "ask", "", "", ""]
        assert "1 label on which annotators differ" in describe(corpus)


def test_label_studios_labels_on_turns(read):
    value = {"start": "1", "end": "1", "paragraphlabels": ["answer"]}
    results = [
        {"from_name": "move", "value": value},
        {"from_name": "stars", "value": {"rating": 4}},
    ]
    corpus = read([{"data": {"dialogue": TURNS}, "annotations": [{"result": results}]}])
    assert list(corpus.acts) == ["", "answer"]
    assert "skipped 1 annotation" in describe(corpus)


def test_replies_that_are_not_read_are_counted(read):
    posts = [
        {"author": "A", "body": "Open?", "replies": [TURNS[1]]},
        {"author": "B", "body": "Hm."},
    ]
    assert "skipped 1 text" in describe(read(posts))


def test_a_named_path_leads_through_lists(read):
    record = {"text": "hi", "responses": {"move": [{"value": "ask"}]}}
    assert list(read(record, act_column="responses.move.value").acts) == ["ask"]
