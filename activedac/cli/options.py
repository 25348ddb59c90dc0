"""Settings as options, and the options that several commands share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import click

_FLAGS = {"dense_columns": "--dense"}
_PLACEHOLDERS = {int: "N", float: "X", str: "NAME", Path: "PATH"}


def path(text: str) -> Path:
    """The type of an option that names a file or folder."""
    return Path(text).expanduser()


force = click.option("--force", is_flag=True, help="Replace the output, whatever it holds.")
acts = click.option(
    "--acts", metavar="FILE_OR_LIST", help="The tag set: a codebook, or names with commas between."
)
host = click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to serve on. Any but loopback needs a token.",
)
port = click.option("--port", type=click.IntRange(0, 65535), help="8765, or any that is free.")
out_table = click.option(
    "--out", type=path, required=True, metavar="FILE", help="A .csv, .tsv, .xlsx or .jsonl file."
)


def from_settings[Command: Callable[..., Any]](
    settings: Any,
    lists: Collection[str] = (),
    without: Collection[str] = (),
    defaults: Mapping[str, Any] | None = None,
) -> Callable[[Command], Command]:
    """Add an option for each field of a dataclass that is `Annotated` with its help.

    A tuple, and a field named in `lists`, takes several values with commas between.
    `defaults` are shown in the help in place of the fields' own.
    """

    def decorate(command: Command) -> Command:
        for field in reversed(fields(settings)):
            if get_origin(field.type) is Annotated and field.name not in without:
                kind, text = get_args(field.type)
                default = (defaults or {}).get(field.name, field.default)
                command = _option(field.name, kind, default, text, field.name in lists)(command)
        return command

    return decorate


def given_for(settings: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a dataclass for which the user gave an option."""
    values = {field.name: given.get(field.name) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def _repeated(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    return list(given) if len(given) > 1 else next(iter(given), None)


def _option(name: str, kind: Any, default: Any, text: str, is_list: bool) -> Any:
    """An option that is None unless given, so that a stored setting can take its place."""
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
    is_list = is_list or get_origin(kind) is tuple
    if Sequence[str] in get_args(kind):  # Names may hold commas, so the option is repeated.
        return click.option(
            flag, name, multiple=True, callback=_repeated, metavar="NAME", help=text
        )
    while get_args(kind):  # the first type of a union, or a tuple's items
        kind = get_args(kind)[0]
    if kind is bool:
        return click.option(flag, name, is_flag=True, default=None, help=text)
    if default not in (None, ()):
        shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
        text += f"  [default: {shown}]"
    parse = path if kind is Path else kind
    if not is_list:
        return click.option(flag, name, type=parse, metavar=_PLACEHOLDERS[kind], help=text)

    def split(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
        typed = ",".join(given)
        try:
            items = tuple(parse(item.strip()) for item in typed.split(",") if item.strip())
        except ValueError as error:
            numbers = "whole numbers" if kind is int else "numbers"
            raise click.UsageError(
                f"{flag} takes {numbers} with commas between, not {typed!r}."
            ) from error
        return items if given else None

    return click.option(flag, name, multiple=True, callback=split, metavar="LIST", help=text)
