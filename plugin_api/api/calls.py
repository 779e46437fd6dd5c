"""The methods that `Client` and `Searcher` share, so that a program can use either.

Each method imports its request when it is called, since defining them all would slow the search command.
"""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from indexer.records.patent import Patent

if TYPE_CHECKING:
    from plugin_api.api.chart import Chart, ChartRequest
    from plugin_api.api.classes import ClassesRequest, ClassesResult
    from plugin_api.api.classify import ClassifyRequest, ClassifyResult
    from plugin_api.api.reports import Health, IndexReport, RecordReport
    from plugin_api.api.score import Scored, ScoreRequest, ScoreResult

_BATCH_BYTES = 16_000_000


class Calls(ABC):
    """Turns arguments into requests. `Client` sends each to a server, and `Searcher` answers it itself."""

    def score(self, claim: str, texts: Sequence[str] | None = None, **fields: Any) -> ScoreResult:
        """Ranks `texts`, or stored `ids`, with all scores and passages."""
        from plugin_api.api.score import ScoreRequest

        return self._score(ScoreRequest.model_validate({"claim": claim, "texts": texts, **fields}))

    def rerank(self, claim: str, texts: Sequence[str], top: int | None = None) -> list[Scored]:
        """The best texts first, each with its `index` in `texts` and its `score`."""
        return self.score(claim, texts, passages=0).results[:top]

    def chart(self, request: ChartRequest | None = None, **fields: Any) -> Chart:
        """Takes a request or its fields: `chart(claim="A valve…", ids=["US5643588A"])`."""
        from plugin_api.api.chart import ChartRequest

        return self._chart(ChartRequest(**dict(request or ()) | fields))

    def classify(self, claim: str, top: int = 5, **fields: Any) -> ClassifyResult:
        from plugin_api.api.classify import ClassifyRequest

        return self._classify(ClassifyRequest(claim=claim, top=top, **fields))

    def classes(self, query: str | None = None, **fields: Any) -> ClassesResult:
        """Classes by the words of their titles, or by `codes`, with their parents and children."""
        from plugin_api.api.classes import ClassesRequest

        return self._classes(ClassesRequest(query=query, **fields))

    def index(self, records: Iterable[Patent | Mapping[str, Any]], *, replace: bool = False) -> IndexReport:
        """A bad record stops no other: look at `failed`. With `replace`, nothing is merged."""
        from plugin_api.api.reports import IndexReport

        reports: list[RecordReport] = []
        for batch in _batches(records):
            reports += self._index(batch, replace).records
        for number, report in enumerate(reports, start=1):
            report.place = f"record {number}"
        return IndexReport.of(reports)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def get(self, id: str) -> Patent: ...

    @abstractmethod
    def delete(self, id: str) -> str:
        """Returns the id under which it was stored."""

    @abstractmethod
    def health(self) -> Health:
        """Raises unless the model is loaded and the store, if there is one, answers."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _score(self, request: ScoreRequest) -> ScoreResult: ...

    @abstractmethod
    def _chart(self, request: ChartRequest) -> Chart: ...

    @abstractmethod
    def _classify(self, request: ClassifyRequest) -> ClassifyResult: ...

    @abstractmethod
    def _classes(self, request: ClassesRequest) -> ClassesResult: ...

    @abstractmethod
    def _index(self, lines: bytes, replace: bool) -> IndexReport: ...


def _batches(records: Iterable[Patent | Mapping[str, Any]]) -> Iterator[bytes]:
    """JSON Lines, in parts small enough to send again after a failure."""
    batch = bytearray()
    for record in records:
        line = record.to_json() if isinstance(record, Patent) else json.dumps(dict(record), default=str)
        batch += f"{line}\n".encode()
        if len(batch) >= _BATCH_BYTES:
            yield bytes(batch)
            batch.clear()
    if batch:
        yield bytes(batch)
