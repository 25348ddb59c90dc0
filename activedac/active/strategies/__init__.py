"""Query strategies: plain functions from a `Query` to pool rows."""

from collections.abc import Callable, Sequence
from typing import Any

from activedac.active.naming import (
    CHOOSERS,
    Named,
    StrategySpec,
    named,
    strategy_name,
    without_name,
)
from activedac.active.plugins import load_plugin
from activedac.active.strategies import uncertainty
from activedac.active.strategies.badge import badge
from activedac.active.strategies.committee import committee
from activedac.active.strategies.core_set import core_set
from activedac.active.strategies.diverse import diverse
from activedac.active.strategies.impact import impact
from activedac.active.strategies.modal import from_modal, required_parameters
from activedac.active.strategies.query import Query, Strategy
from activedac.active.strategies.rare import rare
from activedac.active.strategies.varied import varied
from activedac.errors import UserError
from activedac.scheme import Dimension

STRATEGIES: dict[str, Strategy] = {
    "margin": uncertainty.margin,
    "impact": impact,
    "random": uncertainty.random,
    "hyperplane": uncertainty.hyperplane,
    "least-confidence": uncertainty.least_confidence,
    "entropy": uncertainty.entropy,
    "committee": committee,
    "diverse": diverse,
    "rare": rare,
    "core-set": core_set,
    "badge": badge,
}
# These need no model, so they can choose the seed.
SEED_STRATEGIES: dict[str, Strategy] = {
    "random": lambda query: query.sample(query.size),
    "varied": varied,
}
# These rest on probabilities that add up to 1, or on one act that wins.
_FOR_ONE_ACT = ("hyperplane", "least-confidence", "entropy", "rare", "badge")

__all__ = ["STRATEGIES", "Query", "Strategy", "named", "resolve", "strategy_name"]


def is_built_in(spec: StrategySpec) -> bool:
    """Whether the strategy is one of ours, given by its own name."""
    return isinstance(spec, str) and ":" not in spec


def loaded(spec: StrategySpec) -> StrategySpec:
    """The strategy with its `module:name` imported, under the name that it had."""
    source = without_name(spec)
    if isinstance(source, str) and not is_built_in(source):
        return Named(strategy_name(spec), load_plugin(source))
    return spec


def resolve(spec: StrategySpec) -> Strategy:
    """The strategy for a built-in name, a `module:name`, or a function of ours or of modAL's."""
    spec = without_name(spec)
    if isinstance(spec, str) and is_built_in(spec):
        if spec not in STRATEGIES:
            known = ", ".join([*STRATEGIES, *CHOOSERS])
            raise UserError(f"Unknown strategy {spec!r}. Use one of {known}, or module:name.")
        return STRATEGIES[spec]
    function = load_plugin(spec)
    if not callable(function):
        raise UserError(f"The strategy {spec!r} is not a function. Name one that takes a Query.")
    return from_modal(function) if _is_modal(function) else function


def check_scheme(specs: Sequence[StrategySpec], dimensions: Sequence[Dimension]) -> None:
    """Refuse a strategy that can't serve these dimensions."""
    for spec in specs if any(dimension.several for dimension in dimensions) else ():
        source = without_name(spec)
        if source in _FOR_ONE_ACT if is_built_in(source) else _is_modal(load_plugin(source)):
            usable = ", ".join(name for name in STRATEGIES if name not in _FOR_ONE_ACT)
            raise UserError(
                f"The strategy {strategy_name(spec)!r} needs one act an utterance. "
                f"With several, use one of {usable}."
            )


def _is_modal(function: Callable[..., Any]) -> bool:
    return len(required_parameters(function)) > 1
