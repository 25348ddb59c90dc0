"""How a language model is asked."""

import math
from dataclasses import dataclass, fields
from typing import Annotated

from activedac.errors import UserError

_ROUNDS = 8


@dataclass(frozen=True)
class RequestSettings:
    """The limits on requests."""

    request_rows: Annotated[int, "The most rows to ask about in one request."] = 25
    parallel: Annotated[int, "The most requests that are open at once."] = 4
    timeout: Annotated[float, "Seconds to wait for a reply."] = 300

    def __post_init__(self) -> None:
        for field in fields(self):
            if not 0 < getattr(self, field.name) < math.inf:
                raise UserError(f"`{field.name}` must be a number above 0.")

    def rounds(self, rows: int) -> list[int]:
        """How many rows to choose at a time. Each round's guesses help to choose the next."""
        size = self.request_rows * max(1, math.ceil(rows / _ROUNDS / self.request_rows))
        return [min(size, rows - start) for start in range(0, rows, size)]
