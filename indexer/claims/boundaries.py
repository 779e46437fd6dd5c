"""The places in a claim where one limitation may end and the next begin."""

import re
from collections.abc import Iterator
from itertools import pairwise

from indexer.claims.alternatives import LIST_OPENER
from indexer.claims.sentences import sentence_starts

_MARK = r"(?:[a-zA-Z]\d?|[ivx]{2,4}|\d{1,2})"
LABEL = rf"(?:\({_MARK}\)|{_MARK}\)|(?:[a-z]|[ivx]{{2,4}}|\d{{1,2}})\.(?= )|(?i:step) \(?S?{_MARK}\b\)?|S\d{{1,3}}[,:.])"
_SYMBOL = r"(?:(?:[Rr]ing )?(?!An?\b [a-z]{3})[A-Z][A-Za-z]{0,2}\d{0,3}[a-z]?|[a-z]\d?(?! [a-z]{4})|[α-ω])[′″'*]{0,2}"
VARIABLE = (
    rf"(?:(?:each|at each occurrence,?)(?: (?:occurrence|instance))?(?: of)? )?{_SYMBOL}"
    rf"(?:(?:,? (?:and|or|to|through) |, ?|[-–]){_SYMBOL}){{0,20}}+"
    rf"(?:,? (?:when|if|at each|for each|which)[a-z ]{{1,40}},)?"
    r",? (?:(?:each|independently|both|together|taken) ){0,3}"
    r"(?:is|are|represents?|denotes?|stands? for|may be|can be|=)(?![a-z])"
)
_NOT_STEPS = (
    "comprising|including|consisting|containing|having|being|using|according|during|depending|corresponding"
    "|resulting|extending|ranging|following|excluding|lacking|remaining|something|housing|spring|string"
    "|bearing|casing"
)
_STEP = rf"(?:[a-z-]{{3,20}}ly )?(?!(?:{_NOT_STEPS})\b)[a-z-]{{3,20}}ing\b"
_THING = r"(?:an?|at least (?:one|two|an?)|one or more|two or more|means|two|three|first and second)\b"
_OBJECT = r"(?:an?|the|said|each|at least|one or more|it|them|whether|to the|from the|on the)\b"
_VERB = (
    r"(?:is|are|has|have|being|having|compris(?:es?|ing)|includ(?:es?|ing)|contains?|consists?|exhibits"
    r"|(?<!the )(?<!said )[a-z]{3,}(?<![su])s(?= (?:an?|the|said)\b))\b"
)
_SUBJECT = r"(?:the|said|each|an?|at least \w+|one or more) (?:(?!(?:that|which|when|where\w*|if|to)\b)[^ ,;:]+ ){1,14}?"
_CLAUSE = (
    r"(?i:where(?:in|by)|characteri[sz]ed in\b|provided(?:,? however,)? that|with the provisos? that"
    r"|the improvement (?:compris|where|being|consist))"
)

TRANSITION = re.compile(
    r"\b(?:compris(?:ing|es?)|comprised of|including|includes|containing"
    r"|consist(?:ing|s)(?: essentially)? (?:of|in))\b"
    r"(?: (?:the|a) (?:\w+ )?steps?(?: of)?| steps of)?",
    re.IGNORECASE,
)
CHARACTERISING = re.compile(r"characteri[sz]ed (?:in|by)\b|the improvement\b", re.IGNORECASE)
_JOINER = r"(?:(?:and/or|and|or),? )?(?:(?:further|then|optionally|subsequently|finally),? )?"
_PUNCTUATION = re.compile(r"; ?|(?<!NO)(?<!NOs)(?<!NOS)(?<!No)(?<!NO\.)(?<!ID)(?<!\d): ")
_BEFORE_CLAUSE = re.compile(
    rf"(?<= ){_JOINER}{_CLAUSE}|(?<=, ){_JOINER}(?:where|in which|characteri[sz]ed by|further compris\w+)\b"
)
_BEFORE_VARIABLE = re.compile(rf"(?:(?<=, )(?:and )?|(?<= )and )(?={VARIABLE})")
_BEFORE_LABEL = re.compile(
    rf"(?:(?<=, ){_JOINER}|(?<= )(?:and|or) )(?={LABEL} (?!and\b|or\b|to\b|is\b|are\b))"
)
_BEFORE_STATEMENT = re.compile(
    rf"(?:(?<=, )(?:and )?|(?<=[^,] )and (?=the |said |each ))(?={_SUBJECT}{_VERB})"
)
_BEFORE_STEP = re.compile(
    rf"(?<=, ){_JOINER}(?={_STEP} (?!and |or ))|(?<=[^,] )and (?:then )?(?={_STEP},? {_OBJECT})"
)
_BEFORE_THING = re.compile(rf"(?:(?<=, )(?:and )?|(?<=[^,] )and )(?={_THING})")
_BEFORE_AMOUNT = re.compile(
    r"(?:(?<=, )(?:and )?|(?<=[^,] )and )(?=(?:(?:from|about|up to|at least|less than) ){0,2}\d)"
)
_AMOUNT = re.compile(r"\d ?(?:wt\.? ?|mol ?|at\.? ?|vol\.? ?|mass ?|weight |atomic )?(?:%|percent|parts)")
_OPENS_WITH_STEP = re.compile(rf"{_JOINER}(?:{LABEL} )?{_STEP}", re.IGNORECASE)
_OPENS_WITH_THING = re.compile(rf"(?:{LABEL} )?{_THING}")
_CONDITION = re.compile(r"\b(?:when|if|whether|while|until|unless|such that|so that|provided|proviso)\b")
_LIST_OF_OBJECTS = re.compile(
    r"\b(?:between|both|among|to|with|from|on|of|into|compris\w+|includ\w+|having|contain\w+|defining)\b"
)


def boundaries(claim: str, line_ends: set[int]) -> list[int]:
    """Offsets into a claim on one line. `line_ends` are those at which its author began a new line."""
    text = _without_asides(claim)
    preamble = _end_of_preamble(text)
    cuts = {0, preamble, len(text), *sentence_starts(text)}
    cuts |= {found.end() for found in _PUNCTUATION.finditer(text)}
    cuts |= {found.start() for found in _BEFORE_CLAUSE.finditer(text)}
    cuts |= set(_line_boundaries(text, line_ends, preamble))
    cuts |= {
        found.start() for found in _BEFORE_LABEL.finditer(text, preamble) if _continues_labels(text, found)
    }
    listed = ";" in text or any(end > preamble + 2 for end in line_ends)
    for start, end in pairwise(sorted(cuts)):
        if start >= preamble:
            inner = _inner_boundaries(text[start:end], is_body=start == preamble > 0 and not listed)
            cuts |= {start + offset for offset in inner}
    return sorted(cuts)


def _without_asides(claim: str) -> str:
    """With what stands in brackets blanked out. A bracket that is never closed hides nothing."""
    label = re.compile(rf"\({_MARK}\)")
    for _ in range(3):
        claim = re.sub(
            r"[(\[][^()\[\]]{0,300}+[)\]]",
            lambda m: m[0] if label.fullmatch(m[0]) else "_" * len(m[0]),
            claim,
        )
    return claim


def _end_of_preamble(text: str) -> int:
    """After the claim's own transition, which need not be the first "comprising". 0 if it has none."""
    stop = re.search(rf"[;:]|{_CLAUSE}", text[:2000])
    limit = stop.start() if stop else 2000
    found = [t for t in TRANSITION.finditer(text, 0, limit) if not text.endswith("group ", 0, t.start())]
    if stop and stop[0] == ":" and not LIST_OPENER.search(text, max(0, limit - 50), limit):
        announced = re.search(r"(?:following \w+|steps?|as follows|ing|es|\bof|\bthe \w+) ?$", text[:limit])
        if found and (limit - found[-1].end() < 3 or (announced and limit - found[-1].end() < 30)):
            return min(limit + 2, len(text))
    main = [
        t
        for t in found
        if re.search(r", (?:the|said|which) [\w -]{1,60}$", text[max(0, t.start() - 70) : t.start()])
        and t[0].lower().startswith("compris")
    ]
    comprising = [t for t in found if t[0].lower().startswith(("compris", "consist"))]
    for candidates in ([t for t in main if _names_the_subject(text, t.start())], comprising, found):
        if candidates:
            end = candidates[0].end()
            return end + len(re.match(r"[ :,;]*", text[end:]).group())  # type: ignore[union-attr]
    return 0


def _names_the_subject(text: str, transition: int) -> bool:
    """As "the method" does in "A method of treating a tissue comprising cells, the method comprising"."""
    return text[:transition].split()[-1].lower() in text.lower().split()[:8]


def _line_boundaries(text: str, line_ends: set[int], preamble: int) -> Iterator[int]:
    for end in line_ends:
        before = text[max(0, end - 30) : end].rstrip()
        joiner = re.search(r"(?:^| )((?:and/or|and|or),?)$", before)
        if end > preamble and (
            joiner or before.endswith(",") or re.match(rf"{LABEL} |{VARIABLE}|[-–•] ", text[end : end + 200])
        ):
            yield end - len(joiner[1]) - 1 if joiner else end
        elif end > preamble and re.search(
            r"\b(?:to|of|by|at least|comprises|comprising|includes|including)$", before
        ):
            yield end


def _continues_labels(text: str, found: re.Match[str]) -> bool:
    """Whether the label follows one that opens a limitation: "comprising (a) heating, and (b) cooling"."""
    before = text[max(0, found.start() - 1500) : found.start()]
    opened = re.search(
        rf"(?:[:;] (?:and )?|(?:comprising|comprises|including|steps of|wherein),? ){LABEL} ", before
    )
    return bool(opened) and not re.search(rf"(?:\bsteps? |{LABEL},? )$", before[-12:])


def _inner_boundaries(part: str, *, is_body: bool) -> Iterator[int]:
    """Within a stretch that no semicolon or "wherein" divides. The body is all that follows the transition."""
    if len(part) > 5000:
        return
    kinds = [_BEFORE_VARIABLE, _BEFORE_STATEMENT]
    if _OPENS_WITH_STEP.match(part):
        kinds.append(_BEFORE_STEP)
    elif len(_AMOUNT.findall(part)) > 1 and is_body:
        kinds.append(_BEFORE_AMOUNT)
    if is_body and _OPENS_WITH_THING.match(part):
        kinds.append(_BEFORE_THING)
    places = sorted(
        ((found.start(), kind) for kind in kinds for found in kind.finditer(part)), key=lambda p: p[0]
    )
    start = 0
    for place, kind in places:
        if place > start and _may_end(part[start:place], part[place:], kind):
            yield place
            start = place


def _may_end(row: str, rest: str, kind: re.Pattern[str]) -> bool:
    """Whether the row is whole where the rest begins."""
    last_clause = row.rstrip(", ").rpartition(", ")[2]
    after_comma = row.endswith(", ")
    if kind is _BEFORE_VARIABLE:
        return (
            bool(re.search(VARIABLE, row))
            and not _CONDITION.search(row)
            and not re.search(rf"(?:,|and) {_SYMBOL},? $", row)
        ) or _ends_list(row)
    if _CONDITION.search(last_clause) and (kind is not _BEFORE_STEP or not after_comma):
        return False
    if kind is _BEFORE_STATEMENT:
        return _statement_follows(row, rest)
    if kind is _BEFORE_STEP:
        governed = re.search(
            r"\b(?:for|by|of|without|after|before|thereby|includ\w+|compris\w+) \w+ing\b", row
        )
        return len(row.split()) > 2 and not governed and not row.rstrip(", ").endswith("ing")
    if kind is _BEFORE_AMOUNT:
        return bool(_AMOUNT.search(row)) and not re.search(r"between[^,]{0,40}$", row)
    if LIST_OPENER.search(row) or re.match(
        r"(?:[^,]{1,60}, ){0,12}?[^,]{0,60}?\bor (?:an?|combinations?|mixtures?) ", rest
    ):
        return False
    # "A lid having a knob, a vent and a seal" lists the lid's parts, and not the claim's.
    if not after_comma:
        return not _LIST_OF_OBJECTS.search(row) or (
            _is_described(rest)
            and not re.search(r"\b(?:between|both|having|includ\w+|compris\w+)\b(?!.* and )", row)
        )
    return not re.search(
        r"\b(?:between|having|includ\w+|compris\w+|contain\w+|encoding) (?!.* and )", row
    ) or (_is_described(rest) and not rest.startswith("and "))


def _ends_list(row: str) -> bool:
    """Whether "R1 is H or F," has had its last member, so that the symbols after it are not its own."""
    return bool(re.search(rf"{VARIABLE}(?:.*\b(?:or|and) [^,]+| [^, ]+),? $", row)) and not _CONDITION.search(
        row
    )


def _is_described(thing: str) -> bool:
    """Whether the thing comes with words that place it, as a limitation does and a list's member does not."""
    return bool(re.match(r"(?:[^ ,]+ ){2,9}?(?:\w+ed|\w+ing|that|which|for) ", thing))


def _statement_follows(row: str, rest: str) -> bool:
    """Whether the rest is a clause with a subject of its own, and not the second half of the row's subject."""
    clause = re.sub(r"^(?:and |further |where\w* |characteri[sz]ed in that )+", "", row, flags=re.IGNORECASE)
    has_verb = bool(re.search(rf"\b(?:{_VERB}|\w+s (?:to|from|on|in|with|into|through) )", clause))
    if rest.endswith((": ", ":")) or len(clause.split()) < 3:
        return False
    if not row.endswith(", "):
        plural = re.match(rf"and {_SUBJECT}(?:are|have|being|having|\w+ing|comprise|include|contain)\b", rest)
        return (
            has_verb and not plural and not re.search(r"\b(?:between|both|that|which)\b(?!.* and )", clause)
        )
    if re.match(r"(?:and )?(?:an?|at least|one or more) ", rest):
        return (
            has_verb
            and clause != row
            and bool(re.match(rf"(?:and )?{_SUBJECT}(?:is|are|has|comprises|includes)\b", rest))
        )
    return has_verb or (clause == row and len(clause.split()) > 3)
