"""The `activedac` command. Commands import what is heavy only when they run."""

import re
import signal
import sys
from importlib import import_module
from pkgutil import iter_modules

import click

from activedac import __version__
from activedac.cli import commands
from activedac.cli.output import say
from activedac.errors import UserError
from activedac.runtime import collect_garbage_seldom

_QUOTES = "'\""


def build_app() -> click.Group:
    """The command with all its subcommands."""
    app = click.Group("activedac", help="Active learning for dialogue act classification.")
    click.version_option(__version__, message="%(version)s", help="Show the version.")(app)
    for module in iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{module.name}").command
        app.add_command(command, module.name.removesuffix("_"))
    return app


def with_option_names(message: str) -> str:
    """Turn the settings that a message names, such as `max_folds=1`, into their options."""
    flags = {
        parameter.name: max(parameter.opts, key=len)
        for command in build_app().commands.values()
        for parameter in command.params
        if isinstance(parameter, click.Option)
    }

    def as_option(setting: re.Match[str]) -> str:
        name, value = setting.groups()
        if name not in flags:
            return setting[0]
        return flags[name] if value in (None, "True") else f"{flags[name]} {value.strip(_QUOTES)}"

    return re.sub(r"`(\w+)(?:=([^`]+))?`", as_option, message)


def main(arguments: list[str] | None = None) -> None:
    """Run the command, and exit with its status."""
    if arguments is None:  # The process is our own.
        arguments = sys.argv[1:]
        collect_garbage_seldom()
    # A request to end then cleans up as Ctrl+C does: workers stop, and partial files go.
    usual_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = build_app()(arguments or ["--help"], prog_name="activedac", standalone_mode=False)
    except click.Abort:
        status = 130
    except click.ClickException as error:
        status = _fail(f"{error.format_message()}\nAdd --help to see the options.", 2)
    except (UserError, OSError) as error:
        status = _fail(with_option_names(str(error)))
    except MemoryError:
        status = _fail("There is not enough memory. Close other programs, or use less data.")
    finally:
        signal.signal(signal.SIGTERM, usual_handler)
    sys.exit(status or 0)


def _fail(message: str, status: int = 1) -> int:
    for line in f"Error: {message}".split("\n"):
        say(line, sys.stderr)
    return status
