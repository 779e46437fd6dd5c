"""`claimrank index`, and the progress and summary that `fetch` shares with it."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from indexer.errors import ReadError
from plugin_api.cli.options import FormatOption, StoreCaOption, StoreOption, settings_from

if TYPE_CHECKING:
    from indexer.ingest.report import Result

SHOWN_WARNINGS = 20


def register(app: typer.Typer) -> None:
    app.command()(index)


def index(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders or archives; - for standard input.")
    ],
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADER", help="The column of a table that holds a field."),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        typer.Option(help="How to read 04/05/13 in a table's column that does not settle it."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Store each record as it is, in place of the stored one.")
    ] = False,
    encoding: Annotated[
        str | None, typer.Option(help="Of the files' text, such as cp1250, where the detected one is wrong.")
    ] = None,
    fields: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A field map, to read JSON Lines in a shape of your own."),
    ] = None,
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    format: FormatOption = "table",
) -> None:
    """Load patents and other literature. A new record is merged with the stored one of its number."""
    from indexer.ingest.pipeline import ingest
    from indexer.memory import share_one_heap
    from indexer.readers import Files, ReadOptions
    from indexer.readers.tables.columns import parse_columns
    from indexer.records.scheme_loading import install_scheme, is_title_list

    share_one_heap()
    settings = settings_from(store=store, store_ca=store_ca, store_fields=fields)
    options = ReadOptions(parse_columns(column or ()), date_order, encoding)
    files = Files(paths, outside=Path(settings.store).expanduser())
    # A pipe cannot be looked into and then read again.
    for path in files.take_out(lambda path: path.is_file() and is_title_list(path)):
        try:
            _tell(f"Loaded {install_scheme(path):,} classes from {path}.")
        except ReadError as error:
            raise ReadError(f"{path}: {error}") from None
    with ExitStack() as stack:
        opened = stack.enter_context(closing(settings.open_store(create=True))) if files else None
        advance, record = stack.enter_context(reporting(files.size, format))
        for result in ingest(opened, files.read(options, advance), replace=replace) if opened else ():
            record(result)


@contextmanager
def reporting(
    size: int | None, format: str
) -> Iterator[tuple[Callable[[int], None], Callable[["Result"], None]]]:
    """Takes bytes done and results. Prints the summary even if the store fails; exits 1 on a failure."""
    from rich.console import Console
    from rich.progress import Progress

    from indexer.ingest.report import Summary

    summary, console = Summary(), Console(stderr=True)
    notes = {"warning": summary.warnings, "conflict": summary.conflicts}
    bar = Progress(console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("Indexing", total=size)

    def record(result: "Result") -> None:
        shown = {kind: len(lines) for kind, lines in notes.items()}
        summary.add(result)
        for kind, lines in notes.items():
            for line in lines[shown[kind] : SHOWN_WARNINGS]:
                _tell(f"{kind}: {line}")
        if result.outcome == "failed":
            _tell(f"failed: {result.where}: {result.reason}")
        bar.update(task, description=f"{summary.counts.total():,} documents")

    try:
        with bar:
            yield lambda done: bar.update(task, completed=done), record
    finally:
        for kind, lines in notes.items():
            if len(lines) > SHOWN_WARNINGS:
                _tell(f"{kind}: {len(lines) - SHOWN_WARNINGS:,} more; --format json lists them all.")
        print(json.dumps(summary.to_dict()) if format == "json" else summary)
    if summary.failures:
        raise typer.Exit(1)


def _tell(line: str) -> None:
    """File names and ids come from the files, and must not steer the terminal."""
    print("".join(c if c.isprintable() else " " for c in line), file=sys.stderr)
