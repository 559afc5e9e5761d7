"""What release 0.3.0 added to the contract.

That release made all that is in `dd9f43e/`, which is named for its commit. Never regenerate it.
"""

import json
from pathlib import Path

from puzzledrop import Archive, Client, Rejected, Solved
from tests.support.samples import SUSHI, TYPO

HERE = Path(__file__).parent / "dd9f43e"


def test_the_clients_methods_and_results(live):
    archive = (HERE / "uploads/archive.zip").read_bytes()
    live.upload("mine/a.in", SUSHI)
    with Client(endpoint_url=live.url) as client:
        assert client.solve(data=SUSHI.decode(), timeout=60).answer == "sushi"
        assert client.wait(key="mine/a.in", timeout=60).parts == ("sushi",)
        (listed,) = client.results(prefix="mine/", since=None)
        solved, rejected, packed = client.map(inputs=[SUSHI, TYPO, archive], timeout=60)

    assert listed.source.key == "mine/a.in"
    assert listed.source.uploaded_at
    assert isinstance(solved, Solved)
    assert isinstance(rejected, Rejected)
    assert rejected.error.line == 4
    assert isinstance(packed, Archive)
    assert packed.summary == json.loads((HERE / "results/archive.zip.json").read_bytes())["summary"]
    assert len(packed.members) == 4
    assert len(packed.skipped) == 2
