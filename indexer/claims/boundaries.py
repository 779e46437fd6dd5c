"""The places in a claim where one limitation may end and the next begin."""

import re
from collections.abc import Iterator
from itertools import pairwise

from indexer.claims.commas import action_boundaries, inner_boundaries, opens_an_action
from indexer.claims.sentences import sentence_starts
from indexer.claims.vocabulary import JOINER, LABEL, MARK, OPENS_WITH_STEP, STEP, TRANSITION, VARIABLE

_CLAUSE = (
    r"(?i:where(?:in|by)|characteri[sz]ed in\b|provided(?:,? however,)? that|with the provisos? that"
    r"|the improvement (?:compris|where|being|consist))"
)
_PUNCTUATION = re.compile(r"; ?|(?<!NO)(?<!NOs)(?<!NOS)(?<!No)(?<!NO\.)(?<!ID)(?<!\d): ")
_BEFORE_CLAUSE = re.compile(
    rf"(?<= ){JOINER}{_CLAUSE}|(?<=, ){JOINER}(?:where|in which|characteri[sz]ed by|further compris\w+)\b"
    rf"|(?<= )(?:where|in which):? (?={VARIABLE})"
)
_LATE_TRANSITION = re.compile(
    rf", (?:(?:the|said) (?:method|process) )?comprising (?:the steps of )?(?={STEP})"
)
_BEFORE_LABEL = re.compile(
    rf"(?:(?<=, ){JOINER}|(?<= )(?:and|or) )(?={LABEL} (?!and\b|or\b|to\b|is\b|are\b))"
)
_DASH = r"[-–—•](?: (?=[a-z]{2}|An? |a )|(?=an? ))"
_BEFORE_DASH = re.compile(rf"(?:(?<=[,:] ){JOINER}|(?<= )(?:and|or) )(?={_DASH})")
_BEFORE_BARE_DASH = re.compile(
    rf"(?<=[^,;:] )(?<! and )(?<! or )(?=• [a-z]|{_DASH}(?i:an?|at least|means|\w+ing)\b)"
)
_ENDS_A_LINE = re.compile(r"(?:,|\b(?:to|of|by|at least|comprises|comprising|includes|including))$")
_OPENS_A_LINE = re.compile(rf"{LABEL} |{VARIABLE}|[-–—•] ")
_ANNOUNCES = re.compile(
    r",? ?(?:[\w ]{0,20}(?:following \w+|steps?|as follows|\bof)|(?:in|by) [\w ]{1,20})? ?"
)


def boundaries(claim: str, line_ends: set[int]) -> list[int]:
    """Offsets into a claim on one line. `line_ends` are those at which its author began a new line."""
    text = _without_asides(claim)
    preamble = _end_of_preamble(text)
    cuts = {0, preamble, len(text), *sentence_starts(text)}
    cuts |= {found.end() for found in _PUNCTUATION.finditer(text)}
    cuts |= {found.start() for found in _BEFORE_CLAUSE.finditer(text)}
    cuts |= {found.end() for found in _LATE_TRANSITION.finditer(text)} if not preamble else set()
    cuts |= set(_line_boundaries(text, line_ends, preamble))
    cuts |= {
        found.start() for found in _BEFORE_LABEL.finditer(text, preamble) if _continues_labels(text, found)
    }
    if re.search(rf"(?::|comprising|including) {_DASH}", text):
        cuts |= {found.start() for dash in (_BEFORE_DASH, _BEFORE_BARE_DASH) for found in dash.finditer(text)}
    follows_to = False
    listed = ";" in text or any(end > preamble + 2 for end in line_ends)
    for start, end in pairwise(sorted(cuts)):
        before = text[max(0, start - 5) : start]
        follows_to = before == " to: " or (follows_to and not before.endswith(("; ", ". ")))
        if follows_to:
            cuts |= {start + offset for offset in action_boundaries(text[start:end])}
            if not re.search("[,;]", text[start:end]):  # Then only the lines part the steps.
                cuts |= {place for place in line_ends if start < place < end and opens_an_action(text, place)}
        if start >= preamble:
            alone = not listed or _BEFORE_CLAUSE.match(text, end)
            inner = inner_boundaries(text[start:end], is_body=start == preamble > 0 and bool(alone))
            cuts |= {start + offset for offset in inner}
    return sorted(cuts)


def _without_asides(claim: str) -> str:
    """With what stands in brackets blanked out. A bracket that is never closed hides nothing."""
    label = re.compile(rf"\({MARK}\)")
    for _ in range(3):
        claim = re.sub(
            r"[(\[][^()\[\]]{0,300}+[)\]]",
            lambda m: m[0] if label.fullmatch(m[0]) else "_" * len(m[0]),
            claim,
        )
    return claim


def _end_of_preamble(text: str) -> int:
    """After the claim's own transition, which need not be the first "comprising". 0 if it has none."""
    stop = re.search(rf"[;:]|{_CLAUSE}", text[:2000])
    limit = stop.start() if stop else 2000
    found = [t for t in TRANSITION.finditer(text, 0, limit) if not text.endswith("group ", 0, t.start())]
    if found and stop and stop[0] == ":" and _ANNOUNCES.fullmatch(text, found[-1].end(), limit):
        return min(limit + 2, len(text))
    strength, _, end = max(((_strength(text, t), -t.start(), t.end()) for t in found), default=(0, 0, 0))
    return len(text) - len(text[end:].lstrip(" :,;")) if strength else 0


def _strength(text: str, transition: re.Match[str]) -> int:
    """How surely this is the claim's own transition, and not a word about one of its parts."""
    before, after = text[: transition.start()], text[transition.end() : transition.end() + 60].lstrip(" ,")
    repeated = re.search(r", (?:the|said|which) (?:[\w-]+ ){0,5}([\w-]+) $", before[-90:])
    if repeated and repeated[1].lower() in text[:100].lower():
        return 4
    if OPENS_WITH_STEP.match(after) and re.search(r"(?i)\b(?:method|process)\b", before[:60]):
        return 3 if transition[0].lower().startswith(("compris", "consist")) else 2
    in_a_clause = re.search(r"\b(?:that|which|configured to|capable of) (?!.*, ).+", before)
    if transition[0].lower().startswith(("compris", "consist")):
        return 0 if in_a_clause and after.startswith(("said ", "the ")) else 3
    return int(before.endswith(", ") or (not in_a_clause and len(before.split()) <= 8))


def _line_boundaries(text: str, line_ends: set[int], preamble: int) -> Iterator[int]:
    for end, next_end in pairwise([*sorted(line_ends), len(text)]):
        before = text[max(0, end - 30) : end].rstrip()
        joiner = re.search(r"(?:^| )((?:and/or|and|or),?)$", before)
        is_table_row = " | " in text[end:next_end]
        if end <= preamble:
            continue
        if joiner:
            yield end - len(joiner[1]) - 1
        elif is_table_row or _ENDS_A_LINE.search(before) or _OPENS_A_LINE.match(text[end : end + 200]):
            yield end


def _continues_labels(text: str, found: re.Match[str]) -> bool:
    """Whether the label follows one that opens a limitation: "comprising (a) heating, and (b) cooling"."""
    before = text[max(0, found.start() - 1500) : found.start()]
    opened = re.search(
        rf"(?:[:;] (?:and )?|(?:comprising|comprises|including|steps of|wherein),? ){LABEL} ", before
    )
    return bool(opened) and not re.search(rf"(?:\bsteps? |{LABEL},? )$", before[-12:])
