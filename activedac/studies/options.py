"""Where a study runs and where its results go. None of this changes a result."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from activedac.errors import UserError


@dataclass(frozen=True)
class RunOptions:
    """The options that `run`, `multitask` and `compare` share."""

    jobs: Annotated[int | None, "Processes; else as many as cores and memory allow."] = None
    scheduler: Annotated[str | None, "Run on the Dask scheduler at this address."] = None
    out: Annotated[Path | None, "The results folder; else one under results/."] = None
    overwrite: Annotated[bool, "Replace results of other settings in --out."] = False
    force: Annotated[bool, "Also replace files that you edited or put there."] = False

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise UserError("`jobs` must be at least 1, or -1 for every core.")
