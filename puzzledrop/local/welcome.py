"""What `serve` says when it has started."""

import socket
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from puzzledrop.local.storage import DataLocation
from puzzledrop.stack import local_stack
from puzzledrop.text import counted, printable, some_of

if TYPE_CHECKING:  # it loads moto
    from puzzledrop.local.storage import Holdings

_WELCOME = """\
Drop puzzles in your browser: {link}
{for_a_class}
Serving the buckets `puzzles` and `results` at {url}. Ctrl-C stops it.
{storage}

In another terminal:

  export AWS_ACCESS_KEY_ID={secret} AWS_SECRET_ACCESS_KEY={secret} AWS_DEFAULT_REGION={region}
  export AWS_ENDPOINT_URL={url}
  aws s3 cp my-puzzle.txt s3://puzzles/
  aws s3 cp s3://results/my-puzzle.txt.json -
  puzzledrop submit --endpoint-url {url} my-puzzle.txt
"""
_FOR_A_CLASS = """\
That link solves any input, so it is yours alone, and the class's address refuses it.
The class's address is for the links that `exercise` and `invite` print: {class_url}
"""
_TEMPORARY = "They are temporary, so files and links end when this stops."
_EVERY_ADDRESS = ("0.0.0.0", "::", "")
_MOST_NAMED = 5


def describe_storage(location: DataLocation, holdings: "Holdings | None", exercises: int) -> str:
    """Says where the data is and what is there, so that a wrong folder is seen at once."""
    if location.is_temporary or not holdings:
        return _TEMPORARY
    if not (exercises or holdings.uploads or holdings.results):
        held = "no exercises, uploads or results yet"
    else:
        held = (
            f"{counted(exercises, 'exercise', 'exercises')}, "
            f"{counted(holdings.uploads, 'upload', 'uploads')} and "
            f"{counted(holdings.results, 'result', 'results')} ({holdings.size / 1e6:,.1f} MB)"
        )
    return printable(f"They are kept in {location.path}, which holds {held}.")


def welcome_text(link: str, url: str, storage: str, class_url: str | None) -> str:
    for_a_class = _FOR_A_CLASS.format(class_url=class_url) if class_url else ""
    return _WELCOME.format(
        link=link,
        for_a_class=for_a_class,
        url=url,
        storage=storage,
        secret=local_stack.LOCAL_SECRET,
        region=local_stack.LOCAL_REGION,
    )


def address_warnings(
    host: str, page_host: str | None, url: str, page_url: str, links: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    """Says who else can reach the buckets, and which of the stored `links` lead nowhere."""
    port = urlsplit(url).port
    if not local_stack.is_loopback(host):
        where = "any of this machine's addresses" if host in _EVERY_ADDRESS else host
        yield (
            f"Anyone who can reach port {port} at {where} can read, write and delete in `puzzles` "
            "and `results`. To offer only the drop page, use --page-host in place of --host."
        )
    for link_url, names in links.items():
        if _leads_to(link_url, url, host) or (
            page_host and _leads_to(link_url, page_url, page_host)
        ):
            continue
        link = urlsplit(link_url)
        option = "0.0.0.0" if link.hostname == socket.gethostname().lower() else link.hostname
        yield (
            f"The links of {some_of(names, _MOST_NAMED)} are dead: they lead to {link_url}, which "
            f"is not served now. Start with --page-host {option} --page-port {link.port}, or "
            "make new links."
        )


def _leads_to(link_url: str, served_url: str, host: str) -> bool:
    link, served = urlsplit(link_url), urlsplit(served_url)
    return link.port == served.port and (host in _EVERY_ADDRESS or link.hostname == served.hostname)
