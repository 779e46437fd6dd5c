"""Formats that are not read. Each is refused by name, since it would be misread as prose or as a record."""

import re
from collections import Counter
from collections.abc import Set

_TEXTS = {
    "RIS": r"^TY {1,3}- ?\w+\s*\n(?:.*\n)?[A-Z][A-Z\d] {1,3}-",
    "BibTeX": r"^\s*@[A-Za-z]+\s*[{(][^\s,]*,\s*[\w-]+\s*=",
    "tagged text of Derwent or Web of Science": r"^FN .*\nVR \d|^PT [A-Z]\s*\n[A-Z][A-Z\d] ",
    "PubMed's tagged text": r"^PMID- ?\d",
    "EndNote's tagged text": r"^%0 \w.*\n%\w ",
}
_TAG = re.compile(r"([A-Z][A-Z\d]{1,3})(?: *[-:] +|\s+)\S|(\w[\w ()/.]{0,30}): +\S")
_NAMING_TAGS = re.compile(r"TI|T1|PN|TTL|.*(?:title|number|no\.?)", re.IGNORECASE)
# For each tool, keys that only its records have together.
_JSON = {
    "Lens": ["lens_id biblio", "lens_id jurisdiction", "lens_id external_ids"],
    "the Harvard USPTO Patent Dataset (HUPD)": [
        "decision application_number",
        "date_published application_number",
        "full_description publication_number",
    ],
    "PatentsView": ["patents count", "patent_id patent_title", "patent_number patent_title"],
    "the EPO's Open Patent Services": ["ops:world-patent-data"],
    "the USPTO's Open Data Portal": ["patentFileWrapperDataBag", "applicationMetaData"],
    "OpenAlex": ["display_name publication_year", "abstract_inverted_index"],
    "Semantic Scholar": ["paperId"],
    "CSL or Crossref": ["type issued", "DOI container-title"],
}


def refusal_of_text(opening: str) -> str | None:
    name = next((name for name, sign in _TEXTS.items() if re.search(sign, opening[:20_000], re.M)), None)
    if name or _is_tagged(opening[:20_000]):
        return f"it is {name or 'tagged text'}, which is not read. Export the list as CSV or Excel."
    return None


def refusal_of_json(keys: Set[str]) -> str | None:
    tool = next((tool for tool, signs in _JSON.items() if any(keys >= set(s.split()) for s in signs)), None)
    return (
        tool and f"it is the JSON of {tool}, which is not read. Export CSV, or map its fields with --fields."
    )


def _is_tagged(opening: str) -> bool:
    """Whether most lines open with a label, and the labels come round again as they do for each record."""
    lines = [line for line in opening.splitlines() if line[:1].strip()]
    tags = Counter(found[1] or found[2] for line in lines if (found := _TAG.match(line)))
    repeated = [tag for tag, count in tags.items() if count > 1]
    return tags.total() > len(lines) / 2 and len(repeated) > 1 and any(map(_NAMING_TAGS.fullmatch, repeated))
