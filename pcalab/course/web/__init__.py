"""What the slides and the site share: cells as HTML, the page templates and their assets."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from pygments.formatters import HtmlFormatter

ASSETS = Path(__file__).parent / "assets"

_TEMPLATES = Environment(loader=PackageLoader(__name__), autoescape=True, undefined=StrictUndefined)
_TEMPLATES.globals["code_colours"] = "\n".join(
    HtmlFormatter(style="xcode").get_token_style_defs(".highlight")
)


def fill(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
