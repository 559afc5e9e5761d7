"""Where a command's results should go, as its options say."""

from dataclasses import dataclass
from pathlib import Path

from puzzledrop.errors import CommandError
from puzzledrop.report import safe_files
from puzzledrop.report.output_kinds import REPORT, RESULTS, Kind


@dataclass(frozen=True)
class Outputs:
    as_json: bool
    csv: Path | None
    html: Path | None
    title: str | None

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.csv, self.html) if path]

    @property
    def takes_stdout(self) -> bool:
        return safe_files.STDOUT in self.files

    def check(self, csv_kind: Kind = RESULTS, html_kind: Kind = REPORT) -> None:
        """Raises CommandError if the outputs clash with each other or with a file to keep."""
        if self.csv and self.html and self.csv.resolve() == self.html.resolve():
            raise CommandError("--csv and --html name the same file.")
        if self.as_json and self.takes_stdout:
            raise CommandError("--json takes standard output, so name a file in place of -.")
        if self.csv:
            safe_files.check(self.csv, csv_kind)
        if self.html:
            safe_files.check(self.html, html_kind)
