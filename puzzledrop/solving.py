"""`solve`: judges the inputs here, with the Lambda's own code."""

from collections.abc import Iterable

from handlers import judging
from handlers.collection import Case
from handlers.documents import Document, Skipped, Source
from puzzledrop.inputs import Folder, Input, NamedFile
from puzzledrop.results import Results


def solve(inputs: list[Input], puzzle: str | None, results: Results) -> None:
    for item in inputs:
        if isinstance(item, Folder):
            skipped: list[Skipped] = []
            found = judge_cases(item, item.cases, skipped, results, puzzle)
            add_folder(results, item, found, skipped)
            continue
        try:
            add_file(results, item, judging.judge_file(*item.read(), puzzle=puzzle))
        except OSError as error:
            results.missing.append(f"{item.path}: {error.strerror}")


def judge_cases(
    folder: Folder,
    cases: Iterable[Case],
    skipped: list[Skipped],
    results: Results,
    puzzle: str | None = None,
) -> list[Document]:
    found = []
    for case in cases:
        try:
            if document := judging.judge_case(case, Source(folder.path), skipped, puzzle):
                found.append(document)
        except OSError as error:
            results.missing.append(f"{error.filename}: {error.strerror}")
    return found


def add_file(results: Results, file: NamedFile, document: Document) -> None:
    judging.check_answer(document, file.answer, results.skipped)
    results.add(document, file.name)


def add_folder(
    results: Results, folder: Folder, found: list[Document], skipped: list[Skipped]
) -> None:
    for document in sorted(found, key=lambda document: document["source"]["name"]):
        document["source"]["archive"] = None
        results.add(document, folder.full_name(document["source"]["name"]))
    for entry in sorted(folder.skipped + skipped):
        results.skipped.append(Skipped(folder.full_name(entry.name), entry.reason))
    results.missing += folder.unreadable
