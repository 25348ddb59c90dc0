"""What the user may say about how to read the data."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from activedac.errors import UserError

T = TypeVar("T")


@dataclass(frozen=True)
class ReadOptions:
    """`dense_columns` are names or globs. `acts` is a tag set whose spellings are known right."""

    data_dir: Path | None = None
    tagset: str | None = None
    text_column: str | None = None
    dialogue_column: str | None = None
    speaker_column: str | None = None
    act_column: str | None = None
    dense_columns: tuple[str, ...] = ()
    side_table: Path | None = None
    key_column: str | None = None
    sheet: str | None = None
    acts: tuple[str, ...] = ()

    def named_columns(self) -> dict[str, str]:
        """The column that the user named for each role."""
        named = {
            "dialogue": self.dialogue_column,
            "speaker": self.speaker_column,
            "text": self.text_column,
            "act": self.act_column,
        }
        return {role: name for role, name in named.items() if name}

    def choose_tagset(self, corpus: str, tagsets: Mapping[str, T]) -> T:
        """The entry of `tagsets` that was asked for. The first is the default."""
        name = str(self.tagset or next(iter(tagsets))).strip().lower()
        if name not in tagsets:
            raise UserError(
                f"{corpus} has no tag set {name!r}. Give --tagset one of: {', '.join(tagsets)}."
            )
        return tagsets[name]
