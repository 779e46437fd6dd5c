"""How the commands print: results to standard output, and all else to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any, Literal

import typer
from pydantic import BaseModel

from plugin_api.reports.inert import inert, inert_json

FormatOption = Annotated[Literal["table", "json"], typer.Option(help="How to print the result.")]


def tell(line: str) -> None:
    print(inert(line), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tell(f"warning: {warning}")


def print_json(value: Any, indent: int | None = None) -> None:
    text = value.model_dump_json(indent=indent) if isinstance(value, BaseModel) else json.dumps(value)
    print_json_lines([text])


def print_json_lines(lines: Iterable[str]) -> None:
    """In UTF-8, whatever the encoding of standard output."""
    for line in lines:
        sys.stdout.buffer.write(inert_json(line).encode() + b"\n")
    sys.stdout.buffer.flush()


def print_facts(facts: Mapping[str, Any], format: str) -> None:
    if format == "json":
        print_json(facts)
        return
    width = max(map(len, facts))
    for name, value in facts.items():
        print(inert(f"{name.replace('_', ' '):<{width}}  {value}"))


@contextmanager
def progress_bar(title: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Gives a function that sets the bar's `completed`, `total` or `description`."""
    if not sys.stderr.isatty():
        yield lambda **_: None
        return
    # Slow to import, and only a terminal needs it.
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        yield partial(bar.update, bar.add_task(title, total=total))


def progress(title: str) -> Callable[[Sequence[Any]], Iterator[Any]]:
    """Wraps a sequence in a progress bar."""

    def track(items: Sequence[Any]) -> Iterator[Any]:
        with progress_bar(title, len(items)) as update:
            for done, item in enumerate(items, 1):
                yield item
                update(completed=done)

    return track
