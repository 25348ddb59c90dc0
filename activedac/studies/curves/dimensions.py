"""A trial's results as those of one curve: in one dimension, or in all of them together."""

from typing import Any

import numpy as np

from activedac.studies.metrics import METRICS
from activedac.studies.study import TrialResult


def parts_of(result: TrialResult) -> list[dict[str, Any]]:
    """What was measured in each dimension. Formats 1 and 2 have one, beside the trial itself."""
    if "dimensions" in result:
        return result["dimensions"]
    return [result | {"tested": sum(cell[-1] for cell in result["confusion"])}]


def scheme_of(manifest: dict[str, Any]) -> list[dict[str, Any]]:
    """Each dimension's `name`, `acts` and whether it allows `several`."""
    data = manifest["data"]
    return data.get("dimensions", [{"name": "act", "acts": data["acts"], "several": False}])


def in_dimension(
    manifest: dict[str, Any], results: list[TrialResult], number: int
) -> tuple[dict[str, Any], list[TrialResult]]:
    """A study as if it had only this dimension, and only the folds with test rows in it."""
    dimension, parts = scheme_of(manifest)[number], (parts_of(one)[number] for one in results)
    kept: list[TrialResult] = [
        r | {"dimensions": [p]} for r, p in zip(results, parts, strict=True) if p["tested"]
    ]
    folds = list(dict.fromkeys(result["trial"]["fold"] for result in kept))
    name = f"{manifest['data']['name']}, {dimension['name']}"
    data = {"name": name, "acts": dimension["acts"], "dimensions": [dimension]}
    return manifest | {"data": data, "settings": manifest["settings"] | {"folds_run": folds}}, kept


def together(result: TrialResult) -> TrialResult:
    """The result with one curve: the dimensions' mean, weighted by their test rows.

    A stopping rule holds once it has held in every dimension.
    """
    first, *others = parts = parts_of(result)
    if not others:
        return result | first
    tested = [part["tested"] for part in parts]
    scores = [[[point[name] for name in METRICS] for point in part["points"]] for part in parts]
    means = np.average(scores, axis=0, weights=tested).tolist()
    points = [
        point | dict(zip(METRICS, mean, strict=True))
        for point, mean in zip(first["points"], means, strict=True)
    ]
    stops = {rule: [part["stops"][rule] for part in parts] for rule in first.get("stops", ())}
    last = {rule: max(counts) if all(counts) else None for rule, counts in stops.items()}
    return result | {"points": points, "tested": sum(tested), "stops": last}
