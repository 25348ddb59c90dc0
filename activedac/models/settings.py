"""The settings of a model, shared by studies, projects, `train` and the classifier."""

from dataclasses import dataclass, fields
from typing import Annotated, Any

from activedac.errors import UserError
from activedac.features.settings import FeatureSettings

SOLVERS = ("warm", "liblinear")


@dataclass(frozen=True)
class ModelSettings(FeatureSettings):
    """The features, and the SVM that learns from them."""

    cost: Annotated[float | None, "The SVM's C; else one suited to the features."] = None
    solver: Annotated[str, "warm, or liblinear as the reference."] = "warm"
    sequence: Annotated[bool, "Add a second stage over the neighbours' predicted acts."] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.solver not in SOLVERS:
            raise UserError(f"Unknown solver {self.solver!r}. Use {' or '.join(SOLVERS)}.")
        if self.cost is not None and not 1e-6 <= self.cost <= 1e4:
            raise UserError(f"`cost` must be from 0.000001 to 10,000, not {self.cost}.")

    @staticmethod
    def of(source: Any, **changes: Any) -> ModelSettings:
        """The model settings among the attributes of `source`, with `changes` applied."""
        names = [field.name for field in fields(ModelSettings) if hasattr(source, field.name)]
        return ModelSettings(**{name: getattr(source, name) for name in names} | changes)
