"""Rules that guess an act wherever a regular expression matches."""

import json
import math
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
lazy import regex
lazy from scipy import sparse

from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.guesses import Guesses
from activedac.readers.acts import tidy
from activedac.readers.answers import check_speakers, speakers_in_cell
from activedac.readers.columns import ColumnFinder
from activedac.readers.decoding import decode
from activedac.readers.guess_columns import KnownActs
from activedac.scheme import Dimension
from activedac.wording import listed
lazy from activedac.readers.formats import read_table

SOURCE = "rules"
MAX_RULES = 5000
# The processor time that a rule may take on one text, and what all texts together add to that.
_SECONDS, _SECONDS_PER_CHARACTER = 1.0, 5e-6
# Compiling writes out every counted repeat, which no time limit stops.
_MAX_REPEATS = 100_000


@dataclass(frozen=True)
class Rule:
    """Guess `act` where `pattern` is found in the text of one of `speakers`, or of anyone."""

    act: str
    pattern: str
    speakers: tuple[str, ...] | None = None
    dimension: str = ""
    line: int = 0

    def compiled(self) -> Any:
        """The pattern, which ignores letter case."""
        counts = regex.findall(r"(?<!\\)\{(\d{1,20})", self.pattern)
        if math.prod(int(count) or 1 for count in counts) > _MAX_REPEATS:
            raise self._refused("repeats too often. Use smaller counts in its braces")
        try:
            return regex.compile(_straight(self.pattern), regex.IGNORECASE)
        except (regex.error, ValueError, KeyError, RecursionError) as error:
            raise self._refused(
                f"is no regular expression: {error}.\nPut a backslash before any of "
                ".?*+()[]{}|^$ that stands for itself"
            ) from error

    def found_in(self, texts: Sequence[str]) -> list[bool]:
        """Whether each text has the pattern."""
        search, found = self.compiled().search, []
        seconds = _SECONDS + _SECONDS_PER_CHARACTER * sum(map(len, texts))
        wall_end, end = time.monotonic() + seconds, time.thread_time() + seconds
        try:
            for text in texts:
                found.append(bool(search(text, timeout=_SECONDS)))
                # Processor time is slow to read, and never passes faster than the clock's.
                if time.monotonic() > wall_end and time.thread_time() > end:
                    raise TimeoutError
        except TimeoutError as error:
            remedy = "Avoid a repeat within a repeat, such as (a|aa)+"
            raise self._refused(f"takes too long to match. {remedy}") from error
        return found

    def _refused(self, reason: str) -> UserError:
        return UserError(f'The pattern "{self.pattern[:60]}" on line {self.line} {reason}.')


@dataclass(frozen=True)
class Rules:
    """A table of rules, which together are one source of guesses.

    Examples
    --------
    >>> rules = Rules((Rule("thanks", "^thank"),))
    >>> rules.matches(Utterances.of(["Hi.", "Thank you."]))
    [array([1])]
    """

    rules: tuple[Rule, ...]

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a table with the columns act and pattern, and optionally speaker and dimension."""
        table = read_table(path := Path(path).expanduser(), ["act", "pattern"])
        if not 0 < len(table) <= MAX_RULES:
            raise UserError(f"{path} has {len(table):,} rules. Give it 1 to {MAX_RULES:,}.")
        found = ColumnFinder().find(list(table), ["speaker", "dimension"], path)
        rules = []
        for line, cells in zip(_lines(path, table), table.to_dict("records"), strict=True):
            speakers, dimension = (cells.get(found.get(n), "") for n in ("speaker", "dimension"))
            act, pattern = tidy(cells["act"]), cells["pattern"].strip()
            if not (act and pattern):
                raise UserError(f"{path}, line {line}, needs both an act and a pattern.")
            rules.append(Rule(act, pattern, speakers_in_cell(speakers), tidy(dimension), line))
            rules[-1].compiled()
        return cls(tuple(rules))

    def to_json(self) -> list[dict[str, Any]]:
        """The rules as JSON can hold them."""
        return json.loads(json.dumps(list(map(asdict, self.rules))))

    @classmethod
    def from_json(cls, stored: Sequence[Mapping[str, Any]]) -> Self:
        """The rules that `to_json` gave."""
        rules = [Rule(**fields) for fields in stored]
        return cls(tuple(replace(r, speakers=r.speakers and tuple(r.speakers)) for r in rules))

    def check(self, speakers: np.ndarray, dimensions: Sequence[Dimension]) -> None:
        """Refuse a rule that names a speaker or a dimension that the data lacks."""
        names, speakers = [dimension.name for dimension in dimensions], pd.unique(speakers)
        for rule in self.rules:
            check_speakers(rule.speakers, speakers, where := f"The rule on line {rule.line}")
            if not _dimension_named(rule, dimensions) and rule.dimension:
                raise UserError(f"{where} names no dimension. Use one of: {listed(names)}.")

    def matches(self, utterances: Utterances) -> list[np.ndarray]:
        """The rows that each rule matches."""
        codes, distinct = pd.factorize(utterances.text)
        texts = list(map(_straight, distinct))
        voices, names = pd.factorize(utterances.speaker)
        return [
            np.flatnonzero(
                np.array(rule.found_in(texts), dtype=bool)[codes]
                & Dimension(speakers=rule.speakers).applies_to(names)[voices]
            )
            for rule in self.rules
        ]

    def guesses(
        self, utterances: Utterances, known: KnownActs
    ) -> tuple[list[Guesses], Counter[str]]:
        """The guesses in each dimension that gets any, and how often each unknown act came.

        Where one act is allowed, the rules that match a row share its probability equally.
        """
        _, rows, answers, unknown = self._answers(utterances, known)
        pairs = np.arange(len(rows))
        by_row = sparse.csr_array((np.ones(len(rows)), (rows, pairs)), (len(utterances), len(rows)))
        found = []
        for dimension, cells in answers.items():
            each = Guesses.of(SOURCE, dimension, cells)
            votes, voters = by_row @ each.probabilities, by_row @ each.covered
            shares = votes > 0 if dimension.several else votes / np.maximum(voters, 1)[:, None]
            table = sparse.csr_array(shares, dtype=np.float32)
            found.append(replace(each, probabilities=table, covered=voters > 0))
        return found, unknown

    def tally(
        self,
        utterances: Utterances,
        dimensions: Sequence[Dimension],
        answers: Mapping[str, np.ndarray],
    ) -> pd.DataFrame:
        """For each rule: the rows that it matches, those with an answer, and those that agree."""
        known = KnownActs.in_answers(dimensions, answers)
        numbers, rows, guessed, _ = self._answers(utterances, known)
        answered, agreed = np.zeros((2, len(rows)), dtype=bool)
        for dimension, cells in guessed.items():
            given = answers[dimension.name][rows]
            both = np.flatnonzero((cells != "") & (given != ""))
            answered[both] = True
            agreed[both] |= np.array(
                [
                    a == b or a in dimension.acts_in(b)
                    for a, b in zip(cells[both], given[both], strict=True)
                ],
                dtype=bool,
            )
        table = pd.DataFrame(
            [(r.line, r.act, r.pattern, ", ".join(r.speakers or ())) for r in self.rules],
            columns=["line", "act", "pattern", "speaker"],
        )
        for name, mask in (("matches", slice(None)), ("answered", answered), ("agreed", agreed)):
            table[name] = np.bincount(numbers[mask], minlength=len(table))
        return table

    def _answers(
        self, utterances: Utterances, known: KnownActs
    ) -> tuple[np.ndarray, np.ndarray, dict[Dimension, np.ndarray], Counter[str]]:
        """Each match's rule, its row and its answer in each dimension, and the unknown acts."""
        matches = self.matches(utterances)
        numbers = np.repeat(np.arange(len(matches)), list(map(len, matches)))
        rows = np.concatenate(matches)
        acts, meant = np.array(
            [(rule.act, _dimension_named(rule, known.dimensions)) for rule in self.rules], object
        )[numbers].T
        answers, unknown = known.distribute(acts, utterances.speaker[rows], meant)
        return numbers, rows, {d: cells for d, cells in answers.items() if any(cells)}, unknown


def _dimension_named(rule: Rule, dimensions: Sequence[Dimension]) -> str:
    return next((d.name for d in dimensions if d.name.casefold() == rule.dimension.casefold()), "")


def _straight(text: str) -> str:
    """Word processors and phones curl apostrophes."""
    return text.replace("’", "'")


def _lines(path: Path, table: pd.DataFrame) -> list[int]:
    """The line on which each rule stands. In a workbook, the header counts as the first."""
    is_text = path.suffix.lower() not in (".xlsx", ".xlsm", ".docx", ".parquet")
    lines = decode(path.read_bytes(), path)[0].splitlines() if is_text else []
    numbers = [int(path.suffix.lower() not in (".json", ".jsonl", ".ndjson"))]
    for act, pattern in zip(table["act"], table["pattern"], strict=True):
        # Quotes and backslashes are escaped in a file, so only the pieces between them are sought.
        pieces = [act, *regex.split(r'["\\\n]', pattern)]
        later = range(numbers[-1], len(lines))
        numbers.append(
            1 + next((n for n in later if all(p in lines[n] for p in pieces)), later.start)
        )
    return numbers[1:]
