"""`claimrank index`, and the progress and summary that `fetch` shares with it."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from indexer.errors import ReadError
from plugin_api.cli.options import FormatOption, StoreCaOption, StoreOption, settings_from

if TYPE_CHECKING:
    from indexer.ingest.report import ImportResult
    from indexer.records.patent import Patent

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
    from indexer.readers.files import InputFiles
    from indexer.readers.options import ReadOptions
    from indexer.readers.tables.columns import parse_columns
    from indexer.records.scheme_loading import install_scheme, is_title_list

    share_one_heap()
    settings = settings_from(store=store, store_ca=store_ca)
    from_json = _field_map(fields, settings.store_fields)
    options = ReadOptions(parse_columns(column or ()), date_order, encoding, from_json, unparsed=True)
    # The map describes the files here. The store is opened as one of ours, so another's index is refused.
    settings = settings.model_copy(update={"store_fields": None})
    files = InputFiles(paths, outside=Path(settings.store).expanduser())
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


def _field_map(
    given: Path | None, from_environment: Path | None
) -> "Callable[[dict[str, Any]], Patent] | None":
    """A map in the environment is also there for `export | index`, whose records are native already."""
    if not (path := given or from_environment):
        return None
    from indexer.records.patent import Patent
    from indexer.stores.fields import FieldMap

    mapped = FieldMap.load(path).patent
    if given:
        return mapped
    return lambda value: (
        Patent(**value) if {"id"} <= value.keys() <= Patent.model_fields.keys() else mapped(value)
    )


@contextmanager
def reporting(
    size: int | None, format: str
) -> Iterator[tuple[Callable[[int], None], Callable[["ImportResult"], None]]]:
    """Takes bytes done and results. Prints the summary even if the store fails; exits 1 on a failure."""
    from indexer.ingest.report import Summary

    summary = Summary()
    notes = {"warning": summary.warnings, "conflict": summary.conflicts}

    def record(result: "ImportResult") -> None:
        shown = {kind: len(lines) for kind, lines in notes.items()}
        summary.add(result)
        for kind, lines in notes.items():
            for line in lines[shown[kind] : SHOWN_WARNINGS]:
                _tell(f"{kind}: {line}")
        if result.outcome == "failed":
            _tell(f"failed: {result.where}: {result.reason}")
        update(description=f"{summary.counts.total():,} documents")

    try:
        with _progress_bar(size) as update:
            yield lambda done: update(completed=done), record
    finally:
        for kind, lines in notes.items():
            if len(lines) > SHOWN_WARNINGS:
                _tell(f"{kind}: {len(lines) - SHOWN_WARNINGS:,} more; --format json lists them all.")
        print(json.dumps(summary.to_dict()) if format == "json" else summary)
    if summary.failures:
        raise typer.Exit(1)


@contextmanager
def _progress_bar(size: int | None) -> Iterator[Callable[..., None]]:
    if not sys.stderr.isatty():
        yield lambda **_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        yield partial(bar.update, bar.add_task("Indexing", total=size))


def _tell(line: str) -> None:
    """File names and ids come from the files, and must not steer the terminal."""
    print("".join(c if c.isprintable() else " " for c in line), file=sys.stderr)
