"""Single publications by their numbers: asking each office for what the store lacks of them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from typing import NamedTuple

from indexer.errors import BlockedError, FetchError, MissingError, ReadError
from indexer.ingest.pipeline import ingest
from indexer.offices.epo import Epo, kinds_to_try
from indexer.offices.fetching import FAILURES_IN_A_ROW
from indexer.offices.ledger import Answered
from indexer.offices.ops import Ops
from indexer.offices.uspto import Uspto
from indexer.readers.entry import FileEntry
from indexer.readers.files import read_stream
from indexer.readers.options import ReadOptions
from indexer.records.numbers import Number, matching_ids, without_kind
from indexer.records.patent import Citation, Patent
from indexer.stores.writing import Store


class Offices(NamedTuple):
    """None stands for one that has no key."""

    epo: Epo
    uspto: Uspto | None
    ops: Ops | None


@dataclass
class Arrival:
    """What became of one number."""

    number: Number
    records: list[Patent] = field(default_factory=list)
    """The stored publications that it means."""
    sources: list[str] = field(default_factory=list)
    """The offices that sent something."""
    failures: list[str] = field(default_factory=list)
    down: set[str] = field(default_factory=set)
    """The offices that failed every attempt, and are asked no more about this number."""
    answered: set[str] = field(default_factory=set)
    """The questions that an office has lately answered, if only by saying that it has no such thing."""


class FetchByNumber:
    def __init__(
        self, offices: Offices, store: Store, answered: Answered, *, drawings: bool, writer_wait: float | None
    ) -> None:
        self._offices, self._store, self._answered = offices, store, answered
        self._drawings, self._writer_wait = drawings, writer_wait
        self._failures = Counter[str]()
        self._given_up: dict[str, str] = {}
        """Why an office is asked no more."""

    def get(self, number: Number) -> Arrival:
        """Only the store's errors are raised."""
        epo, uspto, ops = self._offices
        stored = self._stored(number)
        # A grant may have come out since its application was fetched.
        remembered = self._answered.questions(number, self._state(number)) if stored else set()
        arrival = Arrival(number, stored, answered=set(remembered))
        if number.office == "US" and uspto and not any(map(has_full_text, arrival.records)):
            self._ask(
                arrival, uspto.name, "text", lambda: self._keep_xml(arrival, number, uspto.document(number))
            )
        if number.office == "EP":
            self._from_publication_server(arrival)
        if ops:
            self._from_ops(arrival, ops)
        for id in [record.id for record in arrival.records if self._drawings]:
            if ops and not self._store.drawings.count(id):
                self._ask(arrival, ops.name, f"drawings of {id}", partial(self._keep_sheets, ops, id))
            if number.office == "EP" and not self._store.drawings.count(id):
                self._ask(arrival, epo.name, f"drawings of {id}", partial(self._keep_pdf, id))
        if arrival.records and arrival.answered != remembered:
            self._answered.add(number, self._state(number), arrival.answered)
        return arrival

    def _from_publication_server(self, arrival: Arrival) -> None:
        """It has no list of a number's kinds, so they are tried."""
        epo = self._offices.epo

        def get(number: Number) -> bool:
            return self._keep_xml(arrival, number, epo.document(number))

        for kind in kinds_to_try(arrival.number.kind, lambda: {record.kind for record in arrival.records}):
            number = arrival.number._replace(kind=kind)
            if not any(record.kind == kind and has_full_text(record) for record in arrival.records):
                self._ask(arrival, epo.name, f"text of {''.join(number)}", partial(get, number))

    def _from_ops(self, arrival: Arrival, ops: Ops) -> None:
        def bibliography() -> bool:
            records = ops.bibliographies(arrival.number)
            self._keep(arrival, [FileEntry("", record.id, record) for record in records])
            for record in records:
                self._add_citations(arrival, record)
            return bool(records)

        def text(record: Patent) -> bool:
            if not (fields := ops.texts(record.id)):
                return False
            self._keep(arrival, [FileEntry("").fill({"id": record.id} | fields)])
            return True

        # Outside the US, a number without a kind may have been granted since.
        is_one = arrival.number.kind or arrival.number.office == "US"
        if not (is_one and any(record.sources.get("family") == "docdb" for record in arrival.records)):
            self._ask(arrival, ops.name, f"bibliography of {''.join(arrival.number)}", bibliography)
        for record in arrival.records:
            if not has_full_text(record):
                self._ask(arrival, ops.name, f"text of {record.id}", partial(text, record))

    def _ask(self, arrival: Arrival, office: str, what: str, get: Callable[[], bool]) -> None:
        """`get` stores what the office has, and says whether that was anything."""
        if (question := f"{office}: {what}") in arrival.answered or office in arrival.down:
            return
        if not (failure := self._given_up.get(office)):
            self._check_writable()
            try:
                if get() and office not in arrival.sources:
                    arrival.sources.append(office)
                arrival.answered.add(question)
                self._failures[office] = 0
                return
            except ReadError as error:
                failure = f"{office}: the {what} is unreadable: {error}"
            except MissingError as error:
                failure = f"{office}: the {what} did not come: {error}"
            except FetchError as error:
                failure = f"{office}: {error}"
                arrival.down.add(office)
                self._failures[office] += 1
                if isinstance(error, BlockedError) or self._failures[office] == FAILURES_IN_A_ROW:
                    self._given_up[office] = failure
        if failure not in arrival.failures:
            arrival.failures.append(failure)

    def _check_writable(self) -> None:
        """No office should learn of a number whose publication could not be kept."""
        with self._store.writing(self._writer_wait):
            pass

    def _keep_xml(self, arrival: Arrival, number: Number, xml: bytes | None) -> bool:
        if xml is None:
            return False
        entries = [
            entry for entry in read_stream(BytesIO(xml), "answer.xml", ReadOptions()) if not entry.skipped
        ]
        if not (asked := [e for e in entries if e.patent and matching_ids("".join(number), [e.patent.id])]):
            other = entries[0] if entries else FileEntry("", reason="it is empty.")
            raise ReadError(f"it is that of {other.patent.id}." if other.patent else other.reason)
        self._keep(arrival, asked[:1])
        return True

    def _keep(self, arrival: Arrival, entries: list[FileEntry]) -> None:
        self._check_writable()
        results = list(ingest(self._store, entries, workers=False))
        arrival.records = self._stored(arrival.number)
        if results and all(result.outcome == "failed" for result in results):
            raise ReadError(results[0].reason)

    def _add_citations(self, arrival: Arrival, cited_at_ops: Patent) -> None:
        """A merge keeps the office's own list, which may lack the search report that OPS has."""

        def joined(stored: Patent, _: Patent) -> Patent:
            return stored.model_copy(update={"citations": _joined(stored.citations, cited_at_ops.citations)})

        for record in arrival.records:
            if matching_ids(cited_at_ops.id, [record.id]) and joined(record, record) != record:
                with self._store.importing():
                    self._store.write([record], joined)
        arrival.records = self._stored(arrival.number)

    def _keep_sheets(self, ops: Ops, id: str) -> bool:
        return bool(self._store.drawings.keep_pictures(id, ops.sheets(id)))

    def _keep_pdf(self, id: str) -> bool:
        pdf = self._offices.epo.pdf(id)
        return bool(pdf and self._store.drawings.keep_pdf(id, pdf))

    def _stored(self, number: Number) -> list[Patent]:
        typed = "".join(number)
        return [one.patent for one in self._store.get(self._store.resolve([typed]).get(typed, [])).values()]

    def _state(self, number: Number) -> str:
        """Changes whenever a publication of this number is stored, altered or deleted."""
        bare = number.office + number.serial
        heads = self._store.heads(self._store.resolve([bare]).get(bare, []))
        return ", ".join(f"{id} {heads[id].added} {self._store.drawings.count(id)}" for id in sorted(heads))


def has_full_text(record: Patent) -> bool:
    """From an office, and not from a table or a PDF, whose text may be cut or misread."""
    return bool(record.claims and record.description) and not {"claims", "description"} & set(record.sources)


def _joined(own: list[Citation], others: list[Citation]) -> list[Citation]:
    """Each keeps its place and its citer, and gains the category that it lacks."""
    joined = [citation.model_copy() for citation in own]
    for other in others:
        same = [one for one in joined if without_kind(one.id) == without_kind(other.id)]
        if twin := next((one for one in same if one.by == other.by), None):
            twin.category = twin.category or other.category
        elif not same or other.category:
            joined.append(other)
    return joined
