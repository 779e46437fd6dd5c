"""EP full-text data for text analytics: a tab-separated line for each field and language."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TextIO

from indexer.errors import ReadError
from indexer.readers import limits
from indexer.readers.containers.streams import lines
from indexer.readers.entry import FileEntry
from indexer.readers.office.markup import abstract_of, claims_of, paragraphs, parse, text_of
from indexer.readers.office.st36 import citations
from indexer.records.numbers import publication_id

# As the EPO writes it, or as a spreadsheet or a CSV library has saved it again.
_LINE = re.compile(
    r'^"?EP"?([\t,;])"?(\d+)"?\1"?(\w+)"?\1"?([^\t"]{0,30}?)"?\1"?(\w\w)"?\1"?([A-Z]{5})"?\1', re.MULTILINE
)
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


def is_ep_text(head: str) -> bool:
    return bool(_LINE.search(head))


def read_ep_text(text: TextIO, name: str) -> Iterator[FileEntry]:
    rows = ((number, line, _LINE.match(line or "")) for number, line in lines(text))
    strays: list[FileEntry] = []

    def known() -> Iterator[tuple[tuple[str, ...], int, str, str, str]]:
        for number, line, found in rows:
            if line and found:
                content = line[found.end() :].strip()
                if _QUOTED.fullmatch(content):
                    content = content[1:-1].replace('""', '"')
                yield found.group(2, 3, 4), number, found[6], found[5], content
            else:
                reason = "it does not have the format's seven columns." if line else limits.too_large()
                strays.append(FileEntry(f"{name}, line {number}", reason=reason))

    for key, group in groupby(known(), key=lambda row: row[0]):
        fields = list(group)
        number, kind, date = key
        entry = FileEntry(f"{name}, line {fields[0][1]}", publication_id("EP", number, kind))
        # English where there is a choice, and else the first.
        chosen = {row[2]: row[3:] for row in sorted(fields, key=lambda row: (row[3] == "en", -row[1]))}
        try:
            _fill(entry, chosen, date)
        except ReadError as error:
            entry.reason = str(error)
        yield entry
        yield from strays
        strays.clear()
    yield from strays


def _fill(entry: FileEntry, chosen: dict[str, tuple[str, str]], date: str) -> None:
    title, abstract, description, claims, report = (
        parse(f"<field>{chosen.get(tag, ('', ''))[1]}</field>")
        for tag in ("TITLE", "ABSTR", "DESCR", "CLAIM", "SRPRT")
    )
    entry.fill(
        {
            "id": entry.id,
            "title": text_of(title),
            "abstract": abstract_of(abstract),
            "claims": claims_of(claims.iter("claim")),
            "description": paragraphs(description),
            "published": entry.day(date),
            "language": next((chosen[tag][0] for tag in ("DESCR", "CLAIM", "ABSTR") if tag in chosen), None),
            "citations": [*citations(report, "examiner"), *citations(description, "applicant")],
        }
    )
