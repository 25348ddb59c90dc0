"""What the user may say about how to read the data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from activedac.errors import UserError
from activedac.readers.codebook import Codebook
from activedac.readers.column_names import column_key
from activedac.scheme import Dimension
from activedac.wording import listed
lazy from activedac.readers.answers import check_dimension_names

INPUTS = ("dialogue", "speaker", "text")
ROLES = (*INPUTS, "act")
# With a name after it, each is the role of a further column: a dimension's, or a source's.
DIMENSION, GUESS = "act:", "guess:"


@dataclass(frozen=True)
class ReadOptions:
    """How to read data. Each field is also an option of the commands.

    Parameters
    ----------
    data_dir : Path, optional
        Where named corpora are kept. By default `$ACTIVEDAC_DATA`, or else the user's cache.
    tagset : str, optional
        Which of a named corpus's tag sets to use.
    text_column, dialogue_column, speaker_column, order_column : str, optional
        Columns that are not found by their usual names. A field of nested JSON is named by its
        path, such as `meta.tag`. "none" says that the data has no such column.
    act_column : str or list of str, optional
        The same for the acts. Each of several columns is a dimension of that name.
    multi_label : bool
        A cell may hold several acts.
    guess_column : str or list of str, optional
        Columns with guessed acts, which are never labels.
    rules : path or Rules, optional
        A table of act, pattern and speaker, whose matches are guesses.
    dense_columns : tuple of str
        Numeric columns to use as features, as names or globs.
    side_table, key_column : optional
        A second file with numeric features, and the column that joins it to the data.
    sheet : str, optional
        The worksheet to read.
    acts : list of str, dict of such lists by dimension, path of a codebook, or Codebook
        A tag set whose spellings are known to be right. `NA` is an act only if it is among them.
    encoding : str, optional
        The encoding of text files. By default it is detected.
    sentences : bool
        Split unlabelled turns into sentences.
    abbreviations : tuple of str, optional
        With `sentences`, another corpus's `abbreviations`, to split as that one was.
    recipe : mapping, optional
        Another corpus's `recipe`, to read as that one was read. The other options overrule it,
        and a column that the data lacks is looked for by its usual names.

    Examples
    --------
    >>> options = ReadOptions(act_column="meta.tag", sentences=True)
    """

    data_dir: Annotated[Path | None, "Where corpora are kept; else $ACTIVEDAC_DATA."] = None
    tagset: Annotated[str | None, "Which of a named corpus's tag sets to use."] = None
    text_column: Annotated[str | None, "The column with the utterances."] = None
    dialogue_column: Annotated[str | None, "The column with the dialogue ids, or none."] = None
    speaker_column: Annotated[str | None, "The column with the speakers, or none."] = None
    act_column: Annotated[
        str | Sequence[str] | None, "The column with the acts, or none. Repeat it for dimensions."
    ] = None
    dense_columns: Annotated[tuple[str, ...], "Numeric columns, such as 'pitch,emb_*'."] = ()
    side_table: Annotated[Path | None, "Numeric features: a table, or .npy by row."] = None
    key_column: Annotated[str | None, "The column that joins the side table."] = None
    sheet: Annotated[str | None, "The worksheet to read, if a workbook has several."] = None
    acts: Any = ()
    order_column: Annotated[str | None, "The column with turn numbers or times, or none."] = None
    encoding: Annotated[str | None, "The encoding of text files, if not detected rightly."] = None
    sentences: Annotated[bool, "Split unlabelled turns into sentences."] = False
    abbreviations: tuple[str, ...] | None = None
    recipe: Mapping[str, Any] = field(default_factory=dict, hash=False)
    multi_label: Annotated[bool, "A cell may hold several acts, as in question+thanks."] = False
    guess_column: Annotated[
        str | Sequence[str] | None, "A column with guessed acts. Repeat it for more."
    ] = None
    rules: Annotated[Path | Any, "A table of act, pattern and speaker, to guess with."] = None

    @cached_property
    def codebook(self) -> Codebook:
        """`acts` as a codebook, once `load` has read any file that it names."""
        return self.acts if isinstance(self.acts, Codebook) else Codebook.of(self.acts)

    def dimensions(self) -> list[Dimension]:
        """Those of the codebook, or else of the recipe, or else one for each act column."""
        stored = map(Dimension.from_json, self.recipe.get("dimensions", ()))
        stated = list(stored if self.codebook.is_plain else self.codebook.dimensions)
        named = _names(self.act_column)
        if len(named) > 1:
            check_dimension_names(named)
            keys = [column_key(dimension.name) for dimension in stated]
            if stated and (others := [name for name in named if column_key(name) not in keys]):
                raise UserError(
                    f"There is no dimension {others[0]!r}. Name each act column after one of: "
                    f"{listed(dimension.name for dimension in stated)}."
                )
        dimensions = stated or (list(map(Dimension, named)) if len(named) > 1 else [Dimension()])
        if self.multi_label and not any(dimension.several for dimension in dimensions):
            return [replace(dimension, several=True) for dimension in dimensions]
        return dimensions

    def named_columns(self) -> dict[str, str]:
        """The column that the user named for each role."""
        named = {role: getattr(self, f"{role}_column") for role in INPUTS}
        named = {role: name for role, name in named.items() if name and not self.lacks(role)}
        roles = {column_key(name): role for role, name in self._dimension_columns().items()}
        for name in () if self.lacks("act") else _names(self.act_column):
            named[roles.get(column_key(name), "act")] = name
        for name in _names(self.guess_column):
            if GUESS + name in named:
                raise UserError(f"The guess column {name!r} is named twice. Give each name once.")
            named[GUESS + name] = name
        return named

    def remembered_columns(self) -> dict[str, str]:
        """The recipe's or codebook's column for each role that the user said nothing about."""
        roles = (role for role in ROLES if not getattr(self, f"{role}_column"))
        columns = {role: self.recipe.get(f"{role}_column", role) for role in roles}
        # A column that is named as its role is found anyway.
        columns = {role: name for role, name in columns.items() if name not in (role, "none")}
        columns |= {GUESS + name: name for name in self.recipe.get("guess_column", ())}
        return columns if self.act_column else columns | self._dimension_columns()

    def _dimension_columns(self) -> dict[str, str]:
        names = [dimension.name for dimension in self.dimensions()]
        return {} if names == ["act"] else {DIMENSION + name: name for name in names}

    def given_or_remembered(self, option: str) -> Any:
        """An option's value, or else the recipe's."""
        given = getattr(self, option)
        return self.recipe.get(option) if given is None else given

    def lacks(self, role: str) -> bool:
        """Whether the user said that no column has this role."""
        # Data that comes later may well have acts, though the first had none.
        name = self.act_column if role == "act" else self.given_or_remembered(f"{role}_column")
        return role != "text" and [n.strip().lower() for n in _names(name)] in (["none"], [""])

    def order_column_in(self, columns: Iterable[str]) -> str | None:
        """The order column that was named, or the recipe's if it is among `columns`, or "none"."""
        if self.lacks("order"):
            return "none"
        remembered = column_key(self.recipe.get("order_column", ""))
        return self.order_column or next((c for c in columns if column_key(c) == remembered), None)

    def describes_table(self) -> bool:
        """Whether any option was given that only a user's own files can follow."""
        columns = (getattr(self, f"{role}_column") for role in (*INPUTS, "order"))
        return bool(
            self.sheet or self.encoding or any(columns) or len(_names(self.act_column)) == 1
        )

    def choose_tagset[T](self, corpus: str, tagsets: Mapping[str, T]) -> T:
        """The entry of `tagsets` that was asked for. The first is the default."""
        name = str(self.tagset or next(iter(tagsets))).strip().lower()
        if name not in tagsets:
            raise UserError(
                f"{corpus} has no tag set {name!r}. Give `tagset` one of: {', '.join(tagsets)}."
            )
        return tagsets[name]


def _names(given: Any) -> list[str]:
    """An option that takes a name or a list of them."""
    return [] if given is None else [given] if isinstance(given, str) else list(map(str, given))
