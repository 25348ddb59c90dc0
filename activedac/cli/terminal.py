"""Progress and tables in the terminal."""

import math
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from activedac.cli.output import say


def invocation() -> str:
    """The command as typed, in a form that can be pasted into a shell."""
    return shlex.join(["activedac", *sys.argv[1:]])


@contextmanager
def progress_bar(description: str, unit: str = "trials") -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes the number done and their total."""
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn(f"{unit},"),
        progress.TimeElapsedColumn(),
        progress.TextColumn("spent,"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
    )
    # Trials finish in bursts, so the time left follows the mean pace since the start.
    with progress.Progress(
        *columns, console=Console(stderr=True), refresh_per_second=2, speed_estimate_period=math.inf
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_table(frame: pd.DataFrame, title: str) -> None:
    """Print formatted cells. None of them is read as markup."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for position, column in enumerate(frame.columns):
        table.add_column(_text(column), justify="right" if position else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*map(_text, row))
    Console(width=None if sys.stdout.isatty() else 160).print("", _text(title), table, "", sep="\n")


def print_verdict(verdict: str, out: Path) -> None:
    """Print a study's verdict, and where its results are."""
    for line in [*verdict.split("\n"), f"Results are in {out}; open {out / 'report.html'}"]:
        say(line)


def _text(cell: object) -> Text:
    return Text("".join(c if c.isprintable() else " " for c in str(cell)))
