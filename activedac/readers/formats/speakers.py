"""Telling a speaker's name from speech, in lines such as `Name: text`."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

MAX_NAME_CHARACTERS = 80
# The colon of a time or of a web address ends no name.
_LABELLED = re.compile(
    rf"(?P<name>(?:[^:：\t]|(?<=\d):(?=\d\d)){{1,{MAX_NAME_CHARACTERS}}}+)"
    r"(?:：|:(?!//)|\t)(?P<text>.*)",
    re.DOTALL,
)
# Diarisers such as whisper.cpp's write `(speaker 0)` with no colon.
_DIARISED = re.compile(
    r"[(\[](?P<name>speaker[ _]?(?:\d+|[A-Z?]))[)\]]:?(?P<text>.*)", re.IGNORECASE
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|（[^（）]*）")
_SENTENCE_MARK = re.compile(r'[?!¿¡;"“”。，？！।]')
_MAX_NAME_WORDS = 5
# A label that opens this many lines is a speaker, even if it does not look like a name.
_RECURRING = 3
# Words that head a remark, or a field of a title, in the commonest languages.
_HEADINGS = """
    note notes nb n.b. ps p.s. warning caution important reminder update edit example tip hint
    question answer comment summary error re fwd title date time location subject topic duration
    participants attendees speakers address phone email link total
    nota aviso pregunta respuesta ejemplo importante fecha observação pergunta resposta domanda
    risposta remarque attention réponse exemple objet hinweis anmerkung notiz achtung frage antwort
    beispiel datum betreff opmerking vraag uwaga pytanie obs примечание внимание вопрос ответ
    注 注意 备注 问题 備考 質問 참고 ملاحظة
"""
_HEADING_WORDS = frozenset(_HEADINGS.split())


def split_label(line: str) -> tuple[str, str] | None:
    """What stands before and after the first colon or tab, if the first could be a name."""
    match = _DIARISED.fullmatch(line) or _LABELLED.fullmatch(line)
    return (match["name"].strip(), match["text"].strip()) if match else None


def bare_name(label: str) -> str:
    """The name in `[SPEAKER_00]`, `**Ana**` or `>> Ana`."""
    name = label.strip().lstrip(">-* ").rstrip("* ")
    return name[1:-1].strip() if re.fullmatch(r"\[[^\[\]]+\]", name) else name


@lru_cache(maxsize=4096)
def is_name(label: str) -> bool:
    """`Ruiz, Ana [External]`, `agent` and `speaker 2` are names; `the thing is` is not."""
    if len(label) > MAX_NAME_CHARACTERS:
        return False
    # Meeting tools let people add their firm or pronouns after a dash or bar.
    name = re.split(r" [-–|] ", _BRACKETED.sub(" ", label))[0]
    words = name.split()
    particles = sum(word.islower() and len(word) <= 3 for word in words[1:-1])  # de, van, bin
    if not words or len(words) - particles > _MAX_NAME_WORDS or _SENTENCE_MARK.search(name):
        return False
    if len(words) == 1 or words[-1].isdigit() or len(words[-1]) == 1:
        return any(map(str.isalnum, name))
    return not words[0][0].islower() and not words[-1][0].islower()


def is_heading(label: str) -> bool:
    """Whether the label is a word such as `Note` or `Date`."""
    return label.casefold() in _HEADING_WORDS


def speakers_among(labels: Iterable[str]) -> set[str]:
    """Those of a file's labels that look like names or recur.

    A heading is a speaker only if it has one side of the talk, as `Subject` has in an interview.
    """
    uses = Counter(filter(None, labels))
    one_side = max(1, uses.total() / 3) if len(uses) > 1 else uses.total()
    return {
        label
        for label, count in uses.items()
        if (count > one_side if is_heading(label) else is_name(label) or count >= _RECURRING)
    }
