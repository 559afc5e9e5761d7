"""Follows links from member to member, and counts each as its target."""

from collections.abc import Iterable
from dataclasses import dataclass

from handlers import limits
from handlers.collection import File
from handlers.documents import Skipped

_MOST_HOPS = 16
_DEEPEST = 64
_LONGEST_NAME = 1024
LONGEST_TARGET = 1024


@dataclass(frozen=True)
class Link:
    name: str
    target: str  # from the archive's root


Member = File | Link | Skipped


def tidy(name: str) -> str:
    """A member's name as text, without `./` and doubled slashes."""
    if len(name) > _LONGEST_NAME:  # 25,000 of them could fill the function's memory
        name = f"{name[: _LONGEST_NAME // 2]}...{name[-_LONGEST_NAME // 2 :]}"
    name = name.encode(errors="surrogateescape").decode(errors="replace")
    return "/".join(part for part in name.split("/") if part not in ("", "."))


def symbolic(name: str, target: str) -> Link | Skipped:
    if target.startswith("/") or len(target) > LONGEST_TARGET:
        return _dead_end(name)
    return Link(name, tidy(f"{name.rpartition('/')[0]}/{target}"))


def resolve(members: list[Member]) -> list[File | Skipped]:
    by_name = {member.name: member for member in members}
    links = {name: member for name, member in by_name.items() if isinstance(member, Link)}
    entries: list[File | Skipped] = []
    for member in members:
        if not isinstance(member, Link):
            entries.append(member)
        elif isinstance(target := by_name.get(_follow(member.target, links)), File):
            entries.append(File(member.name, target.size, target.read))
        else:
            entries.append(_dead_end(member.name))
    check_size(entry.size for entry in entries if isinstance(entry, File))
    return entries


def check_size(sizes: Iterable[int]) -> None:
    if sum(sizes) > limits.MAX_UNPACKED_BYTES:
        raise limits.unpacked_too_large()


def _follow(path: str, links: dict[str, Link]) -> str:
    """The path with every link in it replaced, or "" if it leaves the archive or loops."""
    ahead = path.split("/")[::-1]
    walked = ""
    hops = 0
    while ahead:
        part = ahead.pop()
        if hops > _MOST_HOPS or len(ahead) > _DEEPEST or (part == ".." and not walked):
            return ""
        walked = walked.rpartition("/")[0] if part == ".." else f"{walked}/{part}".lstrip("/")
        if link := links.get(walked):
            ahead += link.target.split("/")[::-1]
            walked = ""
            hops += 1
    return walked


def _dead_end(name: str) -> Skipped:
    return Skipped(name, "a link that leads to no file in the archive")
