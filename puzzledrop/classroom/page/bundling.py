"""Joins JavaScript modules into one script, in which each keeps a scope of its own.

                                         modules["b.js"] = (() => {
    import { one } from "./a.js";        const { one } = modules["a.js"];
    export const two = one + 1;          const two = one + 1;
                                         return { two };
                                         })();

It knows `import { a, b }`, `import * as a`, and `export` before a function, a class or a constant.
"""

import re
from collections.abc import Callable
from graphlib import TopologicalSorter

_IMPORT = re.compile(
    r'^import (?:\* as )?(?P<names>\w+|\{[\w\s,]+\}) from "\./(?P<module>[\w.-]+)";', re.MULTILINE
)
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.MULTILINE)


def bundle(entry: str, read: Callable[[str], str]) -> str:
    """Gives a script that runs the entry module, after all that it imports."""
    sources = _sources(entry, read)
    imports = {name: _imports(source) for name, source in sources.items()}
    in_order = TopologicalSorter(imports).static_order()
    scopes = "".join(_scoped(name, sources[name]) for name in in_order)
    return f'"use strict";\nconst modules = {{}};\n{scopes}'


def _sources(entry: str, read: Callable[[str], str]) -> dict[str, str]:
    sources: dict[str, str] = {}
    wanted = [entry]
    while wanted:
        name = wanted.pop()
        if name not in sources:
            sources[name] = read(name)
            wanted += _imports(sources[name])
    return sources


def _imports(source: str) -> list[str]:
    return [found["module"] for found in _IMPORT.finditer(source)]


def _scoped(name: str, source: str) -> str:
    exported = ", ".join(_EXPORT.findall(source))
    body = _IMPORT.sub(r'const \g<names> = modules["\g<module>"];', source)
    body = _EXPORT.sub("", body)
    return f'modules["{name}"] = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();\n'
