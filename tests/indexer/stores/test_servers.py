"""Hosted and older servers, played by a relay in front of a real OpenSearch."""

import json
import os
import re
import ssl
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import reduce
from ipaddress import ip_address
from uuid import uuid4

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from indexer.errors import InputError, StoreError
from indexer.prefilter.terms import claim_terms
from indexer.query import parse
from indexer.query.tree import And, Not, Or
from indexer.stores import open_store
from indexer.stores.protocol import Filters
from tests.fixtures.stores import drop
from tests.indexer.stores.contract import ids, record
from tests.servers.relay import Relay

COLOURS = [
    record("US1A", "A color filter."),
    record("US2A", "A colour filter."),
    record("US3A", "A colouur filter."),
]


@pytest.fixture(scope="module")
def index(opensearch):
    name = f"claimrank-test-{uuid4().hex}"
    with closing(open_store(f"{opensearch}/{name}", create=True)) as store:
        store.write(COLOURS)
    yield name
    drop(f"{opensearch}/{name}")


@pytest.fixture
def relay(opensearch):
    with closing(Relay(opensearch)) as relay:
        yield relay


def greeting(relay, version, tagline="You Know, for Search"):
    """Make the relay answer `GET /` so, and keep the headers and body of every other request."""
    seen = []

    def interfere(request, body, forward):
        if request.path == "/":
            return 200, json.dumps({"version": version, "tagline": tagline}).encode()
        seen.append((request.headers, body))
        return forward(body)

    relay.interfere = interfere
    return seen


def test_amazons_compatibility_mode_is_known_for_opensearch(relay, index):
    greeting(relay, {"number": "7.10.2"}, "The OpenSearch Project: https://opensearch.org/")
    with closing(open_store(f"{relay.url}/{index}")) as store:
        assert store.status().engine == "OpenSearch"
    greeting(relay, {"number": "7.10.2"})
    with pytest.raises(StoreError, match="needs Elasticsearch 8 or 9"):
        open_store(f"{relay.url}/{index}")


def test_scores_are_the_same_where_opensearch_hides_its_version(relay, opensearch, index):
    greeting(relay, {"number": "7.10.2"}, "The OpenSearch Project: https://opensearch.org/")
    with (
        closing(open_store(f"{relay.url}/{index}")) as hidden,
        closing(open_store(f"{opensearch}/{index}")) as known,
    ):
        for claim in ("unheard of", "colour filters, a filter"):
            terms = claim_terms(claim)
            assert hidden.ranked(terms, Filters(), 3) == known.ranked(terms, Filters(), 3)


@pytest.mark.parametrize(
    ("version", "has_the_rule"),
    [({"number": "8.15.3"}, False), ({"number": "8.11.0", "build_flavor": "serverless"}, True)],
)
def test_a_phrase_uses_a_regular_expression_only_where_elasticsearch_has_that_rule(
    relay, index, version, has_the_rule
):
    seen = greeting(relay, version)
    with closing(open_store(f"{relay.url}/{index}")) as store:
        assert ids(store, keywords=parse("colo?r ADJ1 filter")) == ["US1A", "US2A"]
    assert (b"regexp" in seen[-1][1]) == has_the_rule


def test_a_store_is_made_without_what_serverless_refuses(relay, opensearch):
    seen, name = (
        greeting(relay, {"number": "8.11.0", "build_flavor": "serverless"}),
        f"claimrank-test-{uuid4().hex}",
    )
    open_store(f"{relay.url}/{name}", create=True).close()
    drop(f"{opensearch}/{name}")
    [made] = [json.loads(body) for _, body in seen if b'"mappings"' in body]
    assert "_source" not in made["mappings"]
    assert set(made["settings"]) == {"analysis", "similarity", "index"}
    assert made["settings"]["index"] == {"refresh_interval": "5s"}


def test_brackets_deeper_than_elasticsearch_allows_are_refused_in_plain_words(relay, index):
    def depth(query):
        inner = query.values() if isinstance(query, dict) else query if isinstance(query, list) else ()
        return max(map(depth, inner), default=0) + (isinstance(query, dict) and "bool" in query)

    def nested(levels):
        word = parse("filter")
        return reduce(
            lambda node, n: And((word, Not(node))) if n % 2 else Or((parse("x"), node)), range(levels), word
        )

    refusal = {
        "error": {"reason": "The nested depth of the query exceeds the maximum nested depth for bool queries"}
    }
    relay.interfere = lambda request, body, forward: (
        (400, json.dumps(refusal).encode()) if body and depth(json.loads(body)) > 30 else forward(body)
    )
    with closing(open_store(f"{relay.url}/{index}")) as store:
        assert store.count(Filters(keywords=nested(24))) == 3
        with pytest.raises(InputError, match="nest more deeply"):
            store.count(Filters(keywords=nested(40)))


def test_every_request_is_signed_for_aws(relay, index, monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    made_up = {
        "AWS_ACCESS_KEY_ID": "MADEUPKEY",
        "AWS_SECRET_ACCESS_KEY": "made-up",
        "AWS_SESSION_TOKEN": "token",
    }
    no_files = dict.fromkeys(
        ["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"], str(tmp_path / "none")
    )
    for name, value in (made_up | no_files | {"AWS_EC2_METADATA_DISABLED": "true"}).items():
        monkeypatch.setenv(name, value)
    signed = re.compile(
        r"AWS4-HMAC-SHA256 Credential=MADEUPKEY/\d{8}/eu-west-1/es/aws4_request, .*Signature=\w{64}"
    )
    relay.interfere = lambda request, body, forward: (
        forward(body) if signed.fullmatch(request.headers.get("authorization", "")) else (403, b"{}")
    )
    with closing(open_store(f"{relay.url}/{index}", aws_region="eu-west-1")) as store:
        assert len(ids(store, "filter")) == 3
    with pytest.raises(StoreError, match="CLAIMRANK_STORE_AWS_REGION"):
        open_store(f"{relay.url}/{index}")


def test_a_ca_without_key_usage_is_trusted_under_the_strict_checks_of_python_3_13(
    opensearch, index, tmp_path, monkeypatch
):
    keys = {name: ec.generate_private_key(ec.SECP256R1()) for name in ("ca", "server")}
    extensions = {
        "ca": x509.BasicConstraints(ca=True, path_length=None),
        "server": x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]),
    }
    now, pem = datetime.now(UTC), serialization.Encoding.PEM
    for name, key in keys.items():
        issuer, subject = (x509.Name.from_rfc4514_string(f"CN={one}") for one in ("ca", name))
        builder = x509.CertificateBuilder(
            issuer, subject, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
        )
        certificate = builder.add_extension(extensions[name], True).sign(keys["ca"], hashes.SHA256())
        secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        (tmp_path / name).write_bytes(certificate.public_bytes(pem) + secret)
    tls, default = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), ssl.create_default_context
    tls.load_cert_chain(tmp_path / "server")

    def strict(**options):
        context = default(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    with closing(Relay(opensearch, tls=tls)) as relay:
        monkeypatch.setattr(ssl, "create_default_context", strict)
        with pytest.raises(httpx.ConnectError, match="CERTIFICATE"):
            httpx.get(relay.url, verify=strict(cafile=tmp_path / "ca"), trust_env=False)
        with closing(open_store(f"{relay.url}/{index}", ca=tmp_path / "ca")) as store:
            assert store.count(Filters()) == 3


def test_a_class_that_sorts_after_all_stored_ones_fails_no_search(store):
    """OpenSearch 2.19 fails if a prefix in an aggregation's `include` comes after the last value."""
    store.write([record("US1A", cpc=["H01M10/613"]), record("US2A", cpc=["Y02E60/10"])])
    assert set(store.class_codes("cpc", ["H01M10/", "Y02E60/", "Y10T29/"])) == {"H01M10/613", "Y02E60/10"}
