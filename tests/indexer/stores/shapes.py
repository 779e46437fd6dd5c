"""Indices as other programs write them, each with its field map."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

import httpx

from indexer.records.numbers import parse_id


@dataclass(frozen=True)
class Shape:
    index: dict
    field_map: str
    document: Callable
    indices: int = 1
    """With several, the store's name is an alias over them."""

    def fill(self, url, records):
        server, _, name = url.rpartition("/")
        names = [f"{name}-{n}" for n in range(self.indices)] if self.indices > 1 else [name]
        lines = []
        for n, record in enumerate(records):
            document = self.document(record)
            where = {"_index": names[n % len(names)], "_id": document.pop("_id", f"row-{n}")}
            lines += [json.dumps({"index": where}), json.dumps(document)]
        with httpx.Client(base_url=server, timeout=120) as client:
            for one in names:
                client.put(
                    one, json=self.index | {"aliases": {name: {}} if one != name else {}}
                ).raise_for_status()
            for start in range(0, len(lines), 400):
                body, headers = (
                    "\n".join([*lines[start : start + 400], ""]),
                    {"content-type": "application/x-ndjson"},
                )
                assert not client.post("_bulk?refresh", content=body, headers=headers).json()["errors"]

    def save_map(self, folder):
        (file := folder / "map.toml").write_text(self.field_map)
        return file


def dashed(id):
    """As Google spells it, which drops a zero from an application's number."""
    number = parse_id(id)
    return re.sub(r"(?<=^US-20\d\d)0(?=\d{6})", "", "-".join(filter(None, number))) if number else id


def printed(id):
    number = parse_id(id)
    if not number:
        return id
    serial = (
        f"{number.serial[:4]}/{number.serial[4:]}" if len(number.serial) > 9 else f"{int(number.serial):,}"
    )
    return f"{number.office} {serial} {number.kind}".strip()


def flat(record):
    return {
        "publication_number": dashed(record.id),
        "title": record.title,
        "abstract": record.abstract or None,
        "claims_text": "\n".join(record.claims) or None,
        "full_text": "\n\n".join(paragraph.text for paragraph in record.description) or None,
        "publication_date": int(f"{record.published:%Y%m%d}") if record.published else 0,
        "filing_date": record.filed and f"{record.filed:%Y%m%d}",
        "application_number": record.application and f"US-{record.application[2:4]}/{record.application[4:]}",
        "family_id": record.family and int(record.family),
        "cpc": [f"{code[:4]} {code[4:]}" for code in record.cpc],
        "assignee": record.applicants,
        "inventor": record.inventors,
        "citation": [{"number": dashed(one.id), "source": one.by} for one in record.citations],
        "updated": "2024-01-01",
    }


def nested(record):
    groups = (re.fullmatch(r"(.{4})(\d+)/(\d+)", code).groups() for code in record.cpc)
    return {
        "biblio": {
            "docNumber": printed(record.id),
            "title": {"en": record.title, "de": "Pumpe"},
            "published": record.published and f"{record.published:%d/%m/%Y}",
            "application": {
                "number": record.application,
                "date": record.filed and f"{record.filed}T00:00:00Z",
            },
            "familyId": record.family and record.family.zfill(2),
        },
        "classes": [{"cpc": f"{subclass}{group:0>4}{subgroup:0<6}"} for subclass, group, subgroup in groups],
        "parties": {
            "applicants": [{"name": name, "country": "DE"} for name in record.applicants],
            "inventors": [{"name": name} for name in record.inventors],
        },
        "text": {
            "abstract": record.abstract or None,
            "claims": [{"n": n, "text": claim} for n, claim in enumerate(record.claims, 1)],
            "paragraphs": [{"text": one.text, "number": one.number} for one in record.description],
        },
        "references": [{"id": printed(one.id), "by": one.by} for one in record.citations],
    }


def inside(kind="object", **properties):
    return {"type": kind, "properties": properties}


KEYWORD = {"type": "keyword"}
STEMMED = {"type": "text", "analyzer": "english"}
BOTH = STEMMED | {"fields": {"plain": {"type": "text", "analyzer": "folding"}}}
NAME = {"type": "text", "fields": {"raw": KEYWORD}}

# All but three fields are left to the server's dynamic mapping.
FLAT = Shape(
    {
        "mappings": {
            "properties": {"assignee": KEYWORD, "filing_date": KEYWORD, "family_id": {"type": "long"}}
        }
    },
    """
    id = "publication_number"
    title = "title"
    abstract = "abstract"
    claims = "claims_text"
    description = "full_text"
    published = "publication_date"
    filed = "filing_date"
    application = "application_number"
    family = "family_id"
    cpc = "cpc"
    applicants = "assignee"
    inventors = "inventor"
    citations = { id = "citation.number", by = "citation.source" }
    """,
    flat,
    indices=2,
)
NESTED = Shape(
    {
        "settings": {
            "number_of_shards": 3,
            "analysis": {
                "analyzer": {"folding": {"tokenizer": "standard", "filter": ["lowercase", "asciifolding"]}}
            },
        },
        "mappings": {
            "properties": {
                "biblio": inside(
                    docNumber=KEYWORD,
                    title=inside(en=BOTH, de={"type": "text", "analyzer": "german"}),
                    published={"type": "date", "format": "dd/MM/yyyy"},
                    application=inside(number=KEYWORD, date={"type": "date"}),
                    familyId=KEYWORD,
                ),
                "classes": inside("nested", cpc=KEYWORD),
                "parties": inside(
                    applicants=inside("nested", name=NAME), inventors=inside("nested", name=NAME)
                ),
                "text": inside(
                    abstract=BOTH | {"copy_to": "all_text"},
                    claims=inside("nested", text=BOTH),
                    paragraphs=inside("nested", text=BOTH, number=KEYWORD),
                ),
                "all_text": STEMMED,
                "references": inside("nested", id=KEYWORD, by=KEYWORD),
            }
        },
    },
    """
    id = "biblio.docNumber"
    title = "biblio.title.en"
    abstract = "text.abstract"
    claims = "text.claims.text"
    description = "text.paragraphs"
    published = "biblio.published"
    filed = "biblio.application.date"
    application = "biblio.application.number"
    family = "biblio.familyId"
    cpc = "classes.cpc"
    applicants = "parties.applicants.name"
    inventors = "parties.inventors.name.raw"
    citations = "references"
    """,
    nested,
)
BARE = Shape(
    {"mappings": {"properties": {"body": STEMMED | {"index_options": "freqs"}}}},
    'id = "_id"\ndescription = "body"',
    lambda record: {"_id": dashed(record.id), "body": record.summary},
)
SHAPES = {"flat": FLAT, "nested": NESTED}
