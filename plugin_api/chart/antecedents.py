"""What an element means by "said second layer": the words with which the claim introduced that layer."""

import re
from collections.abc import Sequence
from functools import lru_cache

from plugin_api.chart.phrases import ORDINALS, phrases

MOST = 6
"""References that are followed for one element."""

_ORDINAL = "|".join(ORDINALS)
_REFERS = re.compile(
    rf"\b(?:the|said) (?:(?:at least one|one or more|plurality of) )?(?:(?P<ordinal>{_ORDINAL}) )?$", re.I
)
_INTRODUCES = re.compile(
    rf"\b(?:an?|at least one|one or more|plurality of) (?:(?P<ordinal>{_ORDINAL}) )?$", re.I
)
_DEFINES = re.compile(
    r"(?: \([^)]{1,20}\))?,? (?:(?:which|that) is )?"
    r"(?:(?:(?:made|formed|composed|consisting) )?of|(?:made|formed) from|comprising|containing) (?:an? )?"
)


def antecedents(element: str, earlier: Sequence[str]) -> list[str]:
    """For each thing that the element refers back to, the phrase that introduced it, if that says more."""
    references = [
        (phrase, refers["ordinal"])
        for phrase in phrases(element, 0, 3000)
        if (refers := _REFERS.search(element, max(0, phrase.start - 40), phrase.start))
    ]
    introduced = [one for text in earlier for one in _introduced(text)] if references else []
    found = []
    for phrase, ordinal in references[:MOST]:
        # The phrase may run on into its verb ("the layer covers"), so its opening words are tried too.
        names = (phrase.stems[:count] for count in range(len(phrase.stems), 0, -1))
        for name in names:
            named = [(s, text) for own, s, text in introduced if own == ordinal and s[-len(name) :] == name]
            exact = [(stems, text) for stems, text in named if stems == name]
            if len(exact or named) == 1:
                text = (exact or named)[0][1]
                found += (
                    [text] if len(text.split()) > len(name) + bool(ordinal) and text not in element else []
                )
            if named:
                break
    return list(dict.fromkeys(found))


@lru_cache(maxsize=1024)
def _introduced(text: str) -> list[tuple[str | None, tuple[str, ...], str]]:
    """Each thing that the text names for the first time: its ordinal, its stems and its defining words."""
    things = []
    for phrase in phrases(text, 0, 3000):
        if new := _INTRODUCES.search(text, max(0, phrase.start - 40), phrase.start):
            defined = _DEFINES.match(text, phrase.end)
            material = phrases(text, defined.end(), defined.end() + 80)[:1] if defined else []
            end = (
                material[0].end if defined and material and material[0].start == defined.end() else phrase.end
            )
            things.append(
                (
                    new["ordinal"],
                    phrase.stems,
                    text[new.start("ordinal") if new["ordinal"] else phrase.start : end],
                )
            )
    return things
