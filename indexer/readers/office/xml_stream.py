"""Finding the documents in an XML stream. A weekly file is thousands of them, end to end."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TextIO

from indexer.errors import ReadError
from indexer.readers import limits
from indexer.readers.entry import FileEntry, Unparsed
from indexer.readers.office import docdb, epo, pap, patdoc, st36
from indexer.readers.office.markup import XmlElement, parse
from indexer.readers.options import ReadOptions
from indexer.records.numbers import canonical_id

_READERS: dict[str, Callable[[XmlElement, FileEntry], dict[str, Any]]] = {
    "us-patent-grant": st36.read,
    "us-patent-application": st36.read,
    "patent-document": st36.read,
    "PATDOC": patdoc.read,
    "patent-application-publication": pap.read,
    "ep-patent-document": epo.read,
}
_DOCDB, _OPS = "exchange-document", "world-patent-data"
_ROOTS = (*_READERS, _DOCDB, _OPS)
_LISTINGS = ("sequence-cwu", "ST26SequenceListing", "SEQLST-US")
_MARK = re.compile(
    r"<(?:!--|\?xml\s(?P<declaration>[^<>]{0,200})>"
    rf"|(?P<end>/?)(?:\w{{1,20}}:)?(?P<root>{'|'.join([*_ROOTS, *_LISTINGS])})(?:\s*>|\s))"
)
_NO_TEXT = re.compile(r"<!--.*?(?:-->|\Z)|<[^<>]*>|<!DOCTYPE[^<>]*|\]\s*>|[\s\ufeff\x00\x1a]+", re.DOTALL)
_NUMBER = re.compile(r'file="([A-Z]{2}\w+)-\d{8}|ucid="([\w-]+)"|country="(\w\w)"\s+doc-?number="(\w+)"')
_EMPTY = re.compile(r"\s[^<>]*/>")
_DELIVERED = re.compile(r"""date-of-exchange=["'](\d{8})""")
_KIND = re.compile(r'<kind>(\w+)|kind="(\w+)"')


@dataclass
class _Stretch:
    """A document, or with no root the text between two."""

    root: str | None = None
    encoding: str = "utf-8"
    parts: list[str] = field(default_factory=list)
    size: int = 0
    closed: bool = False

    def add(self, text: str) -> None:
        self.size += len(text)
        if self.size <= limits.DOCUMENT and self.root not in _LISTINGS:
            self.parts.append(text)


def is_xml(head: str) -> bool:
    """Also with stray text before the first document, as a file that was cut at the front has."""
    return bool(
        re.match(r"\s*<[?!A-Za-z]", head)
        or re.search(rf"^</?(?:exch:)?(?:{'|'.join(_ROOTS)})[\s>]", head, re.M)
    )


def read_xml(text: TextIO, name: str, options: ReadOptions) -> Iterator[FileEntry]:
    number, delivered = 0, ""
    for span in _spans(text):
        markup = "".join(span.parts)
        span.parts.clear()
        if span.root is None and (found := _DELIVERED.search(markup)):
            delivered = found[1]
        if span.root is None and span.size <= limits.DOCUMENT and not _NO_TEXT.sub("", markup):
            continue
        number += 1
        entry = FileEntry(f"{name}, document {number}", _id_in(markup[:3000]))
        if span.root in _LISTINGS:
            entry.reason, entry.skipped = "a sequence listing", True
        elif span.size > limits.DOCUMENT:
            entry.reason = limits.too_large()
        elif span.root is None:
            tag = re.search(r"<([A-Za-z][\w:.-]{0,60})", markup)
            entry.reason = (
                f"it begins with {f'<{tag[1]}>' if tag else 'text'}, as no known patent format does."
            )
        elif not span.closed:
            entry.reason = "the text ends inside this document. Download the file again and rerun."
        elif span.root == _OPS:
            yield from _read_answer(entry, markup, span.encoding)
            continue
        else:
            entry.unparsed = Unparsed(markup, partial(_read, span.root, span.encoding, delivered))
        yield entry if options.unparsed else entry.parse()
    if not number:
        yield FileEntry(name, reason="it is XML, but holds no patent document.")


def _read(tag: str, declared: str, delivered: str, entry: FileEntry, markup: str) -> None:
    try:
        root = _parse(tag, declared, entry, markup)
        if tag == _DOCDB:
            docdb.fill(entry, root, delivered)
        else:
            entry.fill(_READERS[tag](root, entry))
    except ReadError as error:
        entry.reason = str(error)


def _read_answer(whole: FileEntry, markup: str, declared: str) -> Iterator[FileEntry]:
    """One answer of the Open Patent Services holds up to a hundred records."""
    try:
        records = docdb.records_in(_parse(_OPS, declared, whole, markup))
    except ReadError as error:
        yield whole.refuse(str(error))
        return
    if not records:
        yield whole.refuse("of the Open Patent Services' answers, only `biblio` and `family` are read.")
    for number, record in enumerate(records, 1):
        entry = FileEntry(f"{whole.place}, record {number}", encoding=whole.encoding)
        docdb.fill(entry, record)
        yield entry


def _parse(tag: str, declared: str, entry: FileEntry, markup: str) -> XmlElement:
    # A declaration is stale where an editor has saved the file as Unicode.
    encoding = declared if not markup.isascii() and re.search("[\udc80-\udcff]", markup) else "utf-8"
    entry.encoding = None if encoding.lower().startswith("utf") else encoding
    if tag in (_DOCDB, _OPS):
        markup = docdb.without_prefixes(markup)
    return parse(patdoc.close_empty_tags(markup) if tag == "PATDOC" else markup, encoding)


def _spans(text: TextIO) -> Iterator[_Stretch]:
    span, encoding, commented = _Stretch(), "utf-8", False
    for chunk in _whole_tags(text):
        done = position = 0
        while True:
            if commented:
                # A document that was cut off inside a comment must not swallow those after it.
                if not (end := re.compile(r"(?=<\?xml\s)|-->").search(chunk, position)):
                    break
                position, commented = end.end(), False
            if not (mark := _MARK.search(chunk, position)):
                break
            position, root = mark.end(), mark["root"]
            if mark[0] == "<!--":
                commented = True
            elif root == _DOCDB and span.root != _OPS and (empty := _EMPTY.match(chunk, position - 1)):
                # A deletion may be one tag with attributes.
                span.add(chunk[done : mark.start()])
                yield span
                done = position = empty.end()
                yield _Stretch(root, encoding, [chunk[mark.start() : done]], closed=True)
                span = _Stretch()
            elif mark["end"] and root == span.root:
                span.add(chunk[done:position])
                span.closed = True
                yield span
                span, done = _Stretch(), position
            elif not mark["end"] and not _lies_inside(root, span.root):
                span.add(chunk[done : mark.start()])
                yield span
                if not root:
                    declared = re.search(r"""encoding\s*=\s*["']([\w.-]+)""", mark["declaration"])
                    encoding = declared[1] if declared else "utf-8"
                span, done = _Stretch(root, encoding), mark.start()
        span.add(chunk[done:])
    yield span


def _lies_inside(root: str | None, outer: str | None) -> bool:
    return bool(outer and root in _LISTINGS) or (outer, root) == (_OPS, _DOCDB)


def _whole_tags(text: TextIO) -> Iterator[str]:
    """Chunks that never end inside a mark. They are small, since a read error takes its chunk with it."""
    held = ""
    while more := text.read(8192):
        held += more
        cut = held.rfind(">") + 1
        if len(held) - cut > 8192:
            cut = max(held.rfind("<", -300), 0) or len(held) - 2
        yield held[:cut]
        held = held[cut:]
    yield held


def _id_in(opening: str) -> str | None:
    """Enough to name a document that cannot be parsed."""
    number, kind = _NUMBER.search(opening), _KIND.search(opening)
    if not number:
        return None
    id = "".join(filter(None, number.groups()))
    return canonical_id(id + (kind[1] or kind[2]) if kind and id[-2:].isdigit() else id)
