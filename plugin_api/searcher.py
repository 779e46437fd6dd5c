"""The way into claimrank from Python."""

import io
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from indexer.drawings.sheets import Size
from indexer.query import Searches
from indexer.records.patent import Patent
from plugin_api.api.classes import ClassesRequest, ClassesResult
from plugin_api.api.classify import ClassifyRequest, ClassifyResult
from plugin_api.api.drawings import SheetList
from plugin_api.api.score import Scored, ScoreRequest, ScoreResult
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.api.store import Health, IndexReport, index_in_batches
from plugin_api.api.terms import TermsRequest, TermsResult
from plugin_api.classes.finding import find_classes
from plugin_api.classes.suggesting import classify
from plugin_api.health import health_of, store_state
from plugin_api.records import delete_record, index_stream, list_sheets, look_up, look_up_sheet
from plugin_api.resources import Resources
from plugin_api.search.ranking import Ranking
from plugin_api.search.running import result_of, run
from plugin_api.search.scoring import score
from plugin_api.search.search import Search
from plugin_api.streaming import streamed

if TYPE_CHECKING:
    from plugin_api.api.chart import Chart, ChartRequest
    from plugin_api.matter_calls import MatterCalls


class Searcher(Resources):
    """Does in this process what `Client` asks of a server."""

    def search(
        self,
        request: SearchRequest | None = None,
        *,
        searches: Searches | None = None,
        show: Callable[[SearchResult], None] | None = None,
        **fields: Any,
    ) -> SearchResult:
        """Takes a request or its fields.

        `searches` says what a name such as S1 stands for in the keywords. `show` gets each result that
        `stream` gives before the last.
        """
        if fields or not request:
            request = SearchRequest(**dict(request or ()) | fields)
        return result_of(request, self, searches, show)

    def stream(self, request: SearchRequest | None = None, **fields: Any) -> Generator[SearchResult]:
        """The keyword order at once, then each refinement. Closing the iterator stops the work."""
        return streamed(lambda show: self.search(request, show=show, **fields))

    def ranked(self, request: SearchRequest) -> Ranking:
        """The finished search, before its hits are written out."""
        return run(Search(request, self.store), self)

    def score(self, claim: str, texts: Sequence[str] | None = None, **fields: Any) -> ScoreResult:
        return score(ScoreRequest(claim=claim, texts=texts, **fields), self)

    def rerank(self, claim: str, texts: Sequence[str], top: int | None = None) -> list[Scored]:
        return self.score(claim, texts, passages=0).results[:top]

    def chart(self, request: "ChartRequest | None" = None, **fields: Any) -> "Chart":
        # Charts are slow to import, and a search should start without them.
        from plugin_api.api.chart import ChartRequest
        from plugin_api.chart.build import build_chart

        return build_chart(ChartRequest(**dict(request or ()) | fields), self)

    def classify(self, claim: str, top: int = 5, **fields: Any) -> ClassifyResult:
        return classify(ClassifyRequest(claim=claim, top=top, **fields), self)

    def classes(self, query: str | None = None, **fields: Any) -> ClassesResult:
        return find_classes(ClassesRequest(query=query, **fields))

    def terms(self, phrase: str, **fields: Any) -> TermsResult:
        from plugin_api.terms.suggesting import suggest_terms  # A search should start without it.

        return suggest_terms(TermsRequest(phrase=phrase, **fields), self)

    @property
    def matters(self) -> "MatterCalls":
        """The operations on the matters in this user's data folder."""
        # Slow to import, and most searches have no matter.
        from plugin_api.matter_calls import MatterCalls
        from plugin_api.matters.operations import OPERATIONS

        return MatterCalls(lambda name, request, _: OPERATIONS[name](request, self))

    def index(
        self, records: Iterable[Patent | Mapping[str, Any]], *, replace: bool = False, vectors: bool = True
    ) -> IndexReport:
        return index_in_batches(
            records, lambda lines: index_stream(self, io.BytesIO(lines), replace=replace, vectors=vectors)
        )

    def get(self, id: str) -> Patent:
        return look_up(id, self.store).patent

    def drawings(self, id: str) -> SheetList:
        return list_sheets(id, self.store)

    def sheet(self, id: str, number: int, size: Size = "full") -> bytes:
        return look_up_sheet(id, number, self.store).picture(size)

    def delete(self, id: str) -> str:
        return delete_record(self.store, id)

    def health(self) -> Health:
        return health_of(self, store_state(self))
