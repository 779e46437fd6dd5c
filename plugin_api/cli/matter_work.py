"""The commands of `claimrank matters` that work inside one matter."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from indexer.errors import InputError
from plugin_api.api.findings import Category, Source, Verdict
from plugin_api.api.matters import ExportFormat, Unplaced
from plugin_api.cli.claim_options import ClaimOptions
from plugin_api.cli.matters import MatterArgument, YesOption
from plugin_api.cli.options import ModelOptions, StoreOptions, settings_from
from plugin_api.cli.output import tell, warn
from plugin_api.matters import database, editing, exports, saving
from plugin_api.reports.files import check_destination, write_private
from plugin_api.resources import Resources
from plugin_api.searcher import Searcher

SuggestedArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[DOCUMENT]...", help="All that is suggested on these.")
]
AllOption = Annotated[bool, typer.Option("--all", help="Every suggestion in the matter.")]


def set_(
    *,
    matter: MatterArgument,
    claim: ClaimOptions,
    claim_number: Annotated[str | None, typer.Option(metavar="N|all", help="Which claims to chart.")] = None,
    client: Annotated[str | None, typer.Option(metavar="TEXT", help="The client's reference.")] = None,
    searcher: Annotated[str | None, typer.Option(metavar="TEXT", help="Who signs the report.")] = None,
    summary: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's conclusion.")] = None,
    notes: Annotated[str | None, typer.Option(metavar="TEXT", help="Private; in no report.")] = None,
    store: StoreOptions,
) -> None:
    """Set the claim and the date that a matter's report is about, and its other facts. "" clears one.

    A claim or a date that is replaced is kept as an earlier wording.
    """
    texts = {"client": client, "searcher": searcher, "summary": summary, "notes": notes}
    facts = claim.request_fields() | texts
    with Resources(settings_from(store)) as resources:
        editing.set_facts(database.find(matter), resources.open_store, claim_number=claim_number, **facts)


def rename(matter: MatterArgument, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Give a matter another name."""
    saving.overwrite(database.find(matter), {("name",): name or None})


def mark(
    *,
    matter: MatterArgument,
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT...")],
    as_: Annotated[
        Literal["relevant", "seen", "none"], typer.Option("--as", help="The report charts the relevant ones.")
    ] = "relevant",
    category: Annotated[Category | None, typer.Option(help="As in a search report.")] = None,
    comment: Annotated[str | None, typer.Option(metavar="TEXT", help="For the report.")] = None,
    store: StoreOptions,
) -> None:
    """Mark documents as relevant or seen. They then no longer count as new."""
    id = database.find(matter)
    with Searcher(settings_from(store)) as searcher:
        editing.mark(id, documents, as_, searcher.open_store, category=category, comment=comment)


def finding(
    *,
    matter: MatterArgument,
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="One that is marked relevant.")],
    element: Annotated[str, typer.Argument(metavar="ELEMENT", help="Its label in the chart, such as 1b.")],
    verdict: Annotated[Verdict | None, typer.Option(help="Your verdict.")] = None,
    location: Annotated[str, typer.Option(metavar="TEXT", help="Adds a citation: where it stands.")] = "",
    passage: Annotated[str, typer.Option(metavar="TEXT", help="Adds a citation: what it says.")] = "",
    source: Annotated[
        Source | None, typer.Option(help="For a passage that does not stand in the document's text.")
    ] = None,
    sheet: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Adds a citation: a drawing sheet to print.")
    ] = None,
    turn: Annotated[
        int | None, typer.Option(metavar="DEGREES", help="Print the sheet turned clockwise: 90, 180 or 270.")
    ] = None,
    comment: Annotated[str | None, typer.Option(metavar="TEXT", help="For the report.")] = None,
    store: StoreOptions,
) -> None:
    """Record what you found for one element in one document."""
    id = database.find(matter)
    with Searcher(settings_from(store)) as searcher:
        editing.give_finding(
            id,
            document,
            element,
            searcher.store,
            verdict=verdict,
            location=location,
            passage=passage,
            source=source,
            sheet=sheet,
            turn=turn,
            comment=comment,
        )


def confirm(matter: MatterArgument, documents: SuggestedArgument = None, all_: AllOption = False) -> None:
    """Make an assistant's suggestions your own. `claimrank matters show` lists them."""
    tell(f"Confirmed: {editing.settle(database.find(matter), _chosen(documents, all_), confirm=True)}.")


def reject(matter: MatterArgument, documents: SuggestedArgument = None, all_: AllOption = False) -> None:
    """Delete an assistant's suggestions. The matter's name, claim and date stay."""
    tell(f"Rejected: {editing.settle(database.find(matter), _chosen(documents, all_), confirm=False)}.")


def _chosen(documents: list[str] | None, all_: bool) -> list[str]:
    if bool(documents) == all_:
        raise InputError("Give either documents or --all.")
    return documents or []


def watch(
    matter: MatterArgument,
    searches: Annotated[list[str], typer.Argument(metavar="SEARCH...", help="Such as S1.")],
    off: Annotated[bool, typer.Option("--off", help="Stop watching them.")] = False,
) -> None:
    """Mark searches as watched, so that `claimrank watch` runs them."""
    editing.set_watched(database.find(matter), searches, watched=not off)


def erase(
    matter: MatterArgument,
    search: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Such as S3.")] = None,
    wording: Annotated[list[int] | None, typer.Option(metavar="N", help="As `show` numbers it.")] = None,
    yes: YesOption = False,
) -> None:
    """Erase searches with their hits, or earlier wordings of the claim, for good."""
    id, names = database.find(matter), [*(search or ()), *(f"wording {number}" for number in wording or ())]
    if not names:
        raise InputError("Give a --search or a --wording. `claimrank matters delete` erases a whole matter.")
    if not yes:
        typer.confirm(f"Erase {', '.join(names)} for good?", abort=True, err=True)
    editing.erase(id, search or [], wording or [])


def export(
    *,
    matter: MatterArgument,
    out: Annotated[
        Path | None,
        typer.Option(metavar="F", help="The report as .docx or .html, or the chart as .xlsx or .csv."),
    ] = None,
    list_: Annotated[
        Literal["marks", "searches"] | None, typer.Option("--list", help="Write this list instead, as CSV.")
    ] = None,
    unplaced: Annotated[
        Unplaced | None, typer.Option(help="For findings that have no cell. Default: print them apart.")
    ] = None,
    model: ModelOptions,
    store: StoreOptions,
) -> None:
    """Write the report on the documents marked relevant. By default it is a Word file."""
    formats: tuple[ExportFormat, ...] = (list_,) if list_ else ("docx", "html", "xlsx", "csv")
    by_suffix = {f".{exports.extension(format)}": format for format in formats}
    if not (format := by_suffix.get(out.suffix.lower()) if out else formats[0]):
        raise InputError(f"--out must end in {' or '.join(by_suffix)}.")
    if out:
        check_destination(out)
    with Searcher(settings_from(store, model)) as searcher:
        file = exports.export(database.find(matter), format, searcher, unplaced)
    warn(file.warnings)
    tell(f"Wrote {write_private(file, out)}.")
