from __future__ import annotations

import subprocess
import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer.testing import CliRunner

from activedac.cli.data_options import load_and_describe, with_read_options

if TYPE_CHECKING:
    from activedac.readers import ReadOptions


def test_a_command_gets_the_shared_options(save):
    @with_read_options
    def command(data: str, read_options: ReadOptions, top: Annotated[int, typer.Option()] = 1):
        print(load_and_describe(data, read_options).dense_names[:top])

    app = typer.Typer()
    app.command()(command)
    path = save("a.csv", "said,a,b,c\nhi,1,2,3\n")
    arguments = [
        str(path),
        "--text-column",
        "said",
        "--dense",
        "c, b",
        "--dense",
        "a",
        "--top",
        "2",
    ]
    line, names = CliRunner().invoke(app, arguments).output.splitlines()
    assert "text=said; 3 dense columns" in line
    assert names == "('c', 'b')"


def test_importing_the_options_is_light():
    code = "import sys, activedac.cli.data_options; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
