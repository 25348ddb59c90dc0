"""Numbers as the cells of a table."""

import numpy as np


def percent(value: float, interval: float = np.nan, sign: str = "", digits: int = 1) -> str:
    if np.isnan(value):
        return ""
    spread = "" if np.isnan(interval) else f" ± {100 * interval:.{digits}f}"
    return f"{100 * value:{sign}.{digits}f}{spread}"


def p_value(value: float) -> str:
    return "" if np.isnan(value) else "< 0.001" if value < 0.001 else f"{value:.3f}"


def count(value: float, missing: str = "not reached") -> str:
    return missing if np.isnan(value) else f"{value:,.0f}"
