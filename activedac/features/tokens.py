"""Text into tokens, and each token into one integer that the compiled code can work on."""

import unicodedata
from array import array
from functools import lru_cache
from hashlib import blake2b
from itertools import takewhile

import regex

from activedac.features.wh_words import WH_WORDS

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[\w--[{_UNSPACED}]]+"
_TOKEN = regex.compile(
    rf"""'?{_LETTERS}(?:-{_LETTERS})*(?:-(?![-/]))?  # a word, a clitic or a broken-off word
    | \{{[A-Z]\b | <<[^<>]{{1,200}}>> | <\w[^<>]{{0,40}}> | -- | -/  # transcription codes
    | \S""",
    regex.VERBOSE | regex.VERSION1,
)

# A token's code has a 39-bit hash of its spelling in the high bits, and these flags in the low.
WORD, CAPITAL, WH_WORD, QUESTION, EXCLAMATION, WEAK_MARK = (1 << bit for bit in range(6))
INFO, DOUBLE_INFO, PLUS, DASHES, BRACE, BRACKET = (1 << bit for bit in range(6, 12))
CLOSING_BRACE, BROKEN_OFF = 1 << 12, 1 << 13
IDENTITY_SHIFT = 24

_MARK_FLAGS = {
    **dict.fromkeys("?¿؟", QUESTION),
    **dict.fromkeys("!¡", EXCLAMATION),
    **dict.fromkeys("],", WEAK_MARK),
    "}": WEAK_MARK | CLOSING_BRACE,
    "+": PLUS,
    "--": DASHES,
    "[": BRACKET,
}


def tokenize(text: str) -> list[str]:
    """Words, punctuation and transcription codes. Scripts without spaces go by character."""
    return _TOKEN.findall(_normalised(text))


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def _flags(token: str, folded: str) -> int:
    if token[0] == "{":
        return BRACE
    if token[0] == "<" and len(token) > 1:
        return WEAK_MARK | (DOUBLE_INFO if token[1] == "<" else INFO)
    if any(map(str.isalnum, token)):
        kind = WH_WORD * (folded in WH_WORDS) | BROKEN_OFF * token.endswith("-")
        return WORD | kind | CAPITAL * token[0].isupper()
    return _MARK_FLAGS.get(token, 0)


@lru_cache(maxsize=1 << 17)
def _token_code(token: str) -> int:
    folded = token.casefold()
    digest = blake2b(folded.encode(errors="surrogatepass"), digest_size=5).digest()
    return int.from_bytes(digest) >> 1 << IDENTITY_SHIFT | _flags(token, folded)


@lru_cache(maxsize=1 << 12)
def encode(text: str) -> bytes:
    """The codes of a text's tokens, as packed 64-bit integers."""
    text = _normalised(text)
    # Only a token in angle brackets can hold a space. Pieces between spaces mostly repeat.
    return b"".join(map(_encode_piece, [text] if "<" in text else text.split(" ")))


@lru_cache(maxsize=1 << 17)
def _encode_piece(piece: str) -> bytes:
    return array("q", map(_token_code, _TOKEN.findall(piece))).tobytes()


@lru_cache(maxsize=256)
def spellings(text: str) -> dict[int, str]:
    """A text's case-folded tokens, by their identities."""
    return {_token_code(token) >> IDENTITY_SHIFT: token.casefold() for token in tokenize(text)}


def closing_marks(text: str) -> list[str]:
    """The marks after the last word, apart from weak ones such as commas."""
    marks = takewhile(lambda token: not _token_code(token) & WORD, reversed(tokenize(text)))
    return [mark for mark in marks if not _token_code(mark) & WEAK_MARK][::-1]
