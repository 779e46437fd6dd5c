"""The headings that drafters put above their claims: "Claim 1 (System)", "Dependent claims"."""

import re

_MARKUP = re.compile(r"^(?:#{1,6} )?([*_]{1,3})([^*_\n]+)\1|^#{1,6} ", re.MULTILINE)
_NUMBER = r"(?:(?i:(?:in)?dependent) (?:\w+ )?(?i:claim)|Claim|CLAIM) (\d{1,4})\b"
_LIVE = r"(?!(?i:cancel|delet))"
_IN_BRACKETS = rf"[.:]?(?: [-–—])? ?[(\[]{_LIVE}[^)\]\n]{{2,80}}[)\]]{{1,2}}(?:[.:]| [-–—])?\s+(?=[^\Wa-z\d])"
_AFTER_A_DASH = rf"(?:[.:]| ?[-–—]) ?{_LIVE}(?!An? |The )[^\n.;]{{2,80}}(?<![,:])\n\s*(?=An? |The |Use )"
_TITLED = re.compile(
    rf"(?:^|(?<=[a-z]\. )(?=Claim \d+ \()){_NUMBER}"
    rf"(?:{_IN_BRACKETS}|{_AFTER_A_DASH}|(?:[.:]| ?[-–—])\s+|\n\s*(?=[A-Z]))",
    re.MULTILINE,
)
_DEPENDS = re.compile(
    rf"^{_NUMBER}\W{{1,4}}(?i:depend\w+ (?:on|from|upon) claim) (\d{{1,4}})"
    r"\W{1,6}(?=(?i:where|further|in which))",
    re.MULTILINE,
)
_KIND = re.compile(r"(?m)^(\d{1,4}\. )\((?i:(?:in)?dependent|system|method|apparatus|device)[^)\n]{0,40}\) ")
_OF_A_GROUP = re.compile(
    r"(?<=\.)\n+(?:[IVX]+\. )?(?=[A-Z])(?!An? |The )(?:[\w-]+ ){1,3}(?i:claims?)"
    r"(?: \([^)\n]*\)| \d+[-–]\d+)?:?(?=\n+(?:Claim )?\d)"
)


def without_headings(text: str) -> str:
    """Of a claim's heading only the number stays, on the line of the claim."""
    text = _DEPENDS.sub(r"Claim \1. The same as in claim \2, ", _MARKUP.sub(r"\2", text))
    text = _TITLED.sub(r"Claim \1. ", text)
    return _OF_A_GROUP.sub("", _KIND.sub(r"\1", text))
