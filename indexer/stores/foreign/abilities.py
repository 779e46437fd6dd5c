"""What a user's own index cannot be asked. That is refused, since part of an answer would mislead."""

from indexer.errors import InputError
from indexer.query.tree import (
    DATES,
    EVERYTHING,
    SECTIONS,
    Between,
    Classified,
    Has,
    Linked,
    Near,
    Node,
    QueryPhrase,
    Starts,
    is_truncated,
    leaves,
    runs,
)
from indexer.stores.foreign.layout import MAP_NAMES, ForeignLayout
from indexer.stores.protocol import Filters, Sort
from indexer.words import words

# Those of Lucene's English analyzer.
_STOP_WORDS = frozenset(
    words(
        "a an and are as at be but by for if in into is it no not of on or such that the their then there "
        "these they this to was will with"
    )
)


def check(layout: ForeignLayout, filters: Filters, sort: Sort = "relevance") -> None:
    for asked, lack in lacks(layout, filters, sort).items():
        if lack:
            raise InputError(f"This index cannot answer {asked}: {lack}.")


def lacks(layout: ForeignLayout, filters: Filters, sort: Sort = "relevance") -> dict[str, str | None]:
    """For each part of a search, why the index cannot answer it, or None."""
    found = {str(leaf): _for_leaf(layout, leaf) for leaf, _ in leaves(filters.keywords or EVERYTHING)}
    if filters.ipc:
        found["--ipc"] = _classes(layout, "ipc")
    if filters.cpc:
        found["--cpc"] = _classes(layout, "cpc")
    if filters.before:
        needed = [name for name in DATES if name == "published" or layout.mapped(name)]
        found["--before"] = next(filter(None, (_dates(layout, name) for name in needed)), None)
    if filters.added_since:
        found["--added-since"] = "only claimrank's own store knows when a record was added"
    if sort != "relevance":
        found[f"--sort {sort}"] = _dates(layout, "published")
    return found


def _for_leaf(layout: ForeignLayout, leaf: Node) -> str | None:
    match leaf:
        case QueryPhrase() | Near():
            # Without a field's name, keywords search whichever texts the records have.
            names = [name for name in leaf.fields if leaf.fields != SECTIONS or layout.mapped(name)]
            return next(filter(None, (_words(layout, leaf, name) for name in names)), None)
        case Classified(system):
            return _classes(layout, system)
        case Between(field):
            return _dates(layout, field)
        case Linked("cites"):
            return _whole_values(layout, "cites")
        case Linked("citedby"):
            return _unmapped(layout, "cites")
        case Linked("family") if not {"family", "application", "related.number"} & layout.values.keys():
            return _whole_values(layout, "family")
        case Has("language"):
            return _whole_values(layout, "language")
        case Has("application") if "application" not in layout.values:
            return _whole_values(layout, "application")
        case Has("country" | "kind") | Starts("kind") if not layout.takes_patterns("id"):
            return "that needs an id in a keyword field"
    return None


def _words(layout: ForeignLayout, leaf: QueryPhrase | Near, name: str) -> str | None:
    if not (field := layout.mapped(name)):
        return _unmapped(layout, name)
    if not (text := layout.texts.get(name)):
        is_short = name in layout.words and name in ("title", "applicant", "inventor")
        if is_short and isinstance(leaf, QueryPhrase):
            return _too_long(layout, name)
        return f"{field.source} is not indexed as text"
    slots = [slot for run in runs(leaf) for slot in run]
    asked = [word for slot in slots for word in slot]
    if len(slots) > 1 and not text.positions:
        return f"{text.path} is indexed without the positions of its words"
    if text.stemmed and any(map(is_truncated, asked)):
        return f"{text.path} is stemmed, so a truncation would miss words"
    dropped = [word for word in asked if text.drops_stop_words and word in _STOP_WORDS]
    # In a plain phrase the server leaves a gap for such a word.
    plain_phrase = (
        isinstance(leaf, QueryPhrase) and len(asked) == len(slots) and not any(map(is_truncated, asked))
    )
    if dropped and not (plain_phrase and len(dropped) < len(asked)):
        return f"{text.path} is indexed without words such as {dropped[0]!r}"
    return None


def _whole_values(layout: ForeignLayout, name: str) -> str | None:
    if not (field := layout.mapped(name)):
        return _unmapped(layout, name)
    return None if layout.takes_patterns(name) else f"{field.source} is not a keyword field"


def _classes(layout: ForeignLayout, system: str) -> str | None:
    return _whole_values(layout, system) or _too_long(layout, system)


def _too_long(layout: ForeignLayout, name: str) -> str | None:
    """For a filter that looks inside a value. One that matches a whole number could miss no long value."""
    if (field := layout.mapped(name)) and (id := layout.long_values.document_with_one(field)):
        return (
            f"{field.exact} ignores values of over {field.longest:,} characters, and the document {id} has "
            "one. Raise its ignore_above and index the documents again, or copy them with `claimrank export`"
        )
    return None


def _dates(layout: ForeignLayout, name: str) -> str | None:
    if not (field := layout.mapped(name)):
        return _unmapped(layout, name)
    return None if name in layout.days else f"{field.source} is not indexed as a date"


def _unmapped(layout: ForeignLayout, name: str) -> str | None:
    return (
        None if layout.mapped(name) else f"the field map has no {MAP_NAMES.get(name, name).partition('.')[0]}"
    )
