"""The places in a claim where one limitation may end and the next begin."""

import re
from collections.abc import Iterator
from itertools import pairwise

from indexer.claims.alternatives import LIST_OPENER
from indexer.claims.sentences import sentence_starts

LONGEST_STRETCH = 5000
"""Characters. The rules for commas look back over a whole row, so they skip longer ones."""

_MARK = r"(?:[a-zA-Z]\d?|[ivx]{2,6}|\d{1,2})"
LABEL = (
    rf"(?:\({_MARK}\)|{_MARK}\)|(?:[a-z]|[ivx]{{2,6}}|\d{{1,2}})\.(?= )"
    rf"|(?i:step) \(?S?{_MARK}\b\)?|S\d{{1,3}}[,:.])"
)
_SYMBOL = (
    r"(?:(?:[Rr]ing )?(?!An?\b [a-z]{3})[A-Z][A-Za-z]{0,2}\d{0,3}[a-z]?|[a-z]\d?(?! [a-z]{4})|[α-ω])"
    r"[′″'*]{0,2}"
)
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
_SUBJECT = (
    r"(?:the|said|each|an?|at least \w+|one or more) "
    r"(?:(?!(?:that|which|when|where\w*|if|to|into)\b)[^ ,;:]+ ){1,18}?"
)
_PARTICIPLE = r"(?:[a-z]{3,}ing (?:an?|the|said)|configured|adapted)\b"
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
    rf"|(?<= )(?:where|in which):? (?={VARIABLE})"
)
_LATE_TRANSITION = re.compile(
    rf", (?:(?:the|said) (?:method|process) )?comprising (?:the steps of )?(?={_STEP})"
)
_BEFORE_VARIABLE = re.compile(rf"(?:(?<=, )(?:and )?|(?<= )and )(?={VARIABLE})")
_BEFORE_LABEL = re.compile(
    rf"(?:(?<=, ){_JOINER}|(?<= )(?:and|or) )(?={LABEL} (?!and\b|or\b|to\b|is\b|are\b))"
)
_BEFORE_STATEMENT = re.compile(
    rf"(?:(?<=, )(?:and )?|(?<=[^,] )and (?=the |said |each ))(?={_SUBJECT}(?:{_VERB}|{_PARTICIPLE}))"
)
_BEFORE_FUNCTION = re.compile(rf"(?<=, )(?:and )?(?=(?:further )?(?:configured )?to [a-z]{{3,}} {_OBJECT})")
_BEFORE_STEP = re.compile(
    rf"(?<=, ){_JOINER}(?={_STEP} (?!and |or ))|(?<=[^,] )and (?:then )?(?={_STEP},? {_OBJECT})"
)
_BEFORE_THING = re.compile(rf"(?:(?<=, )(?:and )?|(?<=[^,] )and )(?={_THING})")
_BEFORE_AMOUNT = re.compile(
    r"(?:(?<=, )(?:and )?|(?<=[^,] )and )(?=(?:(?:from|between|about|up to|at least|less than) ){0,2}\d)"
)
_AMOUNT = re.compile(r"\d ?(?:wt\.? ?|mol ?|at\.? ?|vol\.? ?|mass ?|weight |atomic )?(?:%|percent|parts)")
_OPENS_WITH_STEP = re.compile(rf"{_JOINER}(?:{LABEL} )?{_STEP}", re.IGNORECASE)
_OPENS_WITH_THING = re.compile(rf"(?:and )?(?:{LABEL} )?{_THING}")
_CONDITION = re.compile(r"\b(?:when|if|whether|while|until|unless|such that|so that|provided|proviso)\b")
_ANNOUNCES = re.compile(
    r",? ?(?:[\w ]{0,20}(?:following \w+|steps?|as follows|\bof)|(?:in|by) [\w ]{1,20})? ?"
)
_LISTS_ITS_PARTS = re.compile(
    r"\b(?:between|both|having|includ\w+|compris\w+|contain\w+|encoding) (?!.* and )"
)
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
    cuts |= {found.end() for found in _LATE_TRANSITION.finditer(text)} if not preamble else set()
    cuts |= set(_line_boundaries(text, line_ends, preamble))
    cuts |= {
        found.start() for found in _BEFORE_LABEL.finditer(text, preamble) if _continues_labels(text, found)
    }
    listed = ";" in text or any(end > preamble + 2 for end in line_ends)
    for start, end in pairwise(sorted(cuts)):
        if start >= preamble:
            alone = not listed or _BEFORE_CLAUSE.match(text, end)
            inner = _inner_boundaries(text[start:end], is_body=start == preamble > 0 and bool(alone))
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
    if found and stop and stop[0] == ":" and _ANNOUNCES.fullmatch(text, found[-1].end(), limit):
        return min(limit + 2, len(text))
    strength, _, end = max(((_strength(text, t), -t.start(), t.end()) for t in found), default=(0, 0, 0))
    return len(text) - len(text[end:].lstrip(" :,;")) if strength else 0


def _strength(text: str, transition: re.Match[str]) -> int:
    """How surely this is the claim's own transition, and not a word about one of its parts."""
    before, after = text[: transition.start()], text[transition.end() : transition.end() + 60].lstrip(" ,")
    repeated = re.search(r", (?:the|said|which) (?:[\w-]+ ){0,5}([\w-]+) $", before[-90:])
    if repeated and repeated[1].lower() in text[:100].lower():
        return 4
    if _OPENS_WITH_STEP.match(after) and re.search(r"(?i)\b(?:method|process)\b", before[:60]):
        return 3 if transition[0].lower().startswith(("compris", "consist")) else 2
    in_a_clause = re.search(r"\b(?:that|which|configured to|capable of) (?!.*, ).+", before)
    if transition[0].lower().startswith(("compris", "consist")):
        return 0 if in_a_clause and after.startswith(("said ", "the ")) else 3
    return int(before.endswith(", ") or (not in_a_clause and len(before.split()) <= 8))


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
    """Within a stretch that no semicolon or "wherein" divides. The body directly follows the transition."""
    if len(part) > LONGEST_STRETCH:
        return
    rules = {
        _BEFORE_VARIABLE: _ends_variable,
        _BEFORE_STATEMENT: _ends_statement,
        _BEFORE_FUNCTION: _ends_function,
    }
    if _OPENS_WITH_STEP.match(part):
        rules[_BEFORE_STEP] = _ends_step
    elif is_body and len(_AMOUNT.findall(part)) > 1:
        rules[_BEFORE_AMOUNT] = _ends_amount
    if _OPENS_WITH_THING.match(part):
        rules[_BEFORE_THING] = _ends_thing if is_body else _ends_before_working_part
    places = [(found.start(), ends) for pattern, ends in rules.items() for found in pattern.finditer(part)]
    start = 0
    for place, ends in sorted(places, key=lambda place: place[0]):
        if place > start and ends(part[start:place], part[place:]):
            yield place
            start = place


# Each of these says whether the row is whole where the rest begins.


def _ends_variable(row: str, rest: str) -> bool:
    """Once "R1 is H or F" has had its last member, the symbols that follow are not its own."""
    closed = re.search(rf"{VARIABLE}(?:.*\b(?:or|and) [^,]+|[^,]+),? $", row)
    names_a_subject = re.search(rf"\b(?:where|which|that|of) {_SYMBOL},? $", row)
    return bool(closed) and not names_a_subject and not _CONDITION.search(row)


def _ends_step(row: str, rest: str) -> bool:
    governed = re.search(r"\b(?:for|by|of|without|after|before|thereby|includ\w+|compris\w+) \w+ing\b", row)
    unfinished = (
        row.rstrip(", ").endswith("ing") or _only_opens(row) or _CONDITION.search(row.rpartition(", ")[2])
    )
    return len(row.split()) > 2 and not governed and not unfinished


def _ends_function(row: str, rest: str) -> bool:
    """ "configured to sense a flow, to store it, and to report it" has three."""
    listed = rest.startswith("and ") or ", and to " in rest
    return listed and bool(
        re.search(r"(?:configured|adapted|operable|arranged|^(?:and )?)\s?to [a-z]+ \S+ \S", row)
    )


def _ends_amount(row: str, rest: str) -> bool:
    return bool(_AMOUNT.search(row)) and not re.search(r"between (?!.* and )[^,]{0,40}$", row)


def _ends_thing(row: str, rest: str) -> bool:
    """ "A lid having a knob, a vent and a seal" lists the lid's parts, and not the claim's."""
    alternatives = re.match(r"(?:[^,]{1,60}, ){0,12}?[^,]{0,60}?\bor (?:an?|combinations?|mixtures?) ", rest)
    if alternatives or LIST_OPENER.search(row) or _CONDITION.search(row):
        return False
    if re.search(r"\b(?:complex|mixture|combination|conjugate|ratio|sum|product|fusion) of (?!.* and )", row):
        return False
    described = bool(re.match(r"(?:[^ ,]+ ){2,9}?(?:\w+ed|\w+ing|that|which|for) ", rest))
    if _LISTS_ITS_PARTS.search(row):
        return _ends_before_working_part(row, rest)
    return row.endswith(", ") or described or not _LIST_OF_OBJECTS.search(row)


def _ends_before_working_part(row: str, rest: str) -> bool:
    """A part with a job of its own is a limitation wherever it is listed."""
    job = re.match(r"(?:[^ ,]+ ){2,6}?(?:for \w+ing|(?:configured|adapted|operable) to) ", rest)
    return bool(job) and row.endswith(", ") and not LIST_OPENER.search(row)


def _ends_statement(row: str, rest: str) -> bool:
    """The rest must be a clause with a subject of its own, and not the second half of the row's subject."""
    clause = re.sub(
        r"^(?:(?:and|further|where\w*|characteri[sz]ed in that),? )+", "", row, flags=re.IGNORECASE
    )
    if (
        rest.endswith((": ", ":"))
        or _only_opens(clause)
        or _CONDITION.search(clause.rstrip(", ").rpartition(", ")[2])
    ):
        return False
    has_verb = bool(re.search(rf"\b(?:{_VERB}|\w+s (?:to|from|on|in|with|into|through) )", clause))
    finite = re.match(
        rf"(?:and )?{_SUBJECT}(?:is|are|has|comprises|includes|contains|[a-z]{{3,}}s(?= an? | the ))\b", rest
    )
    if not row.endswith(", "):
        singular = finite and not finite[0].endswith(" are")
        return (
            has_verb
            and bool(singular)
            and not re.search(r"\b(?:between|both|that|which)\b(?!.* and )", clause)
        )
    if finite:
        return has_verb or (clause == row and not re.match(rf"(?:and )?{_THING}", rest))
    # "…, the lid being hinged" says more of something that the row has named.
    subject = re.match(rf"(?:and )?(?=the|said|each)({_SUBJECT})(?:{_VERB}|{_PARTICIPLE})", rest)
    named = subject and any(
        word[:5] in row for word in subject[1].split()[1:] if len(word) > 2 and word != "the"
    )
    return bool(named) and (has_verb or clause == row)


def _only_opens(row: str) -> bool:
    """Whether the row has not come to its point yet: "receiving, by the server," or "for each block,"."""
    aside = r"(?:by|via|at|in|into|from|for|with|on|to|as|using|based|responsive|upon|after)\b[^,]*, "
    return len(row.split()) < 3 or bool(
        re.fullmatch(rf"{_JOINER}(?:{LABEL} )?(?:(?:\S+ )?\S+, )?(?:{aside})+", row)
    )
