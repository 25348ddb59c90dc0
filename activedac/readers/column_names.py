"""The names by which a column's role is recognised."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Names by rank, the surest first. Case, accents, spaces, punctuation and a plural don't count.
_SYNONYMS = {
    "text": [
        "text",
        "utterance utterancetext uttext",
        "transcript transcription sentence message content messagetext turntext texto texte",
        "utt body",
        *["messagebody", "commentbody", "plainbody", "bodytext", "msg", "mensaje", "nachricht"],
    ],
    "dialogue": [
        "dialogue",
        "dialog dialogueid dialogid conversation conversationid conversationno convid convoid "
        "dialogueno dialoguenumber conversationnumber dialogo",
        "callid chatid meetingid interviewid sessionid threadid transcriptid ticketid",
        "call chat meeting interview session thread conv",
        *["ticketnumber", "ticket", "caseid", "casenumber", "contactid", "interactionid"],
        *["recordingid", "recording", "conversacion", "gesprach", "root"],
    ],
    "speaker": [
        "speaker",
        "speakerid speakername hablante locuteur sprecher",
        "role speakerrole",
        "caller participant participantid author sender who from character spk",
        *["interlocutor", "speakerlabel", "speakertag", "speakertype", "participantrole"],
        *["authortype", "authorrole", "sendertype", "senderrole", "usertype", "userrole"],
        *["participantname", "authorname", "sendername", "authorid", "senderid", "talker"],
        *["actor", "party", "spreker", "falante", "parlante", "locutor", "interlocuteur"],
    ],
    "act": [
        "act",
        "dialogueact dialogact da speechact acttag actlabel datag dalabel dialogueactlabel "
        "dialogueacttag acto acte",
        "label etiqueta",
        "tag",
        "intent class category",
    ],
}
_RANKS = {
    role: {name: rank for rank, names in enumerate(ranks) for name in names.split()}
    for role, ranks in _SYNONYMS.items()
}
ROLE_NAMES = tuple(_RANKS)
# A path such as `data.text` ranks below every plain name.
PATH_RANK = 100


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A name as it is compared. `text.1` is what a second `text` column is called."""
    plain = unicodedata.normalize("NFKD", re.sub(r"\.\d+$", "", name[:200]))
    return re.sub(r"[\W_]+", "", plain).casefold() or name


def name_rank(role: str, name: str) -> int | None:
    """How surely a name stands for a role, from 0 for the surest. None if it doesn't.

    Any other word is a role too, with itself as its only name.
    """
    ranks = _RANKS.get(role) or {column_key(role): 0}
    key = column_key(name)
    rank = ranks.get(key, None if "." in name[:-2] else ranks.get(key.removesuffix("s")))
    if rank is None and role in ("text", "dialogue", "speaker") and (path := _path(name))[1:]:
        if path[0].startswith(("last", "latest", "first")):
            return None  # `last_message.text` is a dialogue's preview.
        is_persons_name = role == "speaker" and path[-1] in ("name", "displayname")
        # `offsets.from` is a time, but `from.name` is a speaker.
        rank = ranks.get(path[0] if is_persons_name else path[-1].removeprefix("from"))
        return None if rank is None else rank + PATH_RANK
    return rank


def _path(name: str) -> list[str]:
    return [] if " " in name else [column_key(step) for step in name.split(".")]


@lru_cache(maxsize=4096)
def role_of(name: str) -> str | None:
    """The role that a column of this name would play, if any."""
    return next((role for role in _RANKS if name_rank(role, name) is not None), None)


def is_timed(columns: Iterable[str]) -> bool:
    """Whether the rows have a start and an end, as the segments of a recording do."""
    keys = set(map(column_key, columns))
    return {"start", "end"} <= keys or {"starttime", "endtime"} <= keys
