"""Stores under kills, full disks, other writers, busy clusters and wrong set-ups."""

import json
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
from base64 import b64encode
from contextlib import closing
from itertools import count
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
import trustme

from indexer.errors import EmptyStoreError, InputError, StoreError, StoreUnavailableError
from indexer.query import parse
from indexer.records.patent import Patent
from indexer.stores import open_store
from indexer.stores.protocol import Filters
from tests.conftest import ROOT
from tests.fixtures.stores import drop
from tests.servers.relay import Relay

OLD = [Patent(id=f"US{n}A", abstract="An old pump.") for n in range(1, 4)]
NEW = [Patent(id=f"US{n}A", abstract="A new valve.") for n in range(1, 6)]
PREAMBLE = """
import filelock, os, resource, sys
from indexer.prefilter.terms import claim_terms
from indexer.records.patent import Patent
from indexer.stores.protocol import Filters
from indexer.stores import open_store
store = open_store(sys.argv[1])
"""


def run(folder, script):
    command = [sys.executable, "-c", PREAMBLE + script, folder]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture
def embedded(tmp_path):
    store = open_store(tmp_path, create=True)
    store.write(OLD)
    return store


def test_an_interrupt_in_a_batch_leaves_the_old_records(embedded):
    def merge(old, new):
        if new.id == "US3A":
            raise KeyboardInterrupt
        return new

    with pytest.raises(KeyboardInterrupt):
        embedded.write(NEW, merge)
    assert list(embedded.scan()) == OLD
    embedded.write(NEW)
    assert list(embedded.scan()) == NEW


def test_a_writer_killed_in_a_batch_leaves_the_old_records_and_no_lock(embedded, tmp_path):
    killed = run(
        tmp_path,
        "store.write([Patent(id=f'US{n}A', title='x') for n in (1, 2, 3)],"
        " lambda old, new: os.kill(os.getpid(), 9) if new.id == 'US3A' else new)",
    )
    assert killed.returncode == -9
    assert list(embedded.scan()) == OLD
    embedded.write(NEW)
    assert list(open_store(tmp_path).scan()) == NEW


def test_a_write_that_the_disk_refuses_is_an_error_and_loses_nothing(embedded, tmp_path):
    refused = run(
        tmp_path,
        "resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))\n"
        "store.write([Patent(id=f'US{n}A', abstract=os.urandom(9000).hex(' ', 3)) for n in range(1, 99)])",
    )
    last_line = refused.stderr.splitlines()[-1]
    assert "StoreError" in last_line
    assert "disk refused" in last_line or "File too large" in last_line
    assert list(embedded.scan()) == OLD
    embedded.write(NEW)
    assert list(embedded.scan()) == NEW


def test_a_second_writer_waits_its_turn_and_gives_up_by_name(embedded, tmp_path, monkeypatch):
    second = open_store(tmp_path)
    waiting = threading.Thread(target=second.write, args=(NEW,))
    with embedded.writing():
        with monkeypatch.context() as patch:
            patch.setattr("indexer.stores.embedded.folder.WRITER_WAIT_SECONDS", 0.05)
            with pytest.raises(StoreUnavailableError, match="Another process is writing"):
                second.write(NEW)
        waiting.start()
        assert list(second.scan()) == OLD
    waiting.join()
    assert list(embedded.scan()) == NEW


def test_a_store_whose_making_was_cut_short_is_made_again(tmp_path):
    (tmp_path / "index.new").mkdir()
    (tmp_path / "index.new" / "meta.json").write_text("{")
    (tmp_path / "claimrank.json").touch()
    with pytest.raises(EmptyStoreError):
        open_store(tmp_path)
    assert open_store(tmp_path, create=True).status().documents == 0


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(StoreError, match="holds other files"):
        open_store(tmp_path, create=True)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("version", "message"), [(99, r"format 99, newer .* upgrade"), (1, "format 1. Run `claimrank migrate`")]
)
def test_another_format_is_refused_by_name(store, store_location, version, message):
    if "://" in store_location:
        httpx.put(
            f"{store_location}/_mapping", json={"_meta": {"claimrank_format": version}}
        ).raise_for_status()
    else:
        Path(store_location, "claimrank.json").write_text(json.dumps({"format_version": version}))
    with pytest.raises(StoreError, match=message):
        open_store(store_location, create=True)


def test_a_read_only_store_can_be_searched_and_exported():
    script = """
assert len(list(store.scan())) == 3  # so that all is imported while it can be read
os.setuid(os.getuid() or 65534)  # root may write anywhere
store = open_store(sys.argv[1])
print(len(list(store.scan())), len(store.ranked(claim_terms("pump"), Filters(), 9)))
store.delete(["US1A"])
"""
    with tempfile.TemporaryDirectory() as folder:
        open_store(folder, create=True).write(OLD)
        subprocess.run(["chmod", "-R", "a-w", folder], check=True)
        Path(folder).chmod(0o555)
        done = run(folder, script)
    assert done.stdout == "3 3\n", done.stderr
    assert done.stderr.endswith("the folder is read-only.\n")


@pytest.fixture(params=["opensearch", "elasticsearch-client"])
def relay(request, opensearch):
    with closing(Relay(opensearch, as_elasticsearch=request.param != "opensearch")) as relay:
        relay.index = f"claimrank-test-{uuid4().hex}"
        relay.location = f"{relay.url}/{relay.index}"
        yield relay
        drop(f"{opensearch}/{relay.index}")


@pytest.fixture
def cluster(relay):
    with closing(open_store(relay.location, create=True)) as store:
        store.write(OLD)
        yield store


def test_each_server_is_spoken_to_by_its_own_client(relay, cluster):
    agents = set()
    relay.interfere = lambda request, body, forward: (
        agents.add(request.headers["user-agent"]) or forward(body)
    )
    product = cluster.status().engine.split()[0]
    assert {agent.split("/")[0] for agent in agents} == {f"{product.lower()}-py"}


def test_a_write_outlasts_429s_and_answers_lost_in_a_restart(relay, cluster):
    def partly_busy(body, forward):
        *sent, command, _ = body.splitlines(keepends=True)
        answer = json.loads(forward(b"".join(sent[:2]))[1])
        for line in [*sent[2::2], command]:
            [(verb, about)] = json.loads(line).items()
            answer["items"].append(
                {verb: {"_id": about["_id"], "status": 429, "error": {"type": "rejected"}}}
            )
        return 200, json.dumps(answer).encode()

    faults = [
        lambda body, forward: (429, b"{}"),
        partly_busy,
        lambda body, forward: forward(body) and None,
        lambda body, forward: (503, b"{}"),
    ]
    relay.interfere = lambda request, body, forward: (
        faults.pop(0)(body, forward) if "_bulk" in request.path and faults else forward(body)
    )
    assert [written.outcome for written in cluster.write(NEW)] == ["replaced"] * 3 + ["indexed"] * 2
    assert not faults
    assert list(cluster.scan()) == NEW


def test_a_search_gives_up_on_a_cluster_that_hangs(relay, cluster, monkeypatch):
    monkeypatch.setattr("indexer.stores.cluster.connection.SEARCH_SECONDS", 0.1)
    monkeypatch.setattr("indexer.stores.cluster.connection.SEARCH_PATIENCE_SECONDS", 0)
    released = threading.Event()
    relay.interfere = lambda *_: released.wait() and None
    with pytest.raises(StoreUnavailableError, match=r"(?i)time"):
        cluster.status()
    released.set()


def test_a_record_that_the_cluster_refuses_fails_alone(cluster):
    written = cluster.write([Patent(id="US9A", title="x", family="f" * 40_000), *NEW])
    assert [(one.id, bool(one.reason)) for one in written if one.outcome == "failed"] == [("US9A", True)]
    assert list(cluster.scan()) == NEW


def test_a_cluster_out_of_disk_is_an_error_at_once(relay, cluster):
    relay.client.put(f"{relay.index}/_settings", json={"index.blocks.read_only_allow_delete": True})
    with pytest.raises(StoreError, match=r"cannot be written.*disk usage"):
        cluster.write(NEW)
    assert list(cluster.scan()) == OLD


def test_an_index_that_was_dropped_is_not_made_again_without_its_mapping(relay, cluster):
    drop(relay.location)
    with pytest.raises(EmptyStoreError):
        cluster.write(NEW)
    assert relay.client.get(relay.index).status_code == 404


def test_another_programs_index_is_left_alone(relay):
    relay.client.put(relay.index)
    with pytest.raises(StoreError, match="not a claimrank store"):
        open_store(relay.location, create=True)


def test_too_many_clauses_are_refused_without_retries(relay, cluster):
    searches = count()
    relay.interfere = lambda request, body, forward: (b"intervals" in body and next(searches), forward(body))[
        1
    ]
    keywords = parse(" AND ".join(f'"a w{n}"' for n in range(400)))
    with pytest.raises(InputError, match="more terms than the cluster allows"):
        cluster.count(Filters(keywords=keywords))
    assert next(searches) == 1


def test_credentials_reach_the_cluster_and_never_a_message(relay, cluster):
    allowed = {"ApiKey s3cret", "Basic " + b64encode(b"ada:s3cret@").decode()}
    relay.interfere = lambda request, body, forward: (
        forward(body) if request.headers["authorization"] in allowed else (401, b"{}")
    )
    for location, credentials in [
        (relay.location, {"api_key": "s3cret"}),
        (relay.location, {"user": "ada", "password": "s3cret@"}),
        (relay.location.replace("//", "//ada:s3cret%40@"), {}),
    ]:
        with closing(open_store(location, **credentials)) as store:
            assert store.status().documents == 3
    with pytest.raises(StoreError, match="refused the credentials") as refusal:
        open_store(relay.location.replace("//", "//ada:s3cret@"))
    assert "s3cret" not in str(refusal.value)


@pytest.mark.parametrize("as_elasticsearch", [False, True])
def test_tls_is_verified_against_the_given_ca(opensearch, tmp_path, as_elasticsearch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with closing(Relay(opensearch, as_elasticsearch=as_elasticsearch, tls=tls)) as relay:
        with pytest.raises(StoreError, match="--store-ca"):
            open_store(f"{relay.url}/absent")
        with pytest.raises(EmptyStoreError):
            open_store(f"{relay.url}/absent", ca=tmp_path / "ca.pem")


def test_a_cluster_that_is_down_is_named_in_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(
            StoreUnavailableError, match=rf"^The cluster at http://{server} is not available.*$"
        ):
            open_store(f"http://ada:s3cret@{server}")
