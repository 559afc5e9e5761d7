"""The files that a pupil may download: their own input, and the hard cases."""

import base64
import io
import zipfile
from collections.abc import Mapping
from functools import cache

from puzzledrop.classroom.page import pupils
from puzzledrop.classroom.page.visits import Visit
from puzzledrop.classroom.page.web import Fields
from puzzledrop.practice import hard_cases


def own_input(visit: Visit, fields: Fields) -> Fields:
    cases = pupils.input_of(visit).cases
    if len(cases) == 1:
        return _file("input.txt", cases[0].encode())
    files = {f"{number:02}.in": text.encode() for number, text in enumerate(cases, 1)}
    return _several("input.zip", files, fields)


def hard_case_files(visit: Visit, fields: Fields) -> Fields:
    return _several("hard-cases.zip", _hard_cases(visit.invitation.puzzle), fields)


@cache
def _hard_cases(puzzle: str) -> dict[str, bytes]:
    files = {}
    for case in hard_cases(puzzle, 1):
        files[f"{case.name}.in"] = case.puzzle
        files[f"{case.name}.ans"] = case.answer()
    return files


def _several(zip_name: str, files: dict[str, bytes], fields: Fields) -> Fields:
    """Gives one zip, or a `.txt` for each file if the page's browser would block a zip."""
    if fields.get("as_text"):
        return {"files": [_file(f"{name}.txt", data) for name, data in files.items()]}
    return _file(zip_name, _zipped(files))


def _file(name: str, data: bytes) -> Fields:
    return {"name": name, "base64": base64.b64encode(data).decode()}


def _zipped(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()
