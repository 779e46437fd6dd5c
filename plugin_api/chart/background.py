"""Whether a passage only describes or criticises earlier work, and so is not the document's own teaching."""

import re
from collections.abc import Iterable, Iterator, Sequence

_EARLIER_HEADING = re.compile(
    r"\b(?:background|(?:prior|related) (?:art|works?|technology)|state of the art)\b", re.I
)
_SAME_SECTION = re.compile(
    r"\b(?:field|(?:patent|non-?patent) (?:literature|documents?)|citation)\b|^(?!.*sol[uv]).*problem", re.I
)
_OWN_HEADING = re.compile(
    r"\b(?:summary|description|disclosure|drawings?|embodiments?|examples?|solution|objects?|modes?|methods?"
    r"|materials|results|experiment\w*|means|invention)\b",
    re.IGNORECASE,
)
_OWN_WORK = re.compile(
    r"\b(?:(?:present|this|the|our) (?:invention|disclosure|application|study|work|paper)|inventors?"
    r"|embodiments?"
    r"|we|our|herein|here|unlike|in contrast|contrary to|instead of|compared (?:to|with)"
    r"|than (?:the |in )?(?:prior|conventional|known|existing))\b",
    re.IGNORECASE,
)
_REPORTS = r"(?:disclos|describ|teach|taught|propos|report|suggest|show|demonstrat|develop|found|us)\w*"
_EARLIER_WORK = re.compile(
    r"\b(?i:prior[- ]art|related art|in the past|heretofore|hitherto)\b"
    r"|^(?i:(?:(?:however|but),? )?(?:conventionally|traditionally|previously|until now|to date|currently))\b"
    r"|^(?i:(?:(?:however|but|for example|although|while),? )?(?:(?:in|with) )?"
    r"(?:(?:an?|the|most|many|some|such) )?"
    r"(?:conventional|traditional|existing|previous|earlier|prior(?! to)|known))\b"
    r"|\b(?i:(?:has|have) (?:\w+ )?been (?:\w+ly )?(?:proposed|reported|suggested|attempted|disclosed)"
    r"|it is (?:well[- ])?known (?:that|from|to)|(?:is|are) known from|suffers? from"
    r"|(?:drawback|disadvantage|shortcoming)s? of "
    r"(?:such|these|th(?:is|e) (?:known|approach)|known|existing))\b"
    rf"|(?:\bet al\b|\b(?:US|U\.S|EP|WO|JP|DE|CN|KR|Patent|Document"
    rf"|Literature)\b[^,;]{{0,30}}?\d)[^;]{{0,60}}?"
    rf"(?<! as)(?<! is)(?<! be)(?<! are)(?<! was)(?<! were) {_REPORTS}(?:es|s|ed)\b"
)
# A part with a reference sign, or one that "may be used", belongs to the embodiment even if it is known.
_IN_USE = re.compile(
    r"\b(?:may|can|could) (?:also )?be (?:used|employed|applied)\b|\b(?:was|were) (?:used|employed)\b"
    r"|\b[a-z]{3,} \d{2,3}[a-z]? [a-z]{2}"
)


def background_sections(paragraphs: Iterable[str]) -> Iterator[bool]:
    """For each paragraph, whether it stands under a heading such as "Background"."""
    inside = False
    for text in paragraphs:
        if len(text) < 80 and not text.endswith((".", ",", ";")):
            if _EARLIER_HEADING.search(text):
                inside = True
            elif _OWN_HEADING.search(text) and not _SAME_SECTION.search(text):
                inside = False
        yield inside


def is_background(quoted: Sequence[str], before: Sequence[str], *, under_heading: bool) -> bool:
    """Takes a quote's sentences, and those before it in its paragraph."""
    if any(map(_OWN_WORK.search, quoted)):
        return False
    if under_heading:
        return True
    if _tells_of_earlier_work(quoted[0]):
        return True
    # Once a paragraph has turned to earlier work, it stays there until it turns to its own.
    for sentence in reversed(before[-3:]):
        if _tells_of_earlier_work(sentence):
            return not any(map(_IN_USE.search, quoted))
        if _OWN_WORK.search(sentence):
            break
    return False


def _tells_of_earlier_work(sentence: str) -> bool:
    earlier = _EARLIER_WORK.search(sentence)
    if not earlier or _OWN_WORK.search(sentence):
        return False
    return "art" in earlier[0].lower() or bool(re.search(r"\d", earlier[0])) or not _IN_USE.search(sentence)
