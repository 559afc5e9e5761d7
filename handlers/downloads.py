"""The errors with which a download can break off."""

from botocore import exceptions
from urllib3.exceptions import SSLError

# botocore's own retries end when the headers are in.
BROKEN_DOWNLOAD = (
    exceptions.ResponseStreamingError,
    exceptions.ReadTimeoutError,
    exceptions.IncompleteReadError,
    exceptions.FlexibleChecksumError,
    SSLError,
)
