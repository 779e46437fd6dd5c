"""A record as a document of claimrank's own index, and back. docs/stores.md shows one."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from indexer.errors import UnreadableRecordError
from indexer.prefilter.zones import OPENING, SUMMARY, WHOLE_TEXT, ZONES
from indexer.records.patent import Patent
from indexer.records.pieces import patent_cuts, rejoin, slice_patent, split_at
from indexer.stores.cluster.analysis import STEMS, WORDS
from indexer.stores.cluster.layout import IndexField, Layout, ScoredField
from indexer.stores.format import DERIVED_DAYS, DERIVED_VALUES, FORMAT_VERSION, derived, read_coverage
from indexer.stores.protocol import Head, Json, Stored

NOT_IN_A_HEAD = ["claims", "pieces", "layout"]
# An existing index refuses a field that its mapping lacks, but takes anything inside `sources`.
_INSIDE_SOURCES = ("abstract_from", "docdb")


def mappings() -> Json:
    keyword, date, untouched = {"type": "keyword"}, {"type": "date"}, {"type": "object", "enabled": False}
    # With no gap between values, a phrase may run from one piece into the next.
    text: Json = {
        "type": "text",
        "analyzer": WORDS,
        "position_increment_gap": 0,
        "copy_to": [WHOLE_TEXT.name],
    }
    summary = text | {"copy_to": [WHOLE_TEXT.name, SUMMARY.name]}
    whole_name = {"keyword": keyword | {"ignore_above": 1000}}
    names = {"type": "text", "analyzer": WORDS, "position_increment_gap": 1, "fields": whole_name}
    zones = {
        zone.name: {"type": "text", "analyzer": STEMS, "index_options": "freqs", "similarity": zone.name}
        for zone in ZONES
    }
    search = dict.fromkeys(DERIVED_VALUES, keyword) | dict.fromkeys(DERIVED_DAYS, date)
    return {
        "_meta": {"claimrank_format": FORMAT_VERSION},
        "dynamic": "strict",
        "properties": {
            **dict.fromkeys(("id", "application", "family", "language", "ipc", "cpc"), keyword),
            **dict.fromkeys(("published", "filed", "priority", "added"), date),
            **dict.fromkeys(("published_in", "origin"), keyword),
            **dict.fromkeys(("title", "abstract"), summary),
            **dict.fromkeys(("applicants", "inventors"), names),
            **dict.fromkeys(("extra", "sources", "layout"), untouched),
            "claims": text,
            "pieces": {
                "properties": {"text": text, "paragraph": keyword | {"index": False, "doc_values": False}}
            },
            "piece_count": {"type": "integer"},
            "related": {
                "properties": dict.fromkeys(("number", "kind", "publication"), keyword) | {"date": date}
            },
            "also_published": {"properties": {"id": keyword, "date": date}},
            "citations": {
                "properties": dict.fromkeys(("id", "by", "category"), keyword | {"ignore_above": 1000})
            },
            "search": {"properties": search | {OPENING.name: zones.pop(OPENING.name)}},
            **zones,
        },
    }


def to_document(patent: Patent) -> Json:
    record, cuts = patent.to_dict(), patent_cuts(patent)
    paragraphs = [{"text": one} if isinstance(one, str) else one for one in record.pop("description")]
    if paragraphs:
        # A description of nothing but white space has no pieces; the cuts are then those of the abstract.
        pieces = [piece for piece in slice_patent(patent, cuts) if piece.section == "description"]
        texts, gaps = split_at([one["text"] for one in paragraphs], [piece.start for piece in pieces])
        record["pieces"] = [
            {"text": text, "paragraph": piece.paragraph} if piece.paragraph else {"text": text}
            for text, piece in zip(texts, pieces, strict=True)
        ]
        lengths = [len(paragraph.pop("text")) for paragraph in paragraphs]
        record["layout"] = {"gaps": gaps, "lengths": lengths} | (
            {"places": paragraphs} if any(paragraphs) else {}
        )
    for name in record.keys() & _INSIDE_SOURCES:
        record.setdefault("sources", {}).setdefault("more", {})[name] = record.pop(name)
    if borrowed := record.pop("borrowed_abstract", None):
        record["abstract"] = [patent.abstract, borrowed]
    return record | {"piece_count": len(cuts), "search": derived(patent, len(cuts))}


class OwnLayout(Layout):
    def __init__(self) -> None:
        self.values = _fields(
            {name: f"search.{name}" for name in DERIVED_VALUES},
            {name: name for name in ("id", "application", "family", "language", "ipc", "cpc")},
            also_published="also_published.id",
            applicant="applicants.keyword",
            inventor="inventors.keyword",
        )
        self.days = _fields({name: f"search.{name}" for name in DERIVED_DAYS}, filed="filed", added="added")
        self.words = _fields(
            {name: name for name in ("title", "abstract", "claims")},
            description="pieces.text",
            applicant="applicants",
            inventor="inventors",
        )
        paths = {WHOLE_TEXT: WHOLE_TEXT.name, SUMMARY: SUMMARY.name, OPENING: f"search.{OPENING.name}"}
        self.scored = [ScoredField(IndexField(path), zone.weight, zone.k1) for zone, path in paths.items()]

    def fetch(self, whole: bool) -> Json:
        return {"_source": True if whole else {"excludes": NOT_IN_A_HEAD}}

    def head(self, hit: Json, score: float) -> Head:
        with _reading(hit):
            source, search = hit["_source"], hit["_source"]["search"]
            read = read_coverage(search["coverage"], 1).read
            record, added = Patent.model_validate(_record(source)), datetime.fromisoformat(source["added"])
            return Head(record, score, source["piece_count"], read, search.get(OPENING.name, ""), added)

    def whole(self, hit: Json) -> Stored:
        with _reading(hit):
            source = hit["_source"]
            record, cuts = _record(source), None
            if layout := source.get("layout"):
                pieces = [piece["text"] for piece in source.get("pieces", ())]
                texts, cuts = rejoin(pieces, layout["gaps"], layout["lengths"])
                places = layout.get("places") or [{}] * len(texts)
                record["description"] = [at | {"text": text} for at, text in zip(places, texts, strict=True)]
            patent = Patent.model_validate(record)
            return Stored(patent, slice_patent(patent, cuts or None), datetime.fromisoformat(source["added"]))


@contextmanager
def _reading(hit: Json) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UnreadableRecordError(hit["_id"]) from None


def _record(source: Json) -> Json:
    record = {name: value for name, value in source.items() if name in Patent.model_fields}
    if isinstance(record.get("abstract"), list):
        record["abstract"], record["borrowed_abstract"] = record["abstract"]
    sources = dict(record.get("sources", {}))
    more: Json = sources.pop("more", {})
    return record | more | {"sources": sources}


def _fields(*tables: dict[str, str], **paths: str) -> dict[str, IndexField]:
    return {name: IndexField(path) for table in (*tables, paths) for name, path in table.items()}
