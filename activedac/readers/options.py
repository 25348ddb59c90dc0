"""What the user may say about how to read the data."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from activedac.errors import UserError


@dataclass(frozen=True)
class ReadOptions:
    """How to read data. Each field is also an option of the commands.

    Parameters
    ----------
    data_dir : Path, optional
        Where named corpora are kept. By default `$ACTIVEDAC_DATA`, or else the user's cache.
    tagset : str, optional
        Which of a named corpus's tag sets to use.
    text_column, dialogue_column, speaker_column, act_column, order_column : str, optional
        Columns that are not found by their usual names. A field of nested JSON is named by its
        path, such as `meta.tag`. "none" says that the data has no such column.
    dense_columns : tuple of str
        Numeric columns to use as features, as names or globs.
    side_table, key_column : optional
        A second file with numeric features, and the column that joins it to the data.
    sheet : str, optional
        The worksheet to read.
    acts : tuple of str
        A tag set whose spellings are known to be right.
    encoding : str, optional
        The encoding of text files. By default it is detected.
    sentences : bool
        Split unlabelled turns into sentences.
    abbreviations : tuple of str, optional
        With `sentences`, another corpus's `abbreviations`, to split as that one was.

    Examples
    --------
    >>> options = ReadOptions(act_column="meta.tag", sentences=True)
    """

    data_dir: Annotated[Path | None, "Where corpora are kept; else $ACTIVEDAC_DATA."] = None
    tagset: Annotated[str | None, "Which of a named corpus's tag sets to use."] = None
    text_column: Annotated[str | None, "The column with the utterances."] = None
    dialogue_column: Annotated[str | None, "The column with the dialogue ids, or none."] = None
    speaker_column: Annotated[str | None, "The column with the speakers, or none."] = None
    act_column: Annotated[str | None, "The column with the acts, or none."] = None
    dense_columns: Annotated[tuple[str, ...], "Numeric columns, such as 'pitch,emb_*'."] = ()
    side_table: Annotated[Path | None, "Numeric features: a table, or .npy by row."] = None
    key_column: Annotated[str | None, "The column that joins the side table."] = None
    sheet: Annotated[str | None, "The worksheet to read, if a workbook has several."] = None
    acts: tuple[str, ...] = ()
    order_column: Annotated[str | None, "The column with turn numbers or times, or none."] = None
    encoding: Annotated[str | None, "The encoding of text files, if not detected rightly."] = None
    sentences: Annotated[bool, "Split unlabelled turns into sentences."] = False
    abbreviations: tuple[str, ...] | None = None

    def named_columns(self) -> dict[str, str]:
        """The column that the user named for each role."""
        named = {role: self._column(role) for role in ("dialogue", "speaker", "text", "act")}
        return {role: name for role, name in named.items() if name and not self.lacks(role)}

    def lacks(self, role: str) -> bool:
        """Whether the user said that no column has this role."""
        name = self._column(role)
        return role != "text" and name is not None and name.strip().lower() in ("none", "")

    def describes_table(self) -> bool:
        """Whether any option was given that only a user's own files can follow."""
        roles = ("dialogue", "speaker", "text", "act", "order")
        return bool(self.sheet or self.encoding or any(map(self._column, roles)))

    def _column(self, role: str) -> str | None:
        return getattr(self, f"{role}_column")

    def choose_tagset[T](self, corpus: str, tagsets: Mapping[str, T]) -> T:
        """The entry of `tagsets` that was asked for. The first is the default."""
        name = str(self.tagset or next(iter(tagsets))).strip().lower()
        if name not in tagsets:
            raise UserError(
                f"{corpus} has no tag set {name!r}. Give `tagset` one of: {', '.join(tagsets)}."
            )
        return tagsets[name]
