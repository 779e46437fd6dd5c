"""Text, paragraphs and claims out of the offices' XML vocabularies."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from indexer.claims.splitting import numbered
from indexer.errors import ReadError
from indexer.readers.office.entities import character
from indexer.readers.office.mathml import equation
from indexer.records.pictures import PICTURE

XmlElement = etree._Element

_PARAGRAPHS = frozenset({"p", "heading", "paragraph", "PARA", "H"})
_CLAIM_LINES = frozenset({"claim-text", "CLMSTEP", "PARA", "li", "p"})
_SPACED = _PARAGRAPHS | _CLAIM_LINES | {
    "br", "entry", "row", "dt", "dd", "img", "maths", "math", "chemistry", "tables", "title", "ENTRY", "ROW",
    "CWU", "lvl", "list-item",
}  # fmt: skip
_RAISED = frozenset({"sup", "superscript", "SP"})
_PICTURES = ("img", "image", "EMI", "custom-character", "CUSTOM-CHARACTER")
# A formula, structure or table may come as text, as a picture, as both, or as the name of another file.
_FIGURES = frozenset({
    "maths", "chemistry", "tables", "math-cwu", "chemistry-cwu", "table-cwu", "MATH-US", "CHEM-US",
    "TABLE-US",
})  # fmt: skip
_FIGURE_TEXTS = ("{*}math", "{*}table", "TABLE")

_ENTITY = rb"&(?!#\d+;|#x[0-9A-Fa-f]+;|(?:amp|lt|gt|quot);)(?:([\w.-]{1,40});)?"
_AMPERSAND_OR_CDATA = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|" + _ENTITY, re.DOTALL)
_BRACKET = re.compile(
    rb"<(?:(?P<other>!\[CDATA\[.*?(?:\]\]>|\Z)|!--|\?[A-Za-z]|/[\w:.-]+\s*>)"
    rb"""|(?P<name>[A-Za-z_][\w:.-]*+)(?:\s++[\w:.-]++\s*=\s*(?:"[^"<]*"|'[^'<]*'))*+\s*(?P<empty>/)?>)?""",
    re.DOTALL,
)
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))


def parse(markup: str, encoding: str = "utf-8") -> XmlElement:
    """One element, given without its DOCTYPE: no entity can be declared, so none is fetched or expanded."""
    data = markup.encode("utf-8", "surrogateescape").translate(bytes.maketrans(_CONTROLS, b" " * 29))
    try:
        parser = etree.XMLParser(
            encoding=encoding, resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
        )
        data = _AMPERSAND_OR_CDATA.sub(_character, data)
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError:
            root = etree.fromstring(_escape_stray_brackets(data), parser)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise ReadError(
            f"it is not well-formed XML: {str(error).removesuffix(' (<string>, line 1)')}."
        ) from None
    return drop_namespaces(root) if root.tag.startswith("{") else root


def drop_namespaces(root: XmlElement) -> XmlElement:
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    return root


def _escape_stray_brackets(data: bytes) -> bytes:
    """A less-than sign is text unless it opens a whole tag, of an element that is closed somewhere."""
    closed = set(re.findall(rb"</([\w:.-]+)", data))

    def escaped(found: re.Match[bytes]) -> bytes:
        is_markup = found["other"] or found["empty"] or found["name"] in closed
        return found[0] if is_markup else b"&lt;" + found[0][1:]

    return _BRACKET.sub(escaped, data)


def _character(found: re.Match[bytes]) -> bytes:
    if found[0].startswith(b"<"):
        return found[0]
    text = character((found[1] or b"").decode())
    return "".join(f"&#{ord(one)};" for one in (found[0].decode() if text is None else text)).encode()


def text_of(element: XmlElement | None, path: str = ".") -> str:
    """The words of the first element at `path`, on one line."""
    found = None if element is None else element.find(path)
    return "" if found is None else _one_line("".join(t for t in _walk(found) if isinstance(t, str)))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def raw_text(element: XmlElement) -> str:
    """With its spaces, which carry meaning in a fixed-width field."""
    return "".join(map(str, element.itertext())).strip("\r\n\t")


def paragraphs(element: XmlElement | None, *, printed: bool = True) -> list[dict[str, str | None]]:
    """Every word under the element. `printed` is whether the publication shows paragraph numbers."""
    blocks: list[tuple[str | None, list[str]]] = [(None, [])]
    outer = None
    for item in () if element is None else _walk(element):
        if isinstance(item, str):
            blocks[-1][1].append(item)
        elif item is outer:
            outer = None
            blocks.append((None, []))
        elif item.tag in _PARAGRAPHS or item.tag == "li":
            given = item.get("num", "").strip("[] ")
            number = given if printed and given[:1].isdigit() and given.strip("0") else None
            if outer is None or (number and number != blocks[-1][0]):
                blocks.append((number, []))
            outer = item if outer is None else outer
            item.attrib.pop("num", "")  # met again at its end, where it opens nothing
    joined = ((number, _one_line("".join(parts))) for number, parts in blocks)
    return [{"number": number, "text": text} for number, text in joined if text]


def abstract_of(element: XmlElement | None) -> str:
    """Without the drawing that is printed beside it."""
    for picture in () if element is None else element.iter("img"):
        if picture.get("img-content") in ("drawing", "ad"):
            picture.tag = "br"
    texts = [str(paragraph["text"]) for paragraph in paragraphs(element)]
    return "\n".join(text for text in texts if not re.fullmatch("abstract( of the disclosure)?", text, re.I))


def claims_of(claims: Iterable[XmlElement]) -> list[str]:
    """Each claim whole, with its number, and with a line for each nested element."""
    texts = []
    for position, claim in enumerate(claims, 1):
        for reference in claim.iter("dependent-claim-reference"):
            etree.strip_tags(reference, "claim-text")  # here it marks two words, not an element
        parts = [
            item if isinstance(item, str) else "\0" * (item.tag in _CLAIM_LINES) for item in _walk(claim)
        ]
        text = "\n".join(filter(None, map(_one_line, "".join(parts).split("\0"))))
        given = claim.get("num", "")
        if text:
            texts.append(numbered(text, int(given) if re.fullmatch(r"0*[1-9]\d{0,4}", given) else position))
    return texts


def texts_of(root: XmlElement, *, printed: bool = True) -> dict[str, Any]:
    """A record's texts and their language, in the formats that may give each in several languages."""
    parts = [in_english(root.iterfind(tag)) for tag in ("description", "claims", "abstract")]
    description, claims, abstract = parts
    return {
        "abstract": abstract_of(abstract),
        "claims": claims_of(() if claims is None else claims.iter("claim")),
        "description": paragraphs(description, printed=printed),
        "language": next((e.get("lang") for e in (*parts, root) if e is not None and e.get("lang")), None),
    }


def in_english(elements: Iterable[XmlElement]) -> XmlElement | None:
    """The first in English, or else the first."""
    found = list(filter(_has_text, elements))
    return next((e for e in found if e.get("lang", "").lower() == "en"), found[0] if found else None)


def _walk(root: XmlElement) -> Iterator[str | XmlElement]:
    """Text in reading order, with each element that parts words at its start and again at its end."""
    last = ""
    written_out: set[XmlElement] = set()  # the figures whose pictures only repeat their text
    walk: Any = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if (tag := element.tag) in _SPACED:
            yield element
            yield " "
        if event == "end":
            text = None if element is root else element.tail
        elif tag == "math" or tag.endswith("}math"):
            text = equation(element)
            walk.skip_subtree()
        elif tag in _PICTURES and element.getparent() not in written_out:
            text = f" {PICTURE} {element.text or ''}"
        elif tag in _FIGURES:
            if any(map(_has_text, element.iter(*_FIGURE_TEXTS))):
                written_out.add(element)
            is_empty = next(element.iter(*_PICTURES), None) is None and not _has_text(element)
            text = f" {PICTURE} " if is_empty else element.text
        else:
            if tag in _RAISED and last[-1:].isdigit() and re.match(r"[-−–+]?\d", raw_text(element)):
                yield "^"  # or ten cubed would read 103
            text = element.text
        if text:
            yield (last := text)


def _has_text(element: XmlElement) -> bool:
    return any(map(str.strip, map(str, element.itertext())))
