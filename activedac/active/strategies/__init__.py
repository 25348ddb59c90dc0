"""Query strategies: plain functions from a `Query` to pool rows."""

import inspect
from typing import Any

from activedac.active.plugins import load_plugin
from activedac.active.settings import CHOOSERS, StrategySpec
from activedac.active.strategies import uncertainty
from activedac.active.strategies.committee import committee
from activedac.active.strategies.diverse import diverse
from activedac.active.strategies.modal import from_modal
from activedac.active.strategies.query import Query, Strategy
from activedac.active.strategies.rare import rare
from activedac.active.strategies.varied import varied
from activedac.errors import UserError

STRATEGIES: dict[str, Strategy] = {
    "margin": uncertainty.margin,
    "random": uncertainty.random,
    "hyperplane": uncertainty.hyperplane,
    "least-confidence": uncertainty.least_confidence,
    "entropy": uncertainty.entropy,
    "committee": committee,
    "diverse": diverse,
    "rare": rare,
}
# These need no model, so they can choose the seed.
SEED_STRATEGIES: dict[str, Strategy] = {"random": uncertainty.random, "varied": varied}

__all__ = ["STRATEGIES", "Query", "Strategy", "resolve", "strategy_name"]


def strategy_name(spec: StrategySpec) -> str:
    if isinstance(spec, str):
        return spec
    return getattr(getattr(spec, "func", spec), "__name__", type(spec).__name__)


def is_built_in(spec: StrategySpec) -> bool:
    return isinstance(spec, str) and ":" not in spec


def loaded(spec: StrategySpec) -> StrategySpec:
    """A `module:name` as a function that keeps that name."""
    if not isinstance(spec, str) or is_built_in(spec):
        return spec
    function = resolve(spec)

    def strategy(query: Query) -> Any:
        return function(query)

    strategy.__name__ = spec
    return strategy


def resolve(spec: StrategySpec) -> Strategy:
    """The strategy for a built-in name, a `module:name`, or a function of ours or of modAL's."""
    if isinstance(spec, str) and is_built_in(spec):
        if spec not in STRATEGIES:
            known = ", ".join([*STRATEGIES, *CHOOSERS])
            raise UserError(f"Unknown strategy {spec!r}. Use one of {known}, or module:name.")
        return STRATEGIES[spec]
    function = load_plugin(spec)
    if not callable(function):
        raise UserError(f"The strategy {spec!r} is not a function. Name one that takes a Query.")
    required = [
        parameter
        for parameter in inspect.signature(function).parameters.values()
        if parameter.default is parameter.empty and parameter.kind < parameter.VAR_POSITIONAL
    ]
    return from_modal(function) if len(required) > 1 else function
