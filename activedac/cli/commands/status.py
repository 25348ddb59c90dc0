"""`activedac status`: progress, annotators and agreement, and the project's report."""

from pathlib import Path

import click

from activedac.cli import options, project_options, with_option_names
from activedac.cli.output import say
from activedac.files import as_private_as
lazy from activedac.cli.terminal import invocation, print_table
lazy from activedac.project import Project
lazy from activedac.project.quality.status import Status
lazy from activedac.report import project_tables as tables
lazy from activedac.report.project import write_status


@click.command()
@project_options.project
@click.option(
    "--out", type=options.path, metavar="DIR", help="A folder for status.json and report.html."
)
@options.force
def command(project: Path, out: Path | None, force: bool) -> None:
    """Show progress, each act's share, the annotators' agreement and the guesses' accuracy."""
    with Project.open(project) as opened:
        status = opened.status()
        for name, one in status.dimensions.items():
            if len(status.dimensions) > 1:
                say(f"== {name} ==")
            _print(one)
        if out is None:
            say("Add --out DIR for a report with shares by role and the model's weak acts.")
            return
        with as_private_as(project):
            numbers, report = write_status(status, out, invocation(), force)
    say(f"Wrote {numbers} and {report}.")


def _print(status: Status) -> None:
    for line in (*tables.summary(status), tables.agreement_sentence(status)):
        say(line)
    for title, table in {
        "Acts": tables.counts_table(status),
        "Annotators": tables.annotators_table(status),
        "Agreement on each act": tables.act_agreement_table(status),
        "Acts that people confuse": tables.confusions_table(status),
        "Guesses": tables.sources_table(status),
        "Acts that the guesses confuse": tables.source_confusions_table(status),
        "Rules": tables.rules_table(status),
    }.items():
        if not table.empty:
            print_table(table, title)
    if not status.sources.empty:
        say(tables.SOURCES_NOTE)
    if not status.shares.empty:
        say(with_option_names(tables.shares_sentence(status)))
