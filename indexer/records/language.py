"""Whether a text is English, which is all that the default model reads."""

from functools import cache
from typing import Any

_ONLY_ENGLISH = frozenset(
    {"the", "of", "and", "with", "which", "that", "this", "these", "from", "such", "each", "may"}
    | {"wherein", "comprising", "includes", "said", "embodiment"}
)


def is_english(text: str) -> bool:
    """Also true where the text is too short to tell."""
    return not foreign_language(text)


def is_surely_english(text: str) -> bool:
    return len(text[:4000].split()) >= 6 and is_english(text)


def foreign_language(text: str) -> str | None:
    """The code of the text's language, if that is clearly not English."""
    words = text[:4000].lower().split()
    # The detector takes half a second to load, and most texts are plainly English.
    if sum(word in _ONLY_ENGLISH for word in words) >= len(words) / 20 or (text.isascii() and len(words) < 6):
        return None
    ranked = dict(_detector().rank(text[:4000].lower()))
    best = max(ranked, key=ranked.__getitem__)
    return best if ranked["en"] < 0.001 and best != "zxx" else None  # zxx: no language, as in a sequence


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
