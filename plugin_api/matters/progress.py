"""How far a search has seen a store, so that its watch can go on from there."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path

from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.api.matters import LastWatch

LOOK_BACK = timedelta(days=1)
"""An import dates a record before it can be found, and perhaps by another machine's clock."""


def as_of_now(store: StoreReader) -> LastWatch:
    """To be taken before the store is searched."""
    now = datetime.now(UTC)
    return LastWatch(started=now, recent=added_since(store, now - LOOK_BACK))


def unseen_from(last: LastWatch, first_run: datetime, store: StoreReader) -> datetime:
    """The earliest date of a record that the last run may not have seen."""
    earlier = last.started - LOOK_BACK
    gained = added_since(store, earlier) - added_since(store, last.started) - last.recent
    if gained > 0:  # an import was under way during that run
        return earlier
    # A record that changes gets a later date, which could hide such a gain.
    return max(first_run, earlier) if gained else last.started


def added_since(store: StoreReader, moment: datetime) -> int:
    return store.count(Filters(added_since=moment))


def store_name(location: str) -> str:
    """A digest, since a cluster's URL may hold a password."""
    whole = location if "://" in location else Path(location).resolve().as_uri()
    return sha256(whole.encode()).hexdigest()[:16]
