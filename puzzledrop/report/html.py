"""A web page that needs nothing but itself, and on which users' text stays text."""

import base64
import hashlib
from importlib import resources

from markupsafe import Markup

from puzzledrop.text import clipped, printable

_LONGEST_TEXT = 2100  # the longest key, and the longest name in its archive
_PLAYER = resources.files("puzzledrop.practice") / "static"
_OWN = resources.files("puzzledrop.report") / "templates"


def render(name: str, package: str = "puzzledrop.report", **values: object) -> str:
    """Renders the package's template `NAME.html`, with the player and `NAME.js` if there is one."""
    import jinja2  # slow to import, and few runs write a page

    sheets = [_OWN / "theme.css", _PLAYER / "player.css", _OWN / "page.css"]
    modules = [_PLAYER / "boards.js", _PLAYER / "player.js", _OWN / f"{name}.js"]
    style = "".join(file.read_text("utf-8") for file in sheets)
    script = "".join(file.read_text("utf-8") for file in modules if modules[-1].is_file())
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader(package), jinja2.PackageLoader("puzzledrop.report")]
        ),
        autoescape=True,
        finalize=lambda value: (
            printable(clipped(value, _LONGEST_TEXT)) if type(value) is str else value
        ),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    hashes = {"style_hash": _hash(style), "script_hash": _hash(script)}
    template = templates.get_template(f"{name}.html")
    return template.render(values, style=Markup(style), script=Markup(script), **hashes)


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
