"""Options that several commands share."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from plugin_api.settings import Settings

StoreOption = Annotated[
    str | None,
    typer.Option("--store", metavar="DIR|URL", help="An embedded store's folder, or a cluster's URL."),
]
StoreCaOption = Annotated[
    Path | None, typer.Option("--store-ca", help="The CA certificate that signed the cluster's.")
]
FieldsOption = Annotated[
    Path | None,
    typer.Option("--fields", metavar="FILE", help="A field map, to read an index of your own as it is."),
]
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="DIR|NAME", help="A trained model's folder, or a hub name.")
]
DeviceOption = Annotated[
    Literal["auto", "cpu", "cuda"] | None, typer.Option("--device", help="auto takes CUDA where it works.")
]
FormatOption = Annotated[Literal["table", "json"], typer.Option("--format", help="How to print the result.")]


def settings_from(**options: Any) -> "Settings":
    """The environment's settings, overridden by the options that were given."""
    from plugin_api.settings import Settings

    return Settings(**{name: value for name, value in options.items() if value is not None})


def print_facts(facts: Mapping[str, Any], format: str) -> None:
    if format == "json":
        print(json.dumps(facts))
        return
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name.replace('_', ' '):<{width}}  {value}")


def progress(title: str) -> Callable[[Sequence[Any]], Iterable[Any]]:
    """Wraps a sequence in a progress bar on standard error."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return lambda items: track(items, title, console=console, transient=True, disable=not console.is_terminal)
