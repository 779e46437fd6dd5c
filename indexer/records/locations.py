"""Where a paragraph stands in its publication, in words that a searcher can cite."""

import re

from indexer.records.patent import Paragraph, Patent

_SMALL_WORDS = frozenset(("a", "an", "and", "for", "in", "of", "on", "or", "out", "the", "to", "with"))


def locate(patent: Patent, index: int) -> str:
    """The paragraph's printed number, else its page in a PDF, else its count from the heading above it."""
    paragraphs = patent.description
    if _is_heading(paragraphs[index]) and index + 1 < len(paragraphs):
        index += 1  # a passage that opens with a heading is cited by the paragraph under it
    paragraph = paragraphs[index]
    if paragraph.number or paragraph.page:
        number, page = f"[{paragraph.number}]", f"page {paragraph.page}"
        return (
            f"{number}, {page}" if paragraph.number and paragraph.page else page if paragraph.page else number
        )
    above = next((i for i in reversed(range(index)) if _is_heading(paragraphs[i])), None)
    if above is None:
        return f"Description, paragraph {index + 1}"
    return f"{paragraphs[above].text.rstrip(':.')}, paragraph {index - above}"


def _is_heading(paragraph: Paragraph) -> bool:
    """Judged by its looks, since tables, plain texts and the older office formats do not mark one."""
    text = paragraph.text
    if paragraph.number or len(text) > 100 or not re.fullmatch(r"[^=,;]*[A-Za-z]{4}[^=,;]*", text):
        return False
    words = [word for word in text.split() if word not in _SMALL_WORDS]
    return text.isupper() or (not text.endswith(".") and not any(word[0].islower() for word in words))
