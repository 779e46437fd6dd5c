"""The `matters` of a `Client` and of a `Searcher`. The two differ only in where a request goes."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from pydantic_core import from_json

from plugin_api.api import matters as api
from plugin_api.api.chart import MAX_DOCUMENTS
from plugin_api.api.listed_matter import ListedMatter
from plugin_api.api.search import SearchRequest
from plugin_api.reports.files import File

Result = TypeVar("Result")
Send = Callable[[str, Any, type], Any]
"""Takes what follows /v1/matters in the route, the request, and the type of the result."""


class MatterCalls:
    """`matter` is always a matter's whole id. `fields` are those of the route of the same name."""

    def __init__(self, send: Send) -> None:
        self._send = send

    def start(self, name: str = "", **fields: Any) -> api.Matter:
        """Its id is `.matter`."""
        return self._ask("", api.NewMatter(name=name, **fields), api.Matter)

    def read(self, matter: str, since: int = 0) -> api.Matter:
        return self._ask("/read", api.ReadRequest(matter=matter, since=since), api.Matter)

    def change(self, matter: str, changes: Sequence[api.Change | dict[str, Any]]) -> api.Changed:
        """Replaces no value that the caller has not seen, unlike `set`, `mark` and `finding`."""
        return self._ask("/change", api.ChangeRequest(matter=matter, changes=changes), api.Changed)

    def set(self, matter: str, **fields: Any) -> api.Changed:
        return self._ask("/set", api.FactsRequest(matter=matter, **fields), api.Changed)

    def mark(self, matter: str, documents: str | Sequence[str], **fields: Any) -> api.Changed:
        return self._ask("/mark", api.MarkRequest(matter=matter, documents=documents, **fields), api.Changed)

    def finding(self, matter: str, document: str, element: str, **fields: Any) -> api.Changed:
        request = api.FindingRequest(matter=matter, document=document, element=element, **fields)
        return self._ask("/finding", request, api.Changed)

    def search(
        self,
        matter: str,
        request: SearchRequest | None = None,
        /,
        *,
        continues: str | None = None,
        **fields: Any,
    ) -> api.NumberedResult:
        """Takes a request or its fields. With nothing else to search for, it takes the matter's claim."""
        fields = dict(request or ()) | fields
        if not any(fields.get(name) for name in ("claim", "patent", "query", "like")):
            fields |= {
                name: fields.get(name) or text for name, text in self.read(matter).claim_fields().items()
            }
        asked = api.MatterSearchRequest(matter=matter, request=SearchRequest(**fields), continues=continues)
        return self._ask("/search", asked, api.NumberedResult)

    def result(self, matter: str, search: str) -> api.NumberedResult:
        return self._ask("/result", api.ResultRequest(matter=matter, search=search), api.NumberedResult)

    def chart(self, matter: str, build: int = MAX_DOCUMENTS) -> api.MatterChart:
        """First charts up to `build` of the documents that are pending."""
        return self._ask("/chart", api.MatterChartRequest(matter=matter, build=build), api.MatterChart)

    def export(self, matter: str, format: api.ExportFormat = "docx", **fields: Any) -> File:
        """The file's `name` and `content`."""
        return self._ask("/export", api.MatterExportRequest(matter=matter, format=format, **fields), File)

    def watch(self, matter: str) -> list[api.WatchReport]:
        return self._ask("/watch", api.MatterRequest(matter=matter), list[api.WatchReport])

    def save(self, matter: str) -> File:
        return self._ask("/save", api.MatterRequest(matter=matter), File)

    def open(self, content: bytes) -> api.Matter:
        """Makes a new matter from what `save` gave."""
        return self._ask("/open", from_json(content), api.Matter)

    def take(self, matter: str) -> api.Matter:
        return self._ask("/take", api.MatterRequest(matter=matter), api.Matter)

    def members(self, matter: str, **fields: Any) -> api.Matter:
        return self._ask("/members", api.MembersRequest(matter=matter, **fields), api.Matter)

    def delete(self, matter: str) -> None:
        self._ask("/delete", api.MatterRequest(matter=matter), api.MatterRequest)

    # Last, since from here on the name hides the built-in.
    def list(self, words: str = "", known: Sequence[str] = ()) -> Sequence[ListedMatter]:
        return self._ask("/list", api.ListRequest(words=words, known=known), api.MatterList).matters

    def _ask(self, name: str, request: object, result: type[Result]) -> Result:
        return cast(Result, self._send(name, request, result))
