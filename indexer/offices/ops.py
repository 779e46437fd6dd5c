"""The EPO's Open Patent Services (OPS): the bibliography of all offices, and texts and drawings of many."""

import json
import re
import time
from base64 import b64encode
from contextlib import suppress

import httpx

from indexer.errors import AbsentError, BlockedError, MissingError, ReadError
from indexer.offices.connection import Access, BusyError, OfficeConnection
from indexer.readers import limits
from indexer.readers.office import ops_answers
from indexer.records.numbers import Number, matching_ids, parse_id
from indexer.records.patent import Patent

URL = "https://ops.epo.org/3.2"
MOST_SHEETS = 500
_TOKEN, _IMAGES = "auth/accesstoken", "published-data/images"
_XML = {"Accept": "application/xml"}
# Search reports and corrections repeat a publication's number, and add nothing to search in.
_SUPPLEMENT = re.compile(r"(?:EP|WO)\d+(?:A[3489]|B[89])")


class Ops:
    name = "OPS"

    def __init__(self, key: str, secret: str, access: Access) -> None:
        self.connection = _OpsConnection(key, secret, access)

    def bibliographies(self, number: Number) -> list[Patent]:
        """A record for each publication that the number means, or none."""
        epodoc = f"epodoc/{number.office}{_serial(number)}"
        for reference in (_docdb(number), epodoc) if number.kind else (epodoc, _docdb(number)):
            if answer := self._published(reference, "biblio"):
                records = {record.id: record for record in ops_answers.bibliographies(answer)}
                if meant := matching_ids("".join(number), list(records)):
                    return [records[id] for id in [id for id in meant if not _SUPPLEMENT.match(id)] or meant]
        return []

    def texts(self, id: str) -> dict[str, object]:
        """The claims and the description, as far as OPS has them, as a record's fields."""
        fields: dict[str, object] = {}
        for part in ("claims", "description"):
            if answer := self._published(_docdb_of(id), part):
                fields |= ops_answers.texts(answer, id)
        return fields

    def sheets(self, id: str) -> list[bytes]:
        answer = self._published(_docdb_of(id), "images")
        link, pages = ops_answers.drawing_pages(answer, id) if answer else ("", range(0))
        if len(pages) > MOST_SHEETS:
            raise MissingError(f"it has {len(pages):,} drawing sheets, and the limit is {MOST_SHEETS}.")
        return [
            self.connection.read(
                self.connection.url(f"rest-services/{_IMAGES}/{link}", Range=page),
                20 * limits.MB,
                {"Accept": "application/tiff", "X-OPS-Range": str(page)},
            )
            for page in pages
        ]

    def _published(self, reference: str, part: str) -> bytes | None:
        address = self.connection.url(f"rest-services/published-data/publication/{reference}/{part}")
        with suppress(AbsentError):
            return self.connection.read(address, limits.DOCUMENT, _XML)
        return None


def _docdb_of(id: str) -> str:
    if not (number := parse_id(id)):
        raise ReadError(f"{id[:40]} is no publication number.")
    return _docdb(number)


def _docdb(number: Number) -> str:
    return f"docdb/{number.office}.{_serial(number)}.{number.kind}".rstrip(".")


def _serial(number: Number) -> str:
    """As DOCDB writes it: US2003060222 with one zero less, and WO numbers before 2004 with a short year."""
    office, serial, _ = number
    if office == "US" and re.fullmatch(r"20\d\d0\d{6}", serial):
        return serial[:4] + serial[5:]
    if office == "WO" and len(serial) == 10 and serial < "2004":
        return serial[2:4] + (serial[5:] if serial <= "2002051230" else serial[4:])
    return serial


class _OpsConnection(OfficeConnection):
    """Keeps a token fresh, and obeys what each answer says of throttling and quota."""

    def __init__(self, key: str, secret: str, access: Access) -> None:
        super().__init__(
            URL, access, key={"Authorization": f"Basic {b64encode(f'{key}:{secret}'.encode()).decode()}"}
        )
        self._token, self._expires = "", 0.0

    def _credentials(self, url: httpx.URL) -> dict[str, str]:
        if url.path.endswith(_TOKEN):
            return self._key
        if time.monotonic() >= self._expires:
            self._sign_in()
        return {"Authorization": f"Bearer {self._token}"}

    def _sign_in(self) -> None:
        asked = time.monotonic()
        try:
            grant = json.loads(
                self.read(self.url(_TOKEN), limits.MB, form={"grant_type": "client_credentials"})
            )
            token, seconds = grant["access_token"], float(grant.get("expires_in", 1200))
        except (MissingError, ValueError, LookupError, TypeError):
            token, seconds = "", 0
        # One that no header can carry would be quoted in the error.
        if not (isinstance(token, str) and re.fullmatch(r"[!-~]+", token)):
            raise BlockedError(f"{httpx.URL(self.base).host} gave no token. Check the key and its secret.")
        self._token, self._expires = token, asked + 0.9 * seconds

    def _service(self, url: httpx.URL) -> str:
        service = "other" if url.path.endswith(_TOKEN) else "images" if _IMAGES in url.path else "retrieval"
        return f"{super()._service(url)} {service}"

    def _heed(self, response: httpx.Response) -> None:
        url, status = response.request.url, response.status_code
        waits = {f"{url.netloc.decode()} {name}": wait for name, wait in _throttling(response).items()}
        self._turns.put_off(waits)
        if status not in (400, 401, 403, 429):
            return
        reason = (
            f"{response.headers.get('x-rejection-reason', '')} {next(response.iter_text(5000), '')}".lower()
        )
        if "quota" in reason:
            period = "week" if "week" in reason else "hour" if "hour" in reason else "period"
            raise BlockedError(f"the key's quota for this {period} is used up. Rerun after it.")
        if "=black:" in response.headers.get("x-throttling-control", ""):
            raise BusyError(response, waits.get(self._service(url)))
        if url.path.endswith(_TOKEN):
            return
        if status == 401 or re.search(r"access.token", reason):
            self._expires = 0
            raise BusyError(response, 0.01)
        if "invalidcountrycode" in reason:
            raise AbsentError("OPS has no full texts of this office.")


def _throttling(response: httpx.Response) -> dict[str, float]:
    """The seconds to wait for each service, from `busy (images=green:100, retrieval=black:0)`.

    A number is calls a minute. Black means blocked, until `Retry-After`, which OPS counts in milliseconds.
    A value too small for that is taken as seconds, which waits long enough either way.
    """
    asked = response.headers.get("retry-after", "")
    given = int(asked) if asked.isdecimal() else 60
    blocked = given / 1000 if given >= 1000 else min(given, 60)
    lights = re.findall(r"(\w+)=(\w+):(\d{1,9})", response.headers.get("x-throttling-control", ""))
    return {name: 60 / int(n) if int(n) and colour != "black" else blocked for name, colour, n in lights}
