"""The lists in an element of which any one member will do."""

import re
from collections.abc import Iterator

LIST_OPENER = re.compile(
    r"\b(?:(?:selected|chosen) from(?: (?:among"
    r"|(?:the|a) (?:group|list)(?: consisting of| comprising| of)?))?"
    r"|(?:one or more|(?<!each )(?<!every )(?:at least |any )?one) of(?: the following)?"
    r"(?! (?:the|said|which)\b)|either)\b:?",
    re.IGNORECASE,
)
_CONJUNCTION = re.compile(r"(?:^|\s)(?:and/or|and|or)\s")
_SEPARATOR = re.compile(r"[,;] (?:(?:and/or|and|or) )?| (?:and/or|and|or) ")
_LIST_END = re.compile(r"[,;] | (?:wherein|whereby|such that|so that|so as|according to|based on)\b|\.?$")
_FUNCTION_WORDS = (
    "a|an|the|said|of|in|on|at|to|by|for|from|with|as|is|are|be|and|or|that|which|when|than|between|into"
    "|comprises|comprising|includes|including|has|having|using|being|wherein"
)
_TERM = rf"(?!(?:{_FUNCTION_WORDS})\b)[\w-]{{1,40}}+(?:\.\d+)?"
_OPTION = rf"(?:(?:an?|the) )?{_TERM}(?: {_TERM}){{0,2}}"
_PLAIN_LIST = re.compile(
    rf"(?<![\w-]){_OPTION}(?:, {_OPTION}){{0,12}},? (?:and/)?or {_OPTION}", re.IGNORECASE
)
_SALTS = re.compile(r"[,;]? (?:or|and) (?:an? |the )?pharmaceutically[- ]acceptable [\w ,-]{0,100}thereof")
_NO_CHOICE = re.compile(
    r"\d ?\S{0,5},? or (?:about )?\d|\bwith or without"
    r"|\bor (?:more|less|fewer|equal|greater|higher|lower|above|below|not|later|longer|smaller|larger)\b"
)
_NEGATION = re.compile(
    r"\b(?:without|neither|not|no|(?:free|devoid|absence) (?:of|from)|lack\w*|exclud\w+)\b[^,;]*$"
)


def choices(element: str) -> list[tuple[str, ...]]:
    """The element as a row of slots. Any one option satisfies its slot; fixed text is a slot of one."""
    element = _SALTS.sub("", " ".join(element.split()))
    if opener := LIST_OPENER.search(element):
        rest = element[opener.end() :]
        last = re.search(r"[,;] (?:and/or|and|or) ", rest) or _CONJUNCTION.search(rest)
        end = _LIST_END.search(rest, last.end() if last else 0)
        listed = rest[: end.start()] if end else rest
        options = tuple(filter(None, (option.strip() for option in _SEPARATOR.split(listed))))
        # A list of values is compared as values.
        are_values = all(re.match(r"(?:about )?\d[\d.,]*(?: |%|$)", option) for option in options)
        if len(options) > 1 and not are_values and not _NEGATION.search(element[: opener.start()][-60:]):
            return [*_plain(element[: opener.start()]), options, *_plain(rest[len(listed) :])]
    if len(branches := re.split(r"; or ", element)) > 1:
        return [tuple(branches)]
    return list(_plain(element))


def _plain(text: str) -> Iterator[tuple[str, ...]]:
    """Slots for lists that nothing announces: "made of steel, brass or titanium"."""
    position = 0
    for found in _PLAIN_LIST.finditer(text):
        if _NO_CHOICE.search(found[0]) or _NEGATION.search(text[max(0, found.start() - 60) : found.end()]):
            continue
        if fixed := text[position : found.start()].strip():
            yield (fixed,)
        yield tuple(_SEPARATOR.split(found[0]))
        position = found.end()
    if fixed := text[position:].strip(" ."):
        yield (fixed,)
