"""The keys below a prefix, looked at again and again. A look costs listings, and what is new."""

from collections.abc import Iterator, Mapping

from puzzledrop.console import SILENT, Console
from puzzledrop.stack.access import Deadline, Stack, in_order, within
from puzzledrop.stack.stored.loose_files import is_of_a_marker
from puzzledrop.stack.stored.result_reader import Lack, ResultReader, Why
from puzzledrop.stack.stored.stored_keys import Listing, StoredKey, list_keys
from puzzledrop.stack.stored.stored_results import NEXT_STEP, reports_on
from puzzledrop.store import ListedUpload
from solver.puzzles import registry
from solver.results import Document, Report

OF_OTHER_TYPES = "its result is from before the puzzle types changed."


class WatchedBatch:
    def __init__(self, stack: Stack, prefix: str) -> None:
        self._stack = stack
        self._listing = Listing(prefix, [], [])
        self._results = ResultReader(stack)
        self._coming_version: str | None = None
        self.uploads: dict[str, ListedUpload] = {}
        self.awaited: dict[str, str] = {}  # why, for each upload whose result may yet come

    def list_again(self, deadline: Deadline) -> bool:
        """Says whether anything has changed since the last listing."""
        earlier = self._listing
        self._listing = within(deadline, lambda: list_keys(self._stack, earlier.prefix, SILENT))
        self.uploads = {key.name: key.upload for key in self._listing.keys if key.upload}
        self.awaited = {}
        for key in self._listing.keys:
            self._note(key, self._results.known(key))
        return self._listing.keys != earlier.keys

    def expect_types_of(self, solver_version: str | None) -> None:
        """Awaits each result that other added types have made, until it is called with None."""
        self._coming_version = solver_version
        for key in self._listing.keys:
            if known := self._results.known(key):
                self._note(key, known)

    def read_new_results(self, deadline: Deadline) -> Iterator[None]:
        """Yields after each one."""
        unread = [key for key in self._listing.keys if not self._results.known(key)]
        read = in_order(self._results.read_and_keep, unread, lambda key: key.result_size, deadline)
        for key, found in zip(unread, read, strict=True):
            self._note(key, found)
            yield

    def reports(self, missing: Mapping[str, str], console: Console) -> Iterator[Report]:
        """Gives what `report` would have given at the last listing."""
        return reports_on(self._stack, self._listing, self._results, console, missing=missing)

    def _note(self, key: StoredKey, found: Document | Lack | None) -> None:
        if not key.upload:
            return
        if found and is_of_a_marker(found):
            self.uploads.pop(key.name, None)
            self.awaited.pop(key.name, None)
        elif found is None:
            self.awaited[key.name] = "the time ran out before its result was read."
        elif not isinstance(found, Lack) and self._is_to_be_replaced(found):
            self.awaited[key.name] = OF_OTHER_TYPES
        elif not isinstance(found, Lack) or not found.is_worth_a_wait:
            self.awaited.pop(key.name, None)
        elif found.why is Why.UNANSWERED:
            self.awaited[key.name] = f"{found.reason}. {NEXT_STEP}"
        else:
            self.awaited[key.name] = found.reason

    def _is_to_be_replaced(self, document: Document) -> bool:
        coming = self._coming_version
        return coming is not None and not registry.have_same_types(document.solver_version, coming)
