"""The settings of a multi-task study."""

from dataclasses import dataclass
from typing import Annotated

from activedac.errors import UserError

METHODS = ("single", "uniform", "bandit")


@dataclass(frozen=True)
class MultitaskSettings:
    """The split that is not given follows the corpus's paper, or is 70/20/10 by dialogue."""

    method: Annotated[tuple[str, ...], "Schedules to compare."] = METHODS
    aux: Annotated[
        tuple[str, ...],
        "Auxiliary columns, each maybe with :class or :rating; else any of emotion, speaker, "
        "arousal, valence and dominance.",
    ] = ()
    trials: Annotated[int, "Each has its own split."] = 10
    epochs: Annotated[int, "Each trains one task."] = 100
    split: Annotated[
        str | None, "Hold out by dialogue, utterance (emotyda's default) or any column."
    ] = None
    validation_share: Annotated[float | None, "0.2, or 0.1 for emotyda's 12 acts."] = None
    test_share: Annotated[float | None, "0.1, or 0.2 for emotyda's 12 acts."] = None
    refit: Annotated[bool, "Before the test, learn the validation rows too."] = False
    seed: Annotated[int, "Decides the splits and every random choice."] = 0
    also_text_only: bool = True

    def __post_init__(self) -> None:
        if not self.methods or not set(self.methods) <= set(METHODS):
            raise UserError(f"`method` takes some of {', '.join(METHODS)}, with commas between.")
        for name, least in (("trials", 1), ("epochs", 1), ("seed", 0)):
            if getattr(self, name) < least:
                raise UserError(f"`{name}` must be at least {least}.")

    @property
    def methods(self) -> list[str]:
        """The schedules to compare, each once."""
        return list(dict.fromkeys(name.lower() for name in self.method))
