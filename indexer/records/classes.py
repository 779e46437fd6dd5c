"""IPC and CPC symbols. They form a tree, not string prefixes: G06F1/00 is no parent of G06F16/00."""

import re
import unicodedata

from indexer.errors import InputError

EXACT = "/exact"

# What exports print after a symbol: its version, and Espacenet's list of the offices that gave it.
_NOTES = re.compile(r"\s*[(\[][\w., ]*[)\]]|(?<=\d)\s+(?:19|20)\d{6}.*|(?<=\d\d)\s+(?:19|20)\d\d\.\d\d$")
_SYMBOL = re.compile(
    r"(?P<section>[A-HY]) ?(?:(?P<class>\d\d) ?(?:(?P<subclass>[A-Z])[ -]?"
    r"(?:(?P<group>\d{1,4})(?: ?[/:-] ?(?P<subgroup>\d{1,6})?)?|(?P<packed>0\d{4,9}|2\d{8,9}))?)?)?"
)


def canonical_class(text: str) -> str:
    """`G`, `G06`, `G06T`, `G06T1/00` or `G06T1/20`, from any usual spelling."""
    tidy = " ".join(unicodedata.normalize("NFKC", text[:120]).upper().split())
    found = _SYMBOL.fullmatch(_NOTES.sub("", tidy))
    if not found:
        raise _no_class(text)
    code = found["section"] + (found["class"] or "") + (found["subclass"] or "")
    group, subgroup = found["group"], found["subgroup"] or ""
    if packed := found["packed"]:  # with a padded main group and no slash: G06T000120, G06T0001200000
        width = min(4, len(packed) - 2)
        group, subgroup = packed[:width], packed[width:]
    if group and not int(group):
        raise _no_class(text)
    # A subgroup is read as a decimal fraction, so zeros after its second digit are padding.
    return f"{code}{int(group)}/{subgroup.rstrip('0').ljust(2, '0')}" if group else code


def _no_class(text: str) -> InputError:
    return InputError(f"{text[:60]!r} is no IPC or CPC class; write it like G06T, G06T1/00 or G06T 1/20.")


def split_classes(text: str) -> list[str]:
    return re.split(r"[;,|\n]|\s(?=[A-HY] ?\d\d ?[A-Z])", text)


def office_class(text: str) -> str:
    """Also the layouts of office files: `G06F  728`, `2C 07D 307/12 A`, `A01B  71/02   20060101AFI`."""
    if found := re.match(r"\s*\d?\s?([A-HY] ?\d\d ?[A-Z]\s*\d+ ?[/:] *\d{1,6})", text):
        return canonical_class(found[1])
    if found := re.fullmatch(r"\s*([A-H]\d\d[A-Z])(?!0\d{5})( *\d{3,8})\s*", text):
        # The main group fills three columns. If the padding is gone, the subgroup is the last two digits.
        width = min(3, len(found[2]) - 2)
        return canonical_class(f"{found[1]}{found[2][:width]}/{found[2][width:]}")
    return canonical_class(text)


def canonical_filter(text: str) -> str:
    """A class to search in. It ends in /exact if those below it do not count; /low is the default."""
    symbol, _, reach = text.rpartition("/")
    if reach.strip().lower() not in ("exact", "low"):
        return canonical_class(text)
    return canonical_class(symbol) + (EXACT if reach.strip().lower() == "exact" else "")


def class_levels(code: str) -> list[str]:
    """A canonical symbol's section, class, subclass, main group and subgroup, as far as it has them."""
    levels = [code[:1], code[:3], code[:4], *([main_group(code), code] if "/" in code else [])]
    return list(dict.fromkeys(levels))


def is_subgroup(code: str) -> bool:
    return "/" in code and not code.endswith("/00")


def main_group(code: str) -> str:
    """H01M4/00 for H01M4/02, and for H01M2004/021 too. A code above the main groups stands for itself."""
    group = code.partition("/")[0] + "/00" if "/" in code else code
    return min(group, twin(group), key=len)


def twin(code: str) -> str:
    """The CPC numbers the indexing codes of the main groups 1 to 199 from 2001 to 2199."""
    group, slash, subgroup = code[4:].partition("/")
    if not slash or int(group) % 2000 >= 200 or int(group) >= 2200 or int(group) == 2000:
        return code
    return f"{code[:4]}{(int(group) + 2000) % 4000}/{subgroup}"


def prefixes(code: str) -> list[str]:
    """How the codes under a section, class, subclass or main group begin."""
    return list(dict.fromkeys(one.removesuffix("00") if "/" in one else one for one in (code, twin(code))))
