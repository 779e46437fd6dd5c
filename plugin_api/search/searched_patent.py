"""What a result says of the patent whose claim is searched: its dates, relatives and citations."""

from collections.abc import Sequence
from datetime import date

from indexer.records.art import Cutoff, art
from indexer.records.numbers import printed_application, without_kind
from indexer.records.patent import Patent, Related
from indexer.stores.reading import StoreReader
from plugin_api.api.search import Filing, Member, SearchedPatent
from plugin_api.search.subject import Subject

# A link's kind says how the later application relates to the one that it names.
_ROLES = {
    "continuation": "parent of a continuation",
    "continuation-in-part": "parent of a continuation-in-part",
    "division": "parent of a divisional",
    "reissue": "original of a reissue",
    "pct": "PCT application",
}


def describe_patent(subject: Subject, store: StoreReader) -> SearchedPatent | None:
    if not (patent := subject.patent):
        return None
    chain = sorted(patent.related, key=lambda link: link.date or date.max)
    return SearchedPatent(
        id=patent.id,
        title=patent.title,
        filed=patent.filed,
        priority=patent.priority,
        priority_chain=chain,
        filings=[_filing(link) for link in chain],
        relatives=_early_relatives(patent, subject.family, subject.cutoff) if subject.cutoff else [],
        cited_not_in_store=store.lacking([citation.id for citation in patent.citations]),
    )


def _filing(link: Related) -> Filing:
    role = _ROLES.get(link.kind or "", link.kind or "related")
    return Filing(date=link.date, number=printed_application(link.number), role=role)


def _early_relatives(patent: Patent, family: Sequence[Patent], cutoff: Cutoff) -> list[Member]:
    """Stored members first; then the publications that the patent itself names, which the store lacks."""
    members = [member for member in family if member.id != patent.id]
    stored = {without_kind(member.id) for member in members}
    named = [
        *(Patent(id=other.id, published=other.date, filed=patent.filed) for other in patent.also_published),
        *(Patent(id=link.publication, filed=link.date) for link in patent.related if link.publication),
    ]
    absent = {record.id: record for record in named if without_kind(record.id) not in stored}
    return [
        Member(
            id=record.id,
            published=found.day,
            art=found.label,
            art_note=found.note,
            in_store=record.id not in absent,
        )
        for record in (*members, *absent.values())
        if (found := art(record, cutoff)) and found.label != "earlier-filed"
    ]
