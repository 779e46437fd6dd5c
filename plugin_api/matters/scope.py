"""What a search takes from its matter: the date, and the patent whose family is left out."""

from indexer.errors import InputError, NotFoundError
from indexer.records.dates import parse_date
from indexer.stores.reading import StoreReader
from plugin_api.api.matters import Inherited
from plugin_api.api.search import SearchRequest
from plugin_api.matters import database
from plugin_api.matters.entries import subject_of
from plugin_api.search.subject import with_current_claims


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
