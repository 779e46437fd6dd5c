"""What is searched for: the claim, the patent that it comes from, and the date that art must precede."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from indexer.claims.disclosures import as_searched, has_features, parts, statements
from indexer.claims.layout import without_layout
from indexer.claims.pasting import gaps, leaves_out_prose, pasted_claims
from indexer.claims.sets import Claim, FullClaim, chosen_claims, independent_claims, live_claims
from indexer.claims.splitting import is_cancelled, read_label
from indexer.errors import InputError, NotFoundError
from indexer.records.art import Cutoff, art
from indexer.records.language import foreign_language, is_plainly_english
from indexer.records.numbers import without_kind
from indexer.records.patent import Patent
from indexer.records.pictures import PICTURE
from indexer.stores.reading import StoreReader
from indexer.vectors.protocol import gist
from plugin_api.api.search import ClaimNumber, ClaimRequest, SearchedClaim, SearchRequest
from plugin_api.records import look_up, publications

MAX_CLAIMS = 30
"""Each independent claim is a search of its own, and so is each part of a long disclosure."""
UNREAD_PICTURE = (
    f"The claim has a picture, such as a formula, that was not read. It is marked {PICTURE}. What it shows "
    "is neither searched nor charted, so write it out in words."
)
NOT_ENGLISH = "The claim is not in English, so no hit can be rated. Search with a translation too."


@dataclass(frozen=True)
class Subject:
    claims: Sequence[FullClaim]
    cutoff: Cutoff | None
    patent: Patent | None = None
    family: Sequence[Patent] = ()
    against: Sequence[Patent] = ()
    """Another patent that the art is meant for, and then its family."""
    warnings: Sequence[str] = ()
    other_claims: Sequence[int] = ()
    """The independent claims that were not asked for."""
    numbered: bool = True
    """False where an abstract stands in for a claim."""
    liked: Sequence[Patent] = ()
    language: str = "en"
    has_own_text: bool = True
    """False where the documents in `liked` are all that is searched for."""
    claim_set: Sequence[str] = ()
    """All the claims that `claims` were chosen from."""
    disclosure: bool = False
    """The one claim is the whole text of an invention disclosure."""

    @cached_property
    def queries(self) -> Sequence[FullClaim]:
        """What is searched for, each by itself. In a long text, the rest would drown out the invention."""
        if self.disclosure:
            return list(map(_as_claim, parts(self.claims[0].text, MAX_CLAIMS)))
        return self.claims

    @cached_property
    def background(self) -> Sequence[FullClaim]:
        """The parts of a disclosure that say nothing of the invention."""
        said = statements(self.claims[0].text) if self.disclosure else []
        return [part for part in self.queries if said and not has_features(part.text, said)]

    @property
    def english(self) -> bool:
        return self.language == "en"

    @property
    def claim(self) -> FullClaim | None:
        return self.claims[0] if self.claims else None

    @property
    def own_records(self) -> Sequence[Patent]:
        """The records whose classes the search starts from."""
        return [self.patent] if self.patent else self.liked

    def words(self, claim: FullClaim | None = None) -> str | None:
        """The prefilter's text for one claim, or for all. Saying a limitation twice gives it weight."""
        texts = [
            text for one in ([claim] if claim else self.claims) for text in (one.text, one.limitation) if text
        ]
        if self.numbered:
            texts += [record.summary for record in self.liked]
        elif self.patent:
            texts += [self.patent.title, *(record.summary for record in self.liked)]
        return "\n".join(texts) or None

    def searched_claim(self, claim: FullClaim | None = None) -> SearchedClaim | None:
        """The given claim as a result shows it, or else the first."""
        if not (claim := claim or self.claim):
            return None
        return SearchedClaim(
            text=claim.text,
            number=claim.number if self.numbered else None,
            chain=[link.number for link in claim.chain if self.numbered],
            limitation=claim.limitation,
            disclosure=self.disclosure,
        )


def resolve_subject(request: ClaimRequest, store: StoreReader) -> Subject:
    if request.published_only and not (request.before or request.patent):
        raise InputError("published-only needs a date to be published before.")
    cutoff = Cutoff(request.before) if request.before else None
    if request.patent:
        subject = _from_patent(request, with_current_claims(request.patent, store), store)
    elif request.claim:
        subject = replace(_from_text(request.claim, request.claim_number), cutoff=cutoff)
    else:
        return Subject([], cutoff)
    if len(subject.claims) > MAX_CLAIMS:
        raise InputError(
            f"There are {len(subject.claims)} independent claims; the limit is {MAX_CLAIMS} at once."
        )
    if any(PICTURE in claim.text for claim in subject.claims):
        subject = replace(subject, warnings=[*subject.warnings, UNREAD_PICTURE])
    return _with_language(subject, subject.patent)


def _with_language(subject: Subject, source: Patent | None) -> Subject:
    """A foreign record may have its claims or its abstract in English."""
    text = subject.claims[0].text
    language = foreign_language(text) or (source and not is_plainly_english(text) and source.language) or "en"
    warnings = [*subject.warnings, NOT_ENGLISH] if language != "en" else subject.warnings
    return replace(subject, language=language, warnings=warnings)


def resolve_search_subject(request: SearchRequest, store: StoreReader) -> Subject:
    """With no claim, the documents in `like` are what is searched for."""
    subject = replace(
        resolve_subject(request, store), liked=[look_up(id, store).patent for id in request.like]
    )
    if request.any_date:
        subject = replace(subject, cutoff=None)
    if request.against:
        subject = _against(with_current_claims(request.against, store), subject, store)
    if subject.claims or not subject.liked:
        return subject
    claim = _as_claim("\n".join(map(gist, subject.liked)))
    return _with_language(
        replace(subject, claims=[claim], numbered=False, has_own_text=False), subject.liked[0]
    )


def _against(patent: Patent, subject: Subject, store: StoreReader) -> Subject:
    if subject.patent and subject.patent.id == patent.id:
        return subject
    family = store.family(patent)
    cutoff = subject.cutoff and Cutoff(subject.cutoff.before, patent.priority, patent.filed)
    found = {member.id: art(member, cutoff) for member in family if cutoff and member.id != patent.id}
    early = ", ".join(id for id, one in found.items() if one and one.label != "earlier-filed")
    caveat = [f"The family of {patent.id} is left out, but {early} may count against it."] if early else []
    return replace(subject, against=[patent, *family], cutoff=cutoff, warnings=[*subject.warnings, *caveat])


def _from_text(text: str, number: ClaimNumber | None) -> Subject:
    texts, whole = pasted_claims(text), without_layout(text)
    if not texts:
        if number not in (None, 1, "all"):
            raise InputError(f"The text was read as an invention disclosure, so it has no claim {number}.")
        return Subject([_as_claim(as_searched(text))], None, disclosure=True)
    subject = _chosen(texts, number)
    warnings = list(subject.warnings)
    if jumps := [f"from {low} to {high}" for low, high in gaps(texts, whole)]:
        warnings.append(
            f"The numbering of the claims jumps {', '.join(jumps)}. Unless the claims between were "
            "cancelled, they are missing. A claim whose number OCR misread is joined to the one before."
        )
    numbers = Counter(read_label(claim)[0] for claim in texts if not is_cancelled(claim))
    if twice := [str(number) for number, count in numbers.items() if number and count > 1]:
        warnings.append(f"The numbering starts again at claim {twice[0]}, and only the first set was read.")
    if leaves_out_prose(texts, whole):
        warnings.append("Only the claims were read. To search the rest of the text, give it without them.")
    if (count := len(live_claims(texts))) > 1 and not number:
        used = subject.claims[0].number
        warnings.append(f"The text has {count} claims. Claim {used} was used; a claim number picks another.")
    return replace(subject, warnings=warnings)


def _chosen(texts: Sequence[str], number: ClaimNumber | None) -> Subject:
    claims = chosen_claims(texts, number)
    searched = {number for claim in claims for number in (claim.number, claim.chain[0].number)}
    others = [claim.number for claim in independent_claims(texts) if claim.number not in searched]
    missing = [
        f"The claim refers to claim {claim.missing}, whose text is missing and was not searched."
        for claim in claims
        if claim.missing is not None
    ]
    return Subject(claims, None, warnings=missing, other_claims=others, claim_set=texts)


def _as_claim(text: str) -> FullClaim:
    return FullClaim((Claim(1, text),))


def with_current_claims(id: str, store: StoreReader) -> Patent:
    """The claims to attack are the latest that were published under the number: those of the grant."""
    patents = [stored.patent for stored in publications(id, store)]
    claimed = (patent for patent in patents if patent.claims)
    return max(claimed, key=lambda patent: (patent.published or date.min, patent.id), default=patents[0])


def _from_patent(request: ClaimRequest, patent: Patent, store: StoreReader) -> Subject:
    subject = _claims_of(patent, request.claim_number)
    warnings = list(subject.warnings)
    if patent.sources.get("claims") == "document":
        warnings.append(f"The claims of {patent.id} were read from a PDF, so check them against the page.")
    with suppress(NotFoundError):  # A user's own index may find a number only with its kind code.
        latest = with_current_claims(without_kind(patent.id), store)
        if latest.id != patent.id and latest.claims:
            warnings.append(f"{patent.id} was used. The store has later claims, in {latest.id}.")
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
    return replace(subject, cutoff=cutoff, patent=patent, family=store.family(patent), warnings=warnings)


def _claims_of(patent: Patent, number: ClaimNumber | None) -> Subject:
    if not patent.claims and patent.abstract and number in (None, "all"):
        warning = f"{patent.id} has no claims in the store, so its abstract was used."
        return Subject([_as_claim(patent.abstract)], None, warnings=[warning], numbered=False)
    if not (patent.claims or patent.abstract):
        raise InputError(f"{patent.id} has no claims and no abstract. Search for more like it, with --like.")
    try:
        subject = _chosen(patent.claims, number)
    except InputError as error:
        raise InputError(f"{patent.id}: {error}.") from None
    if number or not subject.other_claims:
        return subject
    others = ", ".join(map(str, subject.other_claims))
    warning = (
        f"Claim {subject.claims[0].number} was used. Other independent claims: {others}. "
        "The claim number “all” takes every one."
    )
    return replace(subject, warnings=[*subject.warnings, warning])
