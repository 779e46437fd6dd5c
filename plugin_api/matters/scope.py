"""What a search takes from its matter: the date, the patent whose family is left out, and its claim."""

from contextlib import suppress

from indexer.errors import InputError, NotFoundError
from indexer.records.dates import parse_date
from indexer.records.numbers import canonical_id, without_kind
from indexer.stores.reading import StoreReader
from indexer.words import words
from plugin_api.api.matters import Inherited
from plugin_api.api.search import ClaimRequest, SearchRequest
from plugin_api.matters import database
from plugin_api.matters.entries import read, subject_of
from plugin_api.search.subject import resolve_subject, with_current_claims

_OTHER_CLAIM = (
    "This is not the matter's own claim, and the report will print it. "
    "If it is another client's, erase the search."
)


def own_claim(matter: str, store: StoreReader) -> str | None:
    """The text of the matter's first claim, if it has one that can be searched."""
    with suppress(ValueError, NotFoundError):
        claim = resolve_subject(ClaimRequest.model_validate(read(matter).claim_fields()), store).claim
        return claim.text if claim else None
    return None


def other_claim_warnings(request: SearchRequest, matter: str) -> list[str]:
    """Another wording may be meant, and so is searched. The page adds features below a disclosure's text."""
    with database.reading(matter) as entries:
        subject = subject_of(entries)[1]
    if request.patent:
        is_own = without_kind(canonical_id(request.patent)) == without_kind(canonical_id(subject))
    else:
        own = words(subject)
        is_own = not request.claim or words(request.claim)[: len(own)] == own
    if is_own or not subject:
        return []
    return [_OTHER_CLAIM]


def inherited_by(request: SearchRequest, matter: str, store: StoreReader) -> tuple[Inherited, list[str]]:
    """With a warning if the matter's patent cannot be looked up. The search then shows more, not less."""
    with database.reading(matter) as entries:
        (source, subject), typed = subject_of(entries), (entries.get("before") or "").strip()
    if request.any_date:
        return Inherited(), []
    try:
        day = parse_date(typed) if typed and not request.before else None
    except ValueError as error:
        raise InputError(f"The matter's date cannot be used: {error}") from None
    if source != "patent" or not subject or request.against:
        return Inherited(before=day), []
    try:
        patent = with_current_claims(subject, store)
    except NotFoundError:
        lost = "its family was not left out" if day or request.before else "this search has no date"
        return Inherited(before=day), [f"The matter's patent {subject} is not in the store, so {lost}."]
    return Inherited(before=None if request.before else day or patent.filed, against=patent.id), []
