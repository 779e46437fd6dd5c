"""Splitting a claim into the elements of a chart: one limitation each, and no fragments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from indexer.claims.alternatives import LIST_OPENER
from indexer.claims.boundaries import boundaries
from indexer.claims.vocabulary import CHARACTERISING, LABEL, TRANSITION, VARIABLE

_JOINER = r"(?:(?:and/or|and|or)\b,? ?)?"
_LIST_ITEM = re.compile(r"[-–—•] |[^|]{1,60} \| ")
_LABELLED = re.compile(rf"{_JOINER}(?:optionally,? |wherein,? )?(?P<label>{LABEL})")
_DEFINES = re.compile(rf"{_JOINER}(?:(?i:wherein|where|in which)[,:]? )?{VARIABLE}")
_CLAUSE = re.compile(
    rf"{_JOINER}(?:further )?(?i:where(?:in|by)?|in which|provided|with the proviso|characteri[sz]ed)\b"
)
_ALTERNATIVE = re.compile(r"(?:and/)?or\b")
_CONJUNCTION = re.compile(r"(?:^| )(?:and/or|and|or) ")
_MIXTURE = re.compile(rf"{_JOINER}(?:any |a )?(?:combination|mixture)")
_STATEMENT = re.compile(rf"{_JOINER}(?:\w+ing (?:an?|the|said) |(?:the|said) |[^,;]{{0,40}} (?:is|are) )")
_TAIL = re.compile(
    r"(?:and )?(?:(?:to )?thereby|under conditions|so that|such that|so as|in order"
    r"|(?:the |an? )?pharmaceutically[- ]acceptable [\w ,]{0,60}thereof)\b"
    r"|(?:and )?(?:the|said) (?:(?!\w+ing |is |are |has |claim |\w+s )[\w-]+ ){1,4}[\w-]+[,;.]?$"
)
"""Words that only finish the row before them."""
_FILLER = re.compile(
    r"\b(?:and|or|further|where(?:in|by)?|which|compris\w+|characteri[sz]ed|in|that|by|it|the|improvement"
    r"|steps?|of|optionally|[a-z]|[ivx]+|\d+)\b|\W",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"\b(?:is|are|from|of|represents?|denotes?|either|between|at least)[:,]?$")
_INTRODUCES = re.compile(r"(?::|\b(?:compris(?:es?|ing)|includ(?:es|ing)|to|by|of|with|into|on))$")
_NAMES_NOTHING_NEW = re.compile(
    rf"{_JOINER}(?:(?:further )?where\w*|in which|characteri[sz]ed|the|said|each|for each)\b", re.I
)


@dataclass(frozen=True)
class Limitation:
    text: str
    step: str | None = None
    """The letter or number that the claim itself gives it, without brackets."""
    known: bool = False
    """It stands before "characterised in that"."""


def limitations(claim: str) -> list[Limitation]:
    """The preamble and each limitation, in order. A list of alternatives stays in one."""
    text, line_ends = _on_one_line(claim)
    parts = [text[start:end].strip() for start, end in pairwise(boundaries(text, line_ends))]
    rows = _without_fragments(_with_whole_lists([part for part in parts if part]))
    texts = [re.sub(r"^and\b,? |[,;]$", "", " ".join(row)) for row in rows]
    return as_limitations(texts, [_step(row) for row in rows])


def as_limitations(texts: Sequence[str], steps: Sequence[str | None] | None = None) -> list[Limitation]:
    """For a claim that is already split, by the user perhaps."""
    first_new = next((i for i, text in enumerate(texts) if CHARACTERISING.match(text)), 0)
    steps = steps or [step_of(text) for text in texts]
    return [Limitation(text, steps[index], index < first_new) for index, text in enumerate(texts)]


def elements(claim: str) -> list[str]:
    return [limitation.text for limitation in limitations(claim)]


def step_of(element: str) -> str | None:
    """The letter or number that opens the element, such as the b of "(b) cooling the melt"."""
    found = _LABELLED.match(element)
    return re.sub(r"(?i)^step |\W", "", found["label"]) if found else None


def _step(row: list[str]) -> str | None:
    """A label counts at the start of the row or after its opening words, and not inside a list."""
    lead = next((i for i, part in enumerate(row) if step_of(part)), 0)
    alternatives = step_of(row[lead]) in ("a", "i", "1") and any(
        _ALTERNATIVE.match(part) and step_of(part) for part in row
    )
    return None if alternatives or LIST_OPENER.search(" ".join(row[:lead])) else step_of(row[lead])


def _on_one_line(claim: str) -> tuple[str, set[int]]:
    """The claim, and where its author began new lines. A margin's line breaks mean nothing."""
    lines = [" ".join(words) for line in claim.splitlines() if (words := line.split())]
    starts = list(accumulate(len(line) + 1 for line in lines[:-1]))
    widest = max(map(len, lines), default=0)
    cut_short = [
        line for line in lines[:-1] if not re.search(r"(?:[,;:.]|\b(?:and|or|wherein|comprising))$", line)
    ]
    wrapped = widest < 130 and any(len(line) > 0.75 * widest for line in cut_short)
    items = {line for line in lines if _LIST_ITEM.match(line)}
    return " ".join(lines), {
        start
        for start, (line, following) in zip(starts, pairwise(lines), strict=True)
        if not wrapped
        or len(line) + len(following.split()[0]) < 0.9 * widest
        or (len(items) > 1 and following in items)
    }


def _with_whole_lists(parts: list[str]) -> list[list[str]]:
    """Groups the parts so that alternatives stay with the words that announce them."""
    rows: list[list[str]] = []
    index = 0
    while index < len(parts):
        end = _end_of_list(parts, index)
        if rows and _ALTERNATIVE.match(parts[index]):
            first = _first_alternative(rows, parts[index])
            rows[first:] = [[part for row in rows[first:] for part in row] + parts[index:end]]
        elif rows and not re.search(r"\w", parts[index]):
            rows[-1] += parts[index:end]
        else:
            rows.append(parts[index:end])
        index = end
    return rows


def _end_of_list(parts: list[str], start: int) -> int:
    """The index after the last member of the list that this part opens; the next index if it opens none."""
    part = parts[start]
    openers = list(LIST_OPENER.finditer(part))
    listed = part[openers[-1].end() :] if openers else ""
    if _DEFINES.match(part):
        return _end_of_definition(parts, start, announced=bool(openers) and not listed.strip())
    if not openers or _CONJUNCTION.search(listed):
        return start + 1
    if listed.strip() and not part.endswith(":") and not _has_last_member(parts, start):
        return start + 1
    labelled, closed = any(map(step_of, parts[start + 1 : start + 2])), False
    for index in range(start + 1, len(parts)):
        member, after_stop = parts[index], parts[index - 1].endswith((";", ",", "."))
        if _CLAUSE.match(member):
            more_members = labelled and not closed and any(map(step_of, parts[index + 1 : index + 7]))
            if after_stop and not more_members:
                return index
        elif closed or (
            labelled and parts[index - 1].endswith(";") and not (step_of(member) or _MIXTURE.match(member))
        ):
            return index
        else:
            whole_list = (
                index == start + 1
                and not labelled
                and not listed.strip()
                and re.search(r",.* (?:and|or) ", member)
            )
            closed = bool(_CONJUNCTION.match(member) or whole_list)
    return len(parts)


def _end_of_definition(parts: list[str], start: int, *, announced: bool) -> int:
    """What a variable may be runs on, whatever its punctuation, until something else is said."""
    for index in range(start + 1, len(parts)):
        member, previous = parts[index], parts[index - 1]
        if _DEFINES.match(member) or (_CLAUSE.match(member) and previous.endswith((";", ",", "."))):
            return index
        if previous.endswith(":") or _CLAUSE.match(member):
            continue
        closed = _CONJUNCTION.search(previous[-60:]) and re.match(
            r"(?:and )?(?:an?|at least|one or more) ", member
        )
        if closed or (step_of(member) and not announced) or _STATEMENT.match(member):
            return index
    return len(parts)


def _has_last_member(parts: list[str], start: int) -> bool:
    """Whether "selected from A;" goes on with short members up to "and C"."""
    for member in parts[start + 1 : start + 60]:
        if len(member.split()) > 6 or re.match(rf"{_JOINER}\w+ing ", member) or _CLAUSE.match(member):
            return False
        if re.match(r"(?:and|or)\b", member):
            return True
    return False


def _first_alternative(rows: list[list[str]], last: str) -> int:
    """The row where the alternatives that end with "or (c)" begin: that of (a), or else the row before."""
    step = step_of(last)
    if step:
        first = "1" if step.isdigit() else "i" if re.fullmatch("[ivx]+", step) else "a"
        for index in range(len(rows) - 1, max(-1, len(rows) - 60), -1):
            if (step_of(rows[index][0]) or "").lower() == first:
                return index
    return len(rows) - 1


def _without_fragments(rows: list[list[str]]) -> list[list[str]]:
    """Words that only lead to what follows join it: "wherein each mirror comprises:"."""
    whole: list[list[str]] = []
    waiting: list[str] = []
    for index, row in enumerate(rows):
        text = " ".join(row)
        if len(whole) == 1 and not waiting and _ends_preamble(" ".join(whole[0]), text):
            whole[0] += row
        elif index + 1 < len(rows) and _leads_on(text, rows[index + 1][0], is_preamble=index == 0):
            waiting += row
        elif whole and not waiting and (not _FILLER.sub("", text) or (len(whole) > 1 and _TAIL.match(text))):
            whole[-1] += row
        else:
            whole.append(waiting + row)
            waiting = []
    return whole


def _ends_preamble(preamble: str, row: str) -> bool:
    """As "wherein the method comprises:" does after "A method of normalising images,"."""
    subject = re.match(
        r"(?:wherein|in which) (?:the|said) (?:[\w-]+ ){0,8}?([\w-]+) (?:compris|includ)[^;]{0,80}:$", row
    )
    return bool(subject and subject[1] in preamble.lower().split()[:12] and not TRANSITION.search(preamble))


def _leads_on(row: str, following: str, *, is_preamble: bool) -> bool:
    if not _FILLER.sub("", row):
        return True
    # What a dependent claim adds starts in lower case, and has no preamble.
    if is_preamble and row[0].isupper():
        return False
    if _DEFINES.match(row) and _DEFINES.match(following):  # "R2 is:", and then a drawing
        return False
    if _UNFINISHED.search(row) and not re.search(
        r"(?:formula|structure|consisting of|steps? of)[^,;]{0,20}$", row
    ):
        return True
    short = len(row.split()) <= (25 if _NAMES_NOTHING_NEW.match(row) else 7)
    return short and bool(_INTRODUCES.search(row))
