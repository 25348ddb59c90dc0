"""`activedac acts`: list and edit the tag set."""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options, project_options
from activedac.cli.output import say
from activedac.project.tag_set import TagSet, act_names


def _edit(flag: str, metavar: str, text: str) -> Any:
    """An option that can be repeated, with one value for each word of `metavar`."""
    return click.option(flag, multiple=True, nargs=len(metavar.split()), metavar=metavar, help=text)


@click.command()
@project_options.project
@click.option("--from", "codebook", type=options.path, metavar="FILE", help="Load a codebook.")
@_edit("--add", "NAME", "Add an act.")
@_edit("--rename", "OLD NEW", "Rename an act, or merge it into one that exists.")
@_edit("--split", "NAME A,B", "Replace an act with others. Its items are asked again.")
@_edit("--remove", "NAME", "Remove an act. Its items are asked again.")
@_edit("--describe", "NAME TEXT", "Say what an act means.")
@_edit("--example", "NAME TEXT", "Give an example of an act.")
@click.option("--undo", is_flag=True, help="Take back anyone's last change of the tag set.")
@project_options.annotator
def command(project: Path, annotator: str | None, **edits: Any) -> None:
    """List the tag set, or change it. Changes are made in the order of the options below."""
    with project_options.open_as_text(project, annotator) as opened:
        if any(edits.values()):
            with opened.transaction():
                done = _apply(opened.acts, **edits)
            for sentence in done:
                say(sentence)
        else:
            _list(opened.acts)


def _apply(tag_set: TagSet, codebook: Path | None, undo: bool, **edits: Any) -> list[str]:
    if undo and (codebook or any(edits.values())):
        raise click.UsageError("Give --undo on its own.")
    done = [tag_set.undo()] if undo else [tag_set.load(codebook)] if codebook else []
    for name in edits["add"]:
        new = tag_set.extend([name])
        done.append(f"Added {new[0]!r}." if new else f"{name!r} is an act already.")
    done += [tag_set.rename(old, new) for old, new in edits["rename"]]
    done += [tag_set.split(name, act_names(into)) for name, into in edits["split"]]
    done += [tag_set.remove(name) for name in edits["remove"]]
    done += [tag_set.describe(name, text) for name, text in edits["describe"]]
    done += [tag_set.add_example(name, text) for name, text in edits["example"]]
    return done


def _list(tag_set: TagSet) -> None:
    if not (acts := list(tag_set)):
        return say("The project has no acts yet. Add some with --add NAME or --from FILE.")
    width = min(max(len(act.name) for act in acts), 40)
    for act in acts:
        say(f"{act.name:<{width}}  {act.count:>7,}  {act.explanation}".rstrip())
    return None
