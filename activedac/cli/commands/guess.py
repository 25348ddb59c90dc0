"""`activedac guess`: a language model's guesses for a project."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from activedac.cli import options, project_options, with_option_names
from activedac.cli.output import say
from activedac.project.llm.settings import RequestSettings
lazy from activedac.cli.terminal import progress_bar
lazy from activedac.project.llm.outcome import GuessRun


@click.command()
@project_options.project
@click.option(
    "--llm", required=True, metavar="URL", help="The address, such as http://localhost:8080/v1."
)
@click.option("--llm-model", required=True, metavar="NAME", help="The model's name there.")
@click.option(
    "-n",
    "--size",
    type=click.IntRange(1),
    metavar="ROWS",
    help="Only this many rows, where a guess is worth most.  [default: all]",
)
@options.from_settings(RequestSettings)
@project_options.annotator
def command(
    project: Path, llm: str, llm_model: str, size: int | None, annotator: str | None, **given: Any
) -> None:
    """Get a language model's guesses from an OpenAI-compatible server.

    This sends your texts to that address. A key is taken from $ACTIVEDAC_LLM_KEY.
    """
    settings = options.given_for(RequestSettings, given)
    with project_options.open_as_text(project, annotator) as opened, ExitStack() as stack:
        bars = []

        def start(run: GuessRun) -> None:
            stack.callback(_say_summary, run)  # also after an error or Ctrl+C
            if run.rows:
                say(run.plan())
                bars.append(stack.enter_context(progress_bar("Guessing", "rows")))

        opened.guess(llm, llm_model, size, start, lambda *done: bars[0](*done), **settings)


def _say_summary(run: GuessRun) -> None:
    if run.guessed or run.failed or not run.rows:
        for line in run.summary():
            say(with_option_names(line))
