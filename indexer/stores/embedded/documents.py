"""A record as a Tantivy document, and back."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING, Any

import tantivy
from pydantic_core import from_json, to_json

from indexer.prefilter.terms import STOP_WORDS, for_each_word, stem
from indexer.prefilter.zones import OPENING, SUMMARY, WHOLE_TEXT, ZONES
from indexer.query.matching import field_text
from indexer.query.tree import SECTIONS, TEXT_FIELDS
from indexer.records.patent import Patent
from indexer.records.pieces import patent_cuts, slice_patent
from indexer.stores.format import DERIVED_DAYS, DERIVED_VALUES, derived, read_from
from indexer.stores.packing import compress, decompress
from indexer.stores.protocol import Head, Json, Stored

if TYPE_CHECKING:
    from indexer.stores.embedded.counting import StemCounter

K1 = 1.2
"""Tantivy's, which cannot be set."""
ID_PARTS = ("id_1", "id_2", "id_3")
"""The id's first bytes as numbers. Tantivy gives a hit's numbers at once, but its text only from the disk."""

_VALUES = (*DERIVED_VALUES, "id", "also_published", "application", "family", "ipc", "cpc")
_FACET_VALUES = ("applicant_name", "inventor_name", "year")
_NUMBERS = (*DERIVED_DAYS, "filed", "added", "pieces", *ID_PARTS)
_PART_BYTES = 8
# Dividing the counts of the whole text makes the fixed k1 saturate about as late as that zone's own.
_COUNTS_AS_ONE = 4
_LONG_BYTES = 10_000  # A shorter text is counted sooner word by word.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in _VALUES + _FACET_VALUES:
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    for name in TEXT_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    for zone in ZONES:
        builder.add_text_field(zone.name, tokenizer_name="whitespace", index_option="freq")
    for name in _NUMBERS:
        builder.add_integer_field(name, fast=True, stored=name == "added")
    for name in ("head", "body"):
        builder.add_bytes_field(name, stored=True)
    return builder.build()


def to_document(patent: Patent) -> Json:
    cuts = patent_cuts(patent)
    record = patent.to_dict()
    body = {"claims": record.pop("claims"), "description": record.pop("description"), "cuts": cuts}
    values = derived(patent, len(cuts))
    opening = values.pop("opening", "")
    read = read_from(bool(patent.description), len(cuts))
    words = {name: field_text(record | body, name) for name in TEXT_FIELDS}
    id = patent.id.encode().ljust(_PART_BYTES * len(ID_PARTS), b"\0")
    return {
        **values,
        **words,
        **{name: getattr(patent, name) for name in ("id", "application", "family", "ipc", "cpc", "filed")},
        **{
            name: int.from_bytes(id[n * _PART_BYTES : (n + 1) * _PART_BYTES], signed=True)
            for n, name in enumerate(ID_PARTS)
        },
        "also_published": [other.id for other in patent.also_published],
        "applicant_name": patent.applicants,
        "inventor_name": patent.inventors,
        "year": str(values["published"].year) if "published" in values else None,
        WHOLE_TEXT.name: _stems(" ".join(words[name] for name in SECTIONS), _COUNTS_AS_ONE),
        SUMMARY.name: _stems(f"{words['title']} {words['abstract']}"),
        OPENING.name: _stems(opening),
        "pieces": len(cuts),
        "head": to_json({"record": record, "pieces": len(cuts), "read": read, "opening": opening}),
        "body": compress(to_json(body), 1),
    }


def for_tantivy(document: Json) -> tantivy.Document:
    made = tantivy.Document()
    add: dict[type, Callable[[str, Any], None]] = {
        str: made.add_text,
        int: made.add_integer,
        bytes: made.add_bytes,
    }
    for name, values in document.items():
        for value in values if isinstance(values, list) else [] if values is None else [values]:
            value = as_number(value) if isinstance(value, date) else value
            add[type(value)](name, value)
    return made


def as_number(when: date) -> int:
    """A day as its ordinal, and a moment in milliseconds."""
    return (when.astimezone(UTC) - _EPOCH) // _MILLISECOND if isinstance(when, datetime) else when.toordinal()


def read_id(parts: Sequence[int]) -> str | None:
    """From the values of `ID_PARTS`; None if the id may be longer than they are."""
    id = b"".join(part.to_bytes(_PART_BYTES, signed=True) for part in parts)
    return None if id[-1] else id.rstrip(b"\0").decode()


def read_head(document: tantivy.Document, score: float = 0.0) -> Head:
    head = from_json(document["head"][0])
    record = Patent.model_validate(head["record"])
    return Head(record, score, head["pieces"], head["read"], head["opening"], _added(document))


def read_whole(document: tantivy.Document) -> Stored:
    record = _record(document)
    cuts = [(paragraph, offset) for paragraph, offset in record.pop("cuts")]
    patent = Patent.model_validate(record)
    return Stored(patent, slice_patent(patent, cuts), _added(document))


def read_words(document: tantivy.Document, field: str) -> str:
    """The text of one field as it was indexed."""
    return field_text(_record(document), field)


def _added(document: tantivy.Document) -> datetime:
    return _EPOCH + int(document["added"][0]) * _MILLISECOND


def _record(document: tantivy.Document) -> dict[str, Any]:
    record: dict[str, Any] = from_json(document["head"][0])["record"]
    return record | dict(from_json(decompress(document["body"][0]), cache_strings="keys"))


@for_each_word
def _spaced_stem(word: str) -> str:
    return "" if word in STOP_WORDS else f"{stem(word)} "


def _stems(folded: str, counts_as_one: int = 1) -> str:
    text, half = folded.encode(), counts_as_one // 2
    long = len(text) > _LONG_BYTES
    counts = _stem_counter().counts(text) if long else Counter(map(_spaced_stem, text.split())).items()
    return "".join([one * ((count + half) // counts_as_one or 1) for one, count in counts])


@cache
def _stem_counter() -> "StemCounter":
    from indexer.stores.embedded.counting import StemCounter  # It imports numpy, which reading does without.

    return StemCounter(_spaced_stem)
