"""Reads, writes and deletes what an exercise stores. `ExerciseKeys` says where that is."""

from dataclasses import dataclass
from typing import Any

from puzzledrop.classroom import tries
from puzzledrop.classroom.exercise_keys import ExerciseKeys
from puzzledrop.classroom.pupil_inputs import PupilInput
from puzzledrop.classroom.stored_rosters import Pupil, Roster
from puzzledrop.classroom.tries import Try
from puzzledrop.errors import CommandError
from puzzledrop.stack import Stack, buckets, in_order
from puzzledrop.store import put_if_unchanged
from puzzledrop.store.drop_keys import EXERCISES


def exercise_names(stack: Stack) -> list[str]:
    """Lists the folders of the exercises. One that was cut short has no roster."""
    folder = stack.prefix + EXERCISES
    paginator = stack.s3.get_paginator("list_objects_v2")
    found = []
    for page in paginator.paginate(Bucket=stack.link_bucket, Prefix=folder, Delimiter="/"):
        for item in page.get("CommonPrefixes", []):
            found.append(item["Prefix"].removeprefix(folder).rstrip("/"))
    return found


@dataclass(frozen=True)
class Exercise:
    stack: Stack
    name: str

    @property
    def keys(self) -> ExerciseKeys:
        return ExerciseKeys(self.stack.prefix, self.name)

    def roster_if_any(self) -> Roster | None:
        s3 = self.stack.s3
        try:
            reply = s3.get_object(Bucket=self.stack.link_bucket, Key=self.keys.roster)
        except s3.exceptions.NoSuchKey:
            return None
        return Roster.decode(reply["Body"].read(), reply["ETag"])

    def roster(self) -> Roster:
        roster = self.roster_if_any()
        if not roster:
            raise self.not_found()
        return roster

    def not_found(self) -> CommandError:
        message = f"There is no exercise named {self.name}. `exercise --list` lists them."
        if self.stack.name:
            message += " One that was made under another PuzzlePrefix is found only under that."
        return CommandError(message)

    def write_roster(self, roster: Roster) -> None:
        request = {"Bucket": self.stack.link_bucket, "Key": self.keys.roster}
        if not put_if_unchanged(self.stack.s3, roster.etag, Body=roster.encode(), **request):
            raise CommandError(f"Someone else has just changed {self.name}. Run this again.")

    def write(self, key: str, body: bytes) -> None:
        self.stack.s3.put_object(Bucket=self.stack.link_bucket, Key=key, Body=body)

    def read(self, key: str) -> bytes | None:
        return buckets.content(self.stack, self.stack.link_bucket, key)

    def right_answers(self, pupil: Pupil, puzzle: str) -> tuple[str, ...]:
        body = self.read(self.keys.input(pupil.id))
        if not body:
            raise CommandError(f"The input of {pupil.name} is gone from {self.name}.")
        return PupilInput.decode(body).answers(puzzle)

    def history(self, pupil: Pupil) -> list[Try]:
        body = self.read(self.keys.progress(pupil.id))
        return tries.decode(body, lambda: self.right_answers(pupil, self.roster().puzzle))

    def records(self) -> dict[str, buckets.ListedObject]:
        """Lists the records of tries by the pupil's id. Only a pupil who has tried has one."""
        folder = self.keys.progress_folder
        listed = buckets.objects(self.stack, self.stack.link_bucket, folder)
        return {item.key.removeprefix(folder): item for item in listed}

    def end_links(self, pupil: Pupil) -> None:
        for key in pupil.link_keys:
            self._delete_below(self.stack.link_bucket, key)

    def delete_data(self, pupil: Pupil) -> None:
        """Deletes every version of the pupil's tries and input."""
        self._delete_below(self.stack.link_bucket, self.keys.progress(pupil.id))
        self._delete_below(self.stack.link_bucket, self.keys.input(pupil.id))
        for bucket in {self.stack.puzzle_bucket, self.stack.results_bucket, self.stack.link_bucket}:
            self._delete_below(bucket, self.keys.uploaded_tries(pupil.id))

    def remove(self, pupil: Pupil) -> None:
        """The pupil leaves the roster last, so that a removal that fails can be repeated."""
        self.end_links(pupil)
        self.delete_data(pupil)
        self.write_roster(self.roster().without(pupil))

        versions = self._versions(self.stack.link_bucket, self.keys.roster)
        with_their_name = [version for version in versions if not version["IsLatest"]]
        self._delete(self.stack.link_bucket, with_their_name)

    def is_stored(self) -> bool:
        return bool(self._versions(self.stack.link_bucket, self.keys.folder))

    def delete(self) -> None:
        """Deletes every version of all that the exercise stored."""
        # The links go first, so that no pupil adds a try meanwhile.
        self._delete_below(self.stack.link_bucket, self.keys.links_folder)
        self._delete_below(self.stack.puzzle_bucket, self.keys.folder)
        self._delete_below(self.stack.link_bucket, self.keys.progress_folder)
        self._delete_below(self.stack.results_bucket, self.keys.folder)
        self._delete_below(self.stack.link_bucket, self.keys.folder)

    def _delete_below(self, bucket: str, prefix: str) -> None:
        self._delete(bucket, self._versions(bucket, prefix))

    def _versions(self, bucket: str, prefix: str) -> list[Any]:
        versions: list[Any] = []
        paginator = self.stack.s3.get_paginator("list_object_versions")
        for page in paginator.paginate(Bucket=bucket, Prefix=prefix):
            versions += page.get("Versions", [])
            versions += page.get("DeleteMarkers", [])
        return versions

    def _delete(self, bucket: str, versions: list[Any]) -> None:
        def delete_one(version: Any) -> None:
            s3 = self.stack.s3
            s3.delete_object(Bucket=bucket, Key=version["Key"], VersionId=version["VersionId"])

        list(in_order(delete_one, versions))
