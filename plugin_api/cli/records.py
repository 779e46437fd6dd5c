"""`claimrank show`, `export` and `delete`."""

import json
from contextlib import closing
from typing import Annotated, Literal

import typer

from indexer.errors import NotFoundError, StoreError
from indexer.query.tree import SECTIONS
from indexer.records.numbers import printed_application
from indexer.records.patent import PROVENANCE
from indexer.records.scheme import titles
from indexer.stores.exporting import Export
from indexer.stores.protocol import Stored
from plugin_api.cli.options import OwnStoreOptions, StoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_json, print_json_lines, tell
from plugin_api.records import ids_to_delete, publications
from plugin_api.reports.inert import inert_lines


def show(
    id: Annotated[
        str, typer.Argument(metavar="ID", help="In any usual spelling, with or without a kind code.")
    ],
    store: StoreOptions,
    format: FormatOption = "table",
) -> None:
    """Print one stored publication."""
    with closing(settings_from(store).open_store()) as opened:
        stored, *others = publications(id, opened)
        sheets = opened.drawings.count(stored.patent.id)
    if others:
        tell(f"Also stored: {', '.join(other.patent.id for other in others)}.")
    if format == "json":
        print_json_lines([stored.patent.to_json()])
    else:
        print(inert_lines("\n".join(_page(stored, sheets))))


def _page(stored: Stored, sheets: int) -> list[str]:
    patent = stored.patent
    facts = patent.model_dump(
        exclude={"id", *SECTIONS, "borrowed_abstract", "abstract_from", *PROVENANCE, "extra"}
    )
    if not patent.english:
        facts["language"] += " (not assessed: the default model reads English)"
    facts["application"] = printed_application(patent.application or "")
    for link in facts["related"]:
        link["number"] = printed_application(link["number"])
    named = titles([*patent.ipc, *patent.cpc])
    for scheme in ("ipc", "cpc"):
        facts[scheme] = [f"{code} ({named[code]})" if code in named else code for code in facts[scheme]]
    facts["extra"] = patent.extra and json.dumps(patent.extra, ensure_ascii=False)
    facts["pieces"] = len(stored.pieces) or "none: only the title is stored"
    facts["drawing_sheets"] = sheets and f"{sheets} (shown on the page, and not searched)"
    lines = [f"{patent.id}  {patent.title}", ""]
    for name, value in facts.items():
        items = value if isinstance(value, list) else [value]
        texts = [
            " ".join(str(v) for v in i.values() if v) if isinstance(i, dict) else str(i) for i in items if i
        ]
        if texts:
            lines.append(f"{name.replace('_', ' '):<16}{'; '.join(texts)}")
    description = [f"[{p.number}] {p.text}" if p.number else p.text for p in patent.description]
    for heading, texts in (
        ("Abstract", [patent.abstract]),
        (f"Abstract of {patent.abstract_from} (not this publication's text)", [patent.borrowed_abstract]),
        ("Claims", patent.claims),
        ("Description", description),
    ):
        if any(texts):
            lines += ["", heading, "", "\n\n".join(texts)]
    return lines


def export(
    store: StoreOptions,
    format: Annotated[Literal["json"], typer.Option(help="JSON Lines is the only format.")] = "json",
    drawings: Annotated[
        bool, typer.Option("--drawings", help="Put each record's drawing sheets into its line, for a backup.")
    ] = False,
) -> None:
    """Write every record to standard output as JSON Lines, which `index` reads back unchanged.

    Of a damaged store it writes what can still be read, and names what is lost.
    """
    done = Export(settings_from(store).open_store, with_drawings=drawings)
    print_json_lines(done.lines())
    for line in [*done.notes, *(f"lost: {loss}" for loss in done.losses)]:
        tell(line)
    if done.losses:
        raise StoreError("All else was exported. Index what is lost again, from its files or with `fetch`.")


def delete(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    store: OwnStoreOptions,
    format: FormatOption = "table",
) -> None:
    """Remove publications from the store."""
    with closing(settings_from(store).open_store()) as opened:
        found = ids_to_delete(opened, ids)
        deleted = opened.delete(sorted(set(found.values())))
    missing = [id for id in ids if id not in found]
    if format == "json":
        print_json({"deleted": deleted, "missing": missing})
    else:
        print(f"{deleted:,} deleted.")
    if missing:
        raise NotFoundError(f"Not in the store: {', '.join(missing)}.")
