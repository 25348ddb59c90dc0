"""The settings of learning curves, beyond those of the loop and the model."""

from dataclasses import dataclass, fields
from typing import Annotated, Any

from activedac.active.settings import LoopSettings
from activedac.errors import UserError
from activedac.models.settings import ModelSettings

USUAL = "usual"


@dataclass(frozen=True)
class CurveSettings:
    """How the data is divided, and what takes the place of the built-in parts."""

    folds: Annotated[
        int | None, "10, or one a dialogue if there are fewer. With fixed test data: seeds to run."
    ] = None
    max_folds: Annotated[int | None, "Run only the first N folds."] = None
    split: Annotated[
        str,
        "Hold out by dialogue or utterance, or use the data's usual train and test parts: usual.",
    ] = "dialogue"
    target: Annotated[
        float | None, "Count labels up to this accuracy or micro-F1, from 0 to 1."
    ] = None
    classifier: Annotated[str | Any, "A scikit-learn classifier, as module:name."] = None
    noise: Annotated[float, "The share of the oracle's answers that are wrong."] = 0.0
    oracle: Annotated[str | Any, "A function that answers in place of gold: module:name."] = None

    def __post_init__(self) -> None:
        if self.split not in ("dialogue", "utterance", USUAL):
            raise UserError(f"Unknown split {self.split!r}. Use dialogue or utterance, or {USUAL}.")
        if self.max_folds is not None and self.max_folds < 1:
            raise UserError("`max_folds` must be at least 1.")
        if self.target is not None and not 0 < self.target <= 1:
            raise UserError("`target` is an accuracy from 0 to 1, such as 0.75.")


# Every setting of a study with its default. The loop's `fold` is the study's to choose.
DEFAULTS: dict[str, Any] = {
    field.name: field.default
    for settings in (LoopSettings, ModelSettings, CurveSettings)
    for field in fields(settings)
    if field.name != "fold"
} | {"strategy": ("margin", "random"), "budget": 20_000}
# Paired tests need the same folds and the same budget, and `arms` is a list already.
FIXED = ("seed", "budget", "arms", "folds", "max_folds", "split", "target")
SWEEPABLE = tuple(name for name in DEFAULTS if name not in FIXED)
# These play no part in a fit to the whole pool.
LOOP_SETTINGS = tuple(field.name for field in fields(LoopSettings))
