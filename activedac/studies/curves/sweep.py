"""The combinations of settings that a study compares."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import product
from pathlib import PurePath
from typing import Any

import numpy as np

from activedac.active.naming import Named, named, strategy_name, without_name
from activedac.active.oracles import check_noise
from activedac.active.plugins import fingerprint, load_classifier, load_plugin
from activedac.active.settings import LoopSettings
from activedac.active.strategies import loaded
from activedac.errors import UserError
from activedac.models.settings import ModelSettings
from activedac.studies.curves.own_features import load_transformer
from activedac.studies.curves.series import NONE
from activedac.studies.curves.settings import (
    DEFAULTS,
    FIXED,
    LOOP_SETTINGS,
    SWEEPABLE,
    CurveSettings,
)
from activedac.studies.study import Trial

_LOADERS = {
    "strategy": loaded,
    "classifier": load_classifier,
    "features": load_transformer,
    "oracle": load_plugin,
}


class Sweep:
    """Checked settings. Each of `SWEEPABLE` has one or more values, and every combination runs.

    Trials and results name a value by its label: a number or text as it is, an object by name.
    """

    def __init__(self, given: Mapping[str, Any]) -> None:
        if unknown := [name for name in given if name not in DEFAULTS]:
            raise UserError(f"Unknown setting {unknown[0]!r}. Use any of {', '.join(DEFAULTS)}.")
        settings = DEFAULTS | dict(given)
        self._specs = specs = {name: _specs(name, settings[name]) for name in (*SWEEPABLE, "arms")}
        self.labels = {name: [_label(spec) for spec in specs[name]] for name in specs}
        for name, labels in self.labels.items():
            if not labels or len(set(labels)) < len(labels):
                raise UserError(f"`{name}` needs at least one value, and none twice.")
        self.fixed = {name: _single(name, settings[name]) for name in FIXED if name != "arms"}
        self.fixed["arms"] = tuple(map(loaded, specs["arms"]))
        self.own_parts = [spec for name in specs for spec in specs[name] if _is_own(name, spec)]
        self._values = {name: [_loaded(name, spec) for spec in specs[name]] for name in SWEEPABLE}
        if any(c is not None for c in self._values["classifier"]) and any(self.labels["cost"]):
            raise UserError("`cost` is the built-in SVM's. Set it in your classifier instead.")
        for trial in self.trials([0]):
            self.model(trial)
            check_noise(self.settings(CurveSettings, trial).noise)
            if trial["strategy"]:
                self.settings(LoopSettings, trial)

    @property
    def passive(self) -> str | None:
        """The label of the strategy `random`, if it is among those compared."""
        strategies = self._values["strategy"]
        return next((_label(spec) for spec in strategies if without_name(spec) == "random"), None)

    @property
    def models(self) -> list[ModelSettings]:
        """The model settings of each trial of a fold."""
        return [self.model(trial)[0] for trial in self.trials([0])]

    def trials(self, folds: Iterable[int]) -> list[Trial]:
        """The trials of these folds."""
        return trials_of({name: self.labels[name] for name in SWEEPABLE}, folds)

    def settings[Settings: (LoopSettings, ModelSettings, CurveSettings)](
        self, kind: type[Settings], trial: Trial, **changes: Any
    ) -> Settings:
        """A trial's settings of one kind."""
        return kind(
            **{field.name: self._value(field.name, trial) for field in fields(kind)} | changes
        )

    def model(self, trial: Trial) -> tuple[ModelSettings, Any]:
        """A trial's model settings, and the user's own transformer if it uses one."""
        if isinstance(features := self._value("features", trial), str):
            return self.settings(ModelSettings, trial), None
        if trial["encoder"] or trial["start_from"]:
            raise UserError("`encoder` and `start_from` add to our features, not to your own.")
        return self.settings(ModelSettings, trial, features=ModelSettings.features), features

    def recorded(self) -> dict[str, Any]:
        """The settings as JSON.

        `own_parts` says what each name stands for, so that an edit or another meaning is noticed.
        """
        fixed = {name: self.fixed[name] for name in FIXED if name not in ("max_folds", "target")}
        meanings = [
            f"{_label(spec)}: {fingerprint(spec) if _is_own(name, spec) else without_name(spec)}"
            for name, specs in self._specs.items()
            for spec in specs
            if name == "strategy" or isinstance(spec, Named) or _is_own(name, spec)
        ]
        return self.labels | fixed | {"arms": self.labels["arms"], "own_parts": meanings}

    def _value(self, name: str, trial: Trial) -> Any:
        if name in self._values:
            return self._values[name][self.labels[name].index(trial[name])]
        return (self.fixed | trial)[name]


def sweep_of(manifest: Mapping[str, Any]) -> dict[str, list[Any]]:
    """The labels of each setting that could be swept, in the release that ran a study."""
    names = [name for name in manifest["extensible"] if name not in ("folds_run", "own_parts")]
    return {name: manifest["settings"][name] for name in names}


def swept_settings(manifest: Mapping[str, Any]) -> list[str]:
    """The settings that have several values."""
    return [name for name, labels in sweep_of(manifest).items() if len(labels) > 1]


def trials_of(labels: Mapping[str, Sequence[Any]], folds: Iterable[int]) -> list[Trial]:
    """For each fold and model, a learning curve for each loop, then a fit to the whole pool.

    In the whole pool's trial, the loop's settings are None.
    """
    loop = [name for name in labels if name in LOOP_SETTINGS]
    model = [name for name in labels if name not in loop]
    loops = [*product(*(labels[name] for name in loop)), [None] * len(loop)]
    return [
        dict(zip(["fold", *model, *loop], [*fold_and_model, *loop_values], strict=True))
        for fold_and_model in product(folds, *(labels[name] for name in model))
        for loop_values in loops
    ]


def _specs(name: str, given: Any) -> tuple[Any, ...]:
    """One value, a list of values or a dict of named values, as a tuple."""
    if isinstance(given, Mapping):
        return named({label: _plain(value) for label, value in given.items()})
    several = isinstance(given, Iterable) and not isinstance(given, str)
    values = [_plain(value) for value in (given if several else [given])]
    # The command line has no other way to put None in a list.
    return named([None if DEFAULTS[name] is None and v == NONE else v for v in values])


def _single(name: str, given: Any) -> Any:
    if len(values := _specs(name, given)) != 1:
        raise UserError(f"`{name}` takes one value: all the curves of a study share it.")
    return values[0]


def _plain(value: Any) -> Any:
    if isinstance(value, PurePath):
        return str(value)
    return value.item() if isinstance(value, np.generic) else value


def _label(spec: Any) -> Any:
    value = without_name(spec)
    return value if spec is None or isinstance(value, int | float) else strategy_name(spec)


def _is_own(name: str, spec: Any) -> bool:
    value = without_name(spec)
    if isinstance(value, str):
        return name in (*_LOADERS, "arms") and ":" in value
    return not isinstance(value, int | float | None)


def _loaded(name: str, spec: Any) -> Any:
    """The value with any `module:name` imported, since workers may not be able to import it."""
    value = spec if name == "strategy" else without_name(spec)
    return _LOADERS[name](value) if name in _LOADERS and value is not None else value
