"""People's keys, and a proxy that names the person."""

import httpx
import pytest
from pydantic import ValidationError

from plugin_api import people
from plugin_api.http.settings import ServerSettings

pytestmark = pytest.mark.usefixtures("matters_folder")

SECRET = {"X-Claimrank-Proxy-Secret": "of-the-proxy"}


def who(url, headers=()):
    """The caller's name, or the status of the refusal."""
    reply = httpx.post(f"{url}/v1/me", json={}, headers=headers)
    return reply.json()["name"] if reply.is_success else reply.status_code


def bearer(key):
    return {"Authorization": f"Bearer {key.strip()}"}


def test_a_running_server_obeys_the_commands_at_once(examples_url, on_examples, matters_folder):
    assert who(examples_url, bearer("a dummy key")) is None
    status, key, _ = on_examples("users", "add", "Zoë Ng")
    assert (status, key.split()) == (0, [key.strip()])
    assert [who(examples_url, headers) for headers in (bearer(key), (), bearer(key[:-2]))] == [
        "Zoë Ng",
        401,
        401,
    ]
    register = matters_folder.parent / "users.json"
    assert (key[4:-1] in register.read_text(), register.stat().st_mode & 0o777) == (False, 0o600)

    assert on_examples("users", "add", "zoë  ng")[:2] == (2, "")
    new = on_examples("users", "new-key", "zoë ng")[1]
    assert [who(examples_url, bearer(one)) for one in (key, new)] == [401, "Zoë Ng"]
    assert on_examples("users")[1] == "Zoë Ng\n"
    on_examples("users", "remove", "Zoë Ng")
    assert [who(examples_url, headers) for headers in (bearer(new), ())] == [401, None]


@pytest.mark.parametrize("name", ["", " ", "(command)", "=cmd()", "a\x1b[2J", "a\u202eb", "n" * 201])
def test_a_name_that_could_mislead_is_refused(on_examples, name):
    assert on_examples("users", "add", name)[:2] == (2, "")
    assert people.names() == []


def test_a_persons_key_does_not_write_to_the_store(examples_url):
    reply = httpx.delete(f"{examples_url}/v1/patents/US1A", headers=bearer(people.add("ann")))
    assert reply.status_code == 403


def test_a_shared_server_starts_with_people_and_stays_closed_without_them(serve):
    with pytest.raises(ValidationError, match="API key or people"):
        ServerSettings(allowed_hosts="search.example.com")
    people.add("ann")
    url = serve(allowed_hosts="search.example.com")
    people.remove("ann")
    assert who(url) == 401


def test_a_damaged_register_lets_no_one_in(examples_url, matters_folder):
    key = people.add("ann")
    (matters_folder.parent / "users.json").write_text("{")
    assert [who(examples_url, headers) for headers in (bearer(key), ())] == [503, 503]


def test_a_proxy_names_the_person_only_with_its_secret(serve, examples_url):
    url, ann = serve(proxy_secret="of-the-proxy"), {"X-Claimrank-User": "Änn@firm.example".encode()}
    twice = [("X-Claimrank-User", "ben"), *ann.items(), *SECRET.items()]
    for headers in ((), ann, SECRET, ann | {"X-Claimrank-Proxy-Secret": "a guess"}, twice):
        assert who(url, headers) == 401
    assert (who(examples_url, ann | SECRET), people.names()) == (401, [])
    assert who(url, ann | SECRET) == "Änn@firm.example"
    assert who(url, {"X-Claimrank-User": "änn@FIRM.example".encode()} | SECRET) == "Änn@firm.example"
    assert who(url, bearer("of-the-proxy")) == 401


@pytest.mark.parametrize("settings", [{"proxy_secret": ""}, {"proxy_secret": "same", "api_key": "same"}])
def test_the_proxys_secret_is_neither_empty_nor_a_key(settings):
    with pytest.raises(ValidationError, match="CLAIMRANK_PROXY_SECRET"):
        ServerSettings(**settings)
