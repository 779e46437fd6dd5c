"""Mock patent offices on loopback, with the recorded answers.

`python -m tests.servers.offices` runs them, and prints the settings that point claimrank at them.
They have US11646472B2, the EPO's real files (such as EP3383757B1), EP2400812A1 at OPS with two sheets,
and a fictional record for WO02054790A2, which that cites. The list of images is made up.
"""

import json
import re
import threading
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tests.fixtures.loading import document_id, zipped

USPTO_KEY, OPS_KEY, OPS_SECRET = "k3y", "0ps-k3y", "0ps-s3cret"
ABSENT = (404, {}, b"")
PUBLISHED = "/rest-services/published-data"


class Host(ThreadingHTTPServer):
    """Serves `pages` by path, after the `faults` queued for that path, and notes each request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.pages, self.faults, self.requests = f"http://127.0.0.1:{self.server_port}", {}, {}, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def answer(self, path, query, headers):
        page = self.pages.get(path, ABSENT)
        return page(query, headers) if callable(page) else page

    def asked(self, part):
        return [headers for path, headers in self.requests if part in path]

    def close(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, host = urlsplit(self.path), self.server
        host.requests.append((url.path, self.headers))
        query = parse_qs(url.query or self.rfile.read(int(self.headers["Content-Length"] or 0)).decode())
        fault = host.faults[url.path].pop(0) if host.faults.get(url.path) else None
        status, headers, body = (
            fault if isinstance(fault, tuple) else host.answer(url.path, query, self.headers)
        )
        if status == 200 and self.headers["Range"]:
            status, body = 206, body[int(self.headers["Range"][6:-1]) :]
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Portal(Host):
    """The USPTO's. It redirects each download to `files`, which must not get the key."""

    def __init__(self):
        super().__init__()
        self.files, self.searches, self.page_size = Host(), {}, 1
        self.listed = {"PTGRXML": [], "APPXML": []}

    def answer(self, path, query, headers):
        if headers["X-API-KEY"] != USPTO_KEY:
            return 403, {}, b""
        if path == "/patent/applications/search":
            found = self.searches.get(query["q"][0].removeprefix("applicationMetaData."))
            return (200, {}, found) if found else ABSENT
        if listed := self.listed.get(path.removeprefix("/datasets/products/")):
            files = listed[int(query["offset"][0]) :][: self.page_size]
            listing = {"bulkDataProductBag": [{"productFileBag": {"fileDataBag": files}}]}
            return (200, {}, json.dumps(listing).encode()) if files else ABSENT
        return super().answer(path, query, headers)

    def offer(self, path, body):
        self.pages[path] = (302, {"Location": self.files.url + path}, b"")
        self.files.pages[path] = (200, {}, body)

    def publish_week(self, name, day, text, product="PTGRXML"):
        body = zipped({"week.xml": text})
        file = {"fileName": name, "fileDataFromDate": day, "fileSize": len(body)}
        self.listed[product].insert(0, file | {"fileDownloadURI": f"{self.url}/{name}"})
        self.offer(f"/{name}", body)

    def publish_grant(self, number, xml):
        application = {
            "applicationMetaData": {"patentNumber": str(number)},
            "grantDocumentMetaData": {"fileLocationURI": f"{self.url}/{number}.xml"},
        }
        self.searches[f"patentNumber:{number}"] = json.dumps(
            {"patentFileWrapperDataBag": [application]}
        ).encode()
        self.offer(f"/{number}.xml", xml.encode())

    def close(self):
        self.files.close()
        super().close()


class PublicationServer(Host):
    def __init__(self):
        super().__init__()
        self.days = {}

    def publish(self, xml, pdf=None):
        number, kind, day = (
            re.search(rf'\s{name}="(\w+)"', xml)[1] for name in ("doc-number", "kind", "date-publ")
        )
        path = f"/patents/EP{number}NW{kind}"
        self.pages[f"{path}/document.xml"] = (200, {}, xml.encode())
        self.pages[f"{path}/document.pdf"] = (200, {}, pdf) if pdf else ABSENT
        self.days.setdefault(f"/publication-dates/{day}/patents", []).append(path)
        for listing, paths in (self.days | {"/publication-dates": self.days}).items():
            self.pages[listing] = (
                200,
                {},
                "".join(f'<a href="{self.url}{p}">x</a><br/>' for p in paths).encode(),
            )


class Ops(Host):
    """Each token works for `calls_a_token` calls, and the key for `quota` calls."""

    def __init__(self):
        super().__init__()
        self.tokens, self.calls_a_token, self.quota = {}, 10**6, 10**6
        self.throttling = "idle (images=green:200, inpadoc=green:60, retrieval=green:200, search=green:30)"

    def answer(self, path, query, headers):
        scheme, _, secret = (headers["Authorization"] or "").partition(" ")
        if path == "/auth/accesstoken":
            known = secret == b64encode(f"{OPS_KEY}:{OPS_SECRET}".encode()).decode()
            if not known or query != {"grant_type": ["client_credentials"]}:
                return 401, {}, b"<error><code>401</code><message>ClientId is Invalid</message></error>"
            self.tokens[token := f"t0ken{len(self.tokens)}"] = self.calls_a_token
            return 200, {}, json.dumps({"access_token": token, "expires_in": "1199"}).encode()
        if scheme != "Bearer" or not self.tokens.get(secret):
            return 400, {}, b"<error><code>400</code><message>invalid_access_token</message></error>"
        if not self.quota:
            return 403, {"X-Rejection-Reason": "RegisteredQuotaPerWeek"}, b""
        self.tokens[secret] -= 1
        self.quota -= 1
        status, sent, body = super().answer(path, query, headers)
        return status, {"X-Throttling-Control": self.throttling} | sent, body

    def offer(self, reference, part, body):
        """`reference` is like EP.2400812.A1. A bibliography is also found without its kind."""
        self.pages[f"{PUBLISHED}/publication/docdb/{reference}/{part}"] = (200, {}, body)
        if part == "biblio":
            self.pages[f"{PUBLISHED}/publication/epodoc/{''.join(reference.split('.')[:2])}/biblio"] = (
                200,
                {},
                body,
            )

    def offer_sheets(self, reference, sheets):
        link = f"published-data/images/{reference.replace('.', '/')}/thumbnail"
        instance = f'<ops:document-instance desc="Drawing" number-of-pages="{len(sheets)}" link="{link}"/>'
        self.offer(
            reference, "images", ops_answer(f"<ops:document-inquiry>{instance}</ops:document-inquiry>")
        )
        self.pages[f"/rest-services/{link}"] = lambda query, _: (200, {}, sheets[int(query["Range"][0]) - 1])

    def publish(self, reference, abstract="A kettle that whistles.", *, family=70000001, front="", **texts):
        """A fictional record. `texts` are `claims` and `description`, as markup."""
        office, number, kind = reference.split(".")
        id = f"<publication-reference>{document_id(number, kind, '20020711', office)}</publication-reference>"
        front = f'{id}<invention-title lang="en">Kettle</invention-title>{front}'
        record = f'<bibliographic-data>{front}</bibliographic-data><abstract lang="en">{abstract}</abstract>'
        self.offer(
            reference,
            "biblio",
            ops_answer(f'<exchange-document family-id="{family}">{record}</exchange-document>'),
        )
        for part, markup in texts.items():
            document = f"<bibliographic-data>{id}</bibliographic-data>{markup}"
            self.offer(reference, part, ops_answer(f"<fulltext-document>{document}</fulltext-document>"))


def ops_answer(markup):
    return f'<ops:world-patent-data xmlns:ops="http://ops.epo.org">{markup}</ops:world-patent-data>'.encode()


class Offices:
    def __init__(self):
        self.uspto, self.epo, self.ops, self.cpc = Portal(), PublicationServer(), Ops(), Host()
        self.hosts = {"USPTO": self.uspto, "EPO": self.epo, "OPS": self.ops, "CPC": self.cpc}
        self.settings = {f"CLAIMRANK_{name}_URL": host.url for name, host in self.hosts.items()} | {
            "CLAIMRANK_USPTO_API_KEY": USPTO_KEY,
            "CLAIMRANK_OPS_KEY": OPS_KEY,
            "CLAIMRANK_OPS_SECRET": OPS_SECRET,
        }

    def load_recorded(self, data):
        portal, ops = data / "offices" / "uspto-odp", data / "offices" / "epo-ops"
        search = (
            (portal / "search.json")
            .read_bytes()
            .replace(b"https://api.uspto.gov/api/v1", self.uspto.url.encode())
        )
        for field in ("patentNumber:11646472", "earliestPublicationNumber:US20210210819A1"):
            self.uspto.searches[field] = search
        path = "/datasets/products/files/PTGRXML-SPLT/2023/ipg230509/17248024_11646472.xml"
        self.uspto.offer(path, (portal / "US11646472B2.xml").read_bytes())
        for file in (data / "formats" / "epo-publication-server").glob("*.xml"):
            self.epo.publish(file.read_text("utf-8"))
        for part in ("biblio", "claims", "description"):
            self.ops.offer("EP.2400812.A1", part, (ops / f"{part}.xml").read_bytes())
        self.ops.offer_sheets(
            "EP.2400812.A1", [(ops / name).read_bytes() for name in ("thumbnail.tiff", "page.tiff")]
        )
        self.ops.publish("WO.02054790.A2")

    @property
    def requests(self):
        return [path for host in self.hosts.values() for path, _ in host.requests]

    def close(self):
        for host in self.hosts.values():
            host.close()


if __name__ == "__main__":
    from tests.conftest import DATA

    running = Offices()
    running.load_recorded(DATA)
    print("\n".join(f"export {name}={value}" for name, value in running.settings.items()), flush=True)
    with suppress(KeyboardInterrupt):
        threading.Event().wait()
