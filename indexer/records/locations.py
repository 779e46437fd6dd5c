"""Where a paragraph stands in its publication, in words that a searcher can cite."""

import re
from collections.abc import Iterator

from indexer.claims.splitting import read_label
from indexer.records.patent import Paragraph, Patent

_SMALL_WORDS = frozenset(("a", "an", "and", "for", "in", "of", "on", "or", "out", "the", "to", "with"))


def locate(patent: Patent, index: int) -> str:
    """The paragraph's printed number and its page in a PDF, or else its count from the heading above it."""
    return locate_all(patent)[index]


def locate_all(patent: Patent) -> list[str]:
    """The place of each paragraph. A heading has that of the paragraph under it."""
    places: list[str] = []
    heading, count, waiting = "Description", 0, 0
    for paragraph in patent.description:
        waiting += 1
        if _is_heading(paragraph) and paragraph is not patent.description[-1]:
            heading, count = paragraph.text.strip("*").rstrip(":."), 0
            continue
        count += 1
        printed = [f"[{paragraph.number}]"] * bool(paragraph.number) + [f"page {paragraph.page}"] * bool(
            paragraph.page
        )
        places += [", ".join(printed) or f"{heading}, paragraph {count}"] * waiting
        waiting = 0
    return places


def front_parts(patent: Patent) -> Iterator[tuple[str, str]]:
    """The place and the text of the abstract, and of each claim."""
    yield "Abstract", patent.abstract
    number = 0
    for claim in patent.claims:
        number = read_label(claim)[0] or number + 1
        yield f"Claim {number}", claim


def _is_heading(paragraph: Paragraph) -> bool:
    """Judged by its looks, since tables, plain texts and the older office formats do not mark one."""
    text = paragraph.text
    if (
        paragraph.number
        or paragraph.page
        or len(text) > 100
        or not re.fullmatch(r"[^=,;]*[A-Za-z]{4}[^=,;]*", text)
    ):
        return False
    words = [word for word in text.split() if word not in _SMALL_WORDS]
    return text.isupper() or (not text.endswith(".") and not any(word[0].islower() for word in words))
