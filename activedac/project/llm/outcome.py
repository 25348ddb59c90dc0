"""What a run of `guess` will send, and what came of it."""

from collections import Counter
from dataclasses import dataclass, field

from activedac.wording import counted


@dataclass
class GuessRun:
    """What `Project.guess` sent, and got.

    Attributes
    ----------
    url, source : str
        The server, and the model, under whose name the guesses are stored.
    rows, tokens : int
        The rows to ask about, and a rough count of the tokens to send.
    guessed : int
        The rows that got every guess that they were asked for.
    failed : Counter
        The other rows that were sent, by cause.
    invented_rows : int
        The guesses for rows that were not asked about, which were ignored.
    """

    url: str
    source: str
    rows: int
    tokens: int
    guessed: int = 0
    failed: Counter[str] = field(default_factory=Counter)
    invented_rows: int = 0

    def plan(self) -> str:
        """A sentence that says what goes where."""
        return (
            f"Sending {counted(self.rows, 'row')} to {self.source} at {self.url}: about "
            f"{self.tokens:,} tokens, with their context, the codebook and examples."
        )

    def summary(self) -> list[str]:
        """Lines that say what came of it."""
        if not self.rows:
            return [f"No row is left for {self.source} to guess."]
        lines = [f"Stored the guesses of {self.source} for {counted(self.guessed, 'row')}."]
        lines += [
            f"No guess for {counted(n, 'row')}: {why}" for why, n in self.failed.most_common()
        ]
        if self.invented_rows:
            lines.append(f"Ignored {counted(self.invented_rows, 'row')} that it made up.")
        if self.guessed < self.rows:
            lines.append("Run this again to go on. A row that has its guess is not asked twice.")
        return lines
