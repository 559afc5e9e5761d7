import pytest

from tests.support.stack import copied_stack, direct_requests


@pytest.fixture
def short_cuts():
    """These tests are about S3's answers, and not about the server that carries them."""
    with direct_requests.past_the_sockets(), copied_stack.without_requests():
        yield


@pytest.fixture
def s3(paused):
    return paused.s3
