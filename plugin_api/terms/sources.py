"""The texts in which other wordings of a phrase are sought."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import islice

from indexer.prefilter.terms import Terms, claim_terms, keyword_terms, terms
from indexer.query.tree import FOREIGN, Not
from indexer.records.patent import Patent
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from indexer.words import fold
from plugin_api.records import look_up
from plugin_api.search.meaning import Meanings
from plugin_api.terms.phrase import Phrase

RECORDS = 40
"""From each way of finding records."""
READ_IN_FULL = 12
SENTENCES = 8
"""From each record that is read in full."""
SUMMARY_CHARACTERS = 2000
LIKED_CHARACTERS = 200_000
"""For all the documents that the user names together."""

_SENTENCE = re.compile(r"\S.{0,400}?(?:[.;](?=\s)|[。；]|$)|\S.{0,400}(?=\s)|\S.{0,400}", re.MULTILINE)


def with_the_phrase(phrase: Phrase, store: StoreReader) -> tuple[int, dict[str, str]]:
    """How many records have it, and by id for the best: the summary, and some sentences with the phrase."""
    found = store.matches(keyword_terms(phrase.keywords), Filters(phrase.keywords), RECORDS)
    if (full := phrase.untruncated([head.record.summary for head in found.heads])) != phrase.written:
        found = store.matches(claim_terms(" ".join(full)), Filters(phrase.keywords), RECORDS)
    records = {head.record.id: head.record for head in found.heads}
    records |= {id: one.patent for id, one in store.get(list(records)[:READ_IN_FULL]).items()}
    texts = {id: "\n".join([_summary(one), *_mentions(phrase, one)]) for id, one in records.items()}
    return found.total, texts


def without_the_phrase(
    phrase: Phrase,
    about: Sequence[str],
    neighbours: Mapping[str, float],
    store: StoreReader,
    meanings: Meanings,
    known: Container[str],
) -> list[str]:
    """The nearest records by words and by meaning. Those that lack the phrase must say it otherwise."""
    wanted = Terms({**claim_terms(" ".join(about)).words, **neighbours})
    ids = [id for id, _ in store.ranked(wanted, Filters(Not(phrase.keywords)), 2 * RECORDS)] if wanted else []
    for language in (Not(FOREIGN), FOREIGN) if store.has_foreign_records() else (None,):
        ids += meanings.nearest(about, Filters(language), RECORDS)
    heads = store.heads([id for id in dict.fromkeys(ids) if id not in known])
    records = {id: head.record for id, head in heads.items()}
    lacking = [id for id, record in records.items() if not record.abstract]
    records |= {id: one.patent for id, one in store.get(lacking[:READ_IN_FULL]).items()}
    return list(map(_summary, records.values()))


def of_liked(ids: Sequence[str], about: Sequence[str], store: StoreReader) -> list[str]:
    """Of a long document, the summary and the paragraphs that have most of the phrase's words."""
    stems, stored, texts = set(terms(" ".join(about))), store.get(ids), []
    for id in dict.fromkeys(ids):
        record = (stored.get(id) or look_up(id, store)).patent
        best = sorted(_paragraphs(record), key=lambda text: -sum(map(text.lower().__contains__, stems)))
        texts.append(_cut("\n".join([record.summary, *best]), LIKED_CHARACTERS // len(ids)))
    return texts


def _summary(record: Patent) -> str:
    opening = () if record.abstract else islice(_paragraphs(record), 20)
    return _cut("\n".join([record.summary, *opening]), SUMMARY_CHARACTERS)


def _mentions(phrase: Phrase, record: Patent) -> list[str]:
    """Those with a bracket come first, since that is where an abbreviation is explained."""
    paragraphs = (text for text in _paragraphs(record) if phrase.pattern.search(fold(text)))
    sentences = (one for text in islice(paragraphs, 3 * SENTENCES) for one in _SENTENCE.findall(text))
    having = dict.fromkeys(one for one in sentences if phrase.pattern.search(fold(one)))
    return sorted(having, key=lambda sentence: "(" not in sentence)[:SENTENCES]


def _paragraphs(record: Patent) -> Iterable[str]:
    return [*(paragraph.text for paragraph in record.description), *record.claims]


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else re.sub(r" \S{0,40}\Z", "", text[:length])
