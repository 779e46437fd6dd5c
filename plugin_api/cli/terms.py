"""`claimrank terms`: suggest other wordings of a phrase."""

from typing import Annotated

import typer

from plugin_api.api.terms import MAX_LIKED
from plugin_api.cli.options import DeviceOption, StoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_json, tell, warn
from plugin_api.reports.inert import inert
from plugin_api.searcher import Searcher


def terms(
    phrase: Annotated[
        list[str], typer.Argument(metavar="PHRASE", help="Such as state of charge, or batter*.")
    ],
    *,
    like: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Draw on this document, and not on the nearest records."),
    ] = None,
    matter: Annotated[
        str | None, typer.Option(metavar="ID", help="Draw on the documents that this matter marks relevant.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many wordings to suggest.")] = 20,
    device: DeviceOption = None,
    store: StoreOptions,
    format: FormatOption = "table",
) -> None:
    """Suggest other wordings that the store uses for a phrase, with how many records have each."""
    with Searcher(settings_from(store, device=device)) as searcher:
        liked = list(like or ())
        if matter is not None:
            liked += _relevant_in(matter, searcher, MAX_LIKED - len(liked))
        result = searcher.terms(" ".join(phrase), like=liked, top=top)
    warn(result.warnings)
    if format == "json":
        print_json(result)
    elif result.terms:
        print("\n".join(f"{one.count:>9,}  {inert(one.query)}" for one in result.terms))
    else:
        tell("No other wording was found.")


def _relevant_in(matter: str, searcher: Searcher, room: int) -> list[str]:
    from plugin_api.matters import database, work  # slow to import, and most calls have no matter

    marked = work.read_work(database.find(matter)).relevant
    used = list(searcher.store.resolve(marked))[: max(room, 0)]
    if not marked:
        warn(["The matter marks no document relevant."])
    elif len(used) < len(marked):
        warn(
            [f"Used {len(used)} of the {len(marked)} relevant documents: up to {MAX_LIKED} that are stored."]
        )
    return used
