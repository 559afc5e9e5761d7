"""Assembles the style and the script that a web page holds inline, and the policy that allows them.

Reports, replays, boards and the drop page all get theirs here. JavaScript modules are joined into
one script, in which each keeps a scope of its own:

                                         modules["b.js"] = (() => {
    import { one } from "./a.js";        const { one } = modules["a.js"];
    export const two = one + 1;          const two = one + 1;
                                         return { two };
                                         })();

It knows `import { a, b }`, `import * as a`, and `export` before a function, a class or a constant.
"""

import base64
import hashlib
import re
from dataclasses import dataclass
from graphlib import TopologicalSorter
from importlib import resources
from importlib.resources.abc import Traversable

_SHARED = resources.files("puzzledrop.pictures") / "static"
_IMPORT = re.compile(
    r'^import (?:\* as )?(?P<names>\w+|\{[\w\s,]+\}) from "\./(?P<module>[\w.-]+)";', re.MULTILINE
)
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.MULTILINE)


@dataclass(frozen=True)
class PageAssets:
    style: str
    script: str

    @property
    def policy(self) -> list[str]:
        """Lists what a Content-Security-Policy must allow: these two texts, and inline images."""
        # An earlier page is recognised by how it starts, so the images stay first.
        return [
            "img-src data:",
            f"style-src 'sha256-{_policy_hash(self.style)}'",
            f"script-src 'sha256-{_policy_hash(self.script)}'",
        ]


def assemble_assets(folder: Traversable, style_sheet: str, script: str | None) -> PageAssets:
    """Adds the theme and the player. A file is taken from `folder`, or else from our `static/`."""
    sheets = ("theme.css", "player.css", style_sheet)
    style = "".join(_read(folder, name) for name in sheets)
    return PageAssets(style, _bundle(folder, script) if script else "")


def _read(folder: Traversable, name: str) -> str:
    holder = folder if (folder / name).is_file() else _SHARED
    return (holder / name).read_text("utf-8")


def _policy_hash(text: str) -> str:
    digest = hashlib.sha256(text.encode()).digest()
    return base64.b64encode(digest).decode()


def _bundle(folder: Traversable, entry: str) -> str:
    """Gives a script that runs the entry module, after all that it imports."""
    sources = _sources(folder, entry)
    imports = {name: _imports(source) for name, source in sources.items()}
    in_order = TopologicalSorter(imports).static_order()
    scopes = "".join(_scoped(name, sources[name]) for name in in_order)
    return f'"use strict";\nconst modules = {{}};\n{scopes}'


def _sources(folder: Traversable, entry: str) -> dict[str, str]:
    sources: dict[str, str] = {}
    wanted = [entry]
    while wanted:
        name = wanted.pop()
        if name not in sources:
            sources[name] = _read(folder, name)
            wanted += _imports(sources[name])
    return sources


def _imports(source: str) -> list[str]:
    return [found["module"] for found in _IMPORT.finditer(source)]


def _scoped(name: str, source: str) -> str:
    exported = ", ".join(_EXPORT.findall(source))
    body = _IMPORT.sub(r'const \g<names> = modules["\g<module>"];', source)
    body = _EXPORT.sub("", body)
    return f'modules["{name}"] = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();\n'
