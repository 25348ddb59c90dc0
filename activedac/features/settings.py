"""Which features are built."""

from dataclasses import dataclass, field
from typing import Annotated

from activedac.errors import UserError

FEATURE_SETS = ("default", "paper")
MAX_WINDOW = 10


@dataclass(frozen=True)
class FeatureSettings:
    """The feature set, and how much of the dialogue around an utterance it covers."""

    features: Annotated[str, "The feature set: default or paper."] = "default"
    before: Annotated[int, "Earlier utterances used as context."] = 2
    after: Annotated[int, "Later utterances used as context; only 0 can run live."] = 0
    encoder: Annotated[str | None, "A sentence encoder to add, by name or folder."] = field(
        default=None, kw_only=True
    )
    start_from: Annotated[str | None, "A model file whose scores to add as features."] = field(
        default=None, kw_only=True
    )

    def __post_init__(self) -> None:
        if self.features not in FEATURE_SETS:
            raise UserError(
                f"Unknown feature set {self.features!r}. Use {' or '.join(FEATURE_SETS)}."
            )
        for name in ("before", "after"):
            if getattr(self, name) not in range(MAX_WINDOW + 1):
                raise UserError(f"`{name}` must be a whole number from 0 to {MAX_WINDOW}.")
