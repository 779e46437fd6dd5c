"""The XML parts of a Word file."""

from typing import Any

from lxml import etree

Element = Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_CHOICES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
# The strict form of the format has the same elements under other names.
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W[1:-1].encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/math": M[1:-1].encode(),
}


def parse(markup: bytes) -> Element:
    """Where the file says one thing twice, for newer and for older programs, only one form is kept."""
    for strict, usual in _STRICT.items():
        markup = markup.replace(strict, usual)
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
    root: Element = etree.fromstring(markup, parser)
    for choices in list(root.iter(_CHOICES)):
        choices[:] = [form for form in choices if next(form.iter(f"{W}*", f"{M}*"), None) is not None][:1]
    return root


def value(element: Element | None, path: str, default: str = "") -> str:
    """The `w:val` of the element at a path such as "numPr/numId"."""
    found = find(element, path)
    return default if found is None else str(found.get(f"{W}val", default))


def find(element: Element | None, path: str) -> Element | None:
    for name in path.split("/"):
        element = None if element is None else next(element.iterchildren(W + name), None)
    return element


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get(f"{W}val") not in ("0", "false", "off")
