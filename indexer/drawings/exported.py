"""A record's line of an export. Its sheets are within it, so that a backup is one file."""

import base64
import json
from datetime import datetime

from pydantic import BaseModel

from indexer.drawings.sheets import Sheets, sheets_of_pdf
from indexer.records.patent import Patent

FIELD = "drawings"


class _Exported(BaseModel, defer_build=True):
    pdf: str
    """In Base64."""
    all_pages: bool = False


def line_with(patent: Patent, sheets: Sheets | None, added: datetime | None) -> str:
    record = patent.to_dict()
    if added:
        record["added"] = added.isoformat(timespec="milliseconds")
    if sheets:
        exported = _Exported(pdf=base64.b64encode(sheets.pdf).decode(), all_pages=sheets.all_pages)
        record[FIELD] = exported.model_dump()
    return json.dumps(record, ensure_ascii=False)


def take_sheets(record: dict[str, object]) -> Sheets | None:
    """Takes them out of the record. A field of the user's own that has this name stays."""
    try:
        exported = _Exported.model_validate(record.get(FIELD))
        pdf = base64.b64decode(exported.pdf, validate=True)
    except ValueError:
        return None
    del record[FIELD]
    return sheets_of_pdf(pdf)._replace(all_pages=exported.all_pages)
