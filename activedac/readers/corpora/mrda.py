"""The ICSI Meeting Recorder Dialog Act corpus, as Nathan Duran processed it."""

import csv

from activedac.dialogue import Corpus
from activedac.readers.assemble import assemble
from activedac.readers.corpora.download import corpus_files
from activedac.readers.corpora.published import join_splits, read_published
from activedac.readers.options import ReadOptions

_FIELDS = ["speaker", "text", "basic", "general", "full"]
_TAGSETS = {
    **{"basic": "basic", "general": "general", "full": "full"},
    **{"5": "basic", "12": "general", "52": "full"},
}


def read_mrda(options: ReadOptions) -> Corpus:
    level = options.choose_tagset("mrda", _TAGSETS)
    columns = {"speaker": "speaker", "text": "text", level: "act"}
    parts = [
        read_published(path, columns, sep="|", names=_FIELDS, quoting=csv.QUOTE_NONE).assign(
            dialogue=path.stem, split=path.parent.name
        )
        for path in corpus_files(options, "mrda/")
    ]
    return assemble("mrda", join_splits(parts))
