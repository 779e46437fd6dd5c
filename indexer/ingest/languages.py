"""Whether a text that names no language is English, which is all that the default model reads."""

import re
from collections import Counter

from indexer.records.patent import Patent

# Frequent words that no other language in the table, and no usual abbreviation, shares.
_WORDS = {
    "en": "the of and to is with for which that from by are or wherein comprising said",
    "de": "der das und ist mit eine einer einem einen von zur zum wird werden dass durch nicht für auf ein",
    "fr": "le les une est dans pour avec sont qui du sur au aux ledit ladite selon caractérisé et",
    "es": "el los las y según dicho dicha caracterizado está puede tiene",
    "it": "il della che di è delle degli gli nella detto sono",
    "pt": "uma não são ao pelo pela os em",
    "nl": "het een voor wordt zijn waarbij worden niet",
    "sv": "och att är för till ett som av",
    "pl": "się jest oraz że przez według",
}
_LANGUAGE_OF = {word: language for language, words in _WORDS.items() for word in words.split()}
_SCRIPTS = {
    "ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]", "ru": "[\u0400-\u04ff]",
    "ar": "[\u0600-\u06ff]", "he": "[\u0590-\u05ff]", "th": "[\u0e00-\u0e7f]", "el": "[\u03ac-\u03ce]{3}",
}  # fmt: skip


def foreign_language(patent: Patent) -> str | None:
    """The language of the text that would be read, if it is clearly not English."""
    texts = [paragraph.text for paragraph in patent.description] or [patent.abstract, *patent.claims]
    sample = " ".join(text[:400] for text in texts[:: len(texts) // 8 + 1]).lower()
    if not sample.isascii():
        for language, script in _SCRIPTS.items():
            if len(re.findall(script, sample)) > len(sample) / 8:
                return language
    votes = Counter(map(_LANGUAGE_OF.get, sample.split()))
    english = votes.pop("en", 0)
    votes.pop(None, 0)
    return next((language for language, count in votes.most_common(1) if count >= 3 + 2 * english), None)
