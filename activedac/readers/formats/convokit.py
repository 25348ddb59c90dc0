"""ConvoKit's corpus folders, whose `utterances.jsonl` is read as any other JSON."""

from pathlib import Path

_UTTERANCES = ("utterances.jsonl", "utterances.json")
_METADATA = ("conversations.json", "corpus.json", "index.json", "speakers.json", "users.json")


def is_metadata(path: Path) -> bool:
    """Whether this is one of the files that stand beside a corpus's utterances."""
    is_named_so = path.name in _METADATA or path.name.startswith("info.")
    return is_named_so and any(path.with_name(name).is_file() for name in _UTTERANCES)
