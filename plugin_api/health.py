"""What claimrank reports of its model and its store."""

from indexer.errors import EmptyStoreError
from plugin_api.api.store import Health, StoreHealth, StoreState
from plugin_api.resources import Resources


def store_state(resources: Resources) -> StoreState:
    """Raises the store's error if there is a store and it does not answer."""
    try:
        resources.store.get(["US1A"])  # any look-up will do, and this one is cheap
    except EmptyStoreError:
        return "none"
    return "available"


def health_of(resources: Resources, state: StoreState, *, starting: bool = False) -> Health:
    """Unless a server is still starting, this loads the model."""
    store = StoreHealth(location=_without_credentials(resources.settings.store), state=state)
    if starting:
        return Health(status="starting", model=None, device=None, store=store)
    status = "store unavailable" if state == "unavailable" else "ready"
    return Health(status=status, model=resources.reranker.name, device=resources.reranker.device, store=store)


def _without_credentials(location: str) -> str:
    scheme, is_url, rest = location.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}" if is_url else location
