"""Patterns for the set phrases of a claim, which the rules for splitting it share."""

import re

MARK = r"(?:[a-zA-Z]\d?|[ivx]{2,6}|\d{1,2})"
LABEL = (
    rf"(?:\({MARK}\)|{MARK}\)|(?:[a-z]|[ivx]{{2,6}}|\d{{1,2}})\.(?= )"
    rf"|(?i:step) \(?S?{MARK}\b\)?|S\d{{1,3}}[,:.])"
)
"""What a claim letters its steps with: (a), ii), 3. or "step 1"."""
SYMBOL = (
    r"(?:(?:[Rr]ing )?(?!An?\b [a-z]{3})[A-Z][A-Za-z]{0,2}\d{0,3}[a-z]?|[a-z]\d?(?! [a-z]{4})|[α-ω])"
    r"[′″'*]{0,2}"
)
VARIABLE = (
    rf"(?:(?:each|at each occurrence,?)(?: (?:occurrence|instance))?(?: of)? )?{SYMBOL}"
    rf"(?:(?:,? (?:and|or|to|through) |, ?|[-–]){SYMBOL}){{0,20}}+"
    rf"(?:,? (?:when|if|at each|for each|which)[a-z ]{{1,40}},)?"
    r",? (?:(?:each|independently|both|together|taken) ){0,3}"
    r"(?:is|are|represents?|denotes?|stands? for|may be|can be|=)(?![a-z])"
)
"""The opening of a Markush definition: "R1 and R2 are", "each X is"."""
_NOT_STEPS = (
    "comprising|including|consisting|containing|having|being|using|according|during|depending|corresponding"
    "|resulting|extending|ranging|following|excluding|lacking|remaining|something|housing|spring|string"
    "|bearing|casing"
)
STEP = rf"(?:[a-z-]{{3,20}}ly )?(?!(?:{_NOT_STEPS})\b)[a-z-]{{3,20}}ing\b"
"""The verb that opens a method's step."""
JOINER = r"(?:(?:and/or|and|or),? )?(?:(?:further|then|optionally|subsequently|finally),? )?"

OPENS_WITH_STEP = re.compile(rf"{JOINER}(?:{LABEL} )?{STEP}", re.IGNORECASE)
TRANSITION = re.compile(
    r"\b(?:compris(?:ing|es?)|comprised of|including|includes|containing"
    r"|consist(?:ing|s)(?: essentially)? (?:of|in))\b"
    r"(?: (?:the|a) (?:\w+ )?steps?(?: of)?| steps of)?",
    re.IGNORECASE,
)
CHARACTERISING = re.compile(r"characteri[sz]ed (?:in|by)\b|the improvement\b", re.IGNORECASE)
