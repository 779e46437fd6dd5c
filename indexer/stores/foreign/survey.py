"""What an index says of itself: its fields, what each can be asked, and a few of its documents."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import reduce

from indexer.errors import InputError, StoreError
from indexer.stores.cluster.connection import Connection, RefusedError
from indexer.stores.cluster.layout import IndexField
from indexer.stores.fields import PARTS, values_at
from indexer.stores.protocol import Json

SAMPLE = 20
DATE_TYPES = ("date", "date_nanos")
NUMBER_TYPES = ("long", "integer", "unsigned_long")

_MOST_FIELDS = 200
# What only splits and tidies words. Any other analyzer is taken to stem them.
_PLAIN_ANALYZERS = {"standard", "simple", "whitespace", "stop", "pattern", "icu_analyzer"}
_PLAIN_TOKENIZERS = {
    "standard", "classic", "letter", "lowercase", "whitespace", "pattern", "simple_pattern", "char_group",
    "uax_url_email", "icu_tokenizer",
}  # fmt: skip
_PLAIN_FILTERS = {
    "lowercase", "asciifolding", "icu_folding", "icu_normalizer", "cjk_width", "decimal_digit", "apostrophe",
    "classic", "elision", "trim", "stop", "synonym", "synonym_graph", "word_delimiter",
    "word_delimiter_graph", "flatten_graph", "remove_duplicates",
}  # fmt: skip


@dataclass(frozen=True)
class IndexedText:
    """One way in which a field's words are indexed."""

    path: str
    stemmed: bool
    drops_stop_words: bool
    positions: bool
    k1: float


@dataclass(frozen=True)
class Field:
    source: str
    """Where its value lies in a document: for a multi-field or an alias, not at its own path."""
    type: str
    nested: str | None = None
    exact: str | None = None
    """The path under which its whole value can be searched, sorted and counted."""
    texts: tuple[IndexedText, ...] = ()
    kept: bool = True
    """False where it can be searched, but not read."""
    longest: int | None = None
    """The `ignore_above` of `exact`: a value of more characters is not found there."""


@dataclass(frozen=True)
class Survey:
    fields: dict[str, Field]
    """By path, with objects and multi-fields."""
    sample: list[Json]
    """Documents, each with its `_id`."""
    connection: Connection


def survey(connection: Connection) -> Survey:
    try:
        indices = connection.request("GET", "/_mapping")
    except RefusedError as error:
        if error.status == 403:
            raise StoreError(
                f"Reading {connection} needs the privileges read and view_index_metadata."
            ) from error
        if error.status != 404:
            raise
        indices = {}
    if not indices:
        raise StoreError(f"There is no index at {connection}; check the last part of the URL.")
    if any(index["mappings"].get("_source", {}).get("enabled") is False for index in indices.values()):
        raise StoreError(
            f"{connection} does not keep its documents (_source is disabled), so none can be read."
        )
    settings = _settings(connection)
    found: dict[str, list[Field]] = {}
    for name, index in indices.items():
        for path, field in _index_fields(index["mappings"], settings.get(name, {})).items():
            found.setdefault(path, []).append(field)
    fields = {path: reduce(_in_common, alike) for path, alike in found.items()}
    hits = connection.request("POST", "/_search", _fullest(fields))["hits"]["hits"]
    return Survey(fields, [hit.get("_source", {}) | {"_id": hit["_id"]} for hit in hits], connection)


def locate(name: str, path: str, survey: Survey) -> dict[str, Field]:
    """The field that one line of a map names, or its parts if it names objects that have our own names."""
    field = survey.fields.get(path)
    if not field and not values_at(survey.sample, path) and path != "_id":
        near = get_close_matches(path, survey.fields, 3)
        advice = f"Did you mean {' or '.join(near)}?" if near else "`claimrank fields` lists its fields."
        raise InputError(f"The field map gives {path} for {name}, but the index has no such field. {advice}")
    field = field or Field(path, "not indexed")
    if not field.kept:
        raise InputError(f"The field map gives {path} for {name}, but that is not in the documents' _source.")
    inner = [other for other in survey.fields if other.startswith(f"{path}.")]
    parts = PARTS.get(name, ())
    if field.type not in ("object", "nested") or name.startswith("extra") or not inner:
        return {f"{name}.{parts[0]}" if parts else name: field}
    if parts and f"{path}.{parts[0]}" in inner:
        return {
            f"{name}.{part}": survey.fields[f"{path}.{part}"] for part in parts if f"{path}.{part}" in inner
        }
    choices = ", ".join(inner[:8])
    raise InputError(f"The field map gives {path} for {name}, but that is an object. Give one of {choices}.")


def _fullest(fields: dict[str, Field]) -> Json:
    """A request for documents that have many of the fields. It stops early, whatever the index's size."""
    own = [IndexField(path, field.nested) for path, field in fields.items() if field.exact or field.texts]
    present = [{"constant_score": {"filter": field.present()}} for field in own[:_MOST_FIELDS]]
    query = {"bool": {"must": {"match_all": {}}, "should": present}}
    return {"size": SAMPLE, "query": query, "terminate_after": 500 * SAMPLE}


def _settings(connection: Connection) -> dict[str, Json]:
    try:
        return {
            name: one["settings"]["index"] for name, one in connection.request("GET", "/_settings").items()
        }
    except RefusedError as error:
        if error.status != 403:
            raise
        return {}


def _index_fields(mappings: Json, settings: Json) -> dict[str, Field]:
    described = list(_described(mappings))
    copies = set(values_at([about for _, about, _ in described], "copy_to"))
    fields = {}
    for path, about, nested in described:
        ways = {path: about} | {f"{path}.{name}": way for name, way in about.get("fields", {}).items()}
        for own, way in ways.items():
            # The way that the user's path names comes first.
            field = _field(path, way.get("type", "object"), nested, {own: way} | ways, settings)
            fields[own] = replace(field, kept=path not in copies and _in_source(path, mappings))
    aliases = {path: about["path"] for path, about, _ in described if about.get("type") == "alias"}
    return fields | {path: fields[target] for path, target in aliases.items()}


def _in_source(path: str, mappings: Json) -> bool:
    def listed(rule: str, default: list[str]) -> bool:
        patterns = mappings.get("_source", {}).get(rule, default)
        return any(fnmatchcase(path, one) or fnmatchcase(path, f"{one}.*") for one in patterns)

    return listed("includes", ["*"]) and not listed("excludes", [])


def _described(
    parent: Json, prefix: str = "", nested: str | None = None
) -> Iterator[tuple[str, Json, str | None]]:
    for name, about in parent.get("properties", {}).items():
        path = prefix + name
        yield path, about, nested
        yield from _described(about, f"{path}.", path if about.get("type") == "nested" else nested)


def _field(source: str, type: str, nested: str | None, ways: dict[str, Json], settings: Json) -> Field:
    indexed = {path: way for path, way in ways.items() if way.get("index", True)}
    whole_values = ("keyword", "wildcard", *DATE_TYPES, *NUMBER_TYPES)
    exact = [
        path
        for path, way in indexed.items()
        if way.get("type") in whole_values and way.get("doc_values", True)
    ]
    texts = [
        _text(path, way, settings)
        for path, way in indexed.items()
        if way.get("type") in ("text", "match_only_text")
    ]
    if not exact:
        return Field(source, type, nested, None, tuple(texts))
    longest = ways[exact[0]].get("ignore_above", settings.get("mapping", {}).get("ignore_above"))
    return Field(source, type, nested, exact[0], tuple(texts), longest=longest and int(longest))


def _text(path: str, way: Json, settings: Json) -> IndexedText:
    analysis = settings.get("analysis", {})
    defined = analysis.get("analyzer", {})
    name = way.get("analyzer", "default" if "default" in defined else "standard")
    analyzer = defined.get(name, {"type": name})

    def kind(part: str, name: str) -> str:
        return str(analysis.get(part, {}).get(name, {}).get("type", name))

    if analyzer.get("type", "custom") == "custom":
        names = analyzer.get("filter", [])
        filters = {kind("filter", name) for name in ([names] if isinstance(names, str) else names)}
        plain = (
            kind("tokenizer", analyzer.get("tokenizer", "")) in _PLAIN_TOKENIZERS
            and filters <= _PLAIN_FILTERS
        )
        drops = "stop" in filters
    else:
        plain = analyzer["type"] in _PLAIN_ANALYZERS
        drops = not plain or analyzer["type"] == "stop" or "stopwords" in analyzer
    positions = way["type"] == "text" and way.get("index_options", "positions") in ("positions", "offsets")
    similarity = settings.get("similarity", {}).get(way.get("similarity", "default"), {})
    return IndexedText(path, not plain, drops, positions, float(similarity.get("k1", 1.2)))


def _in_common(one: Field, other: Field) -> Field:
    """What can be asked of a field in both of two indices."""
    if one.nested != other.nested:
        return Field(one.source, one.type)
    theirs = {text.path: text for text in other.texts}
    texts = tuple(
        replace(
            text,
            stemmed=text.stemmed or theirs[text.path].stemmed,
            drops_stop_words=text.drops_stop_words or theirs[text.path].drops_stop_words,
            positions=text.positions and theirs[text.path].positions,
        )
        for text in one.texts
        if text.path in theirs
    )
    alike = any({one.type, other.type} <= set(types) for types in ([one.type], DATE_TYPES, NUMBER_TYPES))
    exact = one.exact if alike and one.exact == other.exact else None
    longest = min(filter(None, (one.longest, other.longest)), default=None)
    return replace(one, exact=exact, texts=texts, longest=longest)
