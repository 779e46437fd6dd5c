"""`claimrank watch`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from plugin_api.cli.options import (
    DeviceOption,
    FormatOption,
    ModelOption,
    StoreCaOption,
    StoreOption,
    settings_from,
)

if TYPE_CHECKING:
    from plugin_api import Searcher
    from plugin_api.api.matters import WatchReport


def register(app: typer.Typer) -> None:
    app.command()(watch)


def watch(
    matter: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this matter. Default: all of them.")
    ] = None,
    model: ModelOption = None,
    device: DeviceOption = None,
    format: FormatOption = "table",
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
) -> None:
    """Run the watched searches on what the store has gained or changed, and print each new hit once.

    It prints nothing if nothing is new, which suits cron. If one search cannot run, the others still do, and
    the exit status is 1. JSON comes as one line for each hit.
    """
    from filelock import FileLock

    from plugin_api import Searcher
    from plugin_api.cli.printing import warn
    from plugin_api.matters import database

    matters = list(map(database.find, matter)) if matter else database.all_matters()
    settings = settings_from(store=store, store_ca=store_ca, model=model, device=device)
    # Two runs at once would both print the same hits.
    with FileLock(database.folder() / "watch.lock", mode=0o600), Searcher(settings) as searcher:
        outcomes = [succeeded for id in matters for succeeded in _watch(id, searcher, format)]
    if not outcomes:  # Under cron, this may be another user's or another data folder.
        warn([f"No search is watched in {database.folder()}. `claimrank matters watch` marks one."])
    if not all(outcomes):
        raise typer.Exit(1)


def _watch(matter: str, searcher: "Searcher", format: str) -> list[bool]:
    """Whether each of its watched searches ran."""
    from indexer.errors import InputError, NotFoundError
    from plugin_api.cli.printing import warn
    from plugin_api.matters import database
    from plugin_api.matters.watch import note_reported, unreported

    # This output goes to mail and logs, and the whole id would let their readers in.
    short_id = matter[: database.SHORT_ID]
    try:
        with database.reading(matter) as entries:
            about = {
                "matter": short_id,
                "name": entries.get("name") or "",
                "client": entries.get("client") or "",
            }
        reports = unreported(matter, searcher)
        for report in reports:
            texts = _as_json(about, report) if format == "json" else _as_table(about, report)
            for hit, text in zip(report.hits, texts, strict=True):
                # One at a time, so that a crash repeats at most the hit that it interrupts.
                print(text, flush=True)
                note_reported(matter, report.search, [hit])
    except NotFoundError:  # deleted meanwhile
        return []
    except (database.MatterError, InputError) as error:  # damaged, or full
        warn([f"Matter {short_id} was not watched. {error}"])
        return [False]
    warn(f"{r.search} of matter {short_id} did not run. {r.problem}" for r in reports if r.problem)
    return [not report.problem for report in reports]


def _as_json(about: dict[str, str], report: "WatchReport") -> Iterator[str]:
    for hit in report.hits:
        yield json.dumps(about | {"search": report.search} | hit.model_dump(mode="json"))


def _as_table(about: dict[str, str], report: "WatchReport") -> Iterator[str]:
    """A text for each hit. The first starts with the heading."""
    from plugin_api.cli.printing import inert

    count, width = len(report.hits), max((len(hit.id) for hit in report.hits), default=0)
    title = " · ".join(filter(None, (about["name"], about["client"], f"matter {about['matter']}")))
    heading = inert(f"{title}: {report.search} has {count:,} new hit{'s' * (count > 1)}") + "\n"
    for place, hit in enumerate(report.hits):
        facts = " · ".join(filter(None, (hit.match, hit.art, hit.title, "; ".join(hit.applicants))))
        yield heading * (place == 0) + inert(
            f"  {hit.id:{width}}  {hit.published or 'no date'!s:10}  {facts}"
        )
