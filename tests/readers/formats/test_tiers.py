import re

import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions, describe, load

ANA = [(0, 1, 'Say "hi"'), (1, 2, ""), (2, 3, "Thanks")]
JO = [(0, 0.5, ""), (0.5, 2.5, "Hi ! 1 2")]
MERGED = [("Ana", 'Say "hi"'), ("Jo", "Hi ! 1 2"), ("Ana", "Thanks")]


def textgrid(tiers, length=3):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0"]
    lines += [f"xmax = {length}", "tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        lines += [f"item [{number}]:", 'class = "IntervalTier"', f'name = "{name}"', "xmin = 0"]
        lines += [f"xmax = {length}", f"intervals: size = {len(intervals)}"]
        for place, (start, end, text) in enumerate(intervals, 1):
            quoted = text.replace('"', '""')
            lines += [f"intervals [{place}]:", f"xmin = {start}", f"xmax = {end}"]
            lines += [f'text = "{quoted}" ']
    return "\n".join(lines)


def short(long):
    head, body = long.split("\n\n")
    return head + "\n\n" + re.sub(r"(?m)^(.*? = |tiers\? |.*\]:\n)", "", body)


def eaf(tiers, prologue=""):
    """`tiers` maps a tier's attributes to its intervals, or to the values for its parent's."""
    slots, body, ids = [], "", {}
    for attributes, annotations in tiers.items():
        name = attributes.split('"')[1]
        body += f"<TIER {attributes}>"
        for place, annotation in enumerate(annotations):
            ids[name, place] = id_ = f"a{len(ids)}"
            if isinstance(annotation, str):
                parent = re.search('PARENT_REF="(.*?)"', attributes)[1]
                tag, link, text = "REF", f'ANNOTATION_REF="{ids[parent, place]}"', annotation
            else:
                tag, text = "ALIGNABLE", annotation[2]
                link = f'TIME_SLOT_REF1="t{len(slots)}" TIME_SLOT_REF2="t{len(slots) + 1}"'
                slots += annotation[:2]
            body += (
                f'<ANNOTATION><{tag}_ANNOTATION ANNOTATION_ID="{id_}" {link}>'
                f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{tag}_ANNOTATION></ANNOTATION>"
            )
        body += "</TIER>"
    order = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{time * 1000:.0f}"/>'
        for n, time in enumerate(slots)
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>{prologue}<ANNOTATION_DOCUMENT>'
        f"<TIME_ORDER>{order}</TIME_ORDER>{body}"
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="closed" CONTROLLED_VOCABULARY_REF="v"/>'
        "</ANNOTATION_DOCUMENT>"
    )


@pytest.mark.parametrize("form", [str, short])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_textgrid_tiers_are_speakers_and_acts(form, encoding, save, said):
    tiers = {
        "Ana": ANA,
        "Jo": JO,
        "Ana-DA": [(0, 1, "request"), (2.1, 2.9, "thank")],
        "Jo-DA": [(0.5, 2.5, "greet")],
        "words": [(0, 0.2, "Say"), (0.2, 0.4, "hi")],
    }
    corpus = load(save("a.TextGrid", form(textgrid(tiers)), encoding))
    assert said(corpus) == MERGED
    assert list(corpus.acts) == ["request", "greet", "thank"]
    assert list(corpus.table["end"]) == ["1", "2.5", "3"]
    assert "left out the tiers 'words'" in describe(corpus)


def test_one_act_tier_serves_speakers_who_overlap(save):
    tiers = {"Ana": [(0, 3, "So then")], "Jo": [(1, 2, "Mm")], "act": [(1, 2, "back")]}
    assert list(load(save("a.TextGrid", textgrid(tiers))).acts) == ["", "back"]


def test_a_tier_with_the_same_boundaries_is_a_column(save, rows):
    tiers = {"move": [(0, 1, "x"), (2, 3, "y")], "speaker": [(0, 1, "A"), (2, 3, "B")], "text": ANA}
    corpus = load(save("a.TextGrid", textgrid(tiers)), ReadOptions(act_column="move"))
    assert rows(corpus) == [("1", "A", 'Say "hi"', "x"), ("1", "B", "Thanks", "y")]


def test_the_speech_tier_can_be_named(save):
    path = save("a.TextGrid", textgrid({"words": ANA}))
    with pytest.raises(UserError, match="no tier of speech.*'words'"):
        load(path)
    assert len(load(path, ReadOptions(text_column="words"))) == 2


def test_a_textgrid_that_is_cut_short(save):
    with pytest.raises(UserError, match="cut short"):
        load(save("a.TextGrid", short(textgrid({"Ana": ANA}))[:-12]))


@pytest.mark.parametrize("tier", [None, "transcript"])
def test_a_file_for_each_speaker(tier, tmp_path, save, said):
    for visit in ("visit1", "visit2"):
        save(f"all/{visit}_Ana.TextGrid", textgrid({tier or "Ana": ANA}))
        save(f"all/{visit}_Jo.TextGrid", textgrid({tier or "Jo": JO}, length=3.1))
    corpus = load(tmp_path / "all")
    assert said(corpus) == MERGED * 2
    assert list(corpus.utterances.dialogue) == ["visit1"] * 3 + ["visit2"] * 3


@pytest.mark.parametrize(("names", "length"), [(["call_1", "call_2"], 3), (["a_x", "a_y"], 9)])
def test_separate_recordings_stay_apart(names, length, tmp_path, save):
    save(f"all/{names[0]}.TextGrid", textgrid({"Ana": ANA}))
    save(f"all/{names[1]}.TextGrid", textgrid({"Jo": JO}, length))
    assert len(set(load(tmp_path / "all").utterances.dialogue)) == 2


def test_elan(save, said):
    tiers = {
        'TIER_ID="A" PARTICIPANT="Ana"': ANA,
        'TIER_ID="speech@Jo"': JO,
        'TIER_ID="act@A" PARENT_REF="A"': ["request", "", "thank"],
        'TIER_ID="act@Jo" PARENT_REF="speech@Jo"': ["", "greet"],
        'TIER_ID="German" PARENT_REF="A"': ["Sag hallo"],
        'TIER_ID="posture" LINGUISTIC_TYPE_REF="closed"': [(5, 6, "leans")],
    }
    corpus = load(save("a.eaf", eaf(tiers)))
    assert said(corpus) == MERGED
    assert list(corpus.acts) == ["request", "greet", "thank"]
    assert list(corpus.table["german"]) == ["Sag hallo", "", ""]
    assert list(corpus.table["start"]) == ["0", "0.5", "2"]


@pytest.mark.parametrize("child", ["tx", "orth", "Transkript"])
@pytest.mark.parametrize(("top", "value"), [("ref", "story 1"), ("seg", "ferry-001"), ("seg", "")])
def test_elan_with_the_text_below_a_reference_tier(top, value, child, save, said):
    tiers = {
        f'TIER_ID="{top}@Jo"': [(0, 1, value)],
        f'TIER_ID="ft@Jo" PARENT_REF="{top}@Jo"': ["Hello"],
        f'TIER_ID="{child}@Jo" PARENT_REF="{top}@Jo"': ["Hi"],
        f'TIER_ID="act@Jo" PARENT_REF="{top}@Jo"': ["greet"],
    }
    corpus = load(save("a.eaf", eaf(tiers)))
    assert (said(corpus), list(corpus.acts)) == ([("Jo", "Hi")], ["greet"])


@pytest.mark.parametrize("name", ["Head teacher", "Ana da Silva", "Tone", "Phone caller"])
def test_a_speaker_may_be_named_like_a_coding_tier(name, save):
    tiers = {name: [(0, 1, "Is it open?")], "Jo": [(1, 2, "Yes.")], "head": [(2, 3, "tilt")]}
    assert list(load(save("a.TextGrid", textgrid(tiers))).utterances.speaker) == [name, "Jo"]


def test_xml_entities_are_refused(save):
    content = eaf({'TIER_ID="A"': [(0, 1, "&a;")]}, '<!DOCTYPE d [<!ENTITY a "ha">]>')
    with pytest.raises(UserError, match="XML entities"):
        load(save("a.eaf", content))
