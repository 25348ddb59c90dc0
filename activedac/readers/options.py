"""What the user may say about how to read the data."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from activedac.errors import UserError

T = TypeVar("T")


@dataclass(frozen=True)
class ReadOptions:
    """`dense_columns` are names or globs. `acts` is a tag set whose spellings are known right."""

    data_dir: Annotated[Path | None, "Where corpora are kept; else $ACTIVEDAC_DATA."] = None
    tagset: Annotated[str | None, "Which of a named corpus's tag sets to use."] = None
    text_column: Annotated[str | None, "The column with the utterances."] = None
    dialogue_column: Annotated[str | None, "The column with the dialogue ids."] = None
    speaker_column: Annotated[str | None, "The column with the speakers."] = None
    act_column: Annotated[str | None, "The column with the acts."] = None
    dense_columns: Annotated[tuple[str, ...], "Numeric columns, such as 'pitch,emb_*'."] = ()
    side_table: Annotated[Path | None, "Numeric features: a table, or .npy by row."] = None
    key_column: Annotated[str | None, "The column that joins the side table."] = None
    sheet: Annotated[str | None, "The worksheet to read, if a workbook has several."] = None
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
                f"{corpus} has no tag set {name!r}. Give `tagset` one of: {', '.join(tagsets)}."
            )
        return tagsets[name]
