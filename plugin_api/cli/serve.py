"""`claimrank serve`."""

import logging
import signal
from typing import Annotated

import typer

from indexer.memory import collect_cycles_often, share_one_heap
from plugin_api.cli.options import ModelOptions, StoreOptions, only_given, settings_from
from plugin_api.http.problems import log
from plugin_api.http.server import Server
from plugin_api.http.settings import ServerSettings
from plugin_api.searcher import Searcher


def serve(
    *,
    host: Annotated[
        str | None, typer.Option(help="127.0.0.1 by default. Any address but loopback needs a key or people.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="8000 by default; 0 takes a free one.")] = None,
    allow_fetch: Annotated[
        bool,
        typer.Option(
            "--allow-fetch", help="Let searchers get patents from the offices, which learn the numbers."
        ),
    ] = False,
    store: StoreOptions,
    model: ModelOptions,
) -> None:
    """Serve the search page, the search API and the rerank API.

    Reranking needs no store. Keys come from CLAIMRANK_API_KEY (to search) and CLAIMRANK_WRITE_KEY (to index
    and delete), since other users of a machine can read a command line. `claimrank users` gives each
    person a key of their own.
    """
    share_one_heap()
    settings = ServerSettings(**only_given(host=host, port=port, allow_fetch=allow_fetch or None))
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    # Not the root logger: the clusters' clients log what they send.
    for logger in (log, logging.getLogger("uvicorn.error")):
        logger.addHandler(handler)
    log.setLevel(logging.INFO)

    with Searcher(settings_from(store, model)) as searcher:
        server = Server(searcher, settings)
        collect_cycles_often()
        # uvicorn repeats the signal after its orderly shutdown, which would then end as a failure.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: server.stop())
        log.info("Listening at %s. Loading the model.", server.url)
        server.run()
