"""Dihana's three-level `.dia` files: one file, a folder of them, or the `.tgz` archive."""

import logging
import re
import tarfile
from pathlib import Path, PurePosixPath

import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers.assemble import assemble
from activedac.readers.corpora.dihana import DIHANA_BATCH_SIZE
from activedac.readers.corpora.published import reporting_damage
from activedac.readers.decoding import decode
from activedac.readers.limits import check_bytes
from activedac.readers.options import ROLES, ReadOptions
from activedac.wording import counted

_LEVELS = {"1": 1, "2": 2, "3": 3, "16": 1, "72": 2, "248": 3}
_TURN = re.compile(r"\s*[MU]\d+\s*:")
_LABEL = re.compile(r"\(([MU](?::[^:()]+){3})\)\s*(?:pal:\s*\d+\s*-\s*\d+\s*)?$")
_LINES_REPORTED = 20


def is_dia(path: Path) -> bool:
    if path.is_dir():
        return any(_is_dialogue(file.name) for file in path.rglob("*"))
    return path.name.lower().endswith((".dia", ".tgz", ".tar.gz"))


def read_dia(options: ReadOptions, path: Path) -> Corpus:
    """An act is the speaker and the first levels, such as `U:Pregunta:Hora_salida`."""
    levels = options.choose_tagset("A .dia corpus", _LEVELS)
    rows, unparsed = [], []
    for name, content in sorted(_dialogues(path).items()):
        lines = re.split(r"\r\n?|\n", decode(content, name, options.encoding)[0])
        for number, line in enumerate(lines, 1):
            if label := _LABEL.search(line):
                parts = [part.strip() for part in label[1].split(":")]
                text = line[: label.start()].strip()
                rows.append((name[: -len(".dia")], parts[0], text, ":".join(parts[: levels + 1])))
            elif line.strip() and not _TURN.match(line):
                unparsed.append(f"{name}, line {number}: can't parse {line.strip()[:80]!r}")
    for report in unparsed[:_LINES_REPORTED]:
        logging.getLogger(__name__).warning(report)
    if not rows:
        raise UserError(
            f"{path} has no .dia segment lines. They look like `TEXT (M:Level1:Level2:Level3)`."
        )
    remarks = [f"skipped {counted(len(unparsed), 'line')} that can't be parsed"] if unparsed else []
    table = pd.DataFrame(rows, columns=list(ROLES))
    return assemble(path.name, table, remarks=remarks, batch_size=DIHANA_BATCH_SIZE)


def _is_dialogue(name: str) -> bool:
    return name.lower().endswith(".dia") and not PurePosixPath(name).name.startswith(".")


def _dialogues(path: Path) -> dict[str, bytes]:
    if path.is_dir():
        files = [file for file in path.rglob("*") if _is_dialogue(file.name)]
        check_bytes(path, sum(file.stat().st_size for file in files))
        return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}
    if path.suffix.lower() == ".dia":
        check_bytes(path, path.stat().st_size)
        return {path.name: path.read_bytes()}
    dialogues = {}
    with reporting_damage(path), tarfile.open(path) as archive:
        for member in archive:
            check_bytes(f"{path}, unpacked,", member.offset_data + member.size)
            if member.isfile() and _is_dialogue(member.name):
                stream = archive.extractfile(member)
                dialogues[member.name] = stream.read() if stream else b""
    return dialogues
