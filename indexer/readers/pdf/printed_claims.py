"""Finding the claims at the end of a printed patent, and mending the numbers that OCR misread."""

import re
from collections import defaultdict
from itertools import zip_longest

from indexer.claims.misreadings import without_misreadings

_HEADING = re.compile(
    r"(?:\bclaimed\s*is\W?|^(?:We|I|Applicants?)\s*claims?\W?|^CLAIMS?\W?"
    r"|\b(?:[wW]hat|[iI]nvention|[iI]t|following)\b[^\n]{0,40}claim(?:ed)?\b[^\n]{0,80}[:;])\s*\n\s*",
    re.MULTILINE,
)
_SURE_HEADING = re.compile(r"claimed\s*is\W?\s*$|^(?:We|I)\s*claim")
_LABEL = re.compile(
    r"^(?P<number>[\dSBOILlg§]{1,3})(?:\.? ?[-–] ?(?P<last>\d{1,3}))?"
    r"(?: ?(?P<stop>[.,:)]) ?| )(?=(?(stop)[A-Z]|[A-Z][a-z ])|\(\w{6})",
    re.MULTILINE,
)
_LOOKALIKES = {"S": "[58]", "§": "[58]", "B": "8", "O": "0", "I": "1", "L": "1", "l": "1", "g": "[89]"}
_REFERENCE = re.compile(r"(?<=claim )[\dSBOILlg]{1,3}\b")
_CANCELLED = re.compile(r"^(\d+(?:-\d+)?\.) \(c\w{4,7}d\)\W?$", re.MULTILINE)
_NUMBERED_PARAGRAPH = re.compile(r"^\[\d{4}\]", re.MULTILINE)


def claims_start(text: str) -> tuple[int, int] | None:
    """Where the description ends and where the claims start. An application has no heading above them."""
    last_paragraph = max((found.start() for found in _NUMBERED_PARAGRAPH.finditer(text)), default=0)
    for heading in reversed(list(_HEADING.finditer(text, last_paragraph))):
        if _LABEL.match(text, heading.end()) or _SURE_HEADING.search(heading[0]):
            return text.rfind("\n", 0, heading.start() + 1) + 1, heading.end()
    # A formula's "I" may stand among the claims, but the true first claim has its successor after it.
    later, starts = set(), []
    for label in reversed(list(_LABEL.finditer(text, last_paragraph))):
        # A list of references or of embodiments is numbered too, but does not speak of claims.
        if _looks_like(label["number"], 1) and re.search(
            r"claim ?\d", text[label.end() : label.end() + 10_000]
        ):
            starts.append((str(int(label["last"] or 1) + 1) in later, label["number"] == "1", label.start()))
        later.add(label["number"])
    return (max(starts)[2],) * 2 if starts else None


def with_mended_numbers(claims: str) -> str:
    """A label becomes the number that is due if it looks like it, or if the next label is the one after."""
    labels = [
        label
        for label in _LABEL.finditer(claims)
        if not claims.endswith(("claim\n", "claims\n"), 0, label.start())
    ]
    due, end, parts = 1, 0, []
    meanings = defaultdict[str, set[int]](set, {"I": {1}, "l": {1}})
    for label, following in zip_longest(labels, labels[1:]):
        read = label["number"]
        fills_a_gap = label["stop"] and following and _looks_like(following["number"], due + 1)
        if _looks_like(read, due) or (fills_a_gap and claims.endswith(".\n", 0, label.start())):
            parts += [
                claims[end : label.start()],
                f"{due}-{label['last']}. " if label["last"] else f"{due}. ",
            ]
            meanings[read].add(due)
            due, end = int(label["last"] or due) + 1, label.end()
        elif read.isdecimal() and label["stop"] and due < int(read) < due + 4:
            due = int(label["last"] or read) + 1

    def mend(reference: re.Match[str]) -> str:
        """Where the label S stood for 8 and never for 5, so does "claim S"."""
        meant = meanings[reference[0]]
        return str(*meant) if len(meant) == 1 and not reference[0].isdecimal() else reference[0]

    claims = re.sub(r"\b(of|to|in)claim\b", r"\1 claim", "".join(parts) + claims[end:])
    claims = without_misreadings(_CANCELLED.sub(r"\1 (canceled)", claims))
    return _REFERENCE.sub(mend, claims)


def _looks_like(read: str, number: int) -> bool:
    return bool(re.fullmatch("".join(_LOOKALIKES.get(sign, sign) for sign in read), str(number)))
