"""`activedac status`: progress, annotators and agreement, and the project's report."""

from pathlib import Path

import click

from activedac.cli import options, project_options, with_option_names
from activedac.cli.output import say
from activedac.files import as_private_as
lazy from activedac.cli.terminal import invocation, print_table
lazy from activedac.project import Project
lazy from activedac.report import project_tables as tables
lazy from activedac.report.project import write_status


@click.command()
@project_options.project
@click.option(
    "--out", type=options.path, metavar="DIR", help="A folder for status.json and report.html."
)
@options.force
def command(project: Path, out: Path | None, force: bool) -> None:
    """Show progress, each act's share, and the annotators' agreement."""
    with Project.open(project) as opened:
        status = opened.status()
        for line in tables.summary(status):
            say(line)
        say(tables.agreement_sentence(status))
        for title, table in {
            "Acts": tables.counts_table(status),
            "Annotators": tables.annotators_table(status),
            "Acts that people confuse": tables.confusions_table(status),
        }.items():
            if not table.empty:
                print_table(table, title)
        if not status.shares.empty:
            say(with_option_names(tables.shares_sentence(status)))
        if out is None:
            say("Add --out DIR for a report with shares by role and the model's weak acts.")
            return
        with as_private_as(project):
            numbers, report = write_status(status, out, invocation(), force)
    say(f"Wrote {numbers} and {report}.")
