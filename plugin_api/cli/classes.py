"""`claimrank classes`: look classes up in the scheme."""

import textwrap
from collections.abc import Iterator
from typing import Annotated

import typer

from plugin_api.api.classes import ClassesRequest, ClassesResult, PlacedClass
from plugin_api.classes.finding import find_classes
from plugin_api.cli.output import FormatOption, print_json, tell
from plugin_api.reports.inert import inert

_PARENT_TITLE_LETTERS = 45


def classes(
    query: Annotated[
        list[str] | None, typer.Argument(metavar="[WORDS|CLASS]", help="Words of a title, or one class.")
    ] = None,
    top: Annotated[int, typer.Option(help="How many classes to list.")] = 20,
    # Every command takes it, so that a script can add it to each. The scheme is the same for all stores.
    store: Annotated[str | None, typer.Option(hidden=True)] = None,
    format: FormatOption = "table",
) -> None:
    """Find classes by the words of their titles, or show a class with its parents and children."""
    result = find_classes(ClassesRequest(query=" ".join(query or ()), top=top))
    if result.partial:
        nearest = "; these have the most" if result.total else ""
        tell(f"No class has all these words in its title or in those above it{nearest}.")
    if format == "json":
        print_json(result)
    else:
        print("\n".join(map(inert, _tree(result.classes[0]) if result.total == 1 else _list(result))))


def _tree(found: PlacedClass) -> Iterator[str]:
    for depth, parent in enumerate(found.parents):
        yield f"  {'  ' * depth}{parent.code}  {parent.title}"
    indent = "  " * len(found.parents)
    yield f"> {indent}{found.code}  {found.title}"
    yield from (f"    {indent}{child.code}  {child.title}" for child in found.children)


def _list(result: ClassesResult) -> Iterator[str]:
    """A subgroup's title says little without those above it."""
    width = max((len(found.code) for found in result.classes), default=0)
    for found in result.classes:
        yield f"{found.code:<{width}}  {found.title}"
        if above := [_shortened(parent.title) for parent in found.parents[2:]]:
            yield f"{'':<{width}}    in {' > '.join(above)}"
    if result.total > len(result.classes):
        yield f"{len(result.classes)} of {result.total:,} classes; add words, or raise --top."


def _shortened(title: str) -> str:
    return textwrap.shorten(title, _PARENT_TITLE_LETTERS, placeholder="…")
