"""The small corpus that comes with the package."""

from pathlib import Path

from activedac.dialogue import Corpus
from activedac.readers.assemble import assemble
from activedac.readers.corpora.published import read_published
from activedac.readers.options import ROLES, ReadOptions


def read_demo(options: ReadOptions) -> Corpus:
    options.choose_tagset("demo", {"default": None})
    table = read_published(Path(__file__).with_name("demo.csv"), {role: role for role in ROLES})
    return assemble("demo", table, batch_size=20)
