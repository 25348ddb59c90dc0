"""Each text of a file ends up in a row, or in a count in the summary, or stops the read."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from activedac.errors import UserError
from activedac.wording import counted, listed

# A run of letters, or one Chinese or Japanese character, since those are joined with no space.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")
_REMARKS_SHOWN = 12


@dataclass
class Account:
    """What the summary says about a read: what was assumed, and what was left out."""

    remarks: list[str] = field(default_factory=list)
    _counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    _skipped: list[str] = field(default_factory=list)

    def skip(self, texts: Collection[str], noun: str, which: str) -> None:
        """Count texts that are left out on purpose: "skipped 2 lines above the first speaker"."""
        self._counts[noun, which] += len(texts)
        self._skipped += texts

    def check(
        self, texts: Collection[str], rows: pd.DataFrame, source: object, may_stop: bool = True
    ) -> None:
        """Count those of a file's `texts` that are in no row and were not skipped.

        If they outnumber the rows, the file's layout was misunderstood, and the read stops.
        In a set of `texts`, each may stand for several copies.
        """
        skipped, self._skipped = self._skipped, []
        cells = rows.to_numpy(object).ravel() if texts else ()
        # A text that lies in a cell only as part of a list of records is in no row.
        lost = _lost(texts, [cell for cell in cells if not cell.startswith('[{"')] + skipped)
        if may_stop and len(lost) > len(rows):
            raise UserError(
                f"{source} gave {counted(len(rows), 'row')}, which would leave out "
                f"{counted(len(lost), 'text')}, such as {listed(lost[:1])}.\n"
                "Name the field with the utterances with `text_column`, or save them as CSV."
            )
        self._counts["text", "outside the utterances"] += len(lost)

    def summary(self) -> list[str]:
        """The counts, added up over all files, and then each remark once."""
        counts = [
            f"skipped {counted(count, noun)} {which}"
            for (noun, which), count in self._counts.items()
            if count
        ]
        remarks = list(dict.fromkeys(self.remarks))
        return counts + remarks[:_REMARKS_SHOWN] + ["…"] * (len(remarks) > _REMARKS_SHOWN)


def _lost(texts: Collection[str], kept: list[str]) -> list[str]:
    """The texts whose words are not among those kept. Cells may join texts, or divide them."""
    has_copies = isinstance(texts, set)
    cells, others = Counter(kept), []
    for text in texts:
        # What stands before a colon may be a label or a time, which rows hold in another form.
        cell = text if cells.get(text) else text.rpartition(":")[2].strip()
        if cells.get(cell):
            cells[cell] -= not has_copies
        else:
            others.append((text, _WORD.findall(cell)))
    left = Counter[str]()
    for cell, count in cells.items() if others else ():
        left.update(_WORD.findall(cell) * count if count else ())
    lost = []
    for text, words in sorted(others) if has_copies else others:
        if any(left[word] <= 0 for word in words):
            lost.append(text)
        elif not has_copies:
            left.subtract(words)
    return lost
