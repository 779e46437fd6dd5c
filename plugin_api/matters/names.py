"""What a name such as S1 stands for in a matter's keywords."""

from collections.abc import Callable, Sequence

from indexer.errors import InputError
from indexer.query.tree import Has, Node
from indexer.stores.conditions import passing
from indexer.stores.reading import StoreReader
from plugin_api.matters import database
from plugin_api.matters.history import number_of, runnable
from plugin_api.search.search import Search

MAX_DEPTH = 30


class SearchNames:
    """Gives the keyword parser the condition that a search's name stands for.

    A keyword search stands for all that it matches. A ranked search has no such set, since nearly every
    document shares a word with a claim, so it stands for its hits. A watch gives `new_hits`, which
    adds to those. Its operands leave out the date that they inherited, as the watched search does.
    """

    def __init__(
        self, matter: str, store: StoreReader, new_hits: Callable[[str], Sequence[str]] | None = None
    ) -> None:
        self._matter, self._store, self._new_hits = matter, store, new_hits
        self._known: dict[str, Node] = {}
        self.dates: dict[str, str] = {}
        """The date in words of each search that has been named."""

    def __call__(self, name: str, depth: int = 0) -> Node:
        if depth > MAX_DEPTH:
            raise InputError(f"Searches can build on each other {MAX_DEPTH} deep. Write some of them out.")
        if name not in self._known:
            self._known[name] = self._condition(name, depth)
        return self._known[name]

    def _condition(self, name: str, depth: int) -> Node:
        with database.reading(self._matter) as entries:
            saved, request = runnable(entries, name, for_watch=bool(self._new_hits))
        if saved.date_filter:
            self.dates[name] = saved.date_filter
        if request.has_text:
            if not saved.final:
                raise InputError(f"{name} did not finish, so it has no hits yet. Finish it first.")
            return Has("id", (*saved.hits, *(self._new_hits(name) if self._new_hits else ())))

        def earlier(other: str) -> Node | None:
            return self(other, depth + 1) if number_of(other) < number_of(name) else None

        return passing(Search(request, self._store, earlier).filters)
