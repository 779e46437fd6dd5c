"""The options that override the environment's settings. A command takes each group as one parameter."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from plugin_api.settings import Device, Settings

StoreCaOption = Annotated[Path | None, typer.Option(help="The CA certificate that signed the cluster's.")]
FieldsOption = Annotated[
    Path | None,
    typer.Option("--fields", metavar="FILE", help="A field map, to read an index of your own as it is."),
]
DeviceOption = Annotated[Device | None, typer.Option(help="auto takes CUDA where it works.")]


@dataclass
class OwnStoreOptions:
    """For a command that needs a store in claimrank's own format, and so has no use for a field map."""

    store: Annotated[
        str | None, typer.Option(metavar="DIR|URL", help="An embedded store's folder, or a cluster's URL.")
    ] = None
    store_ca: StoreCaOption = None


@dataclass
class StoreOptions(OwnStoreOptions):
    store_fields: FieldsOption = None


@dataclass
class ModelOptions:
    model: Annotated[
        str | None, typer.Option(metavar="DIR|NAME", help="A trained model's folder, or a hub name.")
    ] = None
    device: DeviceOption = None


def settings_from(*groups: OwnStoreOptions | ModelOptions, **options: Any) -> Settings:
    for group in groups:
        options |= asdict(group)
    return Settings(**only_given(**options))


def only_given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
