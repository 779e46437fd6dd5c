"""What only the server needs: each field is read from CLAIMRANK_<FIELD>."""

import re
from ipaddress import ip_address
from typing import Self

from pydantic import Field, HttpUrl, field_validator, model_validator

from plugin_api import people
from plugin_api.settings import FromEnvironment, Key


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class ServerSettings(FromEnvironment):
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    api_key: Key | None = None
    """Needed to search and rerank, if set."""
    write_key: Key | None = None
    """Needed to index and delete, if either key is set."""
    proxy_secret: Key | None = None
    """A proxy that sends it may name the person who has signed in there."""
    allowed_hosts: tuple[str, ...] = ()
    """The names under which a proxy publishes the server, separated by commas."""
    allowed_origins: tuple[str, ...] = ()
    """The sites whose pages may call the API from a browser, separated by commas."""
    allow_fetch: bool = False
    """Whether those who may search may also have the server get publications from the patent offices."""
    max_body_mb: float = Field(100, gt=0)
    """A thousand whole descriptions are about 80 MB."""
    deadline: float = Field(25, gt=0)
    """Seconds. Elasticsearch, OpenSearch and Haystack give up after 30."""

    @field_validator("allowed_hosts", "allowed_origins", mode="before")
    @classmethod
    def _split_names(cls, names: object) -> object:
        return names.lower().replace(",", " ").split() if isinstance(names, str) else names

    @field_validator("allowed_origins")
    @classmethod
    def _as_browsers_send_them(cls, sites: tuple[str, ...]) -> tuple[str, ...]:
        if any("*" in site or not re.fullmatch(r"https?://[^/?#@]+/?", site) for site in sites):
            raise ValueError(
                "Write each of CLAIMRANK_ALLOWED_ORIGINS like https://search.example.com, "
                "with no path and no *."
            )
        return tuple(str(HttpUrl(site)).rstrip("/") for site in sites)

    @property
    def is_shared(self) -> bool:
        """Whether other machines can reach the server, directly or through a proxy."""
        return bool(self.allowed_hosts) or not is_loopback(self.host)

    @property
    def has_secret(self) -> bool:
        return bool(self.api_key or self.proxy_secret)

    @model_validator(mode="after")
    def _stay_private(self) -> Self:
        if self.is_shared and not (self.has_secret or people.names()):
            way = "CLAIMRANK_ALLOWED_HOSTS" if is_loopback(self.host) else f"Serving on {self.host!r}"
            raise ValueError(
                f"{way} lets other machines in, so it needs an API key or people. "
                "Set CLAIMRANK_API_KEY, or run `claimrank users add NAME`."
            )
        if self.api_key and self.api_key == self.write_key:
            raise ValueError("CLAIMRANK_WRITE_KEY must differ from CLAIMRANK_API_KEY.")
        if self.proxy_secret and self.proxy_secret in (self.api_key, self.write_key):
            raise ValueError("CLAIMRANK_PROXY_SECRET must differ from both keys: it can name any person.")
        return self
