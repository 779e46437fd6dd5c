"""`claimrank search`."""

import sys
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

import typer

from indexer.errors import InputError
from indexer.stores.protocol import Sort
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.cli.claim_options import ClaimOptions, PublishedOnlyOption, RankingOptions, number_or_all
from plugin_api.cli.options import ModelOptions, StoreOptions, settings_from
from plugin_api.cli.output import print_json, progress_bar, tell, warn
from plugin_api.cli.results import print_csv, print_table
from plugin_api.resources import Resources
from plugin_api.search.running import result_of
from plugin_api.settings import Settings
from plugin_api.typed_files import listed_numbers


@dataclass
class SearchOptions:
    """The fields of a request that only this command takes."""

    claim_number: Annotated[
        list[str] | None,
        typer.Option(metavar="N|all", help="Default: the first live independent claim; all: every one."),
    ] = None
    query: Annotated[
        list[str] | None, typer.Option(metavar="KEYWORDS", help="Keywords that every hit must satisfy.")
    ] = None
    ipc: Annotated[list[str] | None, typer.Option(metavar="C", help="An IPC class at any level.")] = None
    cpc: Annotated[list[str] | None, typer.Option(metavar="C", help="A CPC class at any level.")] = None
    published_only: PublishedOnlyOption = False
    any_date: Annotated[
        bool, typer.Option("--any-date", help="Take no date from the matter or the patent.")
    ] = False
    against: Annotated[
        str | None, typer.Option(metavar="ID", help="Leave out this patent's family. Default: the matter's.")
    ] = None
    added_since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only records indexed or changed since this day or time, in UTC."),
    ] = None
    within: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST", help="Only these: numbers with commas, a file of them, or a tool's export."
        ),
    ] = None
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Leave these out; given as for --within.")
    ] = None
    like: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Look for more documents like this one; needs no claim."),
    ] = None
    collapse: Annotated[bool, typer.Option(help="Show one member of each family.")] = True
    top: Annotated[int, typer.Option(metavar="N", help="How many hits to show.")] = 10
    offset: Annotated[int, typer.Option(metavar="N", help="Skip this many hits.")] = 0
    sort: Annotated[
        Sort, typer.Option(help="By publication date: all matches of the keywords, or else the candidates.")
    ] = "relevance"
    facets: Annotated[
        bool,
        typer.Option("--facets", help="Count them by applicant, inventor, class, year, country, language."),
    ] = False
    exact: Annotated[bool, typer.Option("--exact", help="Then read the hits shown in full.")] = False

    def request_fields(self) -> dict[str, Any]:
        return asdict(self) | {
            "claim_number": _claim_number(self.claim_number or []),
            "query": _all_of(self.query or []),
            "within": listed_numbers(self.within) if self.within else None,
            "exclude": listed_numbers(self.exclude or []),
        }


def search(
    *,
    claim: ClaimOptions,
    options: SearchOptions,
    ranking: RankingOptions,
    matter: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Search with this matter's date, and save it there as S1, S2…"),
    ] = None,
    model: ModelOptions,
    format: Annotated[
        Literal["table", "json", "csv"], typer.Option(help="How to print the result.")
    ] = "table",
    store: StoreOptions,
) -> None:
    """Find the documents most likely to disclose a claim, or run a keyword search.

    With --matter and nothing else to search for, it searches for that matter's claim.
    """
    fields = claim.request_fields() | options.request_fields() | ranking.request_fields()
    if options.facets and format == "csv":
        raise InputError("A CSV file has no place for facets. Use --format json, or the table.")
    settings = settings_from(store, model)
    result = (
        _alone(SearchRequest(**fields), settings) if matter is None else _in_matter(matter, settings, fields)
    )
    warn(result.warnings)
    if format == "json":
        print_json(result, indent=2)
    else:
        (print_csv if format == "csv" else print_table)(result)


def _claim_number(given: list[str]) -> int | Literal["all"] | None:
    different = {entry.strip().lower() for entry in given}
    if len(different) > 1:
        raise InputError("Give --claim-number once: one number, or all for every independent claim.")
    return number_or_all(different.pop(), "--claim-number") if different else None


def _all_of(queries: list[str]) -> str:
    return queries[0] if len(queries) == 1 else " AND ".join(f"({query})" for query in queries)


def _in_matter(matter: str, settings: Settings, fields: dict[str, Any]) -> SearchResult:
    # These are slow to import, and most searches have no matter.
    from plugin_api.matters import database
    from plugin_api.searcher import Searcher

    with Searcher(settings) as searcher:
        result = searcher.matters.search(database.find(matter), **fields)
    tell(f"Saved as {result.search}.")
    return result


def _alone(request: SearchRequest, settings: Settings) -> SearchResult:
    with Resources(settings) as resources:
        if not (request.reranks and sys.stderr.isatty()):
            return result_of(request, resources)
        with progress_bar("Reading") as update:
            return result_of(
                request, resources, show=lambda one: update(total=one.budget, completed=one.pairs)
            )
