"""A document as short passages, each with the place under which it is cited."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.errors import InputError
from indexer.prefilter.terms import STOP_WORDS, terms
from indexer.records.locations import front_parts, locate_all
from indexer.records.patent import Patent
from indexer.words import words
from plugin_api.assistant.answers import Answer, cut, in_parts, paged, some
from reranker.ranking.bm25 import bm25

PASSAGE_BYTES = 2_000
"""A longer paragraph comes in parts."""


class Passage(NamedTuple):
    section: str
    location: str
    text: str


def read(patent: Patent, wanted: str | None, place: str | None, offset: int) -> Answer:
    passages = list(_passages(patent))
    head = {"id": patent.id} | ({} if offset or wanted or place else _front_page(patent))
    if not patent.description:
        head["note"] = "The store lacks its description."
    if place:
        passages = passages[_find(place, passages) :]
    if wanted:
        passages = _best(wanted, passages)
        head["passages_with_the_words"] = len(passages)
    return paged(head, {"passages": [{"at": one.location, "text": one.text} for one in passages]}, offset)


def _front_page(patent: Patent) -> Answer:
    return {
        "title": cut(patent.title, 600),
        "published": patent.published or patent.published_in or "unknown",
        "filed": patent.filed,
        "priority": patent.priority,
        "also_published": some([f"{one.id}, {one.date or 'undated'}" for one in patent.also_published], 10),
        "earlier_applications": some(
            [f"{one.publication or one.number}, {one.date or 'undated'}" for one in patent.related], 20
        ),
        "applicants": cut("; ".join(patent.applicants), 300),
        "inventors": cut("; ".join(patent.inventors), 300),
        "language": patent.language,
        "cpc": some(patent.cpc, 20),
        "ipc": some(patent.ipc, 10),
    }


def _passages(patent: Patent) -> Iterator[Passage]:
    abstract, *claims = front_parts(patent)
    description = zip(locate_all(patent), (one.text for one in patent.description), strict=True)
    for section, parts in (("abstract", [abstract]), ("description", description), ("claims", claims)):
        for location, text in parts:
            yield from (Passage(section, location, part) for part in in_parts(text, PASSAGE_BYTES))


def _find(place: str, passages: list[Passage]) -> int:
    """A hit's place may be a range, or a section with its opening words. Both are read from their start."""
    wanted = _parts(re.split("(?<=])[–-]|, at “", place)[0])
    for index, one in enumerate(passages):
        if wanted in map(_parts, (one.section, one.location, *one.location.split(", "))):
            return index
    places = list(dict.fromkeys(one.location for one in passages))
    examples = dict.fromkeys([*places[:: len(places) // 4 + 1], *places[-1:]])
    raise InputError(
        f"The document has no such place. Among its places are: {'; '.join(examples) or 'none'}."
    )


def _parts(place: str) -> list[str]:
    return [word.lstrip("0") for word in words(place)]


def _best(wanted: str, passages: list[Passage]) -> list[Passage]:
    """The whole phrase first, and then by stems. Numbers and the starts of words count too."""
    typed = [f" {word}" for word in words(wanted)]
    telling = [word for word in typed if word[1:] not in STOP_WORDS]
    texts = [f" {' '.join(words(one.text))}" for one in passages]
    scores = bm25(wanted, [one.text for one in passages], terms)
    merits = [
        ("".join(typed) in text, score, sum(word in text for word in telling))
        for text, score in zip(texts, scores, strict=True)
    ]
    order = sorted(range(len(passages)), key=merits.__getitem__, reverse=True)
    return [passages[index] for index in order if any(merits[index])]
