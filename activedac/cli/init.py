"""`activedac init`: create a project without a server."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from activedac.cli import project_options as options
from activedac.cli.data_options import with_read_options
from activedac.cli.project_options import say

if TYPE_CHECKING:
    from activedac.readers import ReadOptions


@with_read_options
@options.with_settings
def command(
    project: options.Project,
    data: Annotated[str, typer.Option(metavar="FILE", help=options.DATA_HELP)],
    acts: options.Acts = None,
    *,
    settings: dict[str, Any],
    read_options: "ReadOptions",
) -> None:
    """Create a labelling project from your data."""
    options.create_project(project, data, acts, settings, read_options)
    say(f"Created {project}. Label it with `activedac label`, or in sheets from `suggest`.")
