"""Turns the JSON of a stored record into its dataclass.

A field that a later release added is passed over, and one that an earlier release lacked has its
default. So a command and the page's function need not be of the same release.
"""

from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from cattrs import Converter

Stored = TypeVar("Stored")


def structure(fields: object, kind: type[Stored]) -> Stored:
    return _converter().structure(fields, kind)


@cache
def _converter() -> "Converter":
    import cattrs  # slow to import, and the page's first request reads no record

    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook(datetime, _moment)
    return converter


def _moment(text: str, kind: object) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC)
