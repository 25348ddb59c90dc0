"""The settings of the active learning loop."""

from dataclasses import dataclass, replace
from typing import Annotated

from activedac.active.naming import (
    BANDIT,
    CHOOSERS,
    StrategySpec,
    named,
    strategy_name,
    without_name,
)
from activedac.bandit import PRIMARY_PRIOR
from activedac.errors import UserError
lazy from activedac.active.strategies import SEED_STRATEGIES, loaded, resolve

DEFAULT_ARMS = ("impact", "margin", "diverse")
MISTAKES, VALIDATION_GAIN = REWARDS = ("mistakes", "validation")


@dataclass(frozen=True)
class LoopSettings:
    """`budget` counts every row asked. `prior` is the bandit's prior mean for the first arm."""

    strategy: Annotated[
        StrategySpec,
        "margin, impact, random, hyperplane, least-confidence, entropy, committee, diverse, "
        "rare, core-set, badge, bandit, uniform or module:name.",
    ] = "margin"
    batch_size: Annotated[int, "Labels a round."] = 100
    seed_size: Annotated[int, "Labels before the first model."] = 100
    seed_strategy: Annotated[str, "How the seed is chosen: random or varied."] = "random"
    budget: Annotated[int | None, "Labels in all."] = None
    arms: Annotated[tuple[StrategySpec, ...], "Strategies that bandit and uniform choose from."] = (
        DEFAULT_ARMS
    )
    prior: Annotated[float, "The bandit's prior reward for the first arm."] = PRIMARY_PRIOR
    reward: Annotated[str, "The bandit's reward: mistakes or validation."] = MISTAKES
    validation_size: Annotated[int, "Labels spent on the validation reward."] = 200
    seed: Annotated[int, "Decides the folds and every random choice."] = 0
    fold: int = 0

    def __post_init__(self) -> None:
        for name in ("batch_size", "seed_size", "budget", "validation_size"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise UserError(f"`{name}` must be at least 1.")
        if self.seed < 0:
            raise UserError("`seed` must be 0 or more.")
        for name, known in (("seed_strategy", SEED_STRATEGIES), ("reward", REWARDS)):
            if getattr(self, name) not in known:
                raise UserError(f"`{name}` must be {' or '.join(known)}.")
        if not self.arms or any(without_name(arm) in CHOOSERS for arm in self.arms):
            raise UserError("`arms` must name strategies other than bandit and uniform.")
        if len(set(map(strategy_name, named(self.arms)))) < len(self.arms):
            raise UserError("`arms` names a strategy twice. Give each once.")
        if not abs(self.prior) <= 1:
            raise UserError("`prior` is a mean reward, from -1 to 1.")
        for spec in self.playable:
            resolve(spec)

    @property
    def uses_bandit(self) -> bool:
        """Whether the bandit chooses each round's strategy."""
        return bool(without_name(self.strategy) == BANDIT)

    @property
    def playable(self) -> tuple[StrategySpec, ...]:
        """The strategies that a round may use."""
        return named(self.arms if without_name(self.strategy) in CHOOSERS else self.strategy)

    def with_plugins_loaded(self) -> LoopSettings:
        """The same settings for a process that can't import the user's modules."""

        arms = tuple(map(loaded, named(self.arms)))
        return replace(self, strategy=loaded(self.strategy), arms=arms)
