import pytest

from activedac.errors import UserError
from activedac.readers import load


def vtt(*cues):
    timed = (f"id/{n}\n00:{n:02}.000 --> 00:{n + 1:02}.000 line:0\n{c}" for n, c in enumerate(cues))
    return "WEBVTT\nKind: captions\n\nNOTE Jo: check this\n\n" + "\n\n".join(timed)


def srt(*cues):
    timed = (f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{c}" for n, c in enumerate(cues))
    return "\n \n".join(timed)


@pytest.mark.parametrize("form", [vtt, srt])
@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (
            ["<v Ruiz, Ana>Salt &amp; <i>vinegar</i>\nplease</v>", "<v.loud Jo>Note: 1 &lt; 2"],
            [("Ruiz, Ana", "Salt & vinegar please"), ("Jo", "Note: 1 < 2")],
        ),
        (["<v A>Hi.</v> <v B>Ho.</v>", "Hm."], [("A", "Hi."), ("B", "Ho."), ("", "Hm.")]),
        (
            ["Ana Ruiz: At 10:30", "or later.", "[SPEAKER_01]: {\\an8}42"],
            [("Ana Ruiz", "At 10:30"), ("Ana Ruiz", "or later."), ("SPEAKER_01", "42")],
        ),
        (["jo's phone: Hi.", "Al: Ho."], [("jo's phone", "Hi."), ("Al", "Ho.")]),
        (["- Tea?\n- Yes,\nplease."], [("", "Tea?"), ("", "Yes, please.")]),
        (["So.", "Look: tea", "Oh."], [("", "So."), ("", "Look: tea"), ("", "Oh.")]),
        (["Yes.", "Yes."], [("", "Yes."), ("", "Yes.")]),
        (["<u>Hi</u> there", "Hi <u>there</u>"], [("", "Hi there")]),
        (["(speaker 0) Tea?", "(speaker 1) No."], [("speaker 0", "Tea?"), ("speaker 1", "No.")]),
        (["<v A><u>No</u>", "<v A>Ok", "<v B>Ok"], [("A", "No"), ("A", "Ok"), ("B", "Ok")]),
        (["<u>So</u>", "Oh", "Ok", "Ok"], [("", "So"), ("", "Oh"), ("", "Ok"), ("", "Ok")]),
        (["no", "no\nno", "no\nyes"], [("", "no"), ("", "no"), ("", "yes")]),
        (["今日は\nいい天気"], [("", "今日はいい天気")]),
    ],
)
def test_who_says_what(form, cues, expected, save, said):
    assert said(load(save("a.txt", form(*cues)))) == expected


def test_rolling_captions_are_read_once(save):
    corpus = load(save("a.vtt", vtt(" \nwe<00:00.500><c> ride</c>", "we ride\n ", "we ride\nhome")))
    assert corpus.table.to_dict("list") == {
        "text": ["we ride", "home"],
        "start": ["0", "2"],
        "end": ["2", "3"],
    }


def test_words_said_again_after_a_pause_are_kept(save):
    content = vtt("<u>No</u>", "", "<u>No</u>")
    assert len(load(save("a.vtt", content))) == 2


def test_cues_are_put_in_order_of_time(save):
    content = "WEBVTT\n\n1:00:00.250 --> 1:00:01.000\nlate\n\n0:0:9.5 --> 0:0:10.0\nearly\n"
    assert list(load(save("a.vtt", content)).table["start"]) == ["9.5", "3600.25"]


@pytest.mark.parametrize("form", [vtt, srt])
def test_a_malformed_cue_is_not_dropped_in_silence(form, save):
    with pytest.raises(UserError, match=r"line \d+, starts a malformed cue"):
        load(
            save(
                "a.txt",
                form("one", "two", "three")
                .replace("01,000 -->", "1 -->")
                .replace("00:01.000 -->", "1 -->"),
            )
        )


def test_text_outside_a_cue_stops_the_read_at_its_line(save):
    content = "\nWEBVTT\n\n00:01.000 --> 00:02.000\n\nYes, from pier two.\n"
    with pytest.raises(UserError, match="line 6, starts a malformed cue"):
        load(save("a.vtt", content))
