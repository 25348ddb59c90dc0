"""How a project chooses its batches and builds its model."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

from activedac.errors import UserError
from activedac.models.settings import ModelSettings

if TYPE_CHECKING:
    from activedac.active.settings import LoopSettings

MAX_AUDIT = 0.5
MAX_BATCH = 100_000


@dataclass(frozen=True)
class Settings(ModelSettings):
    """`audit` is the share of items that are drawn at random, for the accuracy estimate."""

    strategy: Annotated[str, "How items are chosen: margin, bandit, random, rare, ..."] = "margin"
    batch_size: Annotated[int, "Items chosen at a time."] = 10
    seed_size: Annotated[int, "Varied items asked before the model chooses."] = 20
    seed: Annotated[int, "The random seed."] = 0
    audit: Annotated[float, "The share of items drawn at random, to estimate accuracy."] = 0.1

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(type(self)).items():
            value = getattr(self, name)
            if not isinstance(value, kind | int if isinstance(0.0, kind) else kind):
                raise UserError(f"The setting {name} can't be {value!r}.")
        super().__post_init__()
        # Projects are passed around, so opening one must never import what it names.
        if ":" in self.strategy:
            raise UserError("A project takes only built-in strategies, such as margin or bandit.")
        if not 0 <= self.audit <= MAX_AUDIT:
            raise UserError(f"`audit` is a share from 0 to {MAX_AUDIT}, such as 0.1.")
        if max(self.batch_size, self.seed_size) > MAX_BATCH:
            raise UserError(f"`batch_size` and `seed_size` can be at most {MAX_BATCH:,}.")

    @property
    def works_ahead(self) -> bool:
        """The reference solver waits for a whole batch's answers, as a simulation does."""
        return self.solver == "warm"

    def for_model(self) -> dict[str, Any]:
        return asdict(ModelSettings.of(self))

    def for_loop(self) -> "LoopSettings":
        from activedac.active.settings import LoopSettings

        return LoopSettings(
            self.strategy, self.batch_size, self.seed_size, seed_strategy="varied", seed=self.seed
        )

    def checked(self) -> "Settings":
        """Raise now whatever the model would raise later. This imports the model's libraries."""
        self.for_loop()
        return self
