"""What claimrank reports of its model and its store."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from indexer.errors import EmptyStoreError
from indexer.stores.reading import StoreReader
from plugin_api.api.store import Health, StoreHealth, StoreState

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker


def store_state(open_store: Callable[[], StoreReader]) -> StoreState:
    """Raises the store's error if there is a store and it does not answer."""
    try:
        open_store().get(["US1A"])  # any look-up will do, and this one is cheap
    except EmptyStoreError:
        return "none"
    return "available"


def health_of(location: str, state: StoreState, reranker: "Reranker | None") -> Health:
    """A server that is starting has no reranker yet."""
    store = StoreHealth(location=_without_credentials(location), state=state)
    if not reranker:
        return Health(status="starting", model=None, device=None, store=store)
    status = "store unavailable" if state == "unavailable" else "ready"
    return Health(status=status, model=reranker.name, device=reranker.device, store=store)


def _without_credentials(location: str) -> str:
    scheme, is_url, rest = location.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}" if is_url else location
