"""Bytes to text."""

import chardet

from activedac.errors import UserError

# The encodings that people's files have. With rarer ones too, short texts are misjudged more often.
_ENCODINGS = [
    *["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
    *(f"cp{page}" for page in (*range(1250, 1259), 866, 874, 932, 949)),
    *["iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u", "mac-roman"],
    *["gb18030", "big5", "euc-jp"],
]


def decode(content: bytes, source: object, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding, which is detected unless it is given."""
    if encoding is None:
        found = chardet.detect(
            content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1, prefer_superset=True
        )
        encoding = found["encoding"] or "utf-8"  # None where there are many control characters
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
