"""The offices' joint CPC site, whose page of bulk files links to each edition of the title list."""

import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from indexer.errors import AbsentError, FetchError, ReadError
from indexer.offices.connection import OfficeConnection
from indexer.records.scheme_loading import install_scheme

URL = "https://www.cooperativepatentclassification.org"
BULK_PAGE = "cpcSchemeAndDefinitions/bulk"
LARGEST_LIST = 200_000_000  # it has about 5 MB
_LINK = re.compile(r"""href\s*=\s*["']?([^"'\s>]*CPCTitleList(\d{6})[^"'\s>/]*\.zip)""", re.IGNORECASE)


def newest_title_list(site: OfficeConnection) -> str:
    """Its address. A mirror may be given as a whole site, or as the page with the links."""
    for path in (BULK_PAGE, ""):
        with suppress(AbsentError):
            if editions := {edition: link for link, edition in _LINK.findall(site.text(path))}:
                return urljoin(f"{site.base}/{path}".rstrip("/"), editions[max(editions)])
    raise FetchError(
        f"{site.base}/{BULK_PAGE} links to no title list. Download CPCTitleList….zip yourself, "
        "and load it with `claimrank index`."
    )


def fetch_scheme(site: OfficeConnection, address: str) -> int:
    """Counts the classes. A failure leaves the scheme that was loaded before."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "titles.zip")
        site.save(address, path, LARGEST_LIST)
        try:
            return install_scheme(path)
        except ReadError as error:
            raise FetchError(f"{address}: {error}") from None
