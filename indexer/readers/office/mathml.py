"""An equation in MathML, on one line."""

from lxml import etree

from indexer.readers.notation import GAP, fraction, index, joined, raised, root

_DEEPEST = 100
"""Below this, the structure is dropped and only the text is kept."""
# An applied function, and an unwritten times, comma or plus.
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065), GAP)


def equation(math: etree._Element) -> str:
    return joined(_written(math, 0))


def _written(element: etree._Element, depth: int) -> str:
    name = element.tag.rpartition("}")[2]
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not len(element) or (element.text or "").strip() or depth > _DEEPEST:
        text = "".join(map(str, element.itertext())).translate(_INVISIBLE)
        return " " if name == "mspace" else text if name == "mtext" else text.strip(" \t\r\n")
    parts = [_written(child, depth + 1) + (child.tail or "").strip() for child in element]
    match name, parts:
        case "mfrac", [above, below]:
            return fraction(above, below)
        case "msqrt", _:
            return root("".join(parts))
        case "mroot", [radicand, degree]:
            return root(radicand, degree)
        case "msub" | "munder", [base, below]:
            return base + index(below) + GAP
        case "msup" | "mover", [base, above]:
            return base + raised(above, base)
        case "msubsup" | "munderover", [base, below, above]:
            return base + index(below) + raised(above, base + below) + GAP
        case "mfenced", _:
            inner = element.get("separators", ",")[:1].join(parts)
            return element.get("open", "(") + inner + element.get("close", ")")
        case "mtable", _:
            return "; ".join(filter(str.strip, parts))
        case "mtr" | "mlabeledtr" | "mmultiscripts", _:
            return " ".join(parts)
    return "".join(parts)
