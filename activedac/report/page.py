"""A report as one HTML file that needs nothing else. Every value is escaped."""

import base64
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from activedac.version import __version__


def render_page(template: str, **content: Any) -> str:
    """Render a template that extends base.html, which needs `title`, `verdict` and `command`."""
    environment = Environment(
        loader=PackageLoader("activedac.report"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    return environment.get_template(template).render(version=__version__, **content)
