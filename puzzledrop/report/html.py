"""Renders a web page that needs nothing but itself, and on which users' text stays text."""

import base64
import hashlib
from importlib import resources
from typing import TYPE_CHECKING

from markupsafe import Markup

from puzzledrop.text import clipped, printable

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

    from jinja2 import Environment

_LONGEST_TEXT = 2100  # the longest key, and the longest name in its archive
_PLAYER = resources.files("puzzledrop.practice") / "static"
_OWN = resources.files("puzzledrop.report") / "templates"


def render(name: str, package: str = "puzzledrop.report", **values: object) -> str:
    """Renders the package's template `NAME.html`, with the player and `NAME.js` if there is one."""
    style = _concatenate(_OWN / "theme.css", _PLAYER / "player.css", _OWN / "page.css")
    script = _script_for(name)
    template = _environment(package).get_template(f"{name}.html")
    return template.render(
        values,
        style=Markup(style),
        style_hash=_policy_hash(style),
        script=Markup(script),
        script_hash=_policy_hash(script),
    )


def _script_for(name: str) -> str:
    own_script = _OWN / f"{name}.js"
    if not own_script.is_file():
        return ""
    return _concatenate(_PLAYER / "boards.js", _PLAYER / "player.js", own_script)


def _concatenate(*files: "Traversable") -> str:
    return "".join(file.read_text("utf-8") for file in files)


def _environment(package: str) -> "Environment":
    import jinja2  # slow to import, and few runs write a page

    loaders = [jinja2.PackageLoader(package), jinja2.PackageLoader("puzzledrop.report")]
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


def _policy_hash(text: str) -> str:
    """Gives the hash by which the page's Content-Security-Policy allows an inline text."""
    digest = hashlib.sha256(text.encode()).digest()
    return base64.b64encode(digest).decode()
