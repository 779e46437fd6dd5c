"""`claimrank serve`."""

from typing import Annotated, Any

import typer

from plugin_api.cli.options import (
    DeviceOption,
    FieldsOption,
    ModelOption,
    StoreCaOption,
    StoreOption,
    settings_from,
)


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    host: Annotated[
        str | None, typer.Option(help="127.0.0.1 by default. Any address but loopback needs an API key.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="8000 by default; 0 takes a free one.")] = None,
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    model: ModelOption = None,
    device: DeviceOption = None,
) -> None:
    """Serve the search page, the search API and the rerank API.

    Reranking needs no store. Keys come from CLAIMRANK_API_KEY (to search) and CLAIMRANK_WRITE_KEY (to index
    and delete), since other users of a machine can read a command line.
    """
    import logging
    import signal

    from indexer.memory import collect_cycles_often, share_one_heap
    from plugin_api.http.problems import log
    from plugin_api.http.server import Server
    from plugin_api.http.settings import ServerSettings
    from plugin_api.searcher import Searcher

    share_one_heap()
    given_address = {"host": host, "port": port}
    address: dict[str, Any] = {name: value for name, value in given_address.items() if value is not None}
    settings = ServerSettings(**address)
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    # Not the root logger: the clusters' clients log what they send.
    for logger in (log, logging.getLogger("uvicorn.error")):
        logger.addHandler(handler)
    log.setLevel(logging.INFO)

    given = settings_from(store=store, store_ca=store_ca, store_fields=fields, model=model, device=device)
    with Searcher(given) as searcher:
        server = Server(searcher, settings)
        collect_cycles_often()
        # uvicorn repeats the signal after its orderly shutdown, which would then end as a failure.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: server.stop())
        log.info("Listening at %s. Loading the model.", server.url)
        server.run()
