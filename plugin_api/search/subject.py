"""What is searched for: the claim, the patent that it comes from, and the date that art must precede."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from indexer.claims.sets import FullClaim, full_claim, live_claims, pasted_claims
from indexer.errors import InputError, NotFoundError
from indexer.records.art import Cutoff, art
from indexer.records.numbers import without_kind
from indexer.records.patent import Patent
from indexer.stores.protocol import Store, Stored
from plugin_api.api.search import ClaimRequest, Member, SearchedClaim, Subject


@dataclass(frozen=True)
class Target:
    claim: FullClaim | None
    cutoff: Cutoff | None
    patent: Patent | None = None
    family: Sequence[Patent] = ()
    warnings: Sequence[str] = field(default_factory=tuple)

    def searched_claim(self) -> SearchedClaim | None:
        if not self.claim:
            return None
        return SearchedClaim(
            text=self.claim.text,
            number=self.claim.number,
            chain=[link.number for link in self.claim.chain],
            limitation=self.claim.limitation,
        )


def resolve_target(request: ClaimRequest, store: Store) -> Target:
    cutoff = Cutoff(request.before) if request.before else None
    if request.patent:
        return _from_patent(request, _with_current_claims(request.patent, store), store)
    if not request.claim:
        return Target(None, cutoff)
    claim, warnings = read_claim(request.claim, request.claim_number)
    return Target(claim, cutoff, warnings=warnings)


def read_claim(text: str, number: int | None) -> tuple[FullClaim, list[str]]:
    """The claim that a pasted text asks for, and what the user should know about that choice."""
    texts = pasted_claims(text)
    claim = full_claim(texts, number)
    warnings = _gaps(claim)
    if (count := len(live_claims(texts))) > 1 and not number:
        warnings.append(
            f"The text has {count} claims. Claim {claim.number} was used; a claim number picks another."
        )
    return claim, warnings


def publications(id: str, store: Store) -> list[Stored]:
    """What a number stands for. The earliest publication with text comes first: it is the best prior art."""
    found = store.get(store.resolve([id]).get(id, [])).values()
    if not found:
        raise NotFoundError(f"{id} is not in the store. Index it first.")
    return sorted(found, key=lambda s: (not s.pieces, s.patent.published or date.max, s.patent.id))


def look_up(id: str, store: Store) -> Stored:
    """The publication that a number means, with or without its kind code."""
    return publications(id, store)[0]


def _with_current_claims(id: str, store: Store) -> Patent:
    """The claims to attack are the latest that were published under the number: those of the grant."""
    patents = [stored.patent for stored in publications(id, store)]
    claimed = (patent for patent in patents if patent.claims)
    return max(claimed, key=lambda patent: (patent.published or date.min, patent.id), default=patents[0])


def describe_subject(target: Target, store: Store) -> Subject | None:
    if not (patent := target.patent):
        return None
    cited = list(dict.fromkeys(citation.id for citation in patent.citations))
    stored = store.resolve(cited)
    return Subject(
        id=patent.id,
        title=patent.title,
        filed=patent.filed,
        priority=patent.priority,
        priority_chain=sorted(patent.related, key=lambda link: link.date or date.max),
        relatives=_early_relatives(patent, target.family, target.cutoff) if target.cutoff else [],
        cited_not_in_store=[id for id in cited if id not in stored],
    )


def _from_patent(request: ClaimRequest, patent: Patent, store: Store) -> Target:
    try:
        claim = full_claim(patent.claims, request.claim_number)
    except InputError as error:
        raise InputError(f"{patent.id}: {error}.") from None
    warnings = _gaps(claim)
    if not patent.english:
        warnings.append(f"The claims of {patent.id} are not in English; search with a translation.")
    before = request.before or patent.filed
    if not before and request.published_only:
        raise InputError(f"{patent.id} has no filing date, so published-only needs a date.")
    if not before:
        warnings.append(f"{patent.id} has no filing date, so hits of any date are shown. Give a date.")
    elif patent.filed and before > patent.filed:
        warnings.append(
            f"{patent.id} was filed on {patent.filed}: what came out since is not art against it."
        )
    cutoff = Cutoff(before, patent.priority, patent.filed) if before else None
    return Target(claim, cutoff, patent, store.family(patent), warnings)


def _gaps(claim: FullClaim) -> list[str]:
    if claim.missing is None:
        return []
    return [f"The claim refers to claim {claim.missing}, whose text is missing and was not searched."]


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
