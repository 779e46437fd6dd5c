"""Finding the claims in a pasted text. Where in doubt there are none, since all of it is then searched."""

import re
from collections.abc import Sequence
from itertools import pairwise

from indexer.claims.disclosures import own_list
from indexer.claims.layout import without_layout
from indexer.claims.outline import outline
from indexer.claims.references import find_reference
from indexer.claims.sentences import FINITE_VERB, sentences
from indexer.claims.splitting import HEADING, is_cancelled, read_label, split_claims, without_trailer
from indexer.records.language import is_english

_CLAIM_WORDS = re.compile(
    r"\b(?:comprising|consisting (?:essentially )?of|wherein|whereby|characteri[sz]ed (?:in|by)|said"
    r"|umfassend|gekennzeichnet|comprenant|caract[ée]ri[sz]|caratterizzat|отличающ)"
    r"|其特[征徵]|特徴とする|특징으로",
    re.IGNORECASE,
)
_NAMES_A_THING = re.compile(
    r"(?:An?|One or more|Use|Method|Process|System|Apparatus|Device)\b"
    r"|(?!The )(?:[\w-]+,? ){1,3}(?:with|having|for) "
)
_RELATIVE = re.compile(r"\b(?:that|which|where\w*|when|whose|with|for|by|of|\w{3,}ing)\b")
_QUESTION_OR_LABEL = re.compile(r"[^.。]{0,200}[?？](?!\S)|[^\s,，]{1,20}(?: \S+)?[:：]")

_MARKUP = re.compile(r"^#{1,6} |^(?:#{1,6} )?\*\*([^*\n]+)\*\*", re.MULTILINE)
_TITLED_CLAIM = re.compile(
    r"^(?:(?i:(?:in)?dependent) (?:\w+ )?(?i:claim)|Claim|CLAIM) (\d{1,4})\b"
    r"(?:[.:]?(?: [-–—])? ?[(\[](?!(?i:cancel|delet))[^()\[\]\n]{2,80}[)\]](?:[.:]| [-–—])?\s+(?=[^\Wa-z\d])"
    r"|(?:[.:]| ?[-–—]) ?(?!(?i:cancel|delet)|An? |The )[^\n.;]{2,80}(?<![,:])\n\s*(?=An? |The |Use )"
    r"|(?:[.:]| ?[-–—])\s+|\n\s*(?=[A-Z]))",
    re.MULTILINE,
)
_GROUP_HEADING = re.compile(
    r"(?<=\.)\n+(?:[IVX]+\. )?(?=[A-Z])(?!An? |The )(?:[\w-]+ ){1,3}(?i:claims?)"
    r"(?: \([^)\n]*\))?:?(?=\n+(?:Claim )?\d)"
)
_FIRST_CLAIM = re.compile(r"(?:^|(?<=: ))(?=\[?(?:Claim )?1 ?[.:)\]、．](?!\d))", re.MULTILINE)
_CANCELLED = re.compile(r"\b(?:cancel(?:l?ed)?|deleted)\b", re.IGNORECASE)
_RANGE = re.compile(r"\b(\d{1,4})(?:\.? ?(?:[-–—−]|to|through) ?(\d{1,4}))?\b")


def pasted_claims(text: str) -> list[str]:
    """None if the text is an invention disclosure."""
    text = without_layout(text)
    if own_list(text):
        return []
    text = _GROUP_HEADING.sub("", _TITLED_CLAIM.sub(r"Claim \1. ", _MARKUP.sub(r"\1", text)))
    found = split_claims(_claims_section(text))
    claims = list(map(without_trailer, found))
    return claims if _read_as_claims(claims, lead=text[: max(text.find(found[0]), 0)]) else []


def gaps(claims: Sequence[str], text: str) -> list[tuple[int, int]]:
    """The numbers on each side of those that no claim bears, and that the text does not call cancelled."""
    cancelled: set[int] = set()
    for word in _CANCELLED.finditer(text):
        before, after = text[max(0, word.start() - 80) : word.start()], text[word.end() : word.end() + 80]
        for first, last in _RANGE.findall(_last_line(before.rstrip("([")) + after.partition("\n")[0]):
            cancelled.update(range(int(first), int(last or first) + 1))
    numbers = sorted({read_label(claim)[0] or 1 for claim in claims})
    return [(low, high) for low, high in pairwise(numbers) if not cancelled.issuperset(range(low + 1, high))]


def _claims_section(text: str) -> str:
    """From claim 1 on, past a front page, a sequence listing or a draft's other numbered sections."""
    starts = []
    for first in _FIRST_CLAIM.finditer(text):
        start = first.start()
        above, opening = _last_line(text[max(0, start - 200) : start]), _opening(text[start : start + 1000])
        if HEADING.search(above) and (_is_claim(opening) or _name_things([opening])):
            starts.append((False, start, above))
        elif _is_claim(opening) and not re.search(r"(?::|ing|\bof)$", above):
            starts.append((start > 0, start, above))
    _, start, heading = min(starts, default=(False, 0, ""))
    if section := re.match(r"(\d{1,2})\.? (?:\w+ ){0,2}\w+:?$", heading):
        following = rf"\n{int(section[1]) + 1}\.? (?!An? |The )(?:\w+ ){{0,4}}\w+:?\n+(?![a-z])"
        return re.split(following, text[start:])[0]
    return text[start:]


def _read_as_claims(claims: list[str], lead: str) -> bool:
    """`lead` is the text above them."""
    live = [read_label(claim)[1] for claim in claims if not is_cancelled(claim)]
    if not live:
        return True
    openings = list(map(_opening, live))
    if len(live) < len(claims) or any(_depends(later, openings[0]) for later in openings[1:]):
        return any(map(_is_claim, openings)) or _is_one_sentence(live[0])
    lead = "" if HEADING.search(_last_line(lead)) else lead.strip()
    # A claim is one sentence, but its steps and formulas may have full stops of their own.
    claimed = sum(
        len(claim if re.search(r"(?:ing|of):|;|wherein", opening) else opening)
        for claim, opening in zip(live, openings, strict=True)
        if _is_claim(opening)
    )
    if 2 * claimed > sum(map(len, [*live, *re.findall(r"(?m)^.*[.:。：]$", lead)])):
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
    telling = _CLAIM_WORDS.search(sentence) or find_reference(sentence[:300], 2, 1)
    return bool(telling) and not _says_something(sentence)


def _depends(later: str, first: str) -> bool:
    """In a language whose references are not read, a dependent claim still repeats a number and a name."""
    name = re.search(r"[^\W\d]{4,}", first)
    repeats = name and name[0].lower() in later[:80].lower() and re.search(r"\s1[\s,](?!\d)", later[:80])
    return bool(find_reference(later[:300], 2, 1) or (repeats and not is_english(later))) and not (
        _says_something(later)
    )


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
