"""Each operation on matters as a request and its result. The routes and `Searcher` both run these.

A function's docstring is its route's description.
"""

from collections.abc import Callable
from typing import Any

from plugin_api.api.matters import (
    Changed,
    ChangeRequest,
    CountRequest,
    FactsRequest,
    FindingRequest,
    ListRequest,
    MarkRequest,
    Matter,
    MatterChart,
    MatterChartRequest,
    MatterExportRequest,
    MatterList,
    MatterRequest,
    MatterSearchRequest,
    MembersRequest,
    NewMatter,
    NumberedResult,
    ReadRequest,
    ResultRequest,
    WatchReport,
)
from plugin_api.matters import charting, database, editing, entries, files, listing, members, searches, watch
from plugin_api.reports.files import File
from plugin_api.resources import Resources


def start_matter(body: NewMatter, resources: Resources) -> Matter:
    """Makes a matter. A person owns it. Anyone else must keep its id, which is the only way back in."""
    patent = body.patent and editing.pinned(body.patent, resources.open_store)
    return entries.read(entries.start(dict(body) | {"patent": patent}))


def list_matters(body: ListRequest, _: Resources) -> MatterList:
    """The matters that the caller is a member of, the last changed first."""
    return MatterList(matters=listing.own_matters(body.words, body.known))


def take_matter(body: MatterRequest, _: Resources) -> Matter:
    """Makes a matter that opens by its link the caller's own. From then on, only its members can open it."""
    members.take(body.matter)
    return entries.read(body.matter)


def change_members(body: MembersRequest, _: Resources) -> Matter:
    """Adds and removes members. Only the owner can."""
    members.change(body.matter, body.add, body.remove)
    return entries.read(body.matter)


def read_matter(body: ReadRequest, _: Resources) -> Matter:
    """The matter's entries, or those that have changed."""
    return entries.read(body.matter, body.since)


def change_matter(body: ChangeRequest, resources: Resources) -> Changed:
    """Saves each change, unless someone else has changed that entry first."""
    return Changed(outcomes=editing.change(body.matter, body.changes, resources.open_store))


def set_facts(body: FactsRequest, resources: Resources) -> Changed:
    """Sets the claim, the date and the other facts, whatever they were."""
    return Changed(outcomes=editing.set_facts(open_store=resources.open_store, **dict(body)))


def mark_documents(body: MarkRequest, resources: Resources) -> Changed:
    """Marks documents, by their numbers in any usual spelling."""
    said = body.model_dump(include={"category", "comment"})
    return Changed(
        outcomes=editing.mark(body.matter, body.documents, body.mark, resources.open_store, **said)
    )


def give_finding(body: FindingRequest, resources: Resources) -> Changed:
    """Records a finding on one element, named by its label, in a document that is marked relevant."""
    said = body.model_dump(exclude={"element"})
    return Changed(outcomes=editing.give_finding(label=body.element, store=resources.store, **said))


def search_in_matter(body: MatterSearchRequest, resources: Resources) -> NumberedResult:
    """A search that the matter numbers and keeps."""
    return searches.search(body.matter, body.request, resources, body.continues)


def count_in_matter(body: CountRequest, resources: Resources) -> list[int]:
    """How many documents one of the matter's searches would match with each of these further keywords."""
    return searches.narrowed_counts(body.matter, body.search, body.keywords, resources.store)


def kept_result(body: ResultRequest, _: Resources) -> NumberedResult:
    """What one of the matter's latest searches showed."""
    return searches.last_result(body.matter, body.search)


def chart_matter(body: MatterChartRequest, resources: Resources) -> MatterChart:
    """The matter's claim against the documents marked relevant, with the user's findings."""
    return charting.chart(body.matter, resources, body.build)


def export_matter(body: MatterExportRequest, resources: Resources) -> File:
    """The report, the chart, the marks or the searches as a file. Pending documents are charted first."""
    from plugin_api.matters import exports  # slow to import, and a search should start without it

    return exports.export(body.matter, body.format, resources, body.unplaced)


def watch_matter(body: MatterRequest, resources: Resources) -> list[WatchReport]:
    """Runs the matter's watched searches on what is new in the store. Ask again while any has `remaining`."""
    return watch.run(body.matter, resources)


def save_matter(body: MatterRequest, _: Resources) -> File:
    """The whole matter as one file, with its private notes."""
    return files.save(body.matter)


def open_matter(body: dict[str, Any], _: Resources) -> Matter:
    """Makes a new matter from a saved file, or from what an earlier page kept in a browser."""
    return entries.read(files.restore(body))


def delete_matter(body: MatterRequest, _: Resources) -> MatterRequest:
    """Erases the matter for good. If it has members, only its owner can."""
    database.delete(body.matter)
    return body


OPERATIONS: dict[str, Callable[[Any, Resources], Any]] = {
    "": start_matter,
    "/list": list_matters,
    "/take": take_matter,
    "/members": change_members,
    "/read": read_matter,
    "/change": change_matter,
    "/set": set_facts,
    "/mark": mark_documents,
    "/finding": give_finding,
    "/search": search_in_matter,
    "/count": count_in_matter,
    "/result": kept_result,
    "/chart": chart_matter,
    "/export": export_matter,
    "/watch": watch_matter,
    "/save": save_matter,
    "/open": open_matter,
    "/delete": delete_matter,
}
"""By what follows /v1/matters in the route."""
