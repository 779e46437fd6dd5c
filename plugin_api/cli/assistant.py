"""`claimrank mcp`."""

from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path
from pydantic import HttpUrl

import plugin_api
from indexer.errors import InputError, StoreError
from plugin_api import people
from plugin_api.actor import Actor, acting_as
from plugin_api.cli.matters import PortOption, link_start
from plugin_api.cli.options import ModelOptions, StoreOptions, settings_from
from plugin_api.client import Client, ClientError

PATIENCE_SECONDS = 300
"""An assistant's own client gives up sooner."""


def mcp(
    *,
    url: Annotated[
        str | None,
        typer.Option(
            "--url",
            metavar="URL",
            envvar="CLAIMRANK_URL",
            help="Work through this server, with the key in CLAIMRANK_API_KEY. With --store, only for links.",
        ),
    ] = None,
    matter: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A matter that it may use, besides those it starts."),
    ] = None,
    owner: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="On a store: the person who owns the matters it starts."),
    ] = None,
    reports: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where reports go. Default: reports in the data folder."),
    ] = None,
    port: PortOption = 8000,
    model: ModelOptions,
    store: StoreOptions,
) -> None:
    """Let an AI assistant search, chart and suggest findings: an MCP server on standard input and output.

    A hosted assistant sees the claim and all that it reads. It cannot write to the store.
    """
    from plugin_api.assistant.matter_tools import MatterTools
    from plugin_api.assistant.reach import Reach
    from plugin_api.assistant.search_tools import SearchTools
    from plugin_api.assistant.server import serve

    if url and ((address := HttpUrl(url)).username or address.password):
        raise InputError(
            "The assistant would see a password in the address. Put the key in CLAIMRANK_API_KEY."
        )
    is_remote = url and not store.store
    if is_remote and any((owner, *vars(model).values(), *vars(store).values())):
        raise InputError(
            "A server has its own store and model, and the key names the owner. Or give --store."
        )
    source = (
        Client(url, timeout=PATIENCE_SECONDS, assistant=True)
        if url and is_remote
        else plugin_api.Searcher(settings_from(store, model))
    )
    folder = (reports or user_data_path("claimrank") / "reports").expanduser().absolute()
    with source, acting_as(Actor(owner and people.find(owner), is_command=True, is_assistant=True)):
        try:
            reach = Reach(source.matters, matter or [])
        except ClientError as error:
            raise StoreError(str(error)) from None
        serve(SearchTools(source, reach), MatterTools(source.matters, reach, link_start(url, port), folder))
