"""Times as transcripts and tables write them."""

import re

_CLOCK = re.compile(
    r"(?:(\d{1,3}):)?(\d{1,3}):(\d{1,2}(?:[.,]\d+)?)(?:\s?([ap])\.?\s?m\.?)?", re.IGNORECASE
)


def seconds(clock: str, of_day: bool = False) -> float | None:
    """The seconds in `1:02:03.5`, `02:03` or `2:03 PM`; None for any other text.

    Two fields are minutes and seconds, unless they are a time `of_day` or have AM or PM.
    """
    match = _CLOCK.fullmatch(clock)
    if not match:
        return None
    fields = [float(field.replace(",", ".")) for field in match.groups()[:3] if field]
    if len(fields) == 2:
        fields = [*fields, 0] if of_day or match[4] else [0, *fields]
    if match[4]:
        fields[0] = fields[0] % 12 + (12 if match[4] in "pP" else 0)
    return fields[0] * 3600 + fields[1] * 60 + fields[2]


def time_cell(time: float | str | None) -> str:
    """A time in a recording as seconds, to the millisecond. A time of day stays as written."""
    if isinstance(time, str):
        offset = seconds(time) if time[-1:].isdigit() else None
        return time if offset is None else time_cell(offset)
    return "" if time is None else f"{time:.3f}".rstrip("0").removesuffix(".")
