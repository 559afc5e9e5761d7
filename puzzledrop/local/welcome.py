"""What `serve` says when it has started."""

from pathlib import Path

from puzzledrop.stack.served import LOCAL_REGION, LOCAL_SECRET
from puzzledrop.text import printable

_WELCOME = """\
Drop puzzles in your browser: {link}
{for_a_class}
Serving the buckets `puzzles` and `results` at {url}. Ctrl-C stops it.
{storage}

In another terminal:

  export AWS_ACCESS_KEY_ID={secret} AWS_SECRET_ACCESS_KEY={secret} AWS_DEFAULT_REGION={region}
  export AWS_ENDPOINT_URL={url}
  aws s3 cp my-puzzle.txt s3://puzzles/
  aws s3 cp s3://results/my-puzzle.txt.json -
  puzzledrop submit --endpoint-url {url} my-puzzle.txt
"""
_FOR_A_CLASS = """\
That link solves any input, so it is yours alone, and the class's address refuses it.
The class's address is for the links that `exercise` and `invite` print: {class_url}
"""
_IN_MEMORY = "They live in memory, so files and links end when this stops. --data keeps them."


def text(link: str, url: str, data: Path | None, class_url: str | None) -> str:
    for_a_class = _FOR_A_CLASS.format(class_url=class_url) if class_url else ""
    storage = printable(f"They are kept in {data}.") if data else _IN_MEMORY
    return _WELCOME.format(
        link=link,
        for_a_class=for_a_class,
        url=url,
        storage=storage,
        secret=LOCAL_SECRET,
        region=LOCAL_REGION,
    )
