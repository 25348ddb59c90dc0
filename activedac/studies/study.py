"""What to compare, and the trials that it comes to."""

from dataclasses import dataclass, fields
from itertools import product
from typing import Any

from activedac.active.plugins import fingerprint, load_classifier
from activedac.active.settings import DEFAULT_ARMS, MISTAKES, LoopSettings, StrategySpec
from activedac.active.strategies import is_built_in, strategy_name
from activedac.bandit import PRIMARY_PRIOR
from activedac.errors import UserError
from activedac.models.settings import ModelSettings

SWEPT = ("strategy", "batch_size", "before", "cost")


@dataclass(frozen=True)
class Trial:
    """One learning curve or, with no strategy, one fit to the fold's whole pool."""

    fold: int
    before: int
    cost: float | None
    strategy: str | None = None
    batch_size: int | None = None


@dataclass(frozen=True)
class Study:
    """The settings of a comparison. Those in `SWEPT` hold a tuple, and every combination runs."""

    strategy: tuple[StrategySpec, ...] = ("margin", "random")
    batch_size: tuple[int, ...] = (100,)
    before: tuple[int, ...] = (ModelSettings.before,)
    cost: tuple[float | None, ...] = (None,)
    seed_size: int = 100
    seed_strategy: str = "random"
    budget: int = 20_000
    folds: int | None = None
    max_folds: int | None = None
    split: str = "dialogue"
    features: str = ModelSettings.features
    after: int = ModelSettings.after
    solver: str = ModelSettings.solver
    classifier: Any = None
    arms: tuple[StrategySpec, ...] = DEFAULT_ARMS
    prior: float = PRIMARY_PRIOR
    reward: str = MISTAKES
    validation_size: int = 200
    seed: int = 0

    def __post_init__(self) -> None:
        for name, values in self.sweeps().items():
            if not values or len(set(values)) < len(values):
                raise UserError(f"`{name}` needs at least one value, and none twice.")
        if self.max_folds is not None and self.max_folds < 1:
            raise UserError("`max_folds` must be at least 1.")
        if self.classifier is not None:
            load_classifier(self.classifier)
            if self.cost != (None,):
                raise UserError("`cost` is the built-in SVM's. Set it in your classifier instead.")
        for trial in self.trials(1):
            self.model_settings(trial)
            if trial.strategy:
                self.loop_settings(trial)

    def sweeps(self) -> dict[str, list[Any]]:
        values = {name: list(getattr(self, name)) for name in SWEPT}
        return values | {"strategy": [strategy_name(spec) for spec in self.strategy]}

    def trials(self, fold_count: int) -> list[Trial]:
        return trials_of(self.sweeps(), range(fold_count)[: self.max_folds])

    def model_settings(self, trial: Trial) -> ModelSettings:
        return ModelSettings.of(self, before=trial.before, cost=trial.cost)

    def loop_settings(self, trial: Trial) -> LoopSettings:
        shared = {f.name: getattr(self, f.name, None) for f in fields(LoopSettings)}
        spec = next(spec for spec in self.strategy if strategy_name(spec) == trial.strategy)
        own = {"strategy": spec, "batch_size": trial.batch_size, "fold": trial.fold}
        return LoopSettings(**shared | own)  # type: ignore[arg-type]

    def recorded(self) -> dict[str, Any]:
        """The settings as JSON. Users' own parts are hashed, so that an edit to one is noticed."""
        own = [
            f"{strategy_name(part)} {fingerprint(part)}"
            for part in (*self.strategy, *self.arms, self.classifier)
            if part is not None and not is_built_in(part)
        ]
        return {
            **vars(self),
            **self.sweeps(),
            "arms": [strategy_name(arm) for arm in self.arms],
            "classifier": None if self.classifier is None else strategy_name(self.classifier),
            "own_parts": own,
        }


def trials_of(sweeps: dict[str, Any], folds: Any) -> list[Trial]:
    """Trials that share a feature matrix come together."""
    curves = [*product(sweeps["strategy"], sweeps["batch_size"]), (None, None)]
    return [
        Trial(fold, before, cost, *curve)
        for fold, before, cost, curve in product(folds, sweeps["before"], sweeps["cost"], curves)
    ]
