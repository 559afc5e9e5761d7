"""Where an exercise is stored. A pupil is a random id, and only the roster has their name."""

from dataclasses import dataclass

from puzzledrop.store.drop_keys import EXERCISES, USAGE


@dataclass(frozen=True)
class ExerciseKeys:
    prefix: str
    name: str

    @property
    def folder(self) -> str:
        return f"{self.prefix}{EXERCISES}{self.name}/"

    @property
    def links_folder(self) -> str:
        return f"{self.folder}links/"

    @property
    def progress_folder(self) -> str:
        """Lies apart from the rest, in the only place where the page may write a record."""
        return f"{self.prefix}{USAGE}.exercises/{self.name}/"

    @property
    def roster(self) -> str:
        return f"{self.folder}roster"

    def input(self, pupil: str) -> str:
        return f"{self.folder}inputs/{pupil}"

    def uploaded_tries(self, pupil: str) -> str:
        """Gives the folder in which release 0.3.0 kept a pupil's tries and their results."""
        return f"{self.folder}tries/{pupil}/"

    def progress(self, pupil: str) -> str:
        return self.progress_folder + pupil
