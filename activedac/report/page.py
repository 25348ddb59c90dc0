"""A report as one HTML file that needs nothing else. Every value is escaped."""

import base64
import io
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
lazy from matplotlib.figure import Figure

from activedac import __version__
from activedac.files import atomic_path


def _data_url(image: Figure | Path) -> str:
    if isinstance(image, Path):
        content = image.read_bytes()
    else:
        image.savefig(buffer := io.BytesIO(), format="png", dpi=130)
        content = buffer.getvalue()
    return "data:image/png;base64," + base64.b64encode(content).decode()


def render_page(template: str, **content: Any) -> str:
    """Render a template that extends base.html, which needs `title`, `verdict` and `command`."""
    environment = Environment(
        loader=PackageLoader("activedac.report"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["data_url"] = _data_url
    return environment.get_template(template).render(version=__version__, **content)


def write_page(path: Path, template: str, **content: Any) -> None:
    """Write what `render_page` gives."""
    with atomic_path(path) as partial:
        partial.write_text(render_page(template, **content), encoding="utf-8", errors="replace")
