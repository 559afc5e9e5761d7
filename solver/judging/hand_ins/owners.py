"""Whose each file of an export is, where `--hand-in` or the platform's names say so."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from solver.files import Entry, File, common_folder, is_named_as_archive
from solver.judging.answers import is_a_program
from solver.judging.pairing import Role, is_stray_answer, last_name, role_by_name, role_of
from solver.results import Skipped

NOBODY = ""  # owns the files that belong to no person
Owned = dict[str, dict[Entry, str]]  # each person's files, with the paths that they pair by

_CANVAS = re.compile(r"(?<![^/])([^/]+?)_(?i:late_)?(?P<id>\d+)_(?:\d+_|(?=text|link))")
_MOODLE = re.compile(r"(?<![^/])([^/]+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?/?")
_TEAMS = re.compile(r"(?<![^/])([^/]+)/(?P<id>[^/]+)/(?i:version) (?P<version>[0-9]{1,9})/")
_TEAMS_DRAFT = re.compile(r"(?<![^/])Working files/([^/]+)/(?P<id>[^/]+)/")
_PLATFORMS = {"canvas": _CANVAS, "moodle": _MOODLE, "teams": _TEAMS}
_DEPTH = re.compile(r"depth=([0-9]{1,3})")
_SECOND_UPLOAD = re.compile(r"-\d+(?=(?:\.\w+)?$)")


@dataclass(frozen=True)
class _Claim:
    entry: Entry
    path: str  # what it pairs by
    name: str = NOBODY
    person_id: str = ""  # tells namesakes apart


def is_a_named_layout(text: str) -> bool:
    return text in _PLATFORMS or _DEPTH.fullmatch(text) is not None


def divide(paths: Mapping[Entry, str], layout: str, case_names: Collection[str]) -> Owned:
    """`layout` is a platform, `depth=N`, or a pattern whose first group is the person's name."""
    depth = _DEPTH.fullmatch(layout)
    if depth:
        return _by_depth(paths, int(depth[1]))
    if layout == "teams":
        return _by_person(_newest_versions(paths))
    pattern = _PLATFORMS.get(layout) or re.compile(layout)
    claims = [_claim(entry, path, pattern) for entry, path in paths.items()]
    if layout == "canvas":
        claims = [_without_upload_number(claim, case_names) for claim in claims]
    return _by_person(claims)


def platform_of(paths: Mapping[Entry, str], case_names: Collection[str]) -> str | None:
    """Recognises the exports whose names are unmistakable."""
    if any(map(_MOODLE.search, paths.values())):
        return "moodle"
    if _is_canvas(paths, case_names):
        return "canvas"
    return None


def may_be_teams(paths: Iterable[str]) -> bool:
    return any(map(_TEAMS.search, paths))


def is_answer(entry: Entry) -> bool:
    if not isinstance(entry, File) or role_by_name(entry.name) is Role.OTHER:
        return False
    if role_of(entry) is Role.ANSWER:
        return not is_a_program(entry)
    return is_stray_answer(entry)


def _is_canvas(paths: Mapping[Entry, str], case_names: Collection[str]) -> bool:
    """Canvas puts all its files, such as `ann_11_901_1.out`, side by side in one folder.

    So `ann/run_1_2_3.out` beside `bob/` is no such file, and nor is one that a case is named like.
    """
    folders = set()
    others = []
    for entry, path in paths.items():
        match = _CANVAS.search(path)
        if not match:
            others.append(entry)
            continue
        own_name = path[match.start() :].partition("/")[0]
        if last_name(own_name) in case_names:
            return False
        folders.add(path[: match.start()])
    if len(folders) != 1:
        return False
    (folder,) = folders
    for entry in others:
        is_beside_them = folder.startswith(paths[entry][: paths[entry].rfind("/") + 1])
        if not is_beside_them:
            return False
    return True


def _claim(entry: Entry, path: str, pattern: re.Pattern[str]) -> _Claim:
    """`all/ann_11_901_1.out` is ann's, whose id is 11, and pairs as `all/1.out`."""
    match = pattern.search(path)
    if not match or not match[1]:
        return _Claim(entry, path)
    rest = path[: match.start()] + path[match.end() :]
    return _Claim(entry, rest, match[1], match.groupdict().get("id") or "")


def _without_upload_number(claim: _Claim, case_names: Collection[str]) -> _Claim:
    """Canvas calls a second upload of `1.out` `1-1.out`."""
    if last_name(claim.path) in case_names:
        return claim
    return replace(claim, path=_SECOND_UPLOAD.sub("", claim.path))


def _newest_versions(paths: Mapping[Entry, str]) -> list[_Claim]:
    """Beside `Ann/Week 3/Version 10/`, the files of `Ann/Week 3/Version 2/` are skipped."""
    matches = {entry: _TEAMS.search(path) for entry, path in paths.items()}
    newest: dict[tuple[str, ...], int] = defaultdict(int)
    for match in matches.values():
        if match:
            work = match.group(1, "id")
            newest[work] = max(newest[work], int(match["version"]))

    claims = []
    for entry, path in paths.items():
        match = matches[entry]
        if match:
            version = newest[match.group(1, "id")]
            if int(match["version"]) < version:
                entry = Skipped(entry.path, "an older version. Only the newest counts")
            claims.append(_claim(entry, path, _TEAMS))
        else:
            if _TEAMS_DRAFT.search(path):
                entry = Skipped(entry.path, "a working file, which was not handed in")
            claims.append(_claim(entry, path, _TEAMS_DRAFT))
    return claims


def _by_depth(paths: Mapping[Entry, str], depth: int) -> Owned:
    """At depth 2, `7A/ann/1.out` is the work of `7A/ann`. At depth 0, all is one person's."""
    claims = []
    for entry, path in paths.items():
        steps = path.split("/")
        is_a_closed_archive = len(steps) == depth and is_named_as_archive(path)
        if len(steps) > depth or is_a_closed_archive:
            claims.append(_Claim(entry, "/".join(steps[depth:]), "/".join(steps[:depth])))
        else:
            claims.append(_Claim(entry, path))
    wrapper = common_folder([claim.name for claim in claims if claim.name != NOBODY])
    return _by_person(replace(claim, name=claim.name.removeprefix(wrapper)) for claim in claims)


def _by_person(claims: Iterable[_Claim]) -> Owned:
    """Namesakes get their ids, as in `ann (11)` and `ann (12)`."""
    by_name_and_id: dict[str, Owned] = defaultdict(lambda: defaultdict(dict))
    for claim in claims:
        by_name_and_id[claim.name][claim.person_id][claim.entry] = claim.path
    owned = {}
    for name, namesakes in by_name_and_id.items():
        for person_id, files in namesakes.items():
            label = f"{name} ({person_id})" if len(namesakes) > 1 else name
            owned[label] = files
    return owned
