from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import click
import pytest
from click.testing import CliRunner

from activedac import DialogueActClassifier, UserError
from activedac.cli import main, options, with_option_names


@dataclass
class Example:
    size: Annotated[int, "How many."] = 3
    cost: Annotated[float | None, "The cost."] = None
    folder: Annotated[Path | None, "Where."] = None
    dense_columns: Annotated[tuple[str, ...], "Columns."] = ()
    quick: Annotated[bool, "Hurry."] = False
    hidden: int = 0


def parse(*arguments):
    @click.command()
    @options.from_settings(Example, lists=["cost"])
    def command(**given):
        return options.given_for(Example, given)

    return CliRunner().invoke(command, arguments, standalone_mode=False)


def test_only_the_options_that_were_given_are_passed_on():
    assert parse().return_value == {}
    given = parse(
        *[
            "--size",
            "0",
            "--cost",
            "1,.5",
            "--quick",
            "--dense",
            "c,b",
            "--dense",
            "a",
            "--folder",
            "~/x",
        ]
    )
    assert given.return_value == {
        "size": 0,
        "cost": (1, 0.5),
        "folder": Path.home() / "x",
        "dense_columns": ("c", "b", "a"),
        "quick": True,
    }


def test_help_comes_from_the_settings():
    shown = parse("--help").output
    assert "How many.  [default: 3]" in shown
    assert "hidden" not in shown


def test_a_bad_list_names_its_option():
    assert "--cost takes numbers" in parse("--cost", "1,x").exception.format_message()


def test_only_the_command_line_speaks_of_options(capsys, tmp_path):
    with pytest.raises(UserError, match="^`before` must be"):
        DialogueActClassifier(before=99).fit(["a", "b"], ["x", "y"])
    with pytest.raises(SystemExit):
        main(["train", "demo", "--before", "99", "--out", str(tmp_path / "model")])
    assert capsys.readouterr().err.startswith("Error: --before must be")


def test_settings_with_values_become_options_and_other_code_stays():
    message = "Use `max_folds=1`, `split='utterance'`, `force=True` or `activedac train`, `other`."
    assert with_option_names(message) == (
        "Use --max-folds 1, --split utterance, --force or `activedac train`, `other`."
    )
