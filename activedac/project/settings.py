"""How a project chooses its batches and builds its model."""

from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from activedac.errors import UserError
from activedac.models.settings import ModelSettings
lazy from activedac.active.settings import LoopSettings
lazy from activedac.features.pretrained import Encoder
lazy from activedac.models.storage import read_model

MAX_BATCH = 100_000


@dataclass(frozen=True)
class Settings(ModelSettings):
    """The settings of a model, and of the queue that chooses what people are asked."""

    strategy: Annotated[str, "How items are chosen: impact, margin, bandit, rare, ..."] = "impact"
    batch_size: Annotated[int, "Items chosen at a time."] = 10
    seed_size: Annotated[int, "Varied items asked before the model chooses."] = 20
    seed: Annotated[int, "The random seed."] = 0
    audit: Annotated[float, "The share of items drawn at random, for accuracy and shares."] = 0.1
    audit_by: Annotated[tuple[str, ...], "Columns whose groups get equally many draws."] = ()
    overlap: Annotated[float, "The share of items that a second person labels too."] = 0.0

    def __post_init__(self) -> None:
        columns = self.audit_by if isinstance(self.audit_by, list | tuple) else [self.audit_by]
        object.__setattr__(self, "audit_by", tuple(str(name) for name in columns if name))
        for name, hint in get_type_hints(type(self)).items():
            value, kind = getattr(self, name), tuple if name == "audit_by" else hint
            if not isinstance(value, kind | int if isinstance(0.0, kind) else kind):
                raise UserError(f"The setting {name} can't be {value!r}.")
        super().__post_init__()
        # Projects are passed around, so opening one must never import what it names.
        if ":" in self.strategy:
            raise UserError("A project takes only built-in strategies, such as margin or bandit.")
        if not 0 <= self.audit <= 1:
            raise UserError("`audit` is a share from 0 to 1, such as 0.1.")
        if not 0 <= self.overlap <= 1:
            raise UserError("`overlap` is a share from 0 to 1, such as 0.1.")
        if max(self.batch_size, self.seed_size) > MAX_BATCH:
            raise UserError(f"`batch_size` and `seed_size` can be at most {MAX_BATCH:,}.")

    @property
    def works_ahead(self) -> bool:
        """The reference solver waits for a whole batch's answers, as a simulation does."""
        return self.solver == "warm"

    def for_model(self) -> dict[str, Any]:
        return asdict(ModelSettings.of(self))

    def for_loop(self) -> LoopSettings:

        return LoopSettings(
            self.strategy, self.batch_size, self.seed_size, seed_strategy="varied", seed=self.seed
        )

    def changed(self, **changes: Any) -> Settings:
        """Apply and check changes. A file that they name is found from any folder afterwards."""
        if unknown := set(changes) - {field.name for field in fields(self)}:
            known = ", ".join(field.name for field in fields(self))
            raise UserError(f"A project has no setting {min(unknown)!r}. Use one of {known}.")
        for name in ("encoder", "start_from"):
            if changes.get(name) and (path := Path(changes[name]).expanduser()).exists():
                changes[name] = str(path.resolve())
        settings = replace(self, **changes)
        if settings != self:  # Raise now what the model would raise later. This takes a second.
            settings.for_loop()
        if settings.encoder and settings.encoder != self.encoder:
            Encoder.find(settings.encoder)
        if settings.start_from and settings.start_from != self.start_from:
            read_model(settings.start_from)
        return settings
