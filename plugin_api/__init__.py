"""The application that joins the indexer and the reranker."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plugin_api.api.search import SearchRequest, SearchResult
    from plugin_api.client import Client
    from plugin_api.searcher import Searcher

__all__ = ["Client", "SearchRequest", "SearchResult", "Searcher"]

_HOMES = {
    "Client": "client",
    "SearchRequest": "api.search",
    "SearchResult": "api.search",
    "Searcher": "searcher",
}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that a command pays only for what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
