"""`activedac acts`: list and edit the tag set."""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options, project_options
from activedac.cli.output import say
from activedac.project import Project
from activedac.project.drafting import as_stated


def _edit(flag: str, metavar: str, text: str) -> Any:
    """An option that can be repeated, with one value for each word of `metavar`."""
    return click.option(flag, multiple=True, nargs=len(metavar.split()), metavar=metavar, help=text)


@click.command()
@project_options.project
@_edit("--add-dimension", "NAME", "Add a dimension. Answered items are asked again, for it.")
@_edit("--rename-dimension", "OLD NEW", "Rename a dimension.")
@_edit("--remove-dimension", "NAME", "Remove a dimension.")
@click.option("--dimension", metavar="NAME", help="The dimension that the options below are for.")
@_edit("--speaker", "NAME", "Whom the dimension applies to, or all.")
@click.option("--several", is_flag=True, help="Let an utterance have several of its acts.")
@click.option("--from", "codebook", type=options.path, metavar="FILE", help="Load a codebook.")
@_edit("--add", "NAME", "Add an act.")
@_edit("--rename", "OLD NEW", "Rename an act, or merge it into one that exists.")
@_edit("--split", "NAME A,B", "Replace an act with others. Its items are asked again.")
@_edit("--remove", "NAME", "Remove an act. Its items are asked again.")
@_edit("--describe", "NAME TEXT", "Say what an act means.")
@_edit("--example", "NAME TEXT", "Give an example of an act.")
@click.option("--undo", is_flag=True, help="Take back anyone's last change of the tag set.")
@project_options.annotator
def command(project: Path, annotator: str | None, dimension: str | None, **edits: Any) -> None:
    """List the tag set, or change it. Changes are made in the order of the options below."""
    with project_options.open_as_text(project, annotator) as opened:
        if any(edits.values()):
            with opened.transaction():
                done = _apply(opened, dimension, **edits)
            for sentence in done:
                say(sentence)
        else:
            _list(opened, dimension)


def _apply(
    opened: Project, dimension: str | None, codebook: Path | None, undo: bool, **edits: Any
) -> list[str]:
    if undo and (codebook or any(edits.values())):
        raise click.UsageError("Give --undo on its own.")
    tag_set, scope, added = (
        opened.acts,
        (edits["speaker"], edits["several"]),
        edits["add_dimension"],
    )
    done = [tag_set.undo()] if undo else [tag_set.add_dimension(name, *scope) for name in added]
    done += [tag_set.rename_dimension(old, new) for old, new in edits["rename_dimension"]]
    done += [tag_set.remove_dimension(name) for name in edits["remove_dimension"]]
    tag_set = tag_set.of(dimension or (added[0] if len(added) == 1 else None))
    if any(scope) and not added:
        if not dimension and len(opened.dimensions) > 1:
            raise click.UsageError("Say which dimension is meant, with --dimension NAME.")
        done.append(tag_set.change_dimension(dimension or opened.dimensions[0].name, *scope))
    done += [tag_set.load(codebook)] if codebook else []
    for name in edits["add"]:
        new = tag_set.extend([name])
        done.append(f"Added {new[0]!r}." if new else f"{name!r} is an act already.")
    done += [tag_set.rename(old, new) for old, new in edits["rename"]]
    done += [
        tag_set.split(name, as_stated(into.split(",")).acts_of("")) for name, into in edits["split"]
    ]
    done += [tag_set.remove(name) for name in edits["remove"]]
    done += [tag_set.describe(name, text) for name, text in edits["describe"]]
    done += [tag_set.add_example(name, text) for name, text in edits["example"]]
    return done


def _list(opened: Project, dimension: str | None) -> None:
    acts = list(opened.acts.of(dimension))
    width = min(max((len(act.name) for act in acts), default=0), 40)
    for one in opened.dimensions:
        if dimension is None and (one.speakers or one.several or len(opened.dimensions) > 1):
            say(f"{one.name}{project_options.scope(one)}:")
        for act in (act for act in acts if act.dimension == one.name):
            say(f"{act.name:<{width}}  {act.count:>7,}  {act.explanation}".rstrip())
    if not acts:
        say("The project has no acts yet. Add some with --add NAME or --from FILE.")
