"""The layout of a user's own index: a field map, joined with what the index can be asked."""

import re
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from math import ceil

from cachetools import LRUCache
from pydantic import ValidationError

from indexer.errors import InputError
from indexer.prefilter.zones import opening
from indexer.query.tree import DATES, SECTIONS, TEXT_FIELDS, QueryPhrase, is_truncated
from indexer.records.classes import office_class, split_classes
from indexer.records.dates import partial_date
from indexer.records.language import foreign_language, language_names
from indexer.records.numbers import OFFICES, Number, canonical_id, parse_id
from indexer.records.patent import Patent
from indexer.records.pieces import passages, slice_patent
from indexer.stores.cluster.layout import (
    LONGEST_PATTERN,
    NOTHING,
    IndexField,
    Layout,
    ScoredField,
    alternations,
    any_of,
)
from indexer.stores.fields import FieldMap, values_at
from indexer.stores.foreign import spellings
from indexer.stores.foreign.long_values import LongValues
from indexer.stores.foreign.survey import DATE_TYPES, NUMBER_TYPES, Field, IndexedText, Survey, locate
from indexer.stores.format import read_from
from indexer.stores.protocol import Head, Json, Stored

MAP_NAMES = {
    "description": "description.text",
    "applicant": "applicants",
    "inventor": "inventors",
    "cites": "citations.id",
    "also_published": "also_published.id",
}
"""The fields that the query tree and a field map name differently."""

# The longest text that the index has stands in for the whole, with weight 1.
_WEIGHTS = {"description": 1.0, "claims": 0.3, "abstract": 0.4, "title": 0.2}
_CHARACTERS_A_PIECE = 850
_DAY_SPELLINGS = {"%Y%m%d": r"\d{8}", "%Y-%m-%d": r"\d{4}-\d\d-\d\d", "%Y/%m/%d": r"\d{4}/\d\d/\d\d"}
_EARLIEST_OF = {
    "published_by": ("published",),
    "public": ("published", "also_published.date"),
    "priority": ("priority", "filed", "related.date"),
}


@dataclass(frozen=True)
class SpelledDay(IndexField):
    """A date kept as a number or a word that sorts as dates do."""

    spelling: str = "%Y%m%d"

    def between(self, first: date, last: date) -> Json:
        ends = {"gte": max(first, date(1000, 1, 1)), "lte": last}  # 0 stands for an unknown date
        return self.within(
            {"range": {self.path: {n: day.strftime(self.spelling) for n, day in ends.items()}}}
        )


class ForeignLayout(Layout):
    def __init__(self, field_map: FieldMap, survey: Survey) -> None:
        self.fields: dict[str, Field] = {}
        """By their names in a map."""
        for name, path in field_map.paths.items():
            self.fields |= locate(name, path, survey)
        self.map = FieldMap({name: field.source for name, field in self.fields.items()})
        self._sample = survey.sample
        self.long_values = LongValues(survey.connection)
        self._spelled: LRUCache[str, str] = LRUCache(100_000)
        """The ids that were read, as the index spells them."""
        self._lock = threading.Lock()

        named = {name: self.mapped(name) for name in (*MAP_NAMES, *self.fields)}
        self.values = {n: IndexField(f.exact, f.nested) for n, f in named.items() if f and f.exact}
        dated = [name for name in self.fields if name in DATES or name.endswith(".date")]
        self.days = {name: day for name in dated if (day := self._day(name))}
        self.texts: dict[str, IndexedText] = {}
        """The way of indexing each text field that keeps most of its words as they are written."""
        words = {}
        for name in TEXT_FIELDS:
            if (field := self.mapped(name)) and field.texts:
                text = min(field.texts, key=lambda t: (not t.positions, t.stemmed, t.drops_stop_words))
                self.texts[name], words[name] = text, IndexField(text.path, field.nested)
            elif name in self.values:
                words[name] = self.values[name]
        self.words = words
        self.scored = self._scored()
        self._check_ids()

    def mapped(self, name: str) -> Field | None:
        return self.fields.get(MAP_NAMES.get(name, name))

    def takes_patterns(self, name: str) -> bool:
        field = self.mapped(name)
        return bool(field and field.exact and field.type not in NUMBER_TYPES)

    def holds(self, field: str, values: Sequence[str]) -> Json:
        match field:
            case "id" | "also_published":
                return self._numbered(field, values, any_kind=False)
            case "own_number" | "cites":
                return self._numbered("id" if field == "own_number" else field, values, any_kind=True)
            case "number":
                return any_of(
                    [self._numbered(name, values, any_kind=True) for name in ("id", "also_published")]
                )
            case "country":
                return self._matching("id", [spellings.from_offices(values)])
            case "kind":
                return self._matching("id", [spellings.of_kind(kind, whole=True) for kind in values])
            case "ipc" | "cpc":
                groups = self._matching(field, spellings.classes(values), spellings.AROUND_CLASSES)
                return any_of([groups, self._among(field, values)])
            case "application" | "related.number":
                digits = [re.sub(r"\D", "", key) for key in values]
                return any_of(
                    [self._matching(field, map(spellings.application, values)), self._among(field, digits)]
                )
            case "family":  # Espacenet pads the number to nine digits
                return self._among(field, [*values, *(value.zfill(9) for value in values)])
            case "language":
                names = (name for code in values for name in language_names(code))
                return self._matching(field, names, "{}([-_].*)?")
            case "links":
                return self._linked(values)
            case "readable":
                return any_of([self.words[name].present() for name in SECTIONS[1:] if name in self.words])
        return self._among(field, values)

    def has_any(self, field: str) -> Json:
        if field == "country":  # Where that cannot be told, any record may be a patent.
            return self.holds(field, tuple(OFFICES)) if self.takes_patterns("id") else {"match_all": {}}
        return super().has_any(field)

    def starts(self, field: str, prefixes: Sequence[str]) -> Json:
        if field == "kind":
            return self._matching("id", [spellings.of_kind(prefix, whole=False) for prefix in prefixes])
        return self._matching(field, map(spellings.classes_from, prefixes), spellings.AROUND_CLASSES_FROM)

    def between(self, field: str, first: date, last: date) -> Json:
        """A record's date is the earliest among the values of some fields."""
        days = [self.days[name] for name in _EARLIEST_OF.get(field, [field]) if name in self.days]
        in_time = any_of([day.between(date.min, last) for day in days])
        too_early = [day.between(date.min, first - timedelta(1)) for day in days if first > date.min]
        return {"bool": {"filter": [in_time], "must_not": too_early}} if too_early else in_time

    def phrase(self, phrase: QueryPhrase, field: str) -> Json | None:
        path, run = self.words[field].path, phrase.run
        if field not in self.texts:
            return _regexp(path, spellings.words(run))
        if len(run) > 1 and any(len(slot) > 1 or is_truncated(slot[0]) for slot in run):
            return None
        plain = [word for word in run[0] if not is_truncated(word)] if len(run) == 1 else []
        # The index's analyzer may keep what ours drops or splits, as in Müller or 3.5.
        texts = [" ".join(slot[0] for slot in run)] if len(run) > 1 else plain
        if texts and phrase.written and phrase.written.lower() not in texts:
            texts = [*texts, phrase.written]
        patterns = [_regexp(path, spellings.word(word)) for word in run[0] if is_truncated(word)]
        return any_of([*({"match_phrase": {path: text}} for text in texts), *patterns])

    def fetch(self, whole: bool) -> Json:
        """A head needs the text too, since the index says nothing else of its length or its opening."""
        dates = [day.path for name, day in self.days.items() if name in DATES and self.is_date(name)]
        return {
            "_source": self.map.needed,
            "docvalue_fields": [{"field": path, "format": "strict_date"} for path in dates],
        }

    def head(self, hit: Json, score: float) -> Head:
        patent = self._patent(hit)
        pieces = ceil(sum(len(text) for _, _, text in passages(patent)) / _CHARACTERS_A_PIECE)
        first_words = opening(paragraph.text for paragraph in patent.description)
        record = patent.model_copy(update={"claims": [], "description": []})
        return Head(record, score, pieces, read_from(bool(patent.description), pieces), first_words)

    def whole(self, hit: Json) -> Stored:
        patent = self._patent(hit)
        return Stored(patent, slice_patent(patent))

    def id(self, hit: Json) -> str:
        spelled = str(values_at(_source(hit), self.map.paths["id"])[0])
        with self._lock:
            self._spelled[id := canonical_id(spelled)] = spelled
        return id

    def _patent(self, hit: Json) -> Patent:
        """A value that cannot be read is left out, so that the record can still be found."""
        record = self.map.record(_source(hit)) | {"id": self.id(hit)}
        if not record.get("language") and isinstance(abstract := record.get("abstract"), str):
            record["language"] = foreign_language(abstract)
        for system in ("ipc", "cpc"):
            record[system] = readable_classes(record.get(system, ()))
        for name in DATES:
            # Only the server knows the mapping's format. But its day is in UTC, and never a whole year.
            read = hit.get("fields", {}).get(self.days[name].path) if name in self.days else None
            written = str(record.get(name))
            if read and not (written[:8] == read[0][:8] and len(written) > 10) and not partial_date(written):
                record[name] = read[0]
        try:
            return Patent.model_validate(record)
        except ValidationError as error:
            bad = {problem["loc"][0] for problem in error.errors() if problem["loc"]} - {"id"}
            return Patent.model_validate({name: record[name] for name in record.keys() - bad})

    def _numbered(self, field: str, ids: Sequence[str], any_kind: bool) -> Json:
        numbers = [number for number in map(parse_id, ids) if number]
        with self._lock:
            seen = [self._spelled[id] for id in ids if id in self._spelled] if field == "id" else []
        if field == "id" and not self.takes_patterns(field):
            examples = self._examples(field)
            seen += [one for n in numbers for one in spellings.publications_like(n, any_kind, examples)]
        patterns = (spellings.publication(number, any_kind) for number in numbers)
        return any_of([self._among(field, sorted({*ids, *seen})), self._matching(field, patterns)])

    def _linked(self, links: Sequence[str]) -> Json:
        places = {
            "publication": ("number",),
            "application": ("application", "related.number"),
            "family": ("family",),
        }
        values: dict[str, list[str]] = {}
        for kind, _, value in (link.partition(" ") for link in links):
            values.setdefault(kind, []).append(value)
        return any_of([self.holds(field, values[kind]) for kind in values for field in places.get(kind, ())])

    def _among(self, field: str, values: Sequence[str]) -> Json:
        if field == "id" and self.map.paths["id"] == "_id":
            return IndexField("_id").among(values)
        if not self.takes_patterns(field):  # a field of numbers refuses any other value
            values = [value for value in values if re.fullmatch("[0-9]{1,9}", value)]
        return self.values[field].among(values) if field in self.values else NOTHING

    def _matching(self, field: str, patterns: Iterable[str], around: str = "{}") -> Json:
        if not self.takes_patterns(field):
            return NOTHING
        found = self.values[field]
        return any_of([found.within(_regexp(found.path, one)) for one in alternations(patterns, around)])

    def is_date(self, name: str) -> bool:
        return self.fields[name].type in DATE_TYPES and not self.fields[name].nested

    def _day(self, name: str) -> IndexField | None:
        field, examples = self.fields[name], [one for one in self._examples(name) if one != "0"]
        if not field.exact:
            return None
        if field.type in DATE_TYPES:
            return IndexField(field.exact, field.nested)
        if not examples and field.type not in NUMBER_TYPES:
            return None
        for spelling, form in _DAY_SPELLINGS.items():
            if all(re.fullmatch(form, one) for one in examples):
                return SpelledDay(field.exact, field.nested, spelling)
        return None

    def _scored(self) -> list[ScoredField]:
        scored: list[ScoredField] = []
        for name, weight in _WEIGHTS.items():
            if (field := self.mapped(name)) and field.texts:
                text = max(field.texts, key=lambda text: text.stemmed and text.drops_stop_words)
                scored.append(ScoredField(IndexField(text.path, field.nested), weight, text.k1))
        if not scored:
            raise InputError(f"None of the field map's {', '.join(SECTIONS)} is indexed as text.")
        return [replace(scored[0], weight=1.0), *scored[1:]]

    def _check_ids(self) -> None:
        path = self.map.paths["id"]
        if path != "_id" and ("id" not in self.values or self.fields["id"].nested):
            raise InputError(f'The id, {path}, must be a keyword field outside nested objects, or "_id".')
        examples = self._examples("id")
        numbers = {one: number for one in examples if (number := parse_id(one))}

        def is_found(spelled: str, number: Number) -> bool:
            if self.takes_patterns("id"):
                return bool(re.fullmatch(spellings.publication(number, False), spelled, re.IGNORECASE))
            return spelled in spellings.publications_like(number, False, examples)

        odd = [spelled for spelled, number in numbers.items() if not is_found(spelled, number)]
        if len(odd) > len(numbers) / 2:
            raise InputError(
                f"Numbers spelled like {odd[0]!r}, in {path}, cannot be looked up. Map another id."
            )

    def _examples(self, name: str) -> list[str]:
        return [str(value) for value in values_at(self._sample, self.map.paths[name])]


def readable_classes(values: Iterable[str]) -> list[str]:
    codes = []
    for text in (text for value in values for text in split_classes(value)):
        with suppress(InputError):
            codes.append(office_class(text))
    return codes


def _source(hit: Json) -> Json:
    return dict(hit.get("_source", {}), _id=hit["_id"])


def _regexp(path: str, pattern: str) -> Json:
    if len(pattern) > LONGEST_PATTERN:
        raise InputError(f"The keywords for {path} are too long for a field that is not split into words.")
    return {"regexp": {path: {"value": pattern, "flags": "NONE", "case_insensitive": True}}}
