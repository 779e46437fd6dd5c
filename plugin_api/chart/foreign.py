"""The passages of a foreign text, of which a cell cites the nearest in meaning."""

import re
from collections.abc import Iterator, Sequence

from plugin_api.chart.matching import Excerpt, paragraphs
from plugin_api.search.passages import Span

NEAR = 0.25
"""The cosine of two meanings from which a passage is possible. See benchmarks/chart_foreign.py."""
EXCERPT_BYTES = 450
"""In any script, that is two or three sentences, and less than the embedder reads."""


def foreign_excerpts(spans: Sequence[Span]) -> Iterator[Excerpt]:
    """Each ends where a sentence does, or else a word, or else anywhere."""
    for span, paragraph in zip(spans, paragraphs(spans), strict=False):
        most = EXCERPT_BYTES * len(span.text) // len(span.text.encode(errors="replace"))
        ends = (r"[。！？]|[.!?](?=\s)|$", r"[\s，、；]", "")
        for text in re.findall("|".join(rf"\S.{{0,{most}}}(?:{end})" for end in ends), span.text, re.DOTALL):
            yield Excerpt(span, paragraph, text.strip())
