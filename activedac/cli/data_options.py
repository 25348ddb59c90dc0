"""The options of every command that reads data."""

import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from activedac.dialogue import Corpus
    from activedac.readers import ReadOptions

# A field of ReadOptions: its flag, type, placeholder and help.
_OPTIONS: dict[str, tuple[str, Any, str, str]] = {
    "data_dir": ("--data-dir", Path, "DIR", "Where corpora are kept; else $ACTIVEDAC_DATA."),
    "tagset": ("--tagset", str, "NAME", "Which of a named corpus's tag sets to use."),
    "text_column": ("--text-column", str, "NAME", "The column with the utterances."),
    "dialogue_column": ("--dialogue-column", str, "NAME", "The column with the dialogue ids."),
    "speaker_column": ("--speaker-column", str, "NAME", "The column with the speakers."),
    "act_column": ("--act-column", str, "NAME", "The column with the acts."),
    "sheet": ("--sheet", str, "NAME", "The worksheet to read, if a workbook has several."),
    "dense_columns": ("--dense", list[str], "NAMES", "Numeric columns, such as 'pitch,emb_*'."),
    "side_table": ("--side-table", Path, "FILE", "Numeric features: a table, or .npy by row."),
    "key_column": ("--key-column", str, "NAME", "The column that joins the side table."),
}


def option(placeholder: str, text: str) -> Any:
    return typer.Option(metavar=placeholder, help=text)


def with_read_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Replace the command's `read_options` parameter by the options that it is made from."""
    # Commands import ReadOptions only for type checking, since it brings pandas with it.
    signature = inspect.signature(command, locals={"ReadOptions": Any}, eval_str=True)
    parameters = [p for p in signature.parameters.values() if p.name != "read_options"]
    parameters += [
        inspect.Parameter(
            field,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, typer.Option(flag, metavar=metavar, help=text)],
        )
        for field, (flag, kind, metavar, text) in _OPTIONS.items()
    ]

    @functools.wraps(command)
    def wrapper(*arguments: Any, **given: Any) -> Any:
        from activedac.readers import ReadOptions

        fields = {field: given.pop(field, None) for field in _OPTIONS}
        names = ",".join(fields["dense_columns"] or ()).split(",")
        fields["dense_columns"] = tuple(name.strip() for name in names if name.strip())
        return command(*arguments, read_options=ReadOptions(**fields), **given)

    wrapper.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
    return wrapper


def load_and_describe(data: str | Path, read_options: "ReadOptions") -> "Corpus":
    """Read the data, and say in a line what was read."""
    from activedac.readers import describe, load

    corpus = load(data, read_options)
    encoding = sys.stdout.encoding or "utf-8"
    print(describe(corpus).encode(encoding, "backslashreplace").decode(encoding), flush=True)
    return corpus
