"""The CA bundle is loaded once, and certificates are checked all the same."""

import ssl
from contextlib import contextmanager

import pytest
from botocore import httpsession
from botocore.exceptions import SSLError

from handlers.app import handler
from tests.support.samples import SUSHI
from tests.support.stack import events, https


@pytest.fixture
def over_https(tmp_path, monkeypatch):
    @contextmanager
    def start(is_trusted=True, **options):
        with https.s3_stand_in(tmp_path, SUSHI, delay=0.05, **options) as server:
            monkeypatch.setenv("AWS_ENDPOINT_URL_S3", server.url)
            monkeypatch.setenv("RESULTS_BUCKET", "results")
            monkeypatch.setattr("botocore.endpoint.time.sleep", lambda seconds: None)
            if is_trusted:
                monkeypatch.setenv("AWS_CA_BUNDLE", str(server.ca_bundle))
            yield

    return start


def solve(*keys):
    event = {"Records": [events.s3(key)["Records"][0] for key in keys]}
    return [result["outcome"] for result in handler(event, None)["results"]]


def test_many_connections_load_the_bundle_once(over_https, monkeypatch):
    loads, real = [], ssl.SSLContext.load_verify_locations
    monkeypatch.setattr(
        ssl.SSLContext, "load_verify_locations", lambda *places: loads.append(real(*places))
    )
    with over_https():
        assert solve(*"abcde") == ["solved"] * 5
    assert len(loads) == 1


@pytest.mark.parametrize("fault", [{"is_trusted": False}, {"certified_for": "127.0.0.2"}], ids=str)
def test_an_untrusted_or_misnamed_certificate_is_refused(over_https, fault):
    with over_https(**fault), pytest.raises(SSLError, match=r"CERTIFICATE_VERIFY|doesn't match"):
        solve("a")


def test_it_still_works_if_botocore_keeps_its_context_elsewhere(over_https, monkeypatch):
    def without_context(session, real=httpsession.URLLib3Session._get_pool_manager_kwargs):
        return {name: value for name, value in real(session).items() if name != "ssl_context"}

    monkeypatch.setattr(httpsession.URLLib3Session, "_get_pool_manager_kwargs", without_context)
    with over_https():
        assert solve("a") == ["solved"]
