"""A typeset fraction, which a PDF has only as a rule with letters above and below it."""

from bisect import bisect
from collections.abc import Callable

from indexer.readers import notation
from indexer.readers.pdf.drawing import Letters
from indexer.readers.pdf.page import Box, Text

_WIDEST = 250
_REACH = 18
"""No numerator's or denominator's baseline is further from the rule."""


def with_fractions(
    letters: list[Letters], rules: list[Box], text_of: Callable[[list[Letters]], str]
) -> list[Letters]:
    """Each fraction becomes one word, on the baseline of the text beside it."""
    bars = sorted((rule for rule in rules if 2 < rule.right - rule.left < _WIDEST), key=_width)
    if not bars:
        return letters
    kept = dict(enumerate(letters))
    downwards = sorted(kept, key=lambda i: letters[i].place.baseline)
    baselines = [letters[i].place.baseline for i in downwards]
    for bar in bars:  # The shortest come first, since one may stand within another.
        near = downwards[bisect(baselines, bar.top - _REACH) : bisect(baselines, bar.bottom + _REACH)]
        places = {i: kept[i].place for i in sorted(near, key=lambda i: letters[i].place.left) if i in kept}
        beside = next((place for place in places.values() if _is_on_the_axis(place, bar)), None)
        within = [
            i for i, place in places.items() if bar.left - 1 < place.left and place.right < bar.right + 1
        ]
        if not beside:
            continue
        above = [i for i in within if -0.1 < (bar.top - places[i].baseline) / beside.size < 0.7]
        below = [i for i in within if 0.3 < (places[i].baseline - bar.bottom) / beside.size < 1.3]
        if above and below and _fit(bar, [[places[i] for i in part] for part in (above, below)]):
            text = notation.fraction(*(text_of([kept[i] for i in part]) for part in (above, below)))
            first, *others = sorted({*above, *below})
            kept[first] = Letters(Text(text, bar.left, bar.right, beside.baseline, beside.size), False)
            for i in others:
                del kept[i]
    return list(kept.values())


def _width(box: Box) -> float:
    return box.right - box.left


def _is_on_the_axis(place: Text, bar: Box) -> bool:
    """The bar is at half the height of the text beside it, where an underline or a table's rule is not."""
    gap = max(place.left - bar.right, bar.left - place.right)
    return -1 < gap < 2 * place.size and 0.1 < (place.baseline - bar.bottom) / place.size < 0.5


def _fit(bar: Box, parts: list[list[Text]]) -> bool:
    """Both parts are centred on the bar, and the longer one fills it."""
    margins = [(part[0].left - bar.left, bar.right - max(one.right for one in part)) for part in parts]
    size = parts[0][0].size
    return all(abs(left - right) < 0.4 * size for left, right in margins) and min(map(sum, margins)) < size
