"""What the commands that make or use a model read, and where they may write."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from activedac.cli.data_options import load_and_describe
from activedac.errors import UserError

if TYPE_CHECKING:
    from activedac.dialogue import Corpus
    from activedac.readers import ReadOptions


def names_project(data: str | Path) -> bool:
    from activedac.project import is_project
    from activedac.readers import CORPORA

    return data not in CORPORA and is_project(Path(data).expanduser())


def load_data_or_project(data: str, read_options: "ReadOptions") -> "Corpus":
    from activedac.project import read_corpus
    from activedac.readers import ReadOptions, describe

    if not names_project(data):
        return load_and_describe(data, read_options)
    if read_options != ReadOptions(data_dir=read_options.data_dir):
        raise UserError(f"{data} is a project, whose columns are fixed. Leave out their options.")
    corpus = read_corpus(Path(data).expanduser())
    print(describe(corpus), flush=True)
    return corpus


def check_spares_inputs(out: Path, *inputs: str | Path | None) -> None:
    """Refuse an output that would replace an input or a project, or join a folder of data."""
    from activedac.classifier import is_model
    from activedac.readers import CORPORA
    from activedac.readers.tables import READABLE

    for source in (Path(name).expanduser() for name in inputs if name and name not in CORPORA):
        if source.exists() and out.exists() and out.samefile(source):
            raise UserError(f"{out} is this command's input. Write to another file.")
        is_data = out.suffix.lower() in READABLE and not is_model(out)
        if is_data and source.resolve() in out.resolve().parents:
            raise UserError(f"{out} would be read as data in {source}. Write outside that folder.")
    if names_project(out):
        raise UserError(f"{out} is a project, whose labels would be lost. Write to another file.")


def check_model_path(out: Path, *inputs: str | Path | None) -> None:
    """Refuse, before the work is done, a path that a model can't or shouldn't be saved to."""
    from activedac.classifier import is_model
    from activedac.readers.tables import READABLE

    if out.is_dir():
        raise UserError(f"{out} is a folder. Name a file, such as {out / 'acts.model'}.")
    check_spares_inputs(out, *inputs)
    if out.suffix.lower() in READABLE and out.exists() and out.stat().st_size and not is_model(out):
        raise UserError(f"{out} holds data, which the model would replace. Write to another file.")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"Can't save the model in {folder}. Choose a folder that you can write to.")
