"""A worksheet's numbers and times as their formats show them."""

import datetime
import re
from typing import Any

from activedac.readers.cells import ShownNumber, cell_text

# Excel keeps 15 digits, so a longer number, such as an id, has lost its last ones.
_EXACT_BELOW = 1e15
_NUMBER_FORMAT = re.compile(
    r'((?:"[^"]*"|[^0#"])*)([0#][0#,]*(?<=[0#]))(?:\.([0#]+))?((?:"[^"]*"|[^0#"?])*)'
)
# Colours, locales and padding. `[$€-407]` shows its currency sign.
_UNSEEN = re.compile(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|\\")


def shown(value: Any, number_format: str | None) -> str:
    """What a person sees in the cell: `007`, `50%`, `$1,200.00`. A date is year-month-day."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.time) and "s" not in (number_format or "s").lower():
        return f"{value.hour}:{value.minute:02}"
    if not isinstance(value, int | float):
        return cell_text(value)
    layout = _NUMBER_FORMAT.fullmatch(_UNSEEN.sub(r"\1", number_format or "").split(";")[0])
    if not layout or abs(value) >= _EXACT_BELOW:
        return cell_text(float(f"{value:.15g}")) if abs(value) < _EXACT_BELOW else f"{value:.15g}"
    before, whole, decimals, after = layout.groups("")
    size = abs(value) * (100 if "%" in before + after else 1)
    digits, _, fraction = f"{size * (1 + 1e-15):.{len(decimals)}f}".partition(".")
    digits = f"{int(digits):,}" if "," in whole else digits.zfill(whole.count("0"))
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    number = f"{digits}.{fraction}".removesuffix(".")
    sign = "-" if value < 0 else ""
    text = ShownNumber(f"{sign}{before}{number}{after}".replace('"', ""))
    text.value = float(value)
    return text
