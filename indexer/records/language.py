"""The language of a text. The cross-encoder reads only English."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

_ONLY_ENGLISH = frozenset(
    {"the", "of", "and", "with", "which", "that", "this", "these", "from", "such", "each", "may"}
    | {"wherein", "comprising", "includes", "said", "embodiment"}
)
LANGUAGE_KEYS = ("language", "lang")
_CLEARLY = 100
"""Another language counts once it is so many times as likely as English."""
_LANGUAGES = {
    "english": "en", "eng": "en", "german": "de", "ger": "de", "deu": "de", "french": "fr", "fre": "fr",
    "fra": "fr", "japanese": "ja", "jpn": "ja", "chinese": "zh", "chi": "zh", "zho": "zh", "korean": "ko",
    "kor": "ko", "spanish": "es", "spa": "es", "russian": "ru", "rus": "ru",
}  # fmt: skip


def language_code(name: str) -> str | None:
    """de for German, ger or de-DE."""
    code = re.split(r"[-_]", name.lower())[0]
    return _LANGUAGES.get(code, code) or None


def language_names(code: str) -> list[str]:
    return [code, *(name for name, meant in _LANGUAGES.items() if meant == code)]


def in_one_language(texts: Sequence[Any]) -> list[Any]:
    """Of JSON objects that each name their language, the English ones, or else those like the first.

    One that names no language may be a part of the same text, and is kept.
    """
    codes = [
        next((language_code(str(text[key])) for key in LANGUAGE_KEYS if text.get(key)), None)
        if isinstance(text, dict)
        else None
        for text in texts
    ]
    wanted = "en" if "en" in codes else next(filter(None, codes), None)
    return [text for text, code in zip(texts, codes, strict=True) if code in (wanted, None)]


def is_english(text: str) -> bool:
    """Also true where the text is too short to tell."""
    return not foreign_language(text)


def is_surely_english(text: str) -> bool:
    return len(text[:4000].split()) >= 6 and is_english(text)


def is_plainly_english(text: str) -> bool:
    """Quick, since it only counts English's small words. False where it cannot tell."""
    words = text[:4000].lower().split()
    return len(words) >= 6 and _has_small_words(words)


def foreign_language(text: str) -> str | None:
    """The code of the text's language, if that is clearly not English."""
    words = text[:4000].lower().split()
    # The detector takes half a second to load, and most texts are plainly English.
    if _has_small_words(words) or (text.isascii() and len(words) < 4):
        return None
    ranked = dict(_detector().rank(text[:4000].lower()))
    best = max(ranked, key=ranked.__getitem__)
    if ranked[best] < _CLEARLY * ranked["en"] or best == "zxx":  # zxx: no language, as in a sequence
        return None
    return "zh" if best in ("wuu", "yue") else str(best)  # No office publishes in Wu or Cantonese.


def _has_small_words(words: list[str]) -> bool:
    return sum(word in _ONLY_ENGLISH for word in words) >= len(words) / 20


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
