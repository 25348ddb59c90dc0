"""The `activedac` command. Commands import what is heavy only when they run."""

import sys
from importlib import import_module

import typer

from activedac import __version__
from activedac.errors import UserError

# Command name: its module here, which defines `command`.
COMMANDS = {
    "run": "run",
    "train": "train",
    "predict": "predict",
    "multitask": "multitask",
    "label": "label",
    "init": "init",
    "suggest": "suggest",
    "import": "import_",
    "export": "export",
}


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def root(
        version: bool = typer.Option(
            False, "--version", callback=_show_version, is_eager=True, help="Show the version."
        ),
    ) -> None:
        """Active learning for dialogue act classification."""

    for name, module in COMMANDS.items():
        app.command(name)(import_module(f"{__name__}.{module}").command)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        status = build_app()(arguments or ["--help"], prog_name="activedac", standalone_mode=False)
    except typer.TyperException as error:
        status = 2
        print(f"Error: {error.format_message()}\nAdd --help to see the options.", file=sys.stderr)
    except (UserError, OSError) as error:
        status = 1
        print(f"Error: {error}", file=sys.stderr)
    sys.exit(status or 0)
