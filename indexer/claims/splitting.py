"""Claims and paragraphs out of running text."""

import re
from itertools import pairwise

_NUMBERED = re.compile(r"\s*(?:claim\s+)?(\d{1,4})\s?[.):](?!\d)", re.IGNORECASE)
_CLAIM_START = re.compile(
    r"(?:^|(?<=\n)|(?<=[.:)|]\s)|(?<=[.:)]\s\s)|(?<=[a-z]\.))(?<!FIG\. )(?<!Fig\. )(?<!No\. )[ \t]{0,20}"
    r"(?:(?<![a-z] )Claim )?(\d{1,4})(?:\.? ?[-–] ?(\d{1,4}))? ?[.):]?(?=\s+[A-Z(\[À-Ý]|(?<=\.)\s*[^\W\d])"
)
_CANCELLED = re.compile(
    r"(?:claims?\b|and\b|to\b|through\b|[\d\s.,:;()\[\]\-–—−])*+"
    r"(?:(?:is|are|previously|currently|this claim is|has been|have been) )*"
    r"(?:cancell?ed|deleted)(?: without prejudice)?[\s.)\]]*",
    re.IGNORECASE,
)


def live_claims(claims: list[str]) -> list[str]:
    """Without blanks and placeholders such as "1-18. (canceled)"; the others keep their numbers."""
    claims = [claim.strip() for claim in claims if claim.strip()]
    live = [(n, claim) for n, claim in enumerate(claims, 1) if not _CANCELLED.fullmatch(claim)]
    return [claim if len(live) == len(claims) else numbered(claim, n) for n, claim in live]


def numbered(claim: str, number: int) -> str:
    return claim if _NUMBERED.match(claim) or _CANCELLED.fullmatch(claim) else f"{number}. {claim}"


def split_claims(text: str) -> list[str]:
    """Cut where the next claim number opens a line or a sentence, so "of claim 1. The" cuts nothing."""
    starts: list[int] = []
    last = 0
    for found in _CLAIM_START.finditer(text):
        number = int(found[1])
        before = text[max(0, found.start() - 20) : found.start()]
        opens_line = not found.start() or before.endswith("\n")
        if opens_line and re.search(r"claims?\s*$", before, re.IGNORECASE) and last:
            continue  # a reference that the line break fell into
        marked = found[0].endswith(".") or (opens_line and found[0].endswith((")", ":")))
        if (marked or found[2]) and (number == last + 1 or (opens_line and number > last)):
            if not last and found.start() > 200:
                break  # a list inside an unnumbered claim
            starts.append(found.start())
            last = int(found[2] or number)
    if not starts:
        return [text]
    lead = text[: starts[0]]
    claims = [text[a:b].strip(" \t\r\n|") for a, b in pairwise([*starts, len(text)])]
    heading = re.search(r"claim|anspr|revendic", lead, re.IGNORECASE) or not lead.strip()
    return (
        claims
        if heading
        else [text]
        if _NUMBERED.match(claims[0]) and claims[0][0] == "1"
        else [lead, *claims]
    )


def split_paragraphs(text: str) -> list[str]:
    """A blank line ends a paragraph, and a printed number such as [0042] at a sentence's start opens one."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return re.split(r"\n[^\S\n]*\n|(?:\n|(?<=[.:A-Z]) )(?=\[\d{4,5}\]\s+[^a-z\s])", text)
