"""Bytes to text."""

import re

lazy import chardet

from activedac.errors import UserError

# The encodings that people's files have. With rarer ones too, short texts are misjudged more often.
_ENCODINGS = [
    *["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
    *(f"cp{page}" for page in (*range(1250, 1259), 866, 874, 932, 949)),
    *["iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u", "mac-roman"],
    *["gb18030", "big5", "euc-jp"],
]
# In short files, chardet was wrong only where another reading scored this share of the best.
_AMBIGUOUS = 0.7
# Mac Roman scores about 0.9 of the best on any long file in Windows-1252, and the reverse.
_AMBIGUOUS_WITH_MAC = 0.99
_NOT_ASCII = re.compile(rb"(?<![a-zA-Z])[a-zA-Z]*+[\x80-\xff][^\s,;]*")  # a word


def decode(content: bytes, source: object, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding, which is detected unless it is given."""
    encoding = encoding or _detected(content, source)
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError:
        raise UserError(
            f"{encoding!r} is no known encoding. Give `encoding` a name such as windows-1252."
        ) from None
    except UnicodeError as error:
        raise UserError(
            f"{source} is not text in {encoding}. Name its encoding with `encoding`, or save it "
            "as UTF-8."
        ) from error


def _detected(content: bytes, source: object) -> str:
    best, *others = chardet.detect_all(
        content,
        ignore_threshold=True,
        include_encodings=_ENCODINGS,
        max_bytes=len(content) + 1,
        prefer_superset=True,
    )
    encoding = best["encoding"] or "utf-8"  # None where there are many control characters
    rivals = [encoding, *(other["encoding"] for other in others if _is_rival(other, best))]
    for word in dict.fromkeys(_NOT_ASCII.findall(content)) if rivals[1:] else ():
        if len(_readings(word, rivals)) > 1:
            shown = _readings(word, rivals + [other["encoding"] for other in others[:4]])
            raise UserError(
                f"The encoding of {source} is unclear: a word is {' or '.join(shown)}.\n"
                "Name the right one with `encoding`, or save the file as UTF-8."
            )
    return encoding


def _readings(word: bytes, encodings: list[str | None]) -> list[str]:
    """The word in each encoding that gives it other letters."""
    by_letters: dict[str, str] = {}
    for name in filter(None, encodings):
        text = word.decode(name, "replace")
        by_letters.setdefault("".join(filter(str.isalpha, text)), f"{text[:30]!r} in {name}")
    return list(by_letters.values())


def _is_rival(other: chardet.DetectionDict, best: chardet.DetectionDict) -> bool:
    names = (other["encoding"], best["encoding"])
    share = _AMBIGUOUS_WITH_MAC if "MacRoman" in names else _AMBIGUOUS
    is_unicode = any(str(name).lower().startswith("utf") for name in names)
    return not is_unicode and other["confidence"] >= share * best["confidence"]
