"""Splitting a claim into the elements of a chart, and an element into its alternatives."""

import re
from collections.abc import Iterator
from itertools import pairwise

_LABEL = r"(?:\(?(?:[a-z]|[ivx]{1,4}|\d{1,2})\)|[a-z]\.|[-–•])\s"
_STEP = r"(?!comprising|including|consisting|having|being)[a-z]{2,20}ing"
_OPENER = rf"(?:(?:and|or)\s+)?(?:{_LABEL}|(?:an?|at least one|one or more|means|{_STEP})\s)"
_CLAUSE = r"(?:and\s+)?(?:further\s+)?(?:wherein|whereby|characteri[sz]ed\s+(?:in|by))\b"
_TRANSITION = re.compile(
    r"\b(?:compris(?:ing|es)|including|consisting(?:\s+essentially)?\s+of)\b(?:\s+the\s+(?:\w+\s+)?steps\s+of)?",
    re.IGNORECASE,
)
_BOUNDARY = re.compile(
    rf"(?P<mark>;|(?<!NO)(?<!NOs)(?<!NO\.):(?=\s))|(?P<comma>,)(?=\s+{_OPENER})|,(?=\s+{_CLAUSE})"
    r"|(?<=\w)(?<!\band)(?<!\bfurther)(?=\s(?:and\s)?(?:wherein|characteri[sz]ed\s+in)\b)|(?P<bracket>[()\[\]])"
)
_LIST = re.compile(
    r"\b(?:(?:selected|chosen) from(?: (?:among|(?:the|a) group(?: consisting of| comprising| of)?))?"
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
_TERM = rf"(?!(?:{_FUNCTION_WORDS})\b)[\w-]{{1,40}}"
_OPTION = rf"(?:(?:an?|the) )?{_TERM}(?: {_TERM}){{0,2}}"
_PLAIN_LIST = re.compile(
    rf"(?<![\w-]){_OPTION}(?:, {_OPTION}){{0,12}},? (?:and/)?or {_OPTION}", re.IGNORECASE
)
_NO_CHOICE = re.compile(r"\bor (?:more|less|fewer|equal|greater|higher|lower|above|below|not)\b")
_NEGATION = re.compile(r"\b(?:without|neither|not|no|free of|excluding)\b[^,;]*$")


def elements(claim: str) -> list[str]:
    """The preamble and each limitation, in order. A list of alternatives stays in one element."""
    claim = claim.strip()
    cuts = sorted({0, *_boundaries(claim), len(claim)})
    split: list[list[str]] = []
    in_list, short = False, False
    for start, end in pairwise(cuts):
        part = " ".join(claim[start:end].split())
        if not part:
            continue
        if split and (in_list or short or part.startswith("or ") or not re.search(r"\w", part)):
            split[-1].append(part)
        else:
            split.append([part])
        in_list = not re.match(r"(?:and|or)\b", part) if in_list else _opens_list(part)
        short = len(split[-1]) == 1 and (_is_fragment(part) or (len(split) > 1 and _introduces(part)))
    return [re.sub(r"^and\b,? ?|[,;]$", "", " ".join(parts)) for parts in split]


def choices(element: str) -> list[tuple[str, ...]]:
    """The element as a row of slots. Any one option satisfies its slot; fixed text is a slot of one."""
    element = " ".join(element.split())
    if opener := _LIST.search(element):
        rest = element[opener.end() :]
        last = re.search(r"[,;] (?:and/or|and|or) ", rest) or _CONJUNCTION.search(rest)
        end = _LIST_END.search(rest, last.end() if last else 0)
        listed = rest[: end.start()] if end else rest
        options = tuple(filter(None, (option.strip() for option in _SEPARATOR.split(listed))))
        if len(options) > 1 and not _NEGATION.search(element[: opener.start()][-60:]):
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


def _boundaries(claim: str) -> Iterator[int]:
    # Where semicolons part the elements, a comma does so only at the end of a line.
    commas_part = ";" not in claim
    depth, opened = 0, 0
    for found in _BOUNDARY.finditer(claim):
        if found["bracket"]:
            depth, opened = (depth + 1, found.start()) if found[0] in "([" else (max(0, depth - 1), opened)
        elif depth and found.start() - opened < 200:  # a bracket that is never closed must not hide the rest
            continue
        elif not found["comma"] or commas_part or "\n" in claim[found.end() : found.end() + 3]:
            yield found.end()
    transition = _TRANSITION.search(claim)
    if transition and not re.search(r"group\s+$", claim[: transition.start()][-12:]):
        following = claim[transition.end() : transition.end() + 80]
        if not re.match(r"[^;]*:\s", following):
            yield transition.end()


def _opens_list(part: str) -> bool:
    """Whether the part announces alternatives and stops before the last one."""
    opener = _LIST.search(part)
    if not opener or not part.endswith((":", ",")):
        return False
    listed = part[opener.end() :]
    return not _CONJUNCTION.search(listed) and (not listed.strip() or "," not in listed[:-1])


def _is_fragment(part: str) -> bool:
    """Too little to chart alone: "wherein:", "(a)", "further comprising:"."""
    return not re.sub(r"\b(?:and|further|wherein|comprising|characteri[sz]ed|in|that|by|\w)\b|\W", "", part)


def _introduces(part: str) -> bool:
    """A few words that only lead to what follows: "wherein each mirror comprises:"."""
    return len(part.split()) <= 7 and part.endswith((":", "comprises", "comprising", "including"))
