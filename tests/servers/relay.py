"""A relay in front of a real OpenSearch, to pass it off as Elasticsearch or to interfere with requests."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Relay:
    """`interfere(request, body, forward)` may answer in place of `forward(body)`; None hangs up."""

    def __init__(self, target, *, as_elasticsearch=False, tls=None):
        import httpx

        self.interfere = lambda request, body, forward: forward(body)
        self.client = httpx.Client(base_url=target, timeout=120, trust_env=False)
        relay = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def forward(self, body):
                # The Elasticsearch client sends media types of its own, which OpenSearch refuses.
                kind = "x-ndjson" if "ndjson" in self.headers.get("content-type", "") else "json"
                headers = {"content-type": f"application/{kind}", "accept-encoding": "identity"}
                reply = relay.client.request(self.command, self.path, content=body, headers=headers)
                if as_elasticsearch and self.path == "/":
                    return 200, json.dumps({"version": {"number": "8.19.0"}}).encode()
                return reply.status_code, reply.content

            def answer(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                if not (reply := relay.interfere(self, body, self.forward)):
                    self.close_connection = True
                    return
                self.send_response(reply[0])
                self.send_header("content-type", "application/json")
                self.send_header("content-length", str(len(reply[1])))
                self.send_header("x-elastic-product", "Elasticsearch")
                self.end_headers()
                self.wfile.write(reply[1])

            do_GET = do_POST = do_PUT = do_DELETE = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()
        self.client.close()
