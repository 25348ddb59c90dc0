"""`activedac measure`: shares, differences and ratios by group, with intervals."""

from pathlib import Path

import click

from activedac.cli import options, project_options, with_option_names
from activedac.cli.output import say
from activedac.files import as_private_as
lazy from activedac.cli.terminal import invocation, print_table
lazy from activedac.project import Project
lazy from activedac.report.measures import page, tables

_PRINTED_LINES = 40


@click.command()
@project_options.project
@click.option("--by", multiple=True, metavar="COLUMN", help="speaker, dialogue or any column.")
@click.option("--compare", metavar="COLUMN", help="Test the differences between its groups.")
@click.option("--ratio", multiple=True, metavar="A/B", help="Each side may be a sum, as in A+B/C.")
@click.option(
    "--width",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.1,
    show_default=True,
    help="The wanted width of an interval. You are told how many answers it needs.",
)
@click.option("--out", type=options.path, metavar="DIR", help="A folder for the report and tables.")
@options.force
def command(
    project: Path,
    by: tuple[str, ...],
    compare: str | None,
    ratio: tuple[str, ...],
    width: float,
    out: Path | None,
    force: bool,
) -> None:
    """Estimate each act's share by group, and the differences, with intervals."""
    if out:
        page.check_folder(out, force)
    with Project.open(project) as opened:
        measures = opened.measure(by, compare, ratio)
    for title, table in {
        "Shares": tables.shares_table(measures),
        "Differences, the clearest first": tables.contrasts_table(measures),
        "Ratios": tables.ratios_table(measures),
    }.items():
        if len(table):
            cut = f" (the first {_PRINTED_LINES} lines)" * (len(table) > _PRINTED_LINES)
            print_table(table.head(_PRINTED_LINES), title + cut)
    summary = list(map(with_option_names, tables.summary(measures, width)))
    for line in (tables.INTERVALS, *summary):
        say(line)
    if out is None:
        say("Add --out DIR for a report, with figures and the whole tables.")
        return
    with as_private_as(project):
        page.write_measures(measures, out, invocation(), summary, force)
    say(f"Results are in {out}; open {out / 'report.html'}")
