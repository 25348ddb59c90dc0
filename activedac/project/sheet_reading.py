"""Reading the answers in a sheet or an export, after checking that it is this project's."""

import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import pandas as pd

from activedac.errors import UserError
from activedac.files import is_project
from activedac.project.answers import LABELLED, SKIPPED, act_counts, was_given
from activedac.project.corpus import stored_numbers
from activedac.project.ids import ID, OWN_ID, PROJECT, parse_id
from activedac.project.store import Store
from activedac.readers import read_table, resolve_act
from activedac.readers.acts import tidy
from activedac.readers.columns import Wanted, listed

SKIP = "skip"
_COMPARED_CHARACTERS = 300


@dataclass(frozen=True)
class Entry:
    """A filled row. `act` is spelled as the project spells it, and is None for a skip."""

    id: str
    row: int
    act: str | None

    @property
    def status(self) -> str:
        return SKIPPED if self.act is None else LABELLED


@dataclass(frozen=True)
class Sheet:
    entries: list[Entry]
    blank: int
    new_acts: list[str]


def read_sheet(store: Store, path: Path) -> Sheet:
    return _sheet(store, _table(path), path)


def _table(path: Path) -> pd.DataFrame:
    if is_project(path):
        raise UserError(
            f"{path} is a project, not a sheet. Name the project first, then the sheet."
        )
    return read_table(path, (ID, "act"))


def _sheet(store: Store, table: pd.DataFrame, path: Path) -> Sheet:
    ids = table[OWN_ID if OWN_ID in table else ID].tolist()
    typed = [tidy(act) for act in table["act"]]
    rows = _rows(store, ids, typed, path)
    table = table[[row is not None for row in rows]]
    found = [(i.strip(), r, t) for i, r, t in zip(ids, rows, typed, strict=True) if r is not None]
    _check_project(store, table, path)
    _check_texts(store, table, found, path)
    _check_other_act_column(store, table, found, path)
    acts, new_acts = _meanings(store, [act for _, _, act in found if act])
    entries: dict[int, Entry] = {}
    for id_, row, act in found:
        if act and entries.setdefault(row, Entry(id_, row, acts[act])).act != acts[act]:
            raise UserError(f"{path} gives {id_} two different acts. Keep one of its rows.")
    blank = len({row for _, row, _ in found}) - len(entries)
    return Sheet(list(entries.values()), blank, new_acts)


def _rows(store: Store, ids: list[str], typed: list[str], path: Path) -> list[int | None]:
    """Each id's row, or None for a footer or a repeated header."""
    fingerprint = store.note("fingerprint")
    row_of = {(fingerprint, n): row for row, n in enumerate(stored_numbers(store).tolist())}
    parsed = list(map(parse_id, ids))
    rows = [row_of.get(key) if key else None for key in parsed]
    for id_, key, row, act in zip(ids, parsed, rows, typed, strict=True):
        is_header = tidy(id_).lower() in (ID, OWN_ID)
        if row is None and not is_header and (key or act):
            what = f"the id {id_!r}" if id_.strip() else f"the act {act!r} in a row with no id"
            raise UserError(
                f"{path} has {what}, but this project's ids run from {fingerprint}-1 to "
                f"{fingerprint}-{len(row_of)}. Nothing was imported.\n"
                "Use a file that suggest or export wrote for this project, with its ids unchanged."
            )
    if ids and all(row is None for row in rows):
        raise UserError(f"{path} has none of this project's ids. Use a sheet from suggest.")
    return rows


def _check_project(store: Store, table: pd.DataFrame, path: Path) -> None:
    """Two projects on the same data have the same ids, so a sheet also names its project."""
    column = Wanted().find(list(table.columns), [PROJECT], path).get(PROJECT)
    is_the_users_own = column in store.note("header") and "suggestions" not in table
    if column is None or is_the_users_own:
        return
    named = {tidy(cell).lower() for cell in table[column]} - {""}
    if named and store.note("identity") not in named:
        raise UserError(
            f"{path} was written for another project on the same data. Import it there, or "
            f"delete its column {PROJECT!r} if you want its answers here."
        )


def _letters(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text[: 4 * _COMPARED_CHARACTERS]).casefold()
    return "".join(filter(str.isalpha, plain))[:_COMPARED_CHARACTERS]


def _check_texts(
    store: Store, table: pd.DataFrame, found: list[tuple[str, int, str]], path: Path
) -> None:
    """Sorting one column alone parts ids from texts. A mended typo or mangled accent is no harm."""
    names = [] if "suggestions" in table else [store.note("columns").get("text")]
    names += [name for name in table.columns if name.lower() == "text"]
    if (column := next((name for name in names if name in table), None)) is None:
        return
    texts = [text for (text,) in store.scan("utterances", "text")]
    changed = [
        (id_, texts[row], cell)
        for (id_, row, _), cell in zip(found, table[column], strict=True)
        if cell != texts[row] and cell.strip() not in ("#NAME?", "#ERROR!")
    ]
    listed_texts = {_letters(texts[row]) for _, row, _ in found} if changed else set()
    for id_, text, cell in changed:
        ours, theirs = _letters(text), _letters(cell)
        if not ours or not theirs or ours == theirs:
            continue
        if theirs in listed_texts or SequenceMatcher(None, ours, theirs, False).ratio() < 0.5:
            raise UserError(
                f"In {path}, {id_} stands beside {cell[:40]!r}, but its text is {text[:40]!r}. "
                "Nothing was imported.\nPut ids and texts back together; was one column sorted "
                f"alone? If you rewrote texts on purpose, delete the column {column!r}."
            )


def _check_other_act_column(
    store: Store, table: pd.DataFrame, found: list[tuple[str, int, str]], path: Path
) -> None:
    """An export keeps the source's act column, where answers are easily typed by mistake."""
    column = store.note("columns").get("act")
    if column == "act" or column not in table:
        return
    place = store.note("header").index(column)
    given = [cell for (cell,) in store.scan("source", f"json_extract(cells, '$[{place}]')")]
    for (id_, row, act), cell in zip(found, table[column], strict=True):
        if tidy(cell).casefold() not in ("", tidy(given[row]).casefold(), act.casefold()):
            raise UserError(
                f"In {path}, {id_} has {cell!r} in the column {column!r}, but answers are read "
                "from 'act'. Copy it there. Nothing was imported."
            )


def _meanings(store: Store, typed: list[str]) -> tuple[dict[str, str | None], list[str]]:
    """The act that each spelling means (None for a skip), and those that the project lacks."""
    from activedac.models.learner import check_act_count

    known, new = list(act_counts(store)), list[str]()
    meanings: dict[str, str | None] = {}
    for name in dict.fromkeys(typed):
        meanings[name] = resolve_act(name, [*known, *new])
        if meanings[name] is None and resolve_act(name, [SKIP]) is None:
            meanings[name] = name
            new.append(name)
            check_act_count(len(known) + len(new))
    return meanings, new


def check_replaceable(store: Store, path: Path, force: bool) -> None:
    """Refuse to write over a project, or without `force` over anything the project can't redo."""
    if is_project(path):
        raise UserError(f"{path} is a project. Give `out` another name.")
    if force or not path.is_file() or not path.stat().st_size:
        return
    remedy = "give `out` another name, or replace it with `force=True`."
    try:
        table = _table(path)
        is_blank = not any(map(tidy, table["act"])) and all(map(parse_id, table[ID]))
        entries = [] if is_blank else _sheet(store, table, path).entries
    except UserError as error:
        raise UserError(
            f"{path} exists, and may hold data or answers that this project lacks.\n"
            f"Move it, {remedy}"
        ) from error
    if unknown := [e.id for e in entries if not was_given(store, e.row, e.status, e.act)]:
        raise UserError(
            f"{path} has answers that were never imported: {listed(unknown)}.\n"
            f"Import it first, {remedy}"
        )
