"""The keys and addresses of the patent offices, each from CLAIMRANK_<FIELD>, and the ledgers' place."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import httpx
from platformdirs import user_data_path
from pydantic import AfterValidator, SecretStr, ValidationInfo

from indexer.errors import InputError
from indexer.offices.connection import PATIENT, Access, Patience
from indexer.offices.epo import Epo
from indexer.offices.ops import Ops
from indexer.offices.uspto import Uspto
from indexer.stores.format import LEDGERS
from plugin_api.settings import FromEnvironment

USPTO_KEY = "CLAIMRANK_USPTO_API_KEY"
OPS_KEYS = "CLAIMRANK_OPS_KEY and CLAIMRANK_OPS_SECRET"


def _key(key: SecretStr, field: ValidationInfo) -> SecretStr:
    """One that no header can carry would be quoted in the error."""
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError(f"CLAIMRANK_{str(field.field_name).upper()} holds characters that no key has.")
    return SecretStr(text)


def _address(url: str, field: ValidationInfo) -> str:
    return _checked(url, f"CLAIMRANK_{str(field.field_name).upper()}")


def _checked(url: str, name: str) -> str:
    with suppress(httpx.InvalidURL):
        if (parsed := httpx.URL(url)).scheme in ("http", "https") and parsed.host:
            return url
    raise InputError(f"{name} must begin with http:// or https://, and name a host.")


_Key = Annotated[SecretStr, AfterValidator(_key)]
_Address = Annotated[str, AfterValidator(_address)]


class OfficeSettings(FromEnvironment):
    uspto_api_key: _Key = SecretStr("")
    ops_key: _Key = SecretStr("")
    ops_secret: _Key = SecretStr("")
    uspto_url: _Address | None = None
    epo_url: _Address | None = None
    ops_url: _Address | None = None
    cpc_url: _Address | None = None

    @classmethod
    def with_mirror(cls, url: str | None) -> "OfficeSettings":
        """One address that stands for every office."""
        if url is None:
            return cls()
        return cls(uspto_url=_checked(url, "--url"), epo_url=url, ops_url=url, cpc_url=url)

    def access(self, office: str, patience: Patience = PATIENT) -> Access:
        return Access(
            user_data_path("claimrank") / "downloads" / office, getattr(self, f"{office}_url"), patience
        )

    def epo(self, patience: Patience = PATIENT) -> Epo:
        return Epo(self.access("epo", patience))

    def uspto(self, patience: Patience = PATIENT) -> Uspto | None:
        key = self.uspto_api_key.get_secret_value()
        return Uspto(key, self.access("uspto", patience)) if key else None

    def ops(self, patience: Patience = PATIENT) -> Ops | None:
        key, secret = self.ops_key.get_secret_value(), self.ops_secret.get_secret_value()
        return Ops(key, secret, self.access("ops", patience)) if key and secret else None


def ledger_path(store: str, name: str) -> Path:
    """Inside an embedded store, so that it moves with it; for a cluster, in the user's data folder."""
    if "://" not in store:
        return Path(store).expanduser() / f"{LEDGERS}{name}.jsonl"
    address = hashlib.sha256(store.split("://")[1].rpartition("@")[2].rstrip("/").encode()).hexdigest()[:16]
    return user_data_path("claimrank") / "fetched" / f"{address}-{name}.jsonl"
