"""One head's part of a model's file: an object in the header, and some arrays."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from activedac.features.block import under_prefix, with_prefix
from activedac.models.calibration import Calibration
from activedac.models.choice import Choice, OneAct, SeveralActs
from activedac.models.head import Guided, Head, act_array
from activedac.models.network import Network
from activedac.models.record import TrainingRecord
from activedac.scheme import Dimension


def head_header(head: Head) -> dict[str, Any]:
    """Whatever is no array of numbers."""
    return {
        "dimension": head.dimension.to_json(),
        "acts": head.acts.tolist(),
        "allows_none": isinstance(head.choice, SeveralActs) and head.choice.allows_none,
        "sources": head.sources,
        "roles": None if head.roles is None else head.roles.tolist(),
        "record": head.record and asdict(head.record),
    }


def head_arrays(head: Head) -> dict[str, np.ndarray]:
    """The arrays, by name."""
    calibration = head.calibration
    arrays = {"weights": head.weights, "knots": calibration.knots, "heights": calibration.heights}
    if isinstance(head.choice, SeveralActs):
        arrays |= {"thresholds": head.choice.thresholds, "shares": head.choice.shares}
    if head.second_stage:
        arrays |= with_prefix("second_stage", head.second_stage._asdict())
    if head.guided:
        arrays |= {"guided.weights": head.guided.weights, "guided.tables": head.guided.tables}
    return arrays


def read_head(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Head:
    """The head that those two describe, in any format so far. Damage can raise any error."""
    dimension = Dimension.from_json(header["dimension"]) if "dimension" in header else Dimension()
    acts = header["acts"]
    layers, guided = under_prefix("second_stage", arrays), under_prefix("guided", arrays)
    numbers = [arrays["weights"], *guided.values()]
    if len(set(acts)) != len(acts) or not all(np.isfinite(part).all() for part in numbers):
        raise ValueError("the acts or weights are malformed")
    choice: Choice = OneAct()
    if dimension.several:
        thresholds, shares = (arrays[name].reshape(len(acts)) for name in ("thresholds", "shares"))
        choice = SeveralActs(thresholds, shares, header["allows_none"])
    return Head(
        dimension,
        act_array(acts),
        arrays["weights"],
        Calibration(arrays["knots"], arrays["heights"], dimension.several).checked(),
        choice,
        Network(**layers) if layers else None,
        Guided(tuple(header["sources"]), **guided) if header.get("sources") else None,
        None if header.get("roles") is None else np.array(header["roles"], dtype=bool),
        header["record"] and TrainingRecord(**header["record"]),
    )
