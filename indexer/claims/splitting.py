"""Where each claim of a set starts, which number it bears, and whether it is cancelled."""

import re
from collections.abc import Iterator
from itertools import pairwise

_STATUS = (
    r"[(\[](?i:(?:(?:original(?:ly)?|new(?:ly)?|withdrawn|allowed|amended|presented|added|pending|currently"
    r"|previously|once|twice|not entered|unchanged|reinstated|filed|and|as)[\s,/–—-]{0,3}){1,6}+)[)\]]"
)
_LABEL = re.compile(
    r"(?:[\[(【]|(?<![\w,/–-])(?<!\d\.))(?P<word>(?:Claims?|CLAIMS?|Anspruch|Revendication|請求項|청구항) ?)?"
    r"(?P<number>\d{1,4}+)(?:\.? ?(?:[-–—−]|to|through|and) ?(?P<last>\d{1,4}+))?"
    r"(?P<mark>(?: ?(?:[.:)\]】、．]|[-–](?=\s))){1,2}(?!\d))?"
    rf"(?(mark)|(?(word)|(?=\s+(?:An?|The)\b|\s*[(\[])))\s*(?P<status>{_STATUS}[.:]?\s*)?"
)
_CANCELLED = re.compile(
    r"(?:claims?\b|and\b|to\b|through\b|[\W\d]){0,40}+(?:(?:is|are|previously|currently|this|claim|has|have"
    r"|been|hereby) )*+(?:cancell?ed|deleted)(?: herein)?(?:,? without [a-z ]{0,40})?\W*",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"(?P<certain>[A-Z][^.;:]{0,120}\b[Cc]laims?\s+\d|[(\[]?(?i:cancell?ed|deleted)\b)|(?:An?|The|Use of)\s"
)
_CHEMICAL = re.compile(r"[\d(][\w,()]{0,12}-[\[(a-zA-Z]")
_NAMES_A_NUMBER = re.compile(r"\b(?:claims?|figs?\.|nos?[.:]|steps?)\s*$", re.IGNORECASE)
_TRANSITION = re.compile(
    r"\b(?:compris|consist|includ|contain|having|steps\b|wherein|characteri[sz]ed)", re.I
)
HEADING = re.compile(
    r"\bclaim(?:s|ed)?\b(?!\s*\d)(?![^\n]*\b(?:compris|wherein))|ansprüche|\br(?:e|ei|i)v[ei]ndica"
    r"|[权權]利要求[书書]?(?!\s*\d)|請求の範囲|청구 ?범위|формула изобретения|conclusies|patentkrav",
    re.IGNORECASE,
)
"""Words that announce claims."""

HEADING_LINE = re.compile(
    r"^\W{0,4}(?:\d\.? )?(?:(?:patent |amended |listing of (?:the )?|in the )?claims(?: ?\(\d+\))?"
    r"|(?:we|i) claim|(?:what|that which|the invention) (?:is )?claimed is)\W{0,4}\n\s*+"
    r"(?=\W?(?:claims? ?)?\d|(?-i:(?:I\. )?An? ))",
    re.IGNORECASE | re.MULTILINE,
)
# A copy from a word processor loses the automatic numbers, and old patents have Roman ones.
_UNNUMBERED_START = re.compile(r"(?<=\.)[ \t]*+\n\s*+(?=[A-Z])")
_REFERS_IN_A_LATER_LINE = re.compile(r"\.[ \t]*+\n\s*+(?:[IVXL]+\. )?(?:An?|The) [^.;:]{0,120}\bclaims?\b")
_ENDS_IN_A_HEADING = re.compile(r"\.\s*\n[A-Z][^\n.,;:]{0,60}$")  # such as "Auxiliary request 1"
_TRAILER = re.compile(
    r"(?<=\.)\s*\n\W{0,3}(?:(?:Notes?(?: (?:to|for) [\w ]{1,20})?|N\.?B\.?|Comments?|Remarks?|Basis|Support"
    r"|Rationale) ?[:–-]"
    r"|(?:(?i:abstract|remarks|description|drawings?|conclusion)\b[\w /]{0,30}:?|Patentansprüche"
    r"|Revendications)\W{0,3}\n"
    r"|Respectfully)"
    r"|(?<=[a-z\d)]\.)(?:\s*\n[A-Z][^\n.,;=]{0,80}+){1,3}\s*\Z"
)


def read_label(claim: str) -> tuple[int | None, str]:
    """The claim's printed number, and its text without that or a status such as "(Currently amended)"."""
    claim = claim.strip()
    label = _LABEL.match(claim)
    return (int(label["last"] or label["number"]), claim[label.end() :]) if label else (None, claim)


def is_cancelled(claim: str) -> bool:
    return bool(_CANCELLED.fullmatch(claim))


def numbered(claim: str, number: int) -> str:
    return claim if read_label(claim)[0] or is_cancelled(claim) else f"{number}. {claim}"


def without_cancelled(claims: list[str]) -> list[str]:
    """Without blanks and placeholders such as "1-18. (canceled)"; the others keep their numbers."""
    claims = [claim.strip() for claim in claims if claim.strip()]
    live = [(n, claim) for n, claim in enumerate(claims, 1) if not is_cancelled(claim)]
    return [claim if len(live) == len(claims) else numbered(claim, n) for n, claim in live]


def split_claims(text: str) -> list[str]:
    """The claims in a text, without the heading above them."""
    if (heading := HEADING_LINE.search(text)) and not _LABEL.match(text.lstrip()):
        text = text[heading.end() :]
    starts = [*_starts(text), len(text)]
    claims = [text[start:end].strip(" \t\r\n|") for start, end in pairwise(starts)]
    lead = text[: starts[0]].strip()
    if not claims and _REFERS_IN_A_LATER_LINE.search(lead):
        return [re.sub(r"^[IVXL]+\. ", "", claim.strip()) for claim in _UNNUMBERED_START.split(lead)]
    return [lead, *claims] if not claims or _is_claim(lead) else claims


def without_trailer(claim: str) -> str:
    """Without what follows its final full stop: a note, a heading or the next part of the document."""
    trailer = _TRAILER.search(claim)
    return claim[: trailer.start()] if trailer else claim


def _is_claim(lead: str) -> bool:
    """Whether the text above the first number is a claim whose own number was left out, or a heading."""
    return bool(_TRANSITION.search(lead)) and not HEADING.search(lead[-200:])


def _starts(text: str) -> Iterator[int]:
    """A number starts a claim unless it is a value, a reference or a step. A claim is one sentence."""
    start, last, step = 0, 0, None
    for label in _LABEL.finditer(text):
        number, before = int(label["number"]), text[max(start, label.start() - 100) : label.start()]
        opens_line = not before.rstrip(" \t") or before.rstrip(" \t").endswith(("\n", "\r", "|"))
        before = before.rstrip(" \t\r\n|")
        if last and (_NAMES_A_NUMBER.search(before[-12:]) or (label[0][0] == "(") != (text[start] == "(")):
            continue
        closed = before.endswith((".", "。")) or is_cancelled(before)
        opening = _OPENING.match(text, label.end())
        certain = bool(label["status"] or (opening and opening["certain"]))
        letter = text[label.end() : label.end() + 1]
        capital = (letter.isalpha() and not letter.islower()) or bool(_CHEMICAL.match(text, label.end()))
        is_next_step = step is not None and number == int(step["number"]) + 1
        if step and is_next_step and not certain:
            is_start = closed and capital and bool(opening or text[step.end()].islower())
        elif not last and _is_claim(text[max(0, label.start() - 2000) : label.start()]):
            is_start = number > 1 and (certain or (closed and bool(opening or opens_line)))
        elif not last:
            is_start = opens_line or ((capital or certain) and before.lower().endswith((*".:)", "claims")))
        elif number == last + 1:
            is_start = certain or sum((bool(opening), closed, opens_line, capital)) >= 2 + (not label["mark"])
        elif number > last:
            signs = (certain, bool(opening), closed, opens_line, capital and label["mark"] == ".")
            is_start = sum(signs) >= 2 and (closed or capital) and (number < last + 200 or opens_line)
        else:
            closed = closed or (number == 1 and bool(_ENDS_IN_A_HEADING.search(before)))
            is_start = closed and (certain or (opens_line and bool(opening)))
        if is_start:
            start, last, step = label.start(), int(label["last"] or number), None
            yield start
        elif letter and not label["word"] and (number == 1 or is_next_step):
            step = label


def split_paragraphs(text: str) -> list[str]:
    """A blank line ends a paragraph, and a printed number such as [0042] at a sentence's start opens one."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return re.split(r"\n[^\S\n]*\n|(?:\n|(?<=[.:A-Z]) )(?=\[\d{4,5}\]\s+[^a-z\s])", text)
