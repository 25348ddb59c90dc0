import pytest

from activedac.readers import describe, load

SAID = [("Ana 🚲", "Open today? Note: I'm late"), ("+34 600 00 00 00", "Until 6: come by")]
ANDROID = """{0} - Messages and calls are end-to-end encrypted.
{0} - Ana 🚲 changed the subject from "a" to "b: c"
{0} - Ana 🚲: Open today?
Note: I'm late
{0} - Ana 🚲: <Multimedia omitido>
{0} - \u202a+34 600 00 00 00\u202c: Until 6: come by <This message was edited>
"""
IOS = """[{0}] Bikes: \u200eNachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.
[{0}] ~\u202fAna 🚲: Open today?
Note: I'm late
\u200e[{0}] Ana 🚲: \u200eimage omitted
\u200e[{0}] Ana 🚲: \u200e<attached: 0001-PHOTO.jpg>
[{0}] \u202a+34\xa0600\xa000\xa000\xa000\u202c: Until 6: come by \u200e<This message was edited>
"""


@pytest.mark.parametrize("chat", [ANDROID, IOS], ids=["android", "ios"])
@pytest.mark.parametrize(
    "when",
    ["5/3/24, 2:07\u202fPM", "03/05/2024, 14:07:09", "03.05.24, 14:07", "2024-05-03 14:07"]
    + ["3/5/24, 2:07 p.\xa0m.", "3.5.2024 klo 14.07.09", "2024/5/3 下午2:07", "03/05/2024 à 14:07"]
    + ["2024. 5. 3. 오후 2:07", "٣\u200f/٥\u200f/٢٠٢٤، ٢:٠٧ م"],
)
def test_exports_in_any_locale(chat, when, save, said):
    corpus = load(save("chat.txt", chat.format(when)))
    assert said(corpus) == SAID
    assert "skipped 3 notices" in describe(corpus)
    assert corpus.table["start"][0][:4] == when.replace("\u200f", "")[:4]


@pytest.mark.parametrize(
    "text", ["12.500 (con vuelta)", "ferry.com (la web)", "null", "<insert joke here>", "<3"]
)
def test_a_message_that_only_looks_like_a_notice_stays(text, save, said):
    lines = ["PTT-20250328-WA0001.opus (archivo adjunto)", "Sí. <Se editó este mensaje.>", text]
    corpus = load(save("a.txt", "".join(f"28/3/2025, 9:29 p. m. - Jo: {t}\n" for t in lines)))
    assert said(corpus) == [("Jo", "Sí."), ("Jo", text)]
    assert "skipped 1 notice" in describe(corpus)


def test_a_name_may_hold_quotes(save, said):
    corpus = load(save("a.txt", '1/2/24, 9:00 - Ana: Hi\n1/2/24, 9:01 - Jo "JJ" Lee: Ho\n'))
    assert said(corpus) == [("Ana", "Hi"), ('Jo "JJ" Lee', "Ho")]
