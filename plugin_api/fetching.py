"""Fetching publications by their numbers, as the command and the route both do it."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from datetime import date

from indexer.offices.by_number import Arrival, FetchByNumber, Offices
from indexer.offices.connection import Patience
from indexer.offices.ledger import Answered
from indexer.records.numbers import Number, parse_id, publication_number
from indexer.records.patent import Patent
from indexer.stores.writing import Store
from plugin_api.api.fetch import Fetched, Part
from plugin_api.offices import OPS_KEYS, USPTO_KEY, OfficeSettings, ledger_path
from plugin_api.resources import Resources

AT_THE_COMMAND = Patience(attempts=3)
AT_A_CLICK = Patience(attempts=3, longest_wait=20)
NO_NUMBER = (
    "This is no publication number, so no office was asked. Write it like EP 1 000 000 A1. "
    "An application's number cannot be fetched."
)


def fetch_numbers(
    resources: Resources,
    settings: OfficeSettings,
    numbers: Sequence[str],
    patience: Patience,
    *,
    cited: bool = False,
    drawings: bool = True,
) -> Generator[Fetched]:
    """A result for each number, once it is stored, and then with `cited` for each patent that they cite.

    Only the store's errors are raised. The caller embeds the records.
    """
    store = resources.open_store(create=True)
    offices = Offices(settings.epo(patience), settings.uspto(patience), settings.ops(patience))
    answered = Answered(ledger_path(resources.settings.store, "patent"))
    fetch = FetchByNumber(offices, store, answered, drawings=drawings, writer_wait=patience.longest_wait)
    wanted: list[Part] = ["text", "family", "drawings"] if drawings else ["text", "family"]
    done: dict[Number, Fetched] = {}
    citations: dict[Number, None] = {}
    with ExitStack() as stack:
        for office in (offices.epo, offices.uspto, offices.ops):
            if office:
                stack.enter_context(closing(office.connection))
        for typed in numbers:
            if not (number := publication_number(typed)):
                yield Fetched(number=typed, problem=NO_NUMBER)
                continue
            if number not in done:
                arrival = fetch.get(number)
                done[number] = _result(arrival, offices, store, wanted)
                parsed = (
                    parse_id(citation.id) for record in arrival.records for citation in record.citations
                )
                citations |= dict.fromkeys(filter(None, parsed))
            yield done[number].model_copy(update={"number": typed})
        for number in citations if cited else ():
            if number not in done:
                yield _result(fetch.get(number), offices, store, wanted)


def _result(arrival: Arrival, offices: Offices, store: Store, wanted: list[Part]) -> Fetched:
    number, failures = arrival.number, " ".join(arrival.failures)
    if not arrival.records:
        reasons = [failures or _unknown_to(number, offices), _wants_a_key(number, offices)]
        return Fetched(number="".join(number), problem=" ".join(filter(None, reasons)))
    records = sorted(
        arrival.records, key=lambda r: (not (r.claims or r.description), r.published or date.max, r.id)
    )
    sheets = sum(store.drawings.count(record.id) for record in records)
    got = _parts(records, sheets)
    return Fetched(
        number="".join(number),
        id=records[0].id,
        also=tuple(record.id for record in records[1:]),
        got=tuple(got),
        sheets=sheets,
        sources=tuple(arrival.sources),
        problem=failures or None,
        note=None if failures else _note(records[0], [part for part in wanted if part not in got], offices),
    )


def _parts(records: list[Patent], sheets: int) -> list[Part]:
    first = records[0]
    texts: dict[Part, object] = {
        "text": first.claims and first.description,
        "description": first.description,
        "claims": first.claims,
        "abstract": first.abstract,
        "title": first.title,
    }
    others: dict[Part, object] = {
        "classes": any(record.ipc or record.cpc for record in records),
        "family": any(record.family for record in records),
        "citations": any(record.citations for record in records),
        "drawings": sheets,
    }
    return [part for part, there in texts.items() if there][:1] + [
        part for part, there in others.items() if there
    ]


def _unknown_to(number: Number, offices: Offices) -> str:
    asked = {
        "the USPTO's portal": number.office == "US" and offices.uspto,
        "the EPO's publication server": number.office == "EP",
        "OPS": offices.ops,
    }
    names = [name for name in asked if asked[name]]
    return f"It is not known to {' or '.join(names)}." if names else ""


def _wants_a_key(number: Number, offices: Offices) -> str:
    if number.office == "US" and not offices.uspto:
        other = "" if offices.ops else f" OPS, for those filed before 2001, needs {OPS_KEYS}."
        return f"The USPTO's portal needs a key: set {USPTO_KEY}.{other}"
    return "" if offices.ops else f"OPS, which has all offices, needs a key: set {OPS_KEYS}."


def _note(record: Patent, lacking: list[Part], offices: Offices) -> str | None:
    international = next((other.id for other in record.also_published if other.id.startswith("WO")), None)
    notes = {}
    if "text" in lacking and record.office == "US" and not offices.uspto:
        notes["text"] = f"For its full text, set {USPTO_KEY}."
    elif "text" in lacking and record.office == "EP" and international:
        notes["text"] = f"Its text is published as {international}; fetch that."
    if rest := [part for part in lacking if part not in notes]:
        notes["rest"] = (
            f"The offices that were asked lack its {' and '.join(rest)}."
            if offices.ops
            else f"OPS may have its {' and '.join(rest)}: set {OPS_KEYS}."
        )
    return " ".join(notes.values()) or None
