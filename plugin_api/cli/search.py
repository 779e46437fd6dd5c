"""`claimrank search`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from indexer.errors import InputError
from plugin_api.cli.claim_options import (
    BeforeOption,
    BudgetOption,
    CandidatesOption,
    ClaimFileOption,
    ClaimNumberOption,
    ClaimOption,
    ExhaustiveOption,
    NoRerankOption,
    PatentOption,
    PublishedOnlyOption,
    ScoreOption,
    candidate_limit,
    chosen_number,
    claim_text,
)
from plugin_api.cli.options import (
    DeviceOption,
    FieldsOption,
    ModelOption,
    StoreCaOption,
    StoreOption,
    settings_from,
)

if TYPE_CHECKING:
    from plugin_api import Searcher, SearchRequest, SearchResult


def register(app: typer.Typer) -> None:
    app.command()(search)


def search(
    claim: ClaimOption = None,
    claim_file: ClaimFileOption = None,
    patent: PatentOption = None,
    claim_number: ClaimNumberOption = None,
    query: Annotated[
        list[str] | None, typer.Option(metavar="KEYWORDS", help="Keywords that every hit must satisfy.")
    ] = None,
    ipc: Annotated[list[str] | None, typer.Option(metavar="C", help="An IPC class at any level.")] = None,
    cpc: Annotated[list[str] | None, typer.Option(metavar="C", help="A CPC class at any level.")] = None,
    before: BeforeOption = None,
    published_only: PublishedOnlyOption = False,
    added_since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only records indexed or changed since this day or time, in UTC."),
    ] = None,
    within: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST", help="Only these: numbers with commas, a file of them, or a tool's export."
        ),
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Leave these out; given as for --within.")
    ] = None,
    like: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Look for more documents like this one; needs no claim."),
    ] = None,
    collapse: Annotated[bool, typer.Option(help="Show one member of each family.")] = True,
    top: Annotated[int, typer.Option(metavar="N", help="How many hits to show.")] = 10,
    offset: Annotated[int, typer.Option(metavar="N", help="Skip this many hits.")] = 0,
    sort: Annotated[
        Literal["relevance", "newest", "oldest"],
        typer.Option(help="Order all keyword matches, or a claim's candidates, by publication date."),
    ] = "relevance",
    facets: Annotated[
        bool, typer.Option("--facets", help="Count them by applicant, inventor, class, year and country.")
    ] = False,
    matter: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Save the search in this matter, whose S1, S2… it may name."),
    ] = None,
    candidates: CandidatesOption = None,
    score: ScoreOption = "fused",
    budget: BudgetOption = None,
    exhaustive: ExhaustiveOption = False,
    no_rerank: NoRerankOption = False,
    exact: Annotated[bool, typer.Option("--exact", help="Then read the hits shown in full.")] = False,
    model: ModelOption = None,
    device: DeviceOption = None,
    format: Annotated[
        Literal["table", "json", "csv"], typer.Option(help="How to print the result.")
    ] = "table",
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
) -> None:
    """Find the documents most likely to disclose a claim, or run a keyword search."""
    from plugin_api import Searcher, SearchRequest

    if query and len(query) > 1:
        query = [f"({keywords})" for keywords in query]
    request = SearchRequest(
        claim=claim_text(claim, claim_file),
        patent=patent,
        claim_number=chosen_number(claim_number),
        query=" AND ".join(query or ()),
        ipc=ipc or [],
        cpc=cpc or [],
        before=before,
        published_only=published_only,
        added_since=added_since,
        within=[id for entry in within for id in _listed(entry)] if within else None,
        exclude=[id for entry in exclude or () for id in _listed(entry)],
        like=like or [],
        collapse=collapse,
        top=top,
        offset=offset,
        sort=sort,
        facets=facets,
        candidates=candidate_limit(candidates),
        score=score,
        budget=budget,
        exhaustive=exhaustive,
        no_rerank=no_rerank,
        exact=exact,
    )
    if facets and format == "csv":
        raise InputError("A CSV file has no place for facets. Use --format json, or the table.")
    with Searcher(
        settings_from(store=store, store_ca=store_ca, store_fields=fields, model=model, device=device)
    ) as searcher:
        if matter is not None:
            result = _in_matter(matter, searcher, request)
        elif request.reranks and sys.stderr.isatty():
            result = _with_progress(searcher, request)
        else:
            result = searcher.search(request)

    from plugin_api.cli.printing import print_csv, print_table, warn

    warn(result.warnings)
    if format == "json":
        sys.stdout.buffer.write(result.model_dump_json(indent=2).encode() + b"\n")
    else:
        (print_csv if format == "csv" else print_table)(result)


def _listed(entry: str) -> list[str]:
    from plugin_api.typed_files import MAX_BYTES, numbers_in, split_numbers

    # Unlike Path.exists, this takes a list of numbers too long to be a file's name.
    if os.path.exists(entry) or entry.lower().endswith((".txt", ".csv", ".tsv", ".xls", ".xlsx")):  # noqa: PTH110
        with Path(entry).open("rb") as stream:
            return numbers_in(stream.read(MAX_BYTES + 1), entry)
    return split_numbers(entry)


def _in_matter(matter: str, searcher: "Searcher", request: "SearchRequest") -> "SearchResult":
    from plugin_api.matters import database, searches

    result = searches.search(database.find(matter), request, searcher)
    print(f"Saved as {result.search}.", file=sys.stderr)
    return result


def _with_progress(searcher: "Searcher", request: "SearchRequest") -> "SearchResult":
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Reading", total=None)
        for result in searcher.stream(request):
            progress.update(task, total=result.budget, completed=result.pairs)
    return result
