"""What the members come to when they are unpacked: each symlink or hard link is its target."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from solver.files.entries import Entry, File, tidy_name
from solver.files.limits import Budget
from solver.results import Skipped

_MOST_HOPS = 16
_DEEPEST = 64
LONGEST_TARGET = 1024


@dataclass(frozen=True)
class Link:
    name: str
    target: str  # from the archive's root
    is_hard: bool = False


Member = Entry | Link


def symbolic(name: str, target: str) -> Link | Skipped:
    if target.startswith("/") or len(target) > LONGEST_TARGET:
        return _dead_end(name)
    return Link(name, tidy_name(f"{name.rpartition('/')[0]}/{target}"))


def resolve(members: Iterable[Member], budget: Budget, last_wins: bool) -> list[Entry]:
    """Replaces each link with its target, which then counts against the budget again."""
    by_name: dict[str, Member] = {}
    entries: list[Entry] = []
    for member in members:
        if isinstance(member, Link):
            budget.spend(name=member.name + member.target)
            # A hard link means the file that had the name at the time.
            target = by_name.get(member.target)
            if member.is_hard and isinstance(target, File):
                member = _copy(target, member.name, budget)
        else:
            budget.spend(name=member.name)
        replaced = by_name.get(member.name)
        if isinstance(replaced, File):
            reason = "replaced by a later member of the same name"
            entries.append(Skipped(member.name, reason) if last_wins else replaced)
        by_name[member.name] = member
    return entries + _with_links_followed(by_name, budget)


def _with_links_followed(by_name: dict[str, Member], budget: Budget) -> list[Entry]:
    links = {name: member for name, member in by_name.items() if isinstance(member, Link)}
    entries: list[Entry] = []
    for member in by_name.values():
        if not isinstance(member, Link):
            entries.append(member)
            continue
        target = by_name.get(_follow(member.target, links))
        if isinstance(target, File):
            entries.append(_copy(target, member.name, budget))
        else:
            entries.append(_dead_end(member.name))
    return entries


def _copy(file: File, name: str, budget: Budget) -> File:
    budget.spend(size=file.size)
    return replace(file, name=name)


def _follow(path: str, links: dict[str, Link]) -> str:
    """Gives the path with every link in it replaced, or "" if it leaves the archive or loops."""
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
    return Skipped(name, "a symlink that leads to no file in the archive")
