"""The `activedac` command. Commands import what is heavy only when they run."""

import sys
lazy import re
lazy import signal
lazy from importlib import import_module
lazy from pkgutil import iter_modules

lazy import click

# All imports are lazy, so that they happen where `main` handles Ctrl+C.
from activedac.version import __version__
lazy from activedac.cli import commands
lazy from activedac.cli.output import say
lazy from activedac.errors import UserError
lazy from activedac.runtime import collect_garbage_seldom, interruptible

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
    try:
        with interruptible():
            if arguments is None:  # The process is our own.
                collect_garbage_seldom()
            status = _run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        status = 130
    if arguments is None:  # Python still has its workers to end, and Ctrl+C would break that off.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    try:
        app = build_app()
        return app(arguments or ["--help"], prog_name="activedac", standalone_mode=False) or 0
    except click.Abort:
        return 130
    except click.ClickException as error:
        return _fail(f"{error.format_message()}\nAdd --help to see the options.", 2)
    except (UserError, OSError) as error:
        return _fail(with_option_names(str(error)))
    except MemoryError:
        return _fail("There is not enough memory. Close other programs, or use less data.")


def _fail(message: str, status: int = 1) -> int:
    for line in f"Error: {message}".split("\n"):
        say(line, sys.stderr)
    return status
