"""What `serve` says when it has started."""

from pathlib import Path

from puzzledrop.stack.served import LOCAL_REGION, LOCAL_SECRET
from puzzledrop.text import printable

_WELCOME = """\
Drop puzzles in your browser: {link}

Serving the buckets `puzzles` and `results` at {url}. Ctrl-C stops it.
{storage}

In another terminal:

  export AWS_ACCESS_KEY_ID={secret} AWS_SECRET_ACCESS_KEY={secret} AWS_DEFAULT_REGION={region}
  export AWS_ENDPOINT_URL={url}
  aws s3 cp my-puzzle.txt s3://puzzles/
  aws s3 cp s3://results/my-puzzle.txt.json -
  puzzledrop submit --endpoint-url {url} my-puzzle.txt
"""
_IN_MEMORY = "They live in memory, so files and links end when this stops. --data keeps them."


def text(link: str, url: str, data: Path | None) -> str:
    storage = printable(f"They are kept in {data}.") if data else _IN_MEMORY
    return _WELCOME.format(
        link=link, url=url, storage=storage, secret=LOCAL_SECRET, region=LOCAL_REGION
    )
