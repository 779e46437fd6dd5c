"""The passages of a foreign text, of which a cell cites the nearest in meaning."""

import math
import re
from collections.abc import Iterator, Sequence

from plugin_api.chart.matching import Excerpt, paragraphs
from plugin_api.search.passages import Span

EXCERPT_BYTES = 450
"""In any script, that is two or three sentences, and less than the embedder reads."""
_HEADING_BYTES = 30


def least_cosine(excerpts: int) -> float:
    """From which a passage is possible. The more there are, the nearer the best of them comes by chance."""
    return 0.25 + 0.02 * math.log(excerpts)


def foreign_excerpts(spans: Sequence[Span]) -> Iterator[Excerpt]:
    """Each ends where a sentence does, or else a word, or else anywhere. A heading is near to anything."""
    for span, paragraph in zip(spans, paragraphs(spans), strict=False):
        size = len(span.text.encode(errors="replace"))
        if len(spans) > 1 and size < _HEADING_BYTES and not span.text.endswith((".", "。")):
            continue
        most = EXCERPT_BYTES * len(span.text) // size
        ends = (r"[。！？]|[.!?](?=\s)|$", r"[\s，、；]", "")
        for text in re.findall("|".join(rf"\S.{{0,{most}}}(?:{end})" for end in ends), span.text, re.DOTALL):
            yield Excerpt(span, paragraph, text.strip())
