"""Which commas and "and"s part two limitations, and which only part the members of a list."""

import re
from collections.abc import Iterator

from indexer.claims.alternatives import LIST_OPENER
from indexer.claims.vocabulary import JOINER, LABEL, OPENS_WITH_STEP, STEP, SYMBOL, VARIABLE

LONGEST_STRETCH = 5000
"""Characters. The rules for commas look back over a whole row, so they skip longer ones."""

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

_BEFORE_VARIABLE = re.compile(rf"(?:(?<=, )(?:and )?|(?<= )and )(?={VARIABLE})")
_BEFORE_STATEMENT = re.compile(
    rf"(?:(?<=, )(?:and )?|(?<=[^,] )and (?=the |said |each ))(?={_SUBJECT}(?:{_VERB}|{_PARTICIPLE}))"
)
_BEFORE_FUNCTION = re.compile(rf"(?<=, )(?:and )?(?=(?:further )?(?:configured )?to [a-z]{{3,}} {_OBJECT})")
_BEFORE_STEP = re.compile(
    rf"(?<=, ){JOINER}(?={STEP} (?!and |or ))|(?<=[^,] )and (?:then )?(?={STEP},? {_OBJECT})"
)
_NO_VERB = (
    r"(?:and|for|from|with|via|into|onto|when|while|where\w*|that|which|then|each|upon|after|before|until"
    r"|unless|within|without|over|under|through|between|whether|\w+[^e]ed|\w{2,}ing|\w+[^su]s)\b"
)
_ACTION = (
    rf"(?:[a-z]{{3,20}}ly )?(?:(?!{_NO_VERB})[a-z-]{{3,20}}(?: {_OBJECT}|, (?:by|via|on|at|to|from|for|in"
    r"|based|using) )|(?:receive|transmit|send|determine|generate|identify|obtain|select|compute|detect"
    r"|calculate|perform|provide|apply|store) )"
)
"""A verb is known by what follows it. The commonest need no article there: "transmit data"."""
_AN_ACTION = re.compile(_ACTION)
_OCCASION = r"(?:in response|responsive|when|if|upon|after|based)\b[^,]{1,150}, "
_BEFORE_ACTION = re.compile(rf"(?:(?<=, )(?:and )?|(?<=[^,] )and )(?:then )?(?=(?:{_OCCASION})?{_ACTION})")
_BEFORE_THING = re.compile(rf"(?:(?<=, )(?:and )?|(?<=[^,] )and )(?={_THING})")
_BEFORE_AMOUNT = re.compile(
    r"(?:(?<=, )(?:and )?|(?<=[^,] )and )(?=(?:(?:from|between|about|up to|at least|less than) ){0,2}\d)"
)
_AMOUNT = re.compile(r"\d ?(?:wt\.? ?|mol ?|at\.? ?|vol\.? ?|mass ?|weight |atomic )?(?:%|percent|parts)")
_OPENS_WITH_THING = re.compile(rf"(?:and )?(?:{LABEL} )?{_THING}")
_CONDITION = re.compile(r"\b(?:when|if|whether|while|until|unless|such that|so that|provided|proviso)\b")
_LISTS_ITS_PARTS = re.compile(
    r"\b(?:between|both|having|includ\w+|compris\w+|contain\w+|encoding) (?!.* and )"
)
_LIST_OF_OBJECTS = re.compile(
    r"\b(?:between|both|among|to|with|from|on|of|into|compris\w+|includ\w+|having|contain\w+|defining)\b"
)


def inner_boundaries(part: str, *, is_body: bool) -> Iterator[int]:
    """Within a stretch that no semicolon or "wherein" divides. The body directly follows the transition."""
    if len(part) > LONGEST_STRETCH:
        return
    rules = {
        _BEFORE_VARIABLE: _ends_variable,
        _BEFORE_STATEMENT: _ends_statement,
        _BEFORE_FUNCTION: _ends_function,
    }
    if OPENS_WITH_STEP.match(part):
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


def opens_an_action(text: str, place: int) -> bool:
    return bool(_AN_ACTION.match(text, place))


def action_boundaries(part: str) -> Iterator[int]:
    """Within what follows "configured to:". Where semicolons part the steps, a bare "and" does not."""
    if len(part) > LONGEST_STRETCH or (part.endswith("; ") and ", and " not in part):
        return
    start = 0
    for found in _BEFORE_ACTION.finditer(part):
        row = part[start : found.start()]
        inner = not row.endswith(", ") and re.search(rf"\b(?:that|which|to(?! {_OBJECT})) ", row)
        if not inner and not _only_opens(row) and not re.fullmatch(rf"{JOINER}{_OCCASION}", row):
            yield (start := found.start())


# Each of these says whether the row is whole where the rest begins.


def _ends_variable(row: str, rest: str) -> bool:
    """Once "R1 is H or F" has had its last member, the symbols that follow are not its own."""
    closed = re.search(rf"{VARIABLE}(?:.*\b(?:or|and) [^,]+|[^,]+),? $", row)
    names_a_subject = re.search(rf"\b(?:where|which|that|of) {SYMBOL},? $", row)
    return bool(closed) and not names_a_subject and not _CONDITION.search(row)


def _ends_step(row: str, rest: str) -> bool:
    governed = re.search(r"\b(?:for|by|of|without|after|before|thereby|includ\w+|compris\w+) \w+ing\b", row)
    unfinished = (
        row.rstrip(", ").endswith("ing") or _only_opens(row) or _CONDITION.search(row.rpartition(", ")[2])
    )
    return len(row.split()) > 2 and not governed and not unfinished


def _ends_function(row: str, rest: str) -> bool:
    """A part that is "configured to sense a flow, to store it, and to report it" has three."""
    listed = rest.startswith("and ") or ", and to " in rest
    return listed and bool(
        re.search(r"(?:configured|adapted|operable|arranged|^(?:and )?)\s?to [a-z]+ \S+ \S", row)
    )


def _ends_amount(row: str, rest: str) -> bool:
    return bool(_AMOUNT.search(row)) and not re.search(r"between (?!.* and )[^,]{0,40}$", row)


def _ends_thing(row: str, rest: str) -> bool:
    """In "a lid having a knob, a vent and a seal", the parts are the lid's and not the claim's."""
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
        re.fullmatch(rf"{JOINER}(?:{LABEL} )?(?:(?:\S+ )?\S+, )?(?:{aside})+", row)
    )
