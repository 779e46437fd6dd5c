"""Counts of a search's documents by applicant, class and the like, each with the keywords that select it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from indexer.records.classes import main_group
from indexer.records.patent import Patent
from plugin_api.api.search import Facet, Group

_QUERIES = {
    "applicant": 'applicant="{}"',
    "inventor": 'inventor="{}"',
    "cpc": "cpc={}/exact",
    "year": "published={}",
    "country": "country={}",
    "language": "lang={}",
}
# Between quotes these would still end the phrase or truncate a word.
_SPECIAL = str.maketrans(dict.fromkeys('"“”„«»*?#$\\', " "))


def facets(counts: Mapping[str, Sequence[tuple[str, int]]]) -> dict[str, list[Facet]]:
    return {
        name: [
            Facet(value=value, count=count, query=query.format(" ".join(value.translate(_SPECIAL).split())))
            for value, count in counts.get(name, ())
        ]
        for name, query in _QUERIES.items()
    }


def main_groups(records: Sequence[Patent], most: int = 5) -> list[Group]:
    scheme: Literal["ipc", "cpc"] = "cpc" if any(record.cpc for record in records) else "ipc"
    counts: Counter[str] = Counter()
    for record in records:
        codes = (record.cpc if scheme == "cpc" else None) or record.ipc
        counts.update(list(dict.fromkeys(main_group(code) for code in codes if "/" in code)))
    return [Group(scheme=scheme, code=code, hits=hits) for code, hits in counts.most_common(most)]
