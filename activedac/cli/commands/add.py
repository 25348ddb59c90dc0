"""`activedac add`: more data for a project."""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options, project_options
from activedac.cli.data import read_options
from activedac.cli.output import say
from activedac.readers import ReadOptions
lazy from activedac.project import Project


@click.command()
@project_options.project
@click.argument("data")
@options.from_settings(ReadOptions)
def command(project: Path, data: str, **given: Any) -> None:
    """Add DATA's new turns, corrections and labels. The page may stay open."""
    with Project.open(project) as opened:
        corpus = opened.read(data, read_options(given))
        project_options.say_what_was_read(corpus)
        for line in (*opened.add(corpus).describe(), opened.summary()):
            say(line)
