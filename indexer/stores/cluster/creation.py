"""Making claimrank's own index."""

from typing import Any

from indexer.prefilter.zones import ZONES
from indexer.stores.cluster.analysis import analysis
from indexer.stores.cluster.connection import Connection, RefusedError
from indexer.stores.cluster.documents import mappings
from indexer.stores.format import FORMAT_VERSION

# A write refreshes when it ends. Refreshing every second meanwhile would only make small segments to merge.
_DEFAULTS = {"refresh_interval": "5s"}


def concrete_name(alias: str) -> str:
    return f"{alias}-v{FORMAT_VERSION}"


def index_body(settings: dict[str, Any] | None = None) -> dict[str, Any]:
    similarity = {zone.name: {"type": "BM25", "k1": zone.k1, "b": zone.b} for zone in ZONES}
    return {
        "settings": {**(settings or {}), "analysis": analysis(), "similarity": similarity},
        "mappings": mappings(),
    }


def create_index(connection: Connection, settings: dict[str, Any] | None = None) -> None:
    """A plain index under the connection's name."""
    connection.request("PUT", "", index_body(settings))


def create_store(connection: Connection) -> None:
    """An index behind the connection's name as its alias.

    A user's privileges and index template may name only that one name. Where the other name is forbidden or
    taken, or the template is hidden, the index takes the name itself, and so gets the template.
    """
    name = connection.index
    try:
        template = connection.to("").request("POST", f"/_index_template/_simulate_index/{name}")
        settings = template.get("template", {}).get("settings", {}).get("index", {})
        body: dict[str, Any] = index_body({"index": _DEFAULTS | settings}) | {"aliases": {name: {}}}
        connection.to(concrete_name(name)).request("PUT", "", body)
    except RefusedError:
        try:
            create_index(connection)
        except RefusedError as error:
            if "already_exists" not in error.text and "exists as alias" not in error.text:
                raise  # Otherwise another writer came first.
