"""The kinds of value that requests carry, with their limits."""

from typing import Annotated

from pydantic import Field, StringConstraints

# A string with any constraint must be valid Unicode, which rules out lone surrogates.
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)]
Index = Annotated[int, Field(ge=0, lt=2**31)]
