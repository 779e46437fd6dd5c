"""The route that suggests other wordings of a phrase."""

from typing import Annotated

from plugin_api.api.terms import TermsRequest, TermsResult
from plugin_api.http.routes import Routes, example
from plugin_api.searcher import Searcher
from plugin_api.terms.suggesting import suggest_terms

router = Routes()


@router.job("/v1/terms")
def terms(body: Annotated[TermsRequest, example(phrase="cold plate")], searcher: Searcher) -> TermsResult:
    """Other wordings that the store uses for a phrase, with the number of records that have each."""
    return suggest_terms(body, searcher)
