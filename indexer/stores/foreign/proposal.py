"""Proposing a field map from an index's mapping and a few of its documents."""

import json
import re
import textwrap
from collections.abc import Iterator
from datetime import date

from indexer.query.tree import DATES, SECTIONS, Between, Classified, Has, Linked, Near, Node, QueryPhrase
from indexer.records.numbers import parse_id
from indexer.stores.fields import NAMES, FieldMap, values_at
from indexer.stores.foreign import abilities
from indexer.stores.foreign.layout import ForeignLayout, readable_classes
from indexer.stores.foreign.survey import DATE_TYPES, Survey
from indexer.stores.protocol import Filters

_CITATIONS = r"(?:cit(?:ations?|ed|es)|ref(?:erence)?s)"
_CLUES = {
    # In this order each field takes the best path that is left. A clue matches whole words of a path.
    "citations.id": (
        rf"{_CITATIONS}.* (?:id|number|no|num|pn|ucid)$",
        rf"{_CITATIONS}$",
        f"{_CITATIONS} patents$",
    ),
    "citations.by": (f"{_CITATIONS}.* (?:by|source|origin|phase)$",),
    "citations.category": (f"{_CITATIONS}.* (?:category|cat)$",),
    "priority": ("(?:priority|prio|prd)",),
    "filed": ("(?:filed|filing|ad)", "(?:application|appl|app)"),
    "published": ("(?:published|publication|publ|pub|pubdate|pd)", "(?:grant|granted|issued?)", "date$"),
    "application": ("(?:application|appl|app|serial) (?:number|no|num|id)$", "application$"),
    "family": ("(?:family|fam)(?: id| number| no)?$", "family"),
    "id": (
        "(?:publication|publ|pub|patent|doc|document) (?:number|no|num|id)$",
        "(?:pn|ucid|docid)$",
        "^(?:id|number)$",
    ),
    "cpc": ("cpcs?",),
    "ipc": ("ipc[rs]?", "(?:class|classes|classifications?)"),
    "inventors": ("inventors?.* name$", "inventors?"),
    "applicants": ("(?:applicant|assignee|owner)s?.* name$", "(?:applicant|assignee|owner)s?"),
    "language": ("^(?:lang|language)$",),
    "title": ("(?:title|ti|ttl)",),
    "abstract": ("(?:abstract|abst|abs|ab)", "summary"),
    "claims": ("(?:claims?|clms?)",),
    "description": (
        "(?:description|desc|specification|spec)",
        "(?:full ?text|body|contents?|paragraphs?)",
        "^text$",
    ),
}
_OTHER_DOCUMENTS = re.compile(rf"\b(?:{_CITATIONS}|citing|related|parents?|members?)\b")
_LONG_TEXT = 1000
_WORD, _WORDS = (("word",),), (("two",), ("words",))


def propose(survey: Survey) -> FieldMap:
    free = _readable_paths(survey)
    paths: dict[str, str] = {}
    for name, clues in _CLUES.items():
        fitting = [path for path in free if _fits(name, path, survey)]
        for clue in clues:
            if named := [path for path in fitting if re.search(rf"\b{clue}\b", _as_words(path))]:
                paths[name] = max(named, key=lambda path: _merit(name, path, survey))
                free.remove(paths[name])
                break
    # A field whose values are publication numbers makes a better id than one that is only named so.
    numbered = [
        path
        for path in (*free, "_id")
        if _are_numbers(path, survey) and (path == "_id" or _fits("id", path, survey))
    ]
    if "id" not in paths or (numbered and not _are_numbers(paths["id"], survey)):
        paths["id"] = numbered[0] if numbered else "_id"
    texts = {path: _mean_length(path, survey) for path in free if _fits("description", path, survey)}
    if texts and "description" not in paths:
        longest = max(texts, key=texts.__getitem__)
        if texts[longest] > _LONG_TEXT or not paths.keys() & set(SECTIONS):
            paths["description"] = longest
    if "citations.id" not in paths:
        paths = {name: path for name, path in paths.items() if not name.startswith("citations")}
    return FieldMap({name: paths[name] for name in NAMES if name in paths})


def as_toml(field_map: FieldMap, survey: Survey) -> str:
    """The map, with comments on what it leaves out and on what will work with it."""
    layout = ForeignLayout(field_map, survey)
    lines = [
        f"{name} = {json.dumps(path, ensure_ascii=False)}{_example(path, survey)}"
        for name, path in field_map.paths.items()
    ]
    placed = {name.partition(".")[0] for name in layout.fields}
    if lacking := [name for name in NAMES if name not in placed and name in (*_CLUES, "citations")]:
        lines += ["", *_comment(f"No field was found for: {', '.join(lacking)}.")]
    left = [path for path in _readable_paths(survey) if path not in layout.map.paths.values()]
    unused = [f"#   {path} ({survey.fields[path].type}){_example(path, survey)}" for path in left]
    if unused:
        lines += ["", "# These fields of the index are not placed:", *unused]
    refused = dict(_refusals(layout))
    working = ["claim search", "charts", "export", *(name for name, why in refused.items() if not why)]
    lines += ["", *_comment(f"These will work: {', '.join(working)}."), "", "# These will be refused:"]
    return "\n".join([*lines, *(f"#   {name}: {why}" for name, why in refused.items() if why)])


def _refusals(layout: ForeignLayout) -> Iterator[tuple[str, str | None]]:
    keywords: dict[str, Node] = {
        "keywords": QueryPhrase(SECTIONS, _WORD),
        "phrases": QueryPhrase(SECTIONS, _WORDS),
        "NEAR and ADJ": Near(SECTIONS, (_WORD,), (_WORD,), 3, False),
        "truncation": QueryPhrase(SECTIONS, (("word*",),)),
        "applicant=": QueryPhrase(("applicant",), _WORD),
        "inventor=": QueryPhrase(("inventor",), _WORD),
        "--cpc": Classified("cpc", "H"),
        "--ipc": Classified("ipc", "H"),
        **{f"{name}=": Between(name) for name in DATES},
        "country= and kind=": Has("country", ("US",)),
        "application=": Has("application", ("US1",)),
        "family=": Linked("family", "US1"),
        "cites=": Linked("cites", "US1"),
        "citedby=": Linked("citedby", "US1"),
    }
    trials = {name: Filters(keywords=node) for name, node in keywords.items()}
    trials |= {"--before": Filters(before=date.max), "--added-since": Filters(added_since=date.max)}
    for name, filters in trials.items():
        yield name, next(filter(None, abilities.lacks(layout, filters).values()), None)


def _readable_paths(survey: Survey) -> list[str]:
    """Without objects, multi-fields and aliases."""
    own = {path: field for path, field in survey.fields.items() if field.source == path and field.kept}
    return [path for path, field in own.items() if field.type not in ("object", "nested")]


def _fits(name: str, path: str, survey: Survey) -> bool:
    field, words = survey.fields[path], _as_words(path)
    examples = [str(value) for value in values_at(survey.sample, path)]
    if _OTHER_DOCUMENTS.search(words) and not name.startswith("citations"):
        return False
    is_date = field.type in DATE_TYPES or any(
        re.fullmatch(r"(19|20)\d\d[-/]?[01]\d[-/]?[0-3]\d", one) for one in examples
    )
    if name in DATES:
        return is_date and not re.search(r"\b(?:updated?|indexed|modified|created|expir\w+)\b", words)
    if field.type in DATE_TYPES or re.search(r"\b(?:count|date|year)\b", words):
        return False
    if name in ("ipc", "cpc"):
        return bool(readable_classes(examples)) or (not examples and name in words)
    if name in SECTIONS:
        return bool(field.texts or (name == "title" and field.type == "keyword"))
    if name == "id":
        mostly_distinct = len(survey.sample) / 2 <= len(set(examples)) <= len(survey.sample)
        return bool(field.exact) and not field.nested and mostly_distinct
    return not (name == "citations.id" and re.search(r"\b(?:forward|citing)\b|cited by$", words))


def _merit(name: str, path: str, survey: Survey) -> tuple[float, ...]:
    """Among paths that are named alike: the English one, then the fuller text, then the shorter path."""
    english = bool(re.search(r"\b(?:en|eng|english)\b", _as_words(path)))
    length = _mean_length(path, survey) if name in (*SECTIONS, "ipc", "cpc", "applicants", "inventors") else 0
    return english, name == "id" and _are_numbers(path, survey), length, -len(path)


def _as_words(path: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", path)).lower()


def _are_numbers(path: str, survey: Survey) -> bool:
    numbers = [value for value in values_at(survey.sample, path) if parse_id(str(value))]
    return len(numbers) > len(survey.sample) / 2


def _mean_length(path: str, survey: Survey) -> float:
    return sum(len(str(value)) for value in values_at(survey.sample, path)) / max(len(survey.sample), 1)


def _example(path: str, survey: Survey) -> str:
    field = survey.fields.get(path)
    values = values_at(survey.sample, field.source if field else path)
    shown = "".join(c if c.isprintable() else " " for c in str(values[0])[:41]) if values else ""
    return f"  # {shown[:40]}{'…' * (len(shown) > 40)}" if shown else ""


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent="# ", subsequent_indent="#   ", break_on_hyphens=False)
