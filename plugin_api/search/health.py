"""What a searcher reports of its model and its store."""

from typing import TYPE_CHECKING

from indexer.errors import EmptyStoreError
from plugin_api.api.reports import Health, StoreHealth, StoreState

if TYPE_CHECKING:
    from plugin_api.search.searcher import Searcher


def store_state(searcher: "Searcher") -> StoreState:
    """Raises the store's error if there is a store and it does not answer."""
    try:
        searcher.store.get(["US1A"])  # any look-up will do, and this one is cheap
    except EmptyStoreError:
        return "none"
    return "available"


def health_of(searcher: "Searcher", state: StoreState, *, starting: bool = False) -> Health:
    """Unless the searcher is starting, this loads its model."""
    store = StoreHealth(location=_without_credentials(searcher.settings.store), state=state)
    if starting:
        return Health(status="starting", model=None, device=None, store=store)
    return Health(
        status="store unavailable" if state == "unavailable" else "ready",
        model=searcher.reranker.name,
        device=searcher.reranker.device,
        store=store,
    )


def _without_credentials(location: str) -> str:
    scheme, is_url, rest = location.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}" if is_url else location
