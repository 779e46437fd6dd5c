"""How far a search has seen a store, so that its watch can go on from there."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path

from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.api.matters import LastWatch

LOOK_BACK = timedelta(days=1)
"""An import dates a record before it can be found, and perhaps by another machine's clock."""


def as_of_now(store: StoreReader, since: datetime | None = None) -> LastWatch:
    """To be taken before the store is searched. A watch says `since` when it looks."""
    now = datetime.now(UTC)
    older = _added_between(store, since, now - LOOK_BACK) if since else 0
    return LastWatch(started=now, recent=added_since(store, now - LOOK_BACK), since=since, older=older)


def unseen_from(last: LastWatch, first_run: datetime, store: StoreReader) -> datetime:
    """The earliest date of a record that the last run may not have seen."""
    earlier = last.started - LOOK_BACK
    if last.since and _added_between(store, last.since, earlier) > last.older:
        return last.since  # a backup was being restored during that run
    gained = _added_between(store, earlier, last.started) - last.recent
    if gained > 0:  # an import was under way during that run
        return earlier
    # A record that changes gets a later date, which could hide such a gain.
    return max(first_run, earlier) if gained else last.started


def added_since(store: StoreReader, moment: datetime) -> int:
    return store.count(Filters(added_since=moment))


def _added_between(store: StoreReader, start: datetime, end: datetime) -> int:
    return added_since(store, start) - added_since(store, end) if start < end else 0


def store_name(location: str) -> str:
    """A digest, since a cluster's URL may hold a password."""
    whole = location if "://" in location else Path(location).resolve().as_uri()
    return sha256(whole.encode()).hexdigest()[:16]
