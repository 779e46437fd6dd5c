"""The phrases of a sentence that name things, found without a parser: runs of words that carry meaning."""

import re
from dataclasses import dataclass

from indexer.prefilter.terms import STOP_WORDS, stem
from indexer.words import words

_HOLDS = re.compile(r"\b(?:contain|compris|includ|consist|ha[sv]|had\b|(?:made|formed|composed) (?:of|from))")
_MEASURES = """thickness thick, length long, width wide, height high tall, depth deep, diameter, radius radii,
    wavelength, area, distance spacing gap pitch apart, porosity, roughness, density, viscosity, hardness,
    strength, modulus, humidity, purity, yield, efficiency, elongation, transmittance, reflectance, ph,
    voltage, frequency frequencies, capacity, speed velocity"""
MEASURES = {
    word + plural: names.split()[0]
    for names in _MEASURES.split(",")
    for word in names.split()
    for plural in ("", "s", "es")
}
"""Quantities that share their units with others, so that the unit alone does not tell which is meant."""
ORDINALS = ("first", "second", "third", "fourth", "fifth")
ORDINAL = re.compile(rf"\b(?:{'|'.join(ORDINALS)}) ")
_FILLER = """about all amount amounts approximately around based both but consist consists contain contained
    containing contains could did do does during either essentially even following generally had here however
    kept made must nor optionally per preferable preferably range ranged ranges ranging respect respectively
    shall should so substantially them through thus typically use used uses using usually very we while who
    whose would"""
FILLER = STOP_WORDS.union(_FILLER.split())
_OF_VALUES = """above after average before below composition concentration content equal fraction less level
    maintained mass mean measure measured measures measuring most neither no only out over percentage period
    pressure proportion quantity reach reached reaches relative set size temperature temperatures time total
    under up value values weight without"""
_NOT_NAMES = FILLER | {*_OF_VALUES.split(), *ORDINALS, *MEASURES}
_PLACES = frozenset(
    ("on", "onto", "in", "into", "over", "under", "above", "below", "between", "to", "from", "by", "for")
)
_ARTICLES = frozenset(("a", "an", "the", "said", "each", "any", "its", *ORDINALS))
_TOKEN = re.compile(r"\(\d{1,4}[a-z]?\)|[^\W_]+|[^\w\s'’-]")
_CLAUSE_START = re.compile(
    r"[;:]|\b(?:wherein|whereas|while|but)\b|, (?:and )?(?=the |said )|\band (?=the |said )"
)


@dataclass(frozen=True)
class Phrase:
    stems: tuple[str, ...]
    start: int
    end: int
    after: str
    """The word before it, articles aside."""
    is_action: bool
    """It is a verb's form: "heated", or "heating" without an article."""

    @property
    def is_place(self) -> bool:
        return self.after in _PLACES


def phrases(sentence: str, start: int = 0, end: int | None = None) -> list[Phrase]:
    found: list[Phrase] = []
    run: list[re.Match[str]] = []
    after, has_article = "", False
    for token in [*_TOKEN.finditer(sentence, start, len(sentence) if end is None else end), None]:
        word = token[0].lower() if token else "."
        if word.strip("()").isdecimal() or (word[0] == "(" and len(word) > 1):
            continue
        # A capital letter alone is an element or a variable: "0.2 % C".
        if (
            token
            and word[0].isalnum()
            and (word not in _NOT_NAMES or (len(word) == 1 and token[0].isupper() and token.start() > 0))
        ):
            run.append(token)
            continue
        if run:
            found += _named(run, after, has_article)
            after = run[-1][0].lower()
        run, has_article = [], word in _ARTICLES
        after = after if has_article else word
    return found


def stems_of(found: list[Phrase]) -> frozenset[str]:
    return frozenset(one for phrase in found for one in phrase.stems)


def holder(sentence: str, place: int) -> frozenset[str]:
    """The thing that has what stands at this place: "core" in "the core of the rod contains iron"."""
    verb = max((found.start() for found in _HOLDS.finditer(sentence, 0, place)), default=0)
    clause = max((found.end() for found in _CLAUSE_START.finditer(sentence, 0, verb)), default=0)
    things = [p for p in phrases(sentence, clause, verb) if not p.is_action and not p.is_place]
    heads = [phrase for phrase in things if phrase.after != "of"] or things
    return frozenset(heads[-1].stems) if heads else frozenset()


def _named(run: list[re.Match[str]], after: str, has_article: bool) -> list[Phrase]:
    last = run[-1][0].lower()
    past = len(last) > 4 and last.endswith("ed") and not last.endswith("eed")
    if past and len(run) > 1:
        return [*_named(run[:-1], after, has_article), *_named(run[-1:], "", False)]
    is_action = past or (len(run) == 1 and len(last) > 5 and last.endswith("ing") and not has_article)
    stems = tuple(stem(word) for token in run for word in words(token[0]))
    return [Phrase(stems, run[0].start(), run[-1].end(), after, is_action)] if stems else []
