"""`claimrank chart`."""

import sys
from dataclasses import astuple
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from pydantic import ValidationError

from indexer.errors import InputError, describe_invalid
from plugin_api.api.chart import Chart, ChartRequest
from plugin_api.api.record import SearchRun
from plugin_api.api.search import SearchResult
from plugin_api.chart.build import build_chart
from plugin_api.chart.pairs import best_pairs
from plugin_api.chart.quotations import check_quotations
from plugin_api.cli.claim_options import ClaimOptions, PublishedOnlyOption, read_text
from plugin_api.cli.options import ModelOptions, StoreOptions, settings_from
from plugin_api.cli.output import FormatOption, tell, warn
from plugin_api.reports import chart_tables as tables
from plugin_api.reports.chart import ChartFormat, chart_file
from plugin_api.reports.figures import cited_figures
from plugin_api.reports.files import check_destination, write_private
from plugin_api.reports.inert import inert
from plugin_api.searcher import Searcher


def chart(
    *,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID...", help="The documents to chart.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="F", help="An .xlsx, .csv, .html or .json file.")
    ] = None,
    claim: ClaimOptions,
    claim_number: Annotated[
        list[str] | None,
        typer.Option(
            metavar="N|all",
            help="Repeat it for several claims; all: every independent one. Default: the first of those.",
        ),
    ] = None,
    dependents: Annotated[
        bool | None,
        typer.Option(help="Add rows for the dependent claims. Default: only with --claim-number all."),
    ] = None,
    published_only: PublishedOnlyOption = False,
    elements: Annotated[
        Path | None, typer.Option(metavar="F", help="Your own split of the claim, one element a line.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT", help="Put back the left-out sentences of a disclosure that have this text."
        ),
    ] = None,
    search: Annotated[
        list[Path] | None, typer.Option(metavar="F", help="A saved `search --format json`, for the record.")
    ] = None,
    matter_name: Annotated[str, typer.Option(metavar="TEXT", help="For the head of an export.")] = "",
    client: Annotated[str, typer.Option(metavar="TEXT", help="For the head of an export.")] = "",
    searcher_name: Annotated[
        str, typer.Option("--searcher", metavar="TEXT", help="For the head of an export.")
    ] = "",
    reviewed: Annotated[
        Path | None,
        typer.Option("--from", metavar="F", help="Export this .json chart, with your corrections."),
    ] = None,
    model: ModelOptions,
    format: FormatOption = "table",
    store: StoreOptions,
) -> None:
    """Chart each element of a claim against each document."""
    kind = _format_of(out) if out else None
    if reviewed:
        given = (ids, *astuple(claim), claim_number, published_only, elements, keep, search)
        if any(given) or dependents is not None:
            raise InputError(
                "--from takes everything from its file; give only --out and the heading with it."
            )
        result = _reviewed_chart(reviewed)
        with Searcher(settings_from(store)) as searcher:
            check_quotations(result, searcher.open_store)
        result.pairs = best_pairs(result)
    elif not ids:
        raise InputError("Give the ids of the documents to chart.")
    else:
        request = ChartRequest(
            ids=ids,
            **claim.request_fields(),
            **_claim_numbers(claim_number or []),
            dependents=dependents,
            published_only=published_only,
            elements=list(filter(str.strip, read_text(elements).splitlines())) if elements else None,
            keep=keep or [],
            searches=[_saved_search(path) for path in search or ()],
        )
        with Searcher(settings_from(store, model)) as searcher:
            result = build_chart(request, searcher)

    heading = {"matter": matter_name, "client": client, "searcher": searcher_name}
    result.heading = result.heading.model_copy(update={name: text for name, text in heading.items() if text})
    warn([*result.warnings, *(column.warning for column in result.documents if column.warning)])
    if out and kind:
        with Searcher(settings_from(store)) as searcher:
            write_private(chart_file(result, kind, cited_figures(result, searcher.open_store)), out)
        tell(f"Wrote {out}.")
    if format == "json":
        sys.stdout.buffer.write(chart_file(result, "json").content)
    else:
        _print(result)


def _claim_numbers(given: list[str]) -> dict[str, Any]:
    """As the request's fields."""
    entries = [entry.strip().lower() for option in given for entry in option.split(",")]
    if entries == ["all"]:
        return {"claim_number": "all"}
    if not all(entry.isdecimal() and int(entry) for entry in entries):
        raise InputError("--claim-number takes positive numbers, or all by itself.")
    return {"claim_numbers": [int(entry) for entry in entries]}


def _format_of(out: Path) -> ChartFormat:
    check_destination(out)
    by_suffix: dict[str, ChartFormat] = {f".{format}": format for format in get_args(ChartFormat)}
    if not (format := by_suffix.get(out.suffix.lower())):
        raise InputError(f"--out must end in .xlsx, .csv, .html or .json; {out.name} does not.")
    return format


def _reviewed_chart(path: Path) -> Chart:
    try:
        return Chart.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path} is not a valid chart. {describe_invalid(error.errors())}") from None


def _saved_search(path: Path) -> SearchRun:
    try:
        result = SearchResult.model_validate_json(read_text(path))
    except ValidationError:
        raise InputError(f"{path} is not the output of `claimrank search --format json`.") from None
    return SearchRun.of(result, at=datetime.fromtimestamp(path.stat().st_mtime).astimezone())


def _print(chart: Chart) -> None:
    width = max((len(column.id) for column in chart.documents), default=0)
    for index, (label, element) in enumerate(zip(tables.labels(chart), chart.elements, strict=True)):
        print(inert(f"{', '.join(label.splitlines())}  {element.text}"))
        for column in chart.documents:
            cell = column.cells[index]
            said, *lines = tables.suggestion(cell).split("\n")
            confirmed = f"  (you: {cell.verdict})" if cell.verdict else ""
            print(inert(f"    {column.id:{width}}  {said}{confirmed}"))
            # A found passage is cited by its place. The others are shown, since they must be read.
            for line in lines[1:] if cell.status == "found" else lines:
                print(inert(f"    {'':{width}}    {line}"))
    for lead in chart.pairs:
        claim = f" of claim {lead.claim}" if len({row.claim for row in chart.elements}) > 1 else ""
        covered = f"{' with '.join(lead.documents)} covers {lead.covered} of {lead.of} elements{claim}"
        adds = f"; {lead.documents[-1]} adds {', '.join(lead.adds)}" if lead.adds else " alone"
        missing = f" Missing: {', '.join(lead.missing)}." if lead.missing else ""
        print(inert(f"Lead: {covered}{adds}.{missing} {lead.note or ''}".strip()))
    if chart.lead_note:
        print(inert(chart.lead_note))
    if chart.omitted:
        print('Left out of the rows. To put one back, add --keep "some of its words":')
        print(*(inert(f"    {text}") for text in chart.omitted), sep="\n")
