"""Renders a web page that needs nothing but itself, and on which users' text stays text."""

from importlib import resources
from typing import TYPE_CHECKING

from markupsafe import Markup

from puzzledrop.pictures.page_assets import assemble_assets
from puzzledrop.text import clipped, printable

if TYPE_CHECKING:
    from jinja2 import Environment

_LONGEST_TEXT = 2100  # the longest key, and the longest name in its archive


def render_page(package: str, template: str, script: str | None = None, **values: object) -> str:
    """Renders a template from the package's `templates/`, where its script lies too."""
    assets = assemble_assets(resources.files(package) / "templates", "document.css", script)
    page = _environment(package).get_template(template)
    return page.render(
        values,
        style=Markup(assets.style),
        script=Markup(assets.script),
        policy=Markup("; ".join(assets.policy)),
    )


def _environment(package: str) -> "Environment":
    import jinja2  # slow to import, and few runs write a page

    loaders = [jinja2.PackageLoader(package), jinja2.PackageLoader("puzzledrop.pictures")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        finalize=_safe_to_show,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _safe_to_show(value: object) -> object:
    if type(value) is str:  # and not Markup, which is a subclass, and is our own text
        return printable(clipped(value, _LONGEST_TEXT))
    return value
