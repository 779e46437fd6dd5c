"""`claimrank watch`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer
from filelock import FileLock

from indexer.errors import InputError, NotFoundError
from plugin_api.api.matters import NewHit, WatchReport
from plugin_api.cli.options import ModelOptions, OwnStoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_json, warn
from plugin_api.matters import database
from plugin_api.matters.watch import run
from plugin_api.reports.inert import inert
from plugin_api.searcher import Searcher


def watch(
    *,
    matter: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this matter. Default: all of them.")
    ] = None,
    model: ModelOptions,
    format: FormatOption = "table",
    store: OwnStoreOptions,
) -> None:
    """Run the watched searches on what the store has gained or changed, and print each new hit once.

    It prints nothing if nothing is new, which suits cron. If one search cannot run, the others still do, and
    the exit status is 1. JSON comes as one line for each hit.
    """
    matters = list(map(database.find, matter)) if matter else database.all_matters()
    settings = settings_from(store, model)
    # Two runs at once would both print the same hits.
    with FileLock(database.folder() / "watch.lock", mode=0o600), Searcher(settings) as searcher:
        outcomes = [succeeded for id in matters for succeeded in _watch(id, searcher, format)]
    if not outcomes:  # Under cron, this may be another user's or another data folder.
        warn([f"No search is watched in {database.folder()}. `claimrank matters watch` marks one."])
    if not all(outcomes):
        raise typer.Exit(1)


def _watch(matter: str, searcher: Searcher, format: str) -> list[bool]:
    """Whether each of its watched searches ran."""
    # This output goes to mail and logs, and the whole id would let their readers in.
    short_id = matter[: database.SHORT_ID]
    try:
        with database.examining(matter) as entries:
            about = {
                "matter": short_id,
                "name": entries.get("name") or "",
                "client": entries.get("client") or "",
            }
        show = partial(_print_as_json, about) if format == "json" else _line_printer(about)
        reports = run(matter, searcher, show)
    except NotFoundError:  # deleted meanwhile
        return []
    except (database.MatterError, database.BusyError, InputError) as error:  # damaged, locked or full
        warn([f"Matter {short_id} was not watched. {error}"])
        return [False]
    warn(f"{r.search} of matter {short_id} did not finish. {r.problem}" for r in reports if r.problem)
    return [not report.problem for report in reports]


def _print_as_json(about: dict[str, str], report: WatchReport, hit: NewHit) -> None:
    print_json(about | {"search": report.search} | hit.model_dump(mode="json"))


def _line_printer(about: dict[str, str]) -> Callable[[WatchReport, NewHit], None]:
    """A search's first hit comes under a heading."""
    title = " · ".join(filter(None, (about["name"], about["client"], f"matter {about['matter']}")))
    width = 0

    def print_line(report: WatchReport, hit: NewHit) -> None:
        nonlocal width
        if hit is report.hits[0]:
            count, width = len(report.hits), max(len(other.id) for other in report.hits)
            print(inert(f"{title}: {report.search} has {count:,} new hit{'s' * (count > 1)}"))
        facts = " · ".join(filter(None, (hit.match, hit.art, hit.title, "; ".join(hit.applicants))))
        print(inert(f"  {hit.id:{width}}  {hit.published or 'no date'!s:10}  {facts}"), flush=True)

    return print_line
