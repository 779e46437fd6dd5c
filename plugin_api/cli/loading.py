"""`claimrank index`, and the progress and summary that `fetch` shares with it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from indexer.errors import ReadError
from indexer.ingest.pipeline import ingest
from indexer.ingest.report import ImportResult, Summary
from indexer.memory import share_one_heap
from indexer.readers.documents.given import with_given
from indexer.readers.files import InputFiles
from indexer.readers.options import ReadOptions
from indexer.readers.tables.columns import parse_columns
from indexer.records.dates import DateOrder
from indexer.records.patent import Patent
from indexer.records.scheme_loading import install_scheme, is_title_list
from indexer.stores.fields import FieldMap
from plugin_api.cli.embedding import NoVectorsOption, embed_after_import
from plugin_api.cli.options import OwnStoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_json, progress_bar, tell
from plugin_api.resources import Resources

SHOWN_WARNINGS = 20


def index(
    *,
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders or archives; - for standard input.")
    ],
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADER", help="The column of a table that holds a field."),
    ] = None,
    date_order: Annotated[
        DateOrder | None,
        typer.Option(help="How to read 04/05/13 in a table's column that does not settle it."),
    ] = None,
    date: Annotated[
        str | None,
        typer.Option(
            metavar="DAY", help="When one paper or datasheet came out: 2012-03-04, 2012-03 or 2012."
        ),
    ] = None,
    title: Annotated[str | None, typer.Option(help="The title of one paper or datasheet.")] = None,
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
    no_vectors: NoVectorsOption = False,
    store: OwnStoreOptions,
    format: FormatOption = "table",
) -> None:
    """Load patents and other literature. A new record is merged with the stored one of its number.

    What is loaded is shared with everyone who searches the store. Do not load a client's unfiled draft.
    """
    share_one_heap()
    settings = settings_from(store)
    from_json = _field_map(fields, settings.store_fields)
    options = ReadOptions(parse_columns(column or ()), date_order, encoding, from_json, unparsed=True)
    # The map describes the files here. The store is opened as one of ours, so another's index is refused.
    settings = settings.model_copy(update={"store_fields": None})
    files = InputFiles(paths, outside=Path(settings.store).expanduser())
    # A pipe cannot be looked into and then read again.
    for path in files.take_out(lambda path: path.is_file() and is_title_list(path)):
        try:
            tell(f"Loaded {install_scheme(path):,} classes from {path}.")
        except ReadError as error:
            raise ReadError(f"{path}: {error}") from None
    with Resources(settings) as resources:
        opened = resources.open_store(create=True) if files else None
        ids: set[str] = set()
        with reporting(files.size, format) as (advance, record, summary):
            entries = with_given(files.read(options, advance), title=title, date=date)
            for result in ingest(opened, entries, replace=replace) if opened else ():
                record(result)
                if result.id and not no_vectors:
                    ids.add(result.id)
        if ids:
            embed_after_import(resources, ids)
    if summary.failures:
        raise typer.Exit(1)


def _field_map(
    given: Path | None, from_environment: Path | None
) -> Callable[[dict[str, Any]], Patent] | None:
    """A map in the environment is also there for `export | index`, whose records are native already."""
    if not (path := given or from_environment):
        return None
    mapped = FieldMap.load(path).patent
    if given:
        return mapped
    return lambda value: (
        Patent(**value) if {"id"} <= value.keys() <= Patent.model_fields.keys() else mapped(value)
    )


@contextmanager
def reporting(
    size: int | None, format: str
) -> Iterator[tuple[Callable[[int], None], Callable[[ImportResult], None], Summary]]:
    """Takes bytes done and results. Prints the summary even if the store fails."""
    summary = Summary()
    notes = {"warning": summary.warnings, "conflict": summary.conflicts}

    def record(result: ImportResult) -> None:
        shown = {kind: len(lines) for kind, lines in notes.items()}
        summary.add(result)
        for kind, lines in notes.items():
            for line in lines[shown[kind] : SHOWN_WARNINGS]:
                tell(f"{kind}: {line}")
        if result.outcome == "failed":
            tell(f"failed: {result.where}: {result.reason}")
        update(description=f"{summary.counts.total():,} documents")

    try:
        with progress_bar("Indexing", size) as update:
            yield lambda done: update(completed=done), record, summary
    finally:
        for kind, lines in notes.items():
            if len(lines) > SHOWN_WARNINGS:
                tell(f"{kind}: {len(lines) - SHOWN_WARNINGS:,} more; --format json lists them all.")
        if format == "json":
            print_json(summary.to_dict())
        else:
            print(summary, flush=True)
