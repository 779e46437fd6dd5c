"""An equation from Word's own editor, on one line."""

from collections.abc import Callable

from indexer.readers.notation import GAP, fraction, index, raised, root
from indexer.readers.wordml.parts import Element, M, W


def equation(element: Element, run_text: Callable[[Element], str]) -> str:
    """`run_text` gives what is read of a run, which may be struck out or hidden like any other."""
    if element.tag in (f"{M}r", f"{W}r"):
        return run_text(element)
    if element.tag in (f"{W}del", f"{W}moveFrom") or element.tag.endswith("Pr"):
        return ""
    name = element.tag.removeprefix(M)
    children = [(child.tag, equation(child, run_text)) for child in element]
    texts = [text for _, text in children if text]

    def part(tag: str) -> str:
        return "".join(text for own, text in children if own == M + tag)

    def setting(tag: str, default: str = "") -> str:
        found = element.find(f"{M}{name}Pr/{M}{tag}")
        return default if found is None else str(found.get(f"{M}val", ""))

    if not texts or (name.isalpha() and element.find(f"{M}{name}Pr/{M}ctrlPr/{W}del") is not None):
        return "".join(texts)
    base = part("e")
    match name:
        case "f" if setting("type") == "noBar":
            return f"{part('num')}; {part('den')}"
        case "f":
            return fraction(part("num"), part("den"))
        case "rad":
            return root(base, part("deg"))
        case "sSub" | "sSup" | "sSubSup":
            return base + index(part("sub")) + raised(part("sup"), base + part("sub"))
        case "sPre":
            return GAP + index(part("sub")) + raised(part("sup"), "") + base
        case "nary":
            return f"{setting('chr', '∫')}{index(part('sub'))}{raised(part('sup'), '')} {base}"
        case "limLow":
            return f"{base}_({part('lim')})"
        case "limUpp":
            return f"{base}^({part('lim')})"
        case "func":
            return f"{GAP}{part('fName')}{base if base.startswith('(') else f'({base})'}"
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(texts) + setting("endChr", ")")
        case "acc":
            return base + setting("chr", "\u0302")
        case "bar":
            return f"{base}\u0305"
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(texts)
        case "mr":
            return ", ".join(texts)
    return "".join(texts)
