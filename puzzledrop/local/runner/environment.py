"""An environment that leads to no AWS account."""

import os

from puzzledrop.stack import local_stack


def dummy_environment() -> dict[str, str]:
    """Gives this process's environment, without anything that leads to an AWS account."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    return kept | {
        "AWS_ACCESS_KEY_ID": local_stack.LOCAL_SECRET,
        "AWS_SECRET_ACCESS_KEY": local_stack.LOCAL_SECRET,
        "AWS_DEFAULT_REGION": local_stack.LOCAL_REGION,
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "SAM_CLI_TELEMETRY": "0",
    }
