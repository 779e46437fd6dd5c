"""The people who may sign in. Their file is read for each request, so a running server obeys at once."""

import os
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

from filelock import FileLock
from platformdirs import user_data_path
from pydantic import TypeAdapter, ValidationError

from indexer.errors import InputError, NotFoundError, StoreError

KEY_PREFIX = "crp_"
"""It tells a person's key that was withdrawn from the dummy key that some clients must send."""
MAX_NAME = 200

Register = dict[str, str | None]
"""The digest of each person's key. Someone who came through the proxy has none."""

_REGISTER = TypeAdapter(Register)


def names() -> list[str]:
    return sorted(_read(), key=str.lower)


def were_ever_added() -> bool:
    return _path().exists()


def holder_of(key: str) -> str | None:
    """A key is 256 random bits, so a quick digest is enough to keep it secret."""
    digest = _digest(key)
    return next((name for name, stored in _read().items() if stored == digest), None)


def find(typed: str) -> str:
    """The name as it is registered. Case does not count."""
    if name := _spelling(typed, _read()):
        return name
    raise InputError(
        f"No one is called “{typed}” here. A person needs a key from `claimrank users add`, "
        "or must have opened the page once by single sign-on."
    )


def add(typed: str) -> str:
    """Gives the new person's key, which is not kept."""
    with _changing() as register:
        if name := _spelling(typed, register):
            raise InputError(f"{name} is here already. `claimrank users new-key` replaces a lost key.")
        return _give_key(_checked(typed), register)


def replace_key(typed: str) -> str:
    with _changing() as register:
        return _give_key(_known(typed, register), register)


def remove(name: str) -> None:
    with _changing() as register:
        del register[_known(name, register)]


def welcome(typed: str) -> str:
    """Registers someone whom the proxy vouches for, at their first visit. Gives their registered name."""
    if name := _spelling(typed, _read()):
        return name
    with _changing() as register:
        name = _spelling(typed, register) or _checked(typed)
        register.setdefault(name, None)
        return name


def _give_key(name: str, register: Register) -> str:
    key = KEY_PREFIX + secrets.token_hex(32)
    register[name] = _digest(key)
    return key


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()


def _tidy(typed: str) -> str:
    return " ".join(unicodedata.normalize("NFC", typed).split())


def _checked(typed: str) -> str:
    name = _tidy(typed)
    if not (name[:1].isalnum() and name.isprintable() and len(name) <= MAX_NAME):
        raise InputError(f"A name starts with a letter or digit, and has at most {MAX_NAME} characters.")
    return name


def _spelling(typed: str, register: Register) -> str | None:
    wanted = _tidy(typed).lower()
    return next((name for name in register if name.lower() == wanted), None)


def _known(typed: str, register: Register) -> str:
    if name := _spelling(typed, register):
        return name
    raise NotFoundError(f"No one is called “{typed}” here. `claimrank users` lists all.")


def _path() -> Path:
    return user_data_path("claimrank") / "users.json"


def _read() -> Register:
    """A file that cannot be read lets no one in."""
    try:
        return _REGISTER.validate_json(_path().read_bytes())
    except FileNotFoundError:
        return {}
    except (ValidationError, OSError):
        raise StoreError(
            "users.json in the data folder cannot be read. Check its owner, or restore it."
        ) from None


@contextmanager
def _changing() -> Iterator[Register]:
    """After a crash, the file is the old one or the new one, whole."""
    path = _path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        register = _read()
        yield register
        with NamedTemporaryFile(dir=path.parent, prefix=path.name, delete=False) as new:
            new.write(_REGISTER.dump_json(register, indent=2))
            new.flush()
            os.fsync(new.fileno())
        Path(new.name).replace(path)
