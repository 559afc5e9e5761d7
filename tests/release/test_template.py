"""Today's template against those of the releases."""

from pathlib import Path

import pytest

from puzzledrop.local import load_template

TODAY = load_template()


@pytest.fixture(params=[".", "a97c5c8", "dd9f43e", "6e29179"], scope="module")
def release(request):
    return load_template(Path(__file__).parent / request.param / "template.yaml")


def test_parameters_keep_their_defaults_and_new_ones_are_optional(release):
    for name, released in release["Parameters"].items():
        today = TODAY["Parameters"][name]
        assert (today["Type"], today["Default"]) == (released["Type"], released["Default"])
    assert all("Default" in parameter for parameter in TODAY["Parameters"].values())


def test_outputs_and_the_handler_keep_their_names(release):
    assert release["Outputs"].keys() <= TODAY["Outputs"].keys()
    assert TODAY["Resources"]["SolverFunction"]["Properties"]["Handler"] == "handlers.app.handler"


@pytest.mark.parametrize(
    "name", ["PuzzleBucket", "ResultsBucket", "UploadQueue", "DeadLetterQueue"]
)
def test_an_upgrade_replaces_no_bucket_or_queue(release, name):
    today, released = TODAY["Resources"][name], release["Resources"][name]
    assert today["Type"] == released["Type"]
    for field in ("BucketName", "QueueName"):
        assert today["Properties"].get(field) == released["Properties"].get(field)
