"""IPC and CPC symbols. They form a tree, not string prefixes: G06F1/00 is no parent of G06F16/00."""

import re
import unicodedata
from functools import lru_cache

from indexer.errors import InputError

# What exports print after a symbol: its version, and Espacenet's list of the offices that gave it.
_NOTES = re.compile(r"\s*[(\[][\w., ]*[)\]]|(?<=\d)\s+(?:19|20)\d{6}.*|(?<=\d\d)\s+(?:19|20)\d\d\.\d\d$")
_SYMBOL = re.compile(
    r"(?P<section>[A-HY]) ?(?:(?P<class>\d\d) ?(?:(?P<subclass>[A-Z])[ -]?"
    r"(?:(?P<group>\d{1,4})(?: ?[/:-] ?(?P<subgroup>\d{1,6})?)?|(?P<padded>\d{10}))?)?)?"
)


@lru_cache(maxsize=1 << 16)
def canonical_class(text: str) -> str:
    """`G`, `G06`, `G06T`, `G06T1/00` or `G06T1/20`, from any usual spelling."""
    tidy = " ".join(unicodedata.normalize("NFKC", text[:120]).upper().split())
    found = _SYMBOL.fullmatch(_NOTES.sub("", tidy))
    if not found or (found["group"] and not int(found["group"])):
        raise InputError(f"{text[:60]!r} is no IPC or CPC class; write it like G06T, G06T1/00 or G06T 1/20.")
    code = found["section"] + (found["class"] or "") + (found["subclass"] or "")
    if padded := found["padded"]:  # WIPO's 14-character form, G06T0001200000
        return f"{code}{int(padded[:4])}/{padded[4:].rstrip('0').ljust(2, '0')}"
    if found["group"]:
        subgroup = found["subgroup"] or ""
        # A subgroup is read as a decimal fraction, so zeros after its second digit are padding.
        return f"{code}{int(found['group'])}/{subgroup.rstrip('0').ljust(2, '0')}"
    return code


def split_classes(text: str) -> list[str]:
    return re.split(r"[;,|\n]|\s(?=[A-HY] ?\d\d ?[A-Z])", text)


def office_class(text: str) -> str:
    """Also the layouts of office files: `G06F  728`, `2C 07D 307/12 A`, `A01B  71/02   20060101AFI`."""
    if found := re.match(r"\s*\d?\s?([A-HY] ?\d\d ?[A-Z]\s*\d+ ?[/:] ?\d{1,6})", text):
        return canonical_class(found[1])
    if found := re.fullmatch(r"\s*([A-H]\d\d[A-Z])( *\d{3,8})\s*", text):
        # The main group fills three columns. If the padding is gone, the subgroup is the last two digits.
        width = min(3, len(found[2]) - 2)
        return canonical_class(f"{found[1]}{found[2][:width]}/{found[2][width:]}")
    return canonical_class(text)


def class_levels(code: str) -> list[str]:
    """A canonical symbol's section, class, subclass, main group and subgroup, as far as it has them."""
    levels = [code[:1], code[:3], code[:4]]
    if "/" in code:
        levels += [code.partition("/")[0] + "/00", code]
    return list(dict.fromkeys(levels))
