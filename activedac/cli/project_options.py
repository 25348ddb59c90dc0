"""The options of the commands that create and open projects."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from activedac.cli.data import load_and_describe
from activedac.cli.options import path
from activedac.cli.output import say
from activedac.errors import UserError
from activedac.project import Settings, Store, answers
from activedac.readers import ReadOptions

project = click.argument("project", type=path)
acts = click.option("--acts", metavar="A,B,C", help="The tag set. Sheets may then use no others.")
DATA_HELP = "The utterances: a file, a folder or a corpus name."


def annotator_name(given: str | None) -> str | None:
    name = " ".join((given or "").split())
    if len(name) > answers.MAX_NAME:
        raise UserError(f"--annotator can be at most {answers.MAX_NAME} characters.")
    return name or None


def create_project(
    path: Path, data: str, acts: str | None, settings: dict[str, Any], options: ReadOptions
) -> None:
    from activedac.models.learner import check_act_count
    from activedac.project.corpus import create

    if path.exists():
        raise UserError(f"{path} exists already. Name a new project, or go on with this one.")
    checked, tags = Settings(**settings).checked(), _tag_set(acts)
    corpus = load_and_describe(data, replace(options, acts=tuple(tags)))
    others = sorted(set(corpus.acts) - {"", *tags})
    check_act_count(len(tags) + len(others))
    create(path, corpus, tags, checked, _origin(data))
    if tags and others:
        say(f"The data also has acts that --acts lacks, which are kept: {', '.join(others)}.")


def update_project(
    store: Store, data: str | None, acts: str | None, given: dict[str, Any], options: ReadOptions
) -> None:
    """Apply the options of a command that is repeated, or changed, for an existing project."""
    if data is not None and _origin(data) != store.note("origin"):
        from activedac.project.corpus import fingerprint

        if fingerprint(load_and_describe(data, options)) != store.note("fingerprint"):
            raise UserError(
                f"{store.path} holds other utterances than {data}. Leave out --data to go on "
                "with it, or name a new project."
            )
        say(f"{store.path} has these utterances already. Acts in the data are not read again.")
    known = list(answers.act_counts(store))
    tags = [] if acts is None or set(acts.split(",")) <= set(known) else _tag_set(acts, known)
    if (settings := replace(store.settings(), **given)) != store.settings():
        store.set_note("settings", asdict(settings.checked()))
        say(f"Saved the settings: {', '.join(f'{k} {v}' for k, v in given.items())}.")
    if tags:
        answers.add_acts(store, tags)


def _tag_set(acts: str | None, known: list[str] | None = None) -> list[str]:
    from activedac.readers.acts import resolve_act, tidy

    if acts is None:
        return []
    names = [name for name in map(tidy, acts.split(",")) if name]
    if not names:
        raise UserError("--acts names no act. List them with commas, such as question,answer.")
    return list(dict.fromkeys(resolve_act(name, known or []) or name for name in names))


def _origin(data: str) -> list[Any]:
    """Enough to know the same data again without reading it, and no path of the user's."""
    path = Path(data).expanduser()
    if not path.exists():
        return [data]
    found = [
        file.stat() for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file()
    ]
    newest = max((stat.st_mtime_ns for stat in found), default=0)
    return [path.resolve().name, sum(stat.st_size for stat in found), newest]
