"""The names under which strategies appear in histories and results."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from activedac.errors import UserError
lazy from activedac.active.history import SEED, VALIDATION


@dataclass(frozen=True)
class Named:
    """A strategy under a name of its own. As in `functools.partial`, `func` is what it wraps."""

    name: str
    func: Any


# A built-in strategy's name, `module:name` or a function; or one of those under another name.
StrategySpec = str | Callable[..., Any] | Named
# These choose one of several strategies each round.
BANDIT, UNIFORM = CHOOSERS = ("bandit", "uniform")


def strategy_name(spec: Any) -> str:
    """The name of a strategy, however it was given."""
    if isinstance(spec, str):
        return spec
    if isinstance(spec, Named):
        return spec.name
    return getattr(getattr(spec, "func", spec), "__name__", type(spec).__name__)


def without_name(spec: Any) -> Any:
    """The built-in name, `module:name` or function behind a strategy that may be `Named`."""
    return without_name(spec.func) if isinstance(spec, Named) else spec


def _is_name(spec: Any) -> bool:
    return isinstance(spec, str | Named | int | float | None)


def named(strategies: Any) -> tuple[Any, ...]:
    """Give each strategy a name that no other has.

    Parameters
    ----------
    strategies : strategy, sequence of strategies, or dict of name to strategy
        Different functions of one name, such as two closures, become ``f`` and ``f 2``.
        A strategy that is given twice keeps its name, so that the caller can refuse it.
    """
    if isinstance(strategies, Mapping):
        for name in strategies:
            if not isinstance(name, str) or name.strip() in ("", SEED, VALIDATION):
                raise UserError(f"A strategy can't be named {name!r}. Use another word.")
        return tuple(Named(name, spec) for name, spec in strategies.items())
    is_single = isinstance(strategies, str) or not isinstance(strategies, Collection | Iterator)
    specs = [strategies] if is_single else list(strategies)
    taken = {SEED, VALIDATION, *(strategy_name(spec) for spec in specs if _is_name(spec))}
    renamed: dict[int, Any] = {}
    for function in specs:
        if not _is_name(function) and id(function) not in renamed:
            own = name = strategy_name(function)
            numbers = count(2)
            while name in taken:
                name = f"{own} {next(numbers)}"
            taken.add(name)
            renamed[id(function)] = function if name == own else Named(name, function)
    return tuple(renamed.get(id(spec), spec) for spec in specs)
