"""How a project chooses its batches and builds its model."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from activedac.errors import UserError

if TYPE_CHECKING:
    from activedac.loop import LoopSettings

MAX_AUDIT = 0.5
MAX_BATCH = 100_000


@dataclass(frozen=True)
class Settings:
    """`audit` is the share of items that are drawn at random, for the accuracy estimate."""

    strategy: str = "margin"
    solver: str = "warm"
    batch_size: int = 10
    seed_size: int = 20
    seed: int = 0
    features: str = "default"
    before: int = 2
    after: int = 0
    cost: float | None = None
    audit: float = 0.1

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            kind: Any = field.type
            if not isinstance(value, kind | int if field.name in ("cost", "audit") else kind):
                raise UserError(f"The setting {field.name} can't be {value!r}.")
        # Projects are passed around, so opening one must never import what it names.
        if ":" in self.strategy:
            raise UserError("A project takes only built-in strategies, such as margin or bandit.")
        if not 0 <= self.audit <= MAX_AUDIT:
            raise UserError(f"--audit is a share from 0 to {MAX_AUDIT}, such as 0.1.")
        if max(self.batch_size, self.seed_size) > MAX_BATCH:
            raise UserError(f"--batch-size and --seed-size can be at most {MAX_BATCH:,}.")

    @property
    def works_ahead(self) -> bool:
        """The reference solver waits for a whole batch's answers, as a simulation does."""
        return self.solver == "warm"

    def for_model(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("features", "before", "after", "cost")}

    def for_loop(self) -> "LoopSettings":
        from activedac.loop import LoopSettings

        return LoopSettings(
            self.strategy, self.batch_size, self.seed_size, seed_strategy="varied", seed=self.seed
        )

    def checked(self) -> "Settings":
        """Raise now whatever the model would raise later. This imports the model's libraries."""
        from activedac.features import check_feature_settings
        from activedac.learner import check_solver

        check_feature_settings(self.features, self.before, self.after)
        check_solver(self.solver, self.cost)
        self.for_loop()
        return self
