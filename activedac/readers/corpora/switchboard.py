"""The Switchboard Dialog Act Corpus, in Christopher Potts' CSV distribution."""

import io
import re
import zipfile
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers.assemble import assemble
from activedac.readers.cells import map_distinct
from activedac.readers.corpora.download import corpus_files, data_directory
from activedac.readers.corpora.published import read_columns, reporting_damage
from activedac.readers.limits import check_archive
from activedac.readers.options import ReadOptions

_CALL = "sw_*.utt.csv"
_COLUMNS = {"conversation_no": "dialogue", "caller": "speaker", "text": "text", "act_tag": "act"}
# `[[` with no star opens nested repairs, which are transcription and stay.
_COMMENT = re.compile(r"\s*\*\s*\[\[.*?(?:\]\]+|(?=\s*/?\s*$))")
_WHOLE_TAGS = {"qy^d": "qy^d", "qw^d": "qw^d", "b^m": "b^m", "nn^e": "ng", "ny^e": "na"}
_MERGED_TAGS = {
    **{"qr": "qy", "fe": "ba", "fx": "sv"},
    **dict.fromkeys(["oo", "co", "cc"], "oo_co_cc"),
    **dict.fromkeys(["fo", "o", "fw", '"', "by", "bc"], "fo_o_fw_by_bc"),
    **dict.fromkeys(["aap", "am"], "aap_am"),
    **dict.fromkeys(["arp", "nd"], "arp_nd"),
}
# The calls that papers usually hold out.
_USUAL_CALLS = {
    "test": "2121 2131 2151 2229 2335 2434 2441 2461 2503 2632 "
    "2724 2752 2753 2836 2838 3528 3756 3942 3994",
    "dev": "2347 2505 2567 2702 2733 3035 3129 3469 3520 3924 "
    "3936 3968 4002 4102 4157 4167 4179 4384 4622 4643 4771",
}


def cluster_tag(raw: str) -> str:
    """The one of the 43 tags under which the coders' manual files a raw tag."""
    tag = re.split("[,;]", raw)[0].strip()
    if tag in _WHOLE_TAGS:
        return _WHOLE_TAGS[tag]
    tag = re.sub(r"[()@*]", "", re.sub(r"(?<=.)\^.*", "", tag))
    return _MERGED_TAGS.get(tag, tag)


def without_comments(text: str) -> str:
    """Coders' comments can name the tag, so no feature may see them."""
    return (_COMMENT.sub("", text) if "*" in text else text).strip()


def is_switchboard(path: Path) -> bool:
    return path.name == "swda.zip" or any(path.glob(f"sw??utt/{_CALL}"))


def read_switchboard(options: ReadOptions, source: Path | None = None) -> Corpus:
    keep_continuations = options.choose_tagset("switchboard", {"43": True, "42": False})
    source = source or _find(options)
    with reporting_damage(source):
        calls = _call_files(source)
        if not calls:
            raise UserError(f"{source} holds no {_CALL} files. Replace it with the real swda.zip.")
        # One parse of all the calls is several times faster than one for each.
        joined = b"\n".join([calls[0], *(call.partition(b"\n")[2] for call in calls[1:])])
        del calls
        table = read_columns(io.BytesIO(joined), _COLUMNS)
    texts = [without_comments(text) for text in table["text"].tolist()]
    # As objects, since pandas would copy the strings to Arrow and we would copy them back.
    table["text"] = pd.Series(texts, dtype=object)
    table["act"] = pd.Series(map_distinct(table["act"].to_numpy(), cluster_tag), dtype=object)
    corpus = assemble("switchboard", table if keep_continuations else table[table["act"] != "+"])
    held_out = {call: part for part, ids in _USUAL_CALLS.items() for call in ids.split()}
    parts = map_distinct(corpus.utterances.dialogue, lambda call: held_out.get(call, "train"))
    return replace(corpus, parts=parts if len(set(parts)) > 1 else None)


def _find(options: ReadOptions) -> Path:
    root = data_directory(options)
    folder = root / "switchboard"
    for place in (folder / "swda.zip", folder, root / "swda.zip", root / "swda"):
        if place.is_file() or any(place.rglob(_CALL)):
            return place
    return corpus_files(options, "switchboard/")[0]


def _call_files(source: Path) -> list[bytes]:
    """Each call once, in order of file name."""
    if source.is_dir():
        paths = {path.name: path for path in source.rglob(_CALL)}
        return [paths[name].read_bytes() for name in sorted(paths)]
    with zipfile.ZipFile(source) as archive:
        check_archive(source, archive)
        members = {member.rpartition("/")[2]: member for member in archive.namelist()}
        calls = sorted(name for name in members if fnmatchcase(name, _CALL))
        return [archive.read(members[name]) for name in calls]
