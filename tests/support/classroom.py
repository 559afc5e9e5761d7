"""A coach at the terminal, and a pupil's requests to the page."""

import base64
import csv
import io
import json

from puzzledrop.practice.generated import Generated
from tests.support.visitor import Visitor


def answers_to(data):
    return Generated("", data).answer().decode().split()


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

    def exercise(self, roster, *options, puzzle="pet_snake"):
        return self.run("exercise", "w1", puzzle, "--roster=-", *options, input=roster)

    def enrol(self, *arguments, **settings):
        rows = csv.DictReader(io.StringIO(self.exercise(*arguments, **settings).stdout))
        return {row["name"]: Pupil(row["link"]) for row in rows}

    def board(self):
        return list(map(json.loads, self.run("board", "w1", "--json").stdout.splitlines()))
