"""A coach at the terminal, and a pupil's requests to the page."""

import base64
import csv
import io
import json
from pathlib import Path

from puzzledrop.practice.generated import GeneratedCase
from tests.support.page.visitor import Visitor


def answers_to(data):
    return GeneratedCase("", data).answer().decode().split()


class Pupil(Visitor):
    def download(self, what="input"):
        return base64.b64decode(self.ask(what).json()["base64"])

    def check(self, *parts):
        return self.ask("check", parts=parts)

    def verdicts(self):
        return self.ask("link").json()["verdicts"]


class Coach:
    def __init__(self, puzzledrop, url):
        self.puzzledrop = puzzledrop
        self.url = url

    def run(self, *arguments, **settings):
        return self.puzzledrop(*arguments, "--endpoint-url", self.url, **settings)

    def exercise(self, roster, *options, puzzle="pet_snake", name="w1"):
        return self.run("exercise", name, puzzle, "--roster=-", *options, input=roster)

    def enrol(self, *arguments, **settings):
        rows = csv.DictReader(io.StringIO(self.exercise(*arguments, **settings).stdout))
        return {row["name"]: Pupil(row["link"]) for row in rows}

    def board(self, *options):
        lines = self.run("board", "w1", *options, "--json").stdout.splitlines()
        return [json.loads(line) for line in lines]


def stored(driver):
    """Gives the body of every version in the stack's buckets, by its key and version."""
    bodies = {}
    for bucket in ("puzzles", "results", driver.stack.link_bucket):
        page = driver.s3.list_object_versions(Bucket=bucket)
        for marker in page.get("DeleteMarkers", []):
            bodies[marker["Key"], marker["VersionId"]] = b""
        for version in page.get("Versions", []):
            key, version_id = version["Key"], version["VersionId"]
            reply = driver.s3.get_object(Bucket=bucket, Key=key, VersionId=version_id)
            bodies[key, version_id] = reply["Body"].read()
    return bodies


def sheet(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
