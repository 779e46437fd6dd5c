"""Finding the claims in a pasted text. Where in doubt there are none, since all of it is then searched."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from indexer.claims.disclosures import own_list
from indexer.claims.headings import without_headings
from indexer.claims.layout import without_layout
from indexer.claims.misreadings import without_misreadings
from indexer.claims.outline import TOPIC, outline
from indexer.claims.references import find_reference
from indexer.claims.sentences import FINITE_VERB, sentences
from indexer.claims.splitting import (
    HEADING,
    HEADING_LINE,
    is_cancelled,
    read_label,
    split_claims,
    without_trailer,
)
from indexer.records.language import is_english
from indexer.records.pictures import PICTURE
from indexer.words import words

_CLAIM_WORDS = re.compile(
    r"\b(?:comprising|consisting (?:essentially )?of|wherein|whereby|characteri[sz]ed (?:in|by)|said"
    r"|umfassend|gekennzeichnet|comprenant|caract[ée]ri[sz]|caratterizzat|отличающ)"
    r"|其特[征徵]|特徴とする|특징으로",
    re.IGNORECASE,
)
_NAMES_A_THING = re.compile(
    r"(?:An?|In an?|One or more|Use|Method|Process|System|Apparatus|Device)\b"
    r"|(?!The )(?:[\w-]+,? ){1,3}(?:with|having|for) "
)
_RELATIVE = re.compile(r"\b(?:that|which|where\w*|when|whose|with|for|by|of|\w{3,}ing)\b")
_QUESTION_OR_LABEL = re.compile(r"[^.。]{0,200}[?？](?!\S)|[^\s,，]{1,20}(?: \S+)?[:：]")

_PATENT_NUMBER = re.compile(r"\d[, /]?\d{3}[, ]?\d{3}")
_OF_ANOTHER = re.compile(r" (?:of|in|from) (?:the |their |its )?(?:[A-Z]\w+|(?:\w+ )?(?:patent|application))")
_FIRST_CLAIM = re.compile(r"\A(?=\d+\.)|(?:^|(?<=: ))(?=\[?(?:Claim )?1 ?[.:)\]、．](?!\d))", re.MULTILINE)
_MOST_IN_HEADINGS = 30
_MOST_LISTS = 50
"""Claim 1 is looked for at the start of so many lists."""
_CANCELLED = re.compile(r"\b(?:cancel(?:l?ed)?|deleted)\b", re.IGNORECASE)
_RANGE = re.compile(r"\b(\d{1,4})(?:\.? ?(?:[-–—−]|to|through) ?(\d{1,4}))?\b")


def pasted_claims(text: str) -> list[str]:
    """Empty if the text is an invention disclosure."""
    text = without_layout(text)
    if own_list(text):
        return []
    text = without_misreadings(without_headings(text))
    found = split_claims(_claims_section(text))
    claims = list(map(without_trailer, found))
    return claims if _read_as_claims(claims, lead=text[: max(text.find(found[0]), 0)]) else []


def leaves_out_prose(claims: Sequence[str], text: str) -> bool:
    """Whether the text has more than headings besides its claims."""
    claimed = " ".join(words(" ".join(claims)))
    sentence_ends = (
        line for line in text.splitlines() if line.endswith((".", "。")) and not HEADING.search(line)
    )
    return len(words(text)) - len(claimed.split()) > _MOST_IN_HEADINGS or any(
        len(said := words(line)) > 7 and " ".join(said[-5:]) not in claimed for line in sentence_ends
    )


def gaps(claims: Sequence[str], text: str) -> list[tuple[int, int]]:
    """The numbers on each side of those that no claim bears, and that the text does not call cancelled."""
    cancelled = bytearray(10_000)  # A flag for each number.
    for word in _CANCELLED.finditer(text):
        before, after = text[max(0, word.start() - 80) : word.start()], text[word.end() : word.end() + 80]
        for first, last in _RANGE.findall(_last_line(before.rstrip("([")) + after.partition("\n")[0]):
            low, high = int(first), int(last or first) + 1
            cancelled[low:high] = b"x" * (high - low)
    numbers = sorted({read_label(claim)[0] or 1 for claim in claims})
    return [(low, high) for low, high in pairwise(numbers) if not all(cancelled[low + 1 : high])]


def _claims_section(text: str) -> str:
    """From claim 1 on, past a front page, a sequence listing or a draft's other numbered sections."""
    sure = [heading.end()] if (heading := HEADING_LINE.search(text)) else []
    likely = []
    for first in islice(_FIRST_CLAIM.finditer(text), _MOST_LISTS):
        start = first.start()
        above, opening = _last_line(text[:start]), _opening(text[start : start + 1000])
        announced = HEADING.search(above[-200:])
        if (announced and _name_things([opening])) or ((announced or not start) and _is_claim(opening)):
            sure.append(start)
        elif _is_claim(opening) and not above.endswith((":", "ing", " of")):  # Else it is a claim's step.
            likely.append(start)
    start = min(sure or likely or [0])
    if section := re.match(r"(\d{1,2})\.? (?:\w+ ){0,2}\w+:?$", _last_line(text[:start])):
        following = rf"\n{int(section[1]) + 1}\.? (?!An? |The )(?:\w+ ){{0,4}}\w+:?\n+(?![a-z])"
        return re.split(following, text[start:])[0]
    return text[start:]


def _read_as_claims(claims: list[str], lead: str) -> bool:
    """`lead` is the text above them."""
    live = [read_label(claim)[1].replace(PICTURE, "").strip() for claim in claims if not is_cancelled(claim)]
    if not live:
        return True
    openings = list(map(_opening, live))
    if len(live) < len(claims) or any(_depends(later, openings[0]) for later in openings[1:]):
        return any(map(_is_claim, openings)) or _name_things(openings[:1])
    above = _last_line(lead)
    if re.fullmatch(rf"{TOPIC}:?", above, re.IGNORECASE):  # The list has the features of one invention.
        return False
    # A letter may quote one claim, and it may be someone else's.
    is_announced = HEADING.search(above) and (
        live[1:] or len(above.split()) < 3 or HEADING_LINE.match(f"{above}\n1")
    )
    lead = "" if is_announced else lead.strip()
    prose_above = " ".join(re.findall(r"(?m)^.*[.:。：]$", lead))
    # A claim is one sentence, but its steps and formulas may have full stops of their own.
    claimed = [
        claim if re.search(r"(?:ing|of):|;|wherein", opening) else opening
        for claim, opening in zip(live, openings, strict=True)
        if _is_claim(opening)
    ]
    mostly = 2 * len(claimed) >= len(live) and 2 * len("".join(claimed)) > len("".join([prose_above, *live]))
    if mostly and len(sentences(prose_above)) < 2:
        return True
    if lead or not all(map(_is_one_sentence, live)):
        return False
    return len(live) == 1 or _name_things(openings)


def _opening(claim: str) -> str:
    return next(iter(sentences(" ".join(read_label(claim)[1].split()))), "")


def _last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2]


def _is_claim(sentence: str) -> bool:
    """By the words that only claims use."""
    telling = _CLAIM_WORDS.search(sentence) or _refers(sentence)
    return bool(telling) and not _says_something(sentence)


def _depends(later: str, first: str) -> bool:
    """In a language whose references are not read, a dependent claim still repeats a number and a name."""
    name = re.search(r"[^\W\d]{4,}", first)
    repeats = name and name[0].lower() in later[:80].lower() and re.search(r"\s1[\s,](?!\d)", later[:80])
    return (_refers(later) or bool(repeats and not is_english(later))) and not _says_something(later)


def _refers(sentence: str) -> bool:
    """To a claim of the same set, and not of a patent that it cites."""
    found = find_reference(sentence := sentence[:300], 2, 1)
    return bool(found and not (_PATENT_NUMBER.search(sentence) or _OF_ANOTHER.match(sentence, found.end)))


def _name_things(openings: list[str]) -> bool:
    """As terse claims do: "A kettle with a spout". The grammar of other languages is not checked."""
    if any(_QUESTION_OR_LABEL.match(one) or _says_something(one) for one in openings):
        return False
    return all(map(_NAMES_A_THING.match, openings)) or not is_english(" ".join(openings))


def _says_something(sentence: str) -> bool:
    """As "The spout is tin" does, and a claim does not."""
    return sentence.endswith(("?", "？")) or bool(FINITE_VERB.search(_RELATIVE.split(sentence, 1)[0]))


def _is_one_sentence(claim: str) -> bool:
    """With no heading above it, though it may list its parts."""
    blocks = outline(re.sub(r"(?<=[:：])\n+", " ", claim))
    runs_on = re.search(r"[;；]|,\n|\n[a-z]", claim) or sum(block.kind != "point" for block in blocks) <= 1
    return len(sentences(claim)) <= 1 and bool(runs_on)
