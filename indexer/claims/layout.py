"""Removing what a page or an amendment leaves in pasted claims: margin numbers, headers and deleted words."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from indexer.claims.hyphens import with_whole_words
from indexer.records.pictures import PICTURE

_DELETED = re.compile(
    r"\[\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]\]|~~[^~]{1,2000}+~~|<(del|s|strike)>[^<]*+</\1>|(?:.\u0336)++"
)
_INSERTION_MARK = re.compile(r"</?(?:u|ins)>|\u0332")
# Before 2003, and still in a reissue, single brackets delete. In a formula they touch their neighbours.
_DELETED_OLD_STYLE = re.compile(
    rf"(?<=\s)(?!{re.escape(PICTURE)})\[(?!(?i:claim))[\w ,;.-]{{1,200}}+\](?=[\s,;.])"
)
_AMENDED = re.compile(r"\((?:(?:once|twice|three times) )?amended\)", re.IGNORECASE)
_BOLD_NUMBER = re.compile(r"\*\*((?:Claim )?\d{1,4}[.:)]?)\*\*")
_INVISIBLE = re.compile(r"\u00ad\s*+|[\u200b\u2060\ufeff]")

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_HEADER_PART = (
    r"(?:PCT/[A-Z]{2} ?[\d/]{6,12}|[A-Z]{2}[ -]?(?:RE ?)?\d[\d ,/-]{4,14}\d(?: ?[A-Z]\d?\b)?"
    rf"|{_MONTH} \d{{1,2}}, \d{{4}}|\d{{1,2}} {_MONTH} \d{{4}}|\d{{1,4}}[./-]\d{{1,2}}[./-]\d{{1,4}}"
    r"|(?i:page|sheet|seite) \d{1,4}(?: ?(?:of|/|von) ?\d{1,4})?|\d{1,4} ?(?:of|/) ?\d{1,4} (?i:pages)"
    r"|[-–—] ?\d{1,4} ?[-–—]|U\.S\. Patent|Patent Application Publication|PATENT|CONFIDENTIAL"
    r"|(?i:(?:substitute|amended|replacement|rectified) sheet)(?: \([^)]{0,20}\))?|(?:\* ?){3,9}"
    r"|[-_=]{3,200})"
)
_HEADER = re.compile(
    rf"(?:\d{{1,4}} )?(?>{_HEADER_PART}(?: \d{{1,3}}(?= [A-Z]))?[ |,]{{0,3}}){{1,5}}(?:\d{{1,4}})?"
    r"|(?i:(?:(?:U\.?S\.? )?(?:patent )?(?:appl(?:ication|n?\.?)|serial)"
    r"|(?:att(?:orne)?y\.?(?:'s)? )?(?:docket|dkt\.?)"
    r"|our) (?:serial )?(?:no\b|number\b|ref\b|#)|att(?:orne)?y\.? (?:docket|dkt)"
    r"|(?:amdt\.|amendment|response|reply)"
    r" (?:dated|to (?:the )?(?:non-final |final )?office action)).{0,120}(?<![;,:])"
)
_BARE_NUMBER = re.compile(r"\d{1,4}|\d{1,3} ?(?:of|/) ?\d{1,3}")
_TITLE = re.compile(
    r"(?:[A-Z][^\s,;:]{0,30}+(?: (?:et al\.|[a-z]{2,4}|[\W\d]{1,12}))?(?: |$)){1,10}(?<![a-z]\.)"
)
_AT_START = re.compile(r"^(\d{1,3}) (?=\S)")
_AT_END = re.compile(r"(?<=\S) (\d{1,3})$")
_CLAIM_START = re.compile(r"\d{1,4} ?[.)] +[A-Z(\[]")
_BEFORE_A_VALUE = re.compile(
    r"\b(?:claims?|nos?[.:]+|figs?\.|steps?|formula|compound|example|table|about|least|most|than|from"
    r"|between|(?<!one )(?<!ing )of|to|pH)$",
    re.IGNORECASE,
)
_AFTER_A_VALUE = re.compile(
    r"[%°×]|(?:to|or|and) (?:about )?\d|or (?:more|less)"
    r"|(?:[nμµmck]?(?:m|g|[lL]|s|M|V|W|Hz|Pa)|wt|mol|ppm|percent"
    r"|degrees|(?:second|minute|hour|day|time|part)s)\b"
)


def without_layout(text: str, *, headers: bool = True) -> str:
    """With `headers` off, page headers and page numbers stay."""
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    lines = [
        " ".join(line.split()) for line in _BOLD_NUMBER.sub(r"\1", _INVISIBLE.sub("", text)).splitlines()
    ]
    lines = _without_margin_numbers(lines)
    text = "\n".join(_without_headers(lines) if headers else lines)
    return _without_deletions(with_whole_words(text)).strip()


def _without_deletions(text: str) -> str:
    plain = _INSERTION_MARK.sub("", _DELETED.sub("\0", text))
    if plain == text and _AMENDED.search(text):
        plain = _DELETED_OLD_STYLE.sub("\0", text)
    return re.sub(r"(?:(?<=\s)|^)\0[\0 ]*+| \0++(?=[,;.])|\0", "", plain)


def _without_margin_numbers(lines: list[str]) -> list[str]:
    lines = list(lines)
    for side in (_AT_START, _AT_END):
        found = {i: m for i, line in enumerate(lines) if (m := side.search(line))}
        numbers = {i: int(m[1]) for i, m in found.items()}
        numbers |= {i: int(line) for i, line in enumerate(lines) if len(line) < 4 and line.isdecimal()}
        values = {i for i, m in found.items() if _reads_as_value(lines, i, m)}
        margin = _counting_lines(lines, numbers, values)
        margin |= _lone_margin_numbers(lines, found, values, margin)
        for i in margin:
            lines[i] = lines[i][: found[i].start()] + lines[i][found[i].end() :] if i in found else ""
    return lines


def _reads_as_value(lines: list[str], i: int, number: re.Match[str]) -> bool:
    before = lines[i][: number.start()] or (lines[i - 1] if i else "")
    after = lines[i][number.end() :] or (lines[i + 1] if i + 1 < len(lines) else "")
    return bool(_BEFORE_A_VALUE.search(before[-12:]) or _AFTER_A_VALUE.match(after))


def _counting_lines(lines: list[str], numbers: dict[int, int], values: set[int]) -> set[int]:
    """The lines whose numbers rise in step with the lines themselves: by five, or on every line by one."""
    filled = [i for i, line in enumerate(lines) if line]
    every_line = 2 * len(numbers) > len(filled) and any(
        _CLAIM_START.match(lines[i].partition(" ")[2]) for i in numbers
    )
    links = []
    for place, i in enumerate(filled):
        if i not in numbers:
            continue
        if every_line:
            links += [(i, j) for j in filled[place + 1 : place + 2] if numbers.get(j) == numbers[i] + 1]
        if numbers[i] % 5 == 0:
            # Some offices count blank lines, and a copy from a PDF drops them, so the gap may not be five.
            near = [j for gap in (5, 4, 6, 3, 7, 2) for j in filled[place + gap : place + gap + 1]]
            for j in [j for j in near if numbers.get(j) == numbers[i] + 5][:1]:
                links += [(i, j)] if filled[place + 5 : place + 6] == [j] or not {i, j} & values else []
    certain = any(i not in values and j not in values for i, j in links)
    return {i for link in links for i in link} if certain else set()


def _lone_margin_numbers(
    lines: list[str], found: dict[int, re.Match[str]], values: set[int], margin: set[int]
) -> set[int]:
    """A short text or a last page has only one. It stands between two claims, or on the fifth line."""
    lone, since, expected = set(), 0, 0
    for i, line in enumerate(lines):
        since = 0 if i in margin else since + bool(line)
        if i in found and i not in margin and int(found[i][1]) % 5 == 0:
            number = found[i]
            between = _CLAIM_START.match(line, number.end()) or re.search(
                r"[a-z]{4}\.$", line[: number.start()]
            )
            # A reference sign may end a line, but seldom starts one.
            fifth = since >= 5 if margin else since in (5, 6) and not number.start() and i not in values
            if (
                between
                or (int(number[1]) == expected and i not in values)
                or (number[1] == "5" and fifth and (i not in values or since < 9))
            ):
                lone.add(i)
                since, expected = 0, int(number[1]) + 5
    return lone


def _without_headers(lines: list[str]) -> list[str]:
    filled = [i for i, line in enumerate(lines) if line]
    before, after = {j: i for i, j in pairwise(filled)}, dict(pairwise(filled))
    headers = {i for i in filled if len(lines[i]) < 200 and _HEADER.fullmatch(lines[i])}
    in_tables = _figures_of_tables([(i, lines[i]) for i in filled if i not in headers])
    for i in filled:
        if _BARE_NUMBER.fullmatch(lines[i]) and i not in in_tables:
            previous, following = (lines[side[i]] if i in side else "" for side in (before, after))
            numbers_a_claim = re.match(r"(?:An?|The) ", following) and not previous[-1:].islower()
            has_a_unit = _AFTER_A_VALUE.match(following) and not previous[-1:].isdecimal()
            is_text = numbers_a_claim or has_a_unit or _BEFORE_A_VALUE.search(previous[-12:])
            if after.get(i) in headers or not is_text:
                headers.add(i)
    # A running title is known by standing beside the page number more than once.
    beside = {side[i] for i in headers for side in (before, after) if i in side} - headers
    titles = Counter(lines[i] for i in beside if _TITLE.fullmatch(lines[i]))
    headers |= {i for i in beside if titles[lines[i]] > 1}
    return [line for i, line in enumerate(lines) if i not in headers] if len(headers) < len(filled) else lines


def _figures_of_tables(lines: list[tuple[int, str]]) -> set[int]:
    """A table is pasted with each cell on a line. The numbers of pages never stand so close."""
    places = [place for place, (_, line) in enumerate(lines) if _BARE_NUMBER.fullmatch(line)]
    groups: list[list[int]] = []
    for place in places:
        if not groups or place - groups[-1][-1] > 3:
            groups.append([])
        groups[-1].append(place)
    # With no words among them, they are the numbers of a page's columns or lines.
    return {lines[place][0] for group in groups if group[-1] - group[0] >= len(group) for place in group}
