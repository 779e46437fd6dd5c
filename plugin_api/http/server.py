"""Listening on a socket until told to stop."""

import os
import socket
from concurrent.futures import Future

import uvicorn

from plugin_api.http.app import create_app
from plugin_api.http.problems import log
from plugin_api.http.settings import ServerSettings
from plugin_api.searcher import Searcher

SHUTDOWN_SECONDS = 120
"""How long the requests in flight get to finish. Only an exhaustive search or a large upload needs more."""


class Server:
    """Bound at once, so that a port in use is reported before the model loads."""

    def __init__(self, searcher: Searcher, settings: ServerSettings) -> None:
        self._searcher = searcher
        self._socket = _listen(settings.host, settings.port)
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        self.url = f"http://{host}:{self._socket.getsockname()[1]}"
        self.app = create_app(searcher, settings)
        config = uvicorn.Config(
            self.app,
            ws="none",
            lifespan="on",
            log_config=None,
            access_log=False,  # it would print whatever a caller puts in a URL
            server_header=False,
            timeout_keep_alive=75,  # longer than clients and proxies keep an idle connection
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Returns once the requests in flight are answered. Raises if the model cannot be loaded."""
        warming: Future[None] = self.app.state.readiness.warming
        warming.add_done_callback(self._warmed)
        with self._socket:
            self._uvicorn.run([self._socket])
        if warming.done():
            warming.result()

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    def _warmed(self, warming: Future[None]) -> None:
        if warming.exception():
            self.stop()
        else:
            model = self._searcher.reranker
            log.info("Ready at %s, with %s on %s.", self.url, model.name, model.device)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise OSError(f"Cannot listen on {host} port {port}: {cause}. Change --host or --port.") from None
    # Connections inherit this. Without it, a reply on a reused connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
